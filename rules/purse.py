"""Handing out coins and taking them, for a game whose sheet has one kind in `purse.coins`."""

from collections.abc import Sequence
from typing import Any

from msgspec import structs

from rules.outcome import Actor, Outcome
from rules.refusal import Refusal
from rules.words import count, listed


def share_out(actors: Sequence[Actor[Any]], coins: int, *, split: bool = False) -> Outcome[Any]:
    """Give each actor `coins`, or an equal share if `split`. A negative sum is taken."""
    each = abs(coins // len(actors) if split else coins)
    verb = ("receive" if coins > 0 else "pay") + ("s" if len(actors) == 1 else "")
    how = "" if len(actors) == 1 else " between them" if split else " each"
    outcome: Outcome[Any] = Outcome(
        f"{listed(actor.name for actor in actors)} {verb} {count(abs(coins), 'coin')}{how}"
    )
    for actor in actors:
        had = actor.sheet.purse.coins
        has = had + each if coins > 0 else had - each
        if has < 0:
            raise Refusal(f"{actor.name} has {count(had, 'coin')}, and cannot pay {each}.")
        outcome.change(actor, purse=structs.replace(actor.sheet.purse, coins=has))
        outcome.confide(actor, f"{actor.true_name}: {had} → {count(has, 'coin')}.")
    if split and (odd := coins % len(actors)):
        outcome.note(f"That is {each} each, which leaves {odd} over for the stash.")
    return outcome
