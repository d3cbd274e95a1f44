"""Buying and selling at a shop."""

from typing import Annotated, Any

from msgspec import Meta

from campaigns.commands import Command, Key
from campaigns.game import GAMES
from campaigns.log.events import Dealt, EntryKind
from campaigns.models import Audience, Entry
from campaigns.viewer import Viewer
from campaigns.writing import Action
from characters import edit_rights
from characters.models import Character
from play.access import pick, present_among
from play.models import Store
from play.recording import record
from play.table import TableState
from play.trade.shops import shop_of
from play.trade.stash import Quantity, customers, insist_awake, trade_of
from play.trade.wares import wares_of
from rules import belongings
from rules.belongings import Lot
from rules.outcome import Actor, Outcome
from rules.refusal import Refusal
from rules.shops import Shop, Till


def shoppers(viewer: Viewer, key: str) -> list[Character]:
    """The viewer's living members of the party and, for an RM, any NPC who has this key."""
    present = present_among(viewer, [key]) if viewer.is_rm else []
    npcs = (each for each in present if each.kind == Character.Kind.NPC)
    return [*customers(viewer), *(each for each in npcs if not each.condition.gone)]


def till_of(store: Store) -> Till:
    campaign = store.campaign
    gear = GAMES[campaign.game].section_for("gear")

    def is_made_up(lot: Lot) -> bool:
        """Players who may not edit numbers can still write in any amount of plain gear."""
        if campaign.players_edit_numbers or gear is None or lot.kind != "gear":
            return False
        return edit_rights.is_plain(gear, lot.thing)

    rivals = [each.goods for each in TableState.of(campaign).stores if each.is_open]
    wares, secret = wares_of(campaign), wares_of(campaign, secret=True)
    return Till(trade_of(campaign), store.goods, wares, rivals, secret, is_made_up)


class Deal(Command):
    """So many single things, for the `price` that its sender was shown for them all.

    A deal in a secret thing is logged for the customer alone.
    """

    for_players = True
    shop: Key
    customer: Key
    thing: Key
    number: Quantity
    price: Annotated[int, Meta(ge=0)]

    def run(self, action: Action) -> Entry:
        table, store = TableState.of(action.campaign), shop_of(action.viewer, self.shop)
        [customer] = pick([self.customer], shoppers(action.viewer, self.customer))
        if not store.is_open:
            raise Refusal(f"{store.name} is closed.", "closed")
        if table.is_fighting(customer):
            action.context.object("in-a-fight", "Nobody shops in the middle of a fight.")
        insist_awake(action, actor := table.actor(customer))
        store.goods, outcome = self.exchange(till := till_of(store), actor)
        action.change(store)
        action.read(store, "status", "void")
        action.read(customer, "state")
        log: dict[str, Any] = {"audience": table.audience_for(customer)}
        if self.ware(actor) in till.secret:
            log = {"audience": Audience.PRIVATE, "readers": [customer.key]}
        event = Dealt(customer.key, store.key)
        return record(action, EntryKind.MONEY, outcome, [customer], event, **log)

    def exchange(self, till: Till, actor: Actor[Any]) -> tuple[Shop, Outcome[Any]]:
        raise NotImplementedError

    def ware(self, actor: Actor[Any]) -> str:
        """The thing's place in the catalogue."""
        return self.thing


class Buy(Deal, tag="shop.buy"):
    def exchange(self, till: Till, actor: Actor[Any]) -> tuple[Shop, Outcome[Any]]:
        return till.buy(actor, self.thing, self.number, self.price)


class Sell(Deal, tag="shop.sell"):
    def exchange(self, till: Till, actor: Actor[Any]) -> tuple[Shop, Outcome[Any]]:
        return till.sell(actor, self.thing, self.number, self.price)

    def ware(self, actor: Actor[Any]) -> str:
        return belongings.lots(actor.sheet)[self.thing].original
