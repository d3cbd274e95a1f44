"""Sheets and things as one viewer may read them."""

from copy import copy
from functools import partial
from typing import Any, cast

from django.utils.functional import SimpleLazyObject

from campaigns.viewer import Viewer
from characters import catalogue
from characters.models import Character
from rules import effects
from rules.abilities import veiling
from rules.counters import COUNTER


def sheet_seen(viewer: Viewer, holder: Any) -> Any:
    """A sheet or the stash, without hidden effects or the RM's counters. Never store it."""
    return holder if viewer.is_rm else _veiled(viewer, effects.in_the_open(holder))


def as_previewed(viewer: Viewer, character: Character) -> Character:
    """For all that is worked out before a roll. Never store it.

    It lacks the RM's counters. Hidden effects stay, because odds count them as “something”.
    """
    if viewer.is_rm or (sheet := _veiled(viewer, character.sheet)) == character.sheet:
        return character
    seen = copy(character)
    seen.logged = dict(character.logged)  # Setting a sheet may write to it.
    seen.sheet = sheet
    return seen


def thing_seen(viewer: Viewer, thing: Any, sheet: Any = None) -> Any:
    return thing if viewer.is_rm else veiling.veiled(thing, _secrecy(viewer, sheet))


def _veiled(viewer: Viewer, holder: Any) -> Any:
    return veiling.veiled_holder(holder, _secrecy(viewer, holder))


def _secrecy(viewer: Viewer, sheet: Any) -> veiling.IsSecret:
    # Lazy, because few things name a counter.
    listed = cast(Any, SimpleLazyObject)(partial(catalogue.by_key, viewer.campaign, COUNTER))
    return veiling.secrecy(listed, sheet)
