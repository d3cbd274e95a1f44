"""Buying, paying and being paid."""

from collections.abc import Sequence

from msgspec import structs

from rules.belongings import Stash, Trade
from rules.outcome import Actor, Outcome
from rules.refusal import Refusal
from rules.terrisi.belongings import receive
from rules.terrisi.coins import MAX_COPPER, WORTH, Coins
from rules.terrisi.items import Armour, Gear, Ware, Weapon
from rules.terrisi.sheet import Sheet
from rules.words import listed

_MOST_ARMS = 20  # Each takes a row of the sheet.

TRADE = Trade(
    stash=Stash[Weapon, Armour, Gear],
    gear=Gear,
    coin="copper",
    most=MAX_COPPER,
    worth={str(coin): worth for coin, worth in WORTH.items()},
    spelled=lambda copper: str(Coins.change_for(copper)),
    cost=lambda ware: ware.cost,
)


def buy(
    actor: Actor[Sheet], ware: Ware, number: int = 1, price: Coins | None = None
) -> Outcome[Sheet]:
    """`price` is for the lot, where it is not the catalogue's."""
    _insist_here(actor)
    if isinstance(ware, Gear):
        ware = structs.replace(ware, quantity=ware.quantity * number)
    elif number > _MOST_ARMS:
        raise Refusal(f"Buy {_MOST_ARMS} of a weapon or a piece of armour at most.")
    sheet = actor.sheet
    for _ in range(1 if isinstance(ware, Gear) else number):
        sheet = receive(sheet, ware)
    if sheet == actor.sheet:
        raise Refusal(f"{actor.name} already has that.")
    price = Coins.change_for(ware.cost * number) if price is None else price
    many = ware.quantity if isinstance(ware, Gear) else number
    lot = f"{ware.name} × {many}" if number > 1 else ware.name
    what = "something" if actor.hidden else lot
    outcome: Outcome[Sheet] = Outcome(f"{actor.name} buys {what} for {price}")
    _move(outcome, actor.having(sheet), -price.worth)
    return outcome


def pay(payer: Actor[Sheet], payee: Actor[Sheet], coins: Coins, reason: str = "") -> Outcome[Sheet]:
    if payer.key == payee.key:
        raise Refusal("Choose someone else to pay.")
    outcome = _dealing(f"{payer.name} pays {payee.name}", coins, reason)
    _move(outcome, payer, -coins.worth)
    _move(outcome, payee, coins.worth)
    return outcome


def spend(actor: Actor[Sheet], coins: Coins, reason: str = "") -> Outcome[Sheet]:
    _insist_here(actor)
    outcome = _dealing(f"{actor.name} spends", coins, reason)
    _move(outcome, actor, -coins.worth)
    return outcome


def reward(actors: Sequence[Actor[Sheet]], coins: Coins, reason: str = "") -> Outcome[Sheet]:
    """The same sum to each."""
    verb = "gains" if len(actors) == 1 else "each gain"
    outcome = _dealing(f"{listed(actor.name for actor in actors)} {verb}", coins, reason)
    for actor in actors:
        _move(outcome, actor, coins.worth)
    return outcome


def _insist_here(actor: Actor[Sheet]) -> None:
    if actor.sheet.gone:
        raise Refusal(f"{actor.name} is {'dead' if actor.sheet.dead else 'a demon spawn'}.")


def _dealing(who: str, coins: Coins, reason: str) -> Outcome[Sheet]:
    if coins.worth < 1:
        raise Refusal("Name a sum of at least 1 copper.")
    return Outcome(f"{who} {coins}{reason and ': '}{reason}")


def _move(outcome: Outcome[Sheet], actor: Actor[Sheet], copper: int) -> None:
    was, now = actor.sheet.purse, TRADE.paid(actor.sheet, copper, actor.name).purse
    if copper:
        outcome.confide(actor, f"{actor.true_name}'s purse: {was.coins} → {now.coins}.")
    outcome.change(actor, purse=now)
