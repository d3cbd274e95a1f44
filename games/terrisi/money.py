"""Buying, paying and being paid."""

from typing import Annotated, Any

from msgspec import Meta

from campaigns.commands import Command, Key
from campaigns.log.events import EntryKind
from campaigns.models import Entry
from campaigns.refusals import find_in
from campaigns.viewer import Viewer
from campaigns.writing import Action
from characters import catalogue
from play.access import SomeKeys
from play.moves import Group, Move, Reason
from rules.belongings import MAX_QUANTITY
from rules.outcome import Outcome
from rules.refusal import Refusal
from rules.terrisi import money
from rules.terrisi.coins import Coins
from rules.terrisi.items import Ware
from rules.terrisi.sheet import Sheet

WARES = {"weapon": "Weapons", "armour": "Armour", "gear": "Gear"}


def for_sale(viewer: Viewer, *kinds: str) -> dict[str, Ware]:
    """The catalogue's wares, by keys such as "gear:rope"."""
    shelves = catalogue.shelves(viewer, *WARES)
    return {f"{kind}:{key}": ware for kind in kinds or WARES for key, ware in shelves[kind].items()}


class BuyWare(Command, tag="terrisi.buy"):
    """Buy straight from the catalogue, without a shop."""

    for_players = True
    character: Key
    ware: Key
    number: Annotated[int, Meta(ge=1, le=MAX_QUANTITY)] = 1
    price: Coins | None = None  # For the lot, in place of the catalogue's.

    def run(self, action: Action) -> Entry:
        move = Move(action, self.character)
        return move.log(EntryKind.MONEY, self._purchase(move))

    def odds(self, action: Action) -> dict[str, Any]:
        move = Move(action, self.character)
        return {"after": self._purchase(move).latest(move.actor).sheet.purse}

    def _purchase(self, move: Move) -> Outcome[Sheet]:
        viewer = move.action.viewer
        ware = find_in(for_sale(viewer), self.ware)
        if self.price is not None and not viewer.may_edit_numbers:
            raise Refusal("In this campaign the GM sets the prices.", "forbidden")
        return money.buy(move.actor, ware, self.number, self.price)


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
        return move.log(EntryKind.MONEY, money.reward([move.actor], self.coins, self.reason))


class Reward(Command, tag="terrisi.reward"):
    """Give the same sum to each character."""

    who: SomeKeys
    coins: Coins
    reason: Reason = ""

    def run(self, action: Action) -> Entry:
        group = Group(action, self.who)
        return group.log(EntryKind.MONEY, money.reward(group.actors, self.coins, self.reason))
