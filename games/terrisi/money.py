"""Paying and being paid."""

from collections.abc import Iterable
from typing import Any

from campaigns.commands import Command, Key
from campaigns.log.events import EntryKind, Looted, Who
from campaigns.models import Entry
from campaigns.writing import Action
from play.access import SomeKeys
from play.moves import Group, Move, Reason
from rules.outcome import Actor
from rules.refusal import Refusal
from rules.terrisi import money
from rules.terrisi.coins import Coins


class Pay(Command, tag="terrisi.pay"):
    for_players = True
    character: Key
    coins: Coins
    reason: Reason = ""
    payee: Key = ""  # With none, the coins are simply spent.

    def run(self, action: Action) -> Entry:
        move = Move(action, self.character, [self.payee] if self.payee else [])
        if self.payee:
            outcome = money.pay(move.actor, move.targets[0], self.coins, self.reason)
        else:
            outcome = money.spend(move.actor, self.coins, self.reason)
        return move.log(EntryKind.MONEY, outcome)


class GainCoins(Command, tag="terrisi.gain"):
    for_players = True
    character: Key
    coins: Coins
    reason: Reason = ""

    def run(self, action: Action) -> Entry:
        move = Move(action, self.character)
        if not action.viewer.may_edit_numbers:
            raise Refusal("In this campaign the GM hands out the coins.", "forbidden")
        outcome = money.reward([move.actor], self.coins, self.reason)
        event = _haul([move.actor], self.coins) if move.character.is_with_party else move.event
        return move.log_as(EntryKind.MONEY, outcome, event)


class Reward(Command, tag="terrisi.reward"):
    """Give the same sum to each character."""

    who: SomeKeys
    coins: Coins
    reason: Reason = ""

    def run(self, action: Action) -> Entry:
        group = Group(action, self.who)
        outcome = money.reward(group.actors, self.coins, self.reason)
        return group.log(EntryKind.MONEY, outcome, event=_haul(group.actors, self.coins))


def _haul(takers: Iterable[Actor[Any]], coins: Coins) -> Looted:
    return Looted(coins=coins.worth, to=tuple(Who(each.key, each.name) for each in takers))
