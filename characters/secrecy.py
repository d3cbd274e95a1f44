"""Sheets and things as one viewer may read them."""

from functools import partial
from typing import Any, cast

from django.utils.functional import SimpleLazyObject

from campaigns.viewer import Viewer
from characters import catalogue
from rules import effects
from rules.abilities import veiling
from rules.counters import COUNTER


def sheet_seen(viewer: Viewer, holder: Any) -> Any:
    """A sheet or the stash, without hidden effects or the RM's counters. Never store it."""
    if viewer.is_rm:
        return holder
    return veiling.veiled_holder(effects.in_the_open(holder), _secrecy(viewer, holder))


def thing_seen(viewer: Viewer, thing: Any, sheet: Any = None) -> Any:
    return thing if viewer.is_rm else veiling.veiled(thing, _secrecy(viewer, sheet))


def _secrecy(viewer: Viewer, sheet: Any) -> veiling.IsSecret:
    # Lazy, because few things name a counter.
    listed = cast(Any, SimpleLazyObject)(partial(catalogue.by_key, viewer.campaign, COUNTER))
    return veiling.secrecy(listed, sheet)
