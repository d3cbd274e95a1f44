"""Handing out coins and taking them, for a game whose sheet has one kind in `purse.coins`."""

from collections.abc import Sequence
from typing import Any

from msgspec import structs

from rules.outcome import Actor, Outcome
from rules.refusal import Refusal
from rules.words import count, listed


def share_out(actors: Sequence[Actor[Any]], coins: int, *, split: bool = False) -> Outcome[Any]:
    """`coins` each or, `split`, between them, with the odd ones to the first. Below 0, they pay."""
    each, odd = divmod(abs(coins), len(actors)) if split else (abs(coins), 0)
    verb = ("receive" if coins > 0 else "pay") + ("s" if len(actors) == 1 else "")
    how = "" if len(actors) == 1 else " between them" if split else " each"
    outcome: Outcome[Any] = Outcome(
        f"{listed(actor.name for actor in actors)} {verb} {count(abs(coins), 'coin')}{how}"
    )
    for place, actor in enumerate(actors):
        had, amount = actor.sheet.purse.coins, each + (place < odd)
        has = had + amount if coins > 0 else had - amount
        if has < 0:
            raise Refusal(f"{actor.name} has {count(had, 'coin')}, and cannot pay {amount}.")
        purse = structs.replace(actor.sheet.purse, coins=has)
        outcome.update(actor, structs.replace(actor.sheet, purse=purse))
        outcome.confide(actor, f"{actor.true_name}: {had} → {count(has, 'coin')}.")
    return outcome
