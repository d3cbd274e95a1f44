"""Records what a fight's log entries do to scenes, so that undoing an entry reverts that too."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db.models import QuerySet

from campaigns.models import Entry
from campaigns.writing import Action
from scenes import lifecycle, token_changes
from scenes.models import Scene, Token

# Marks an entry that has `Cue` rows, so that undoing any other entry needs no query for them.
ASPECT = "scenes"


@contextmanager
def recording(action: Action, tokens: QuerySet[Token]) -> Iterator[None]:
    """Undoing the next entry will take back what the block does to these tokens."""
    with token_changes.watching(tokens) as before:
        yield
    if before:
        _add_cue(action, tokens=before)


def show(action: Action, scene: Scene) -> None:
    if not scene.is_shown:
        _add_cue(action, shown=scene, was_known=scene.known, replaced=action.campaign.scene)
    lifecycle.put_on_table(action, scene)


def revert(action: Action, entries: list[Entry]) -> None:
    mark = action.campaign.mark(ASPECT)
    cues = action.campaign.cues.filter(entry__in=[e.number for e in entries if mark in e.affects])
    for cue in cues.order_by("-pk"):
        token_changes.restore(cue.tokens)
        # A scene that the RM has shown since stays up, and one hidden since does not come back.
        if cue.shown and action.campaign.scene == cue.shown.key:
            former = action.campaign.scenes.filter(key=cue.replaced, known=True).first()
            lifecycle.put_on_table(action, former)
        if cue.shown and not cue.was_known:
            cue.shown.known = False
            cue.shown.save(update_fields=["known"])
        cue.delete()


def _add_cue(action: Action, **replaced: Any) -> None:
    action.campaign.cues.create(entry=action.campaign.length + 1, **replaced)
    action.affect(action.campaign, ASPECT)
