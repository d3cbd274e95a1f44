"""Buying, paying and being paid."""

from collections.abc import Sequence

from rules.belongings import Stash, Trade
from rules.outcome import Actor, Outcome
from rules.refusal import Refusal
from rules.terrisi.belongings import receive
from rules.terrisi.coins import MAX_COPPER, WORTH, Coins
from rules.terrisi.items import Armour, Gear, Ware, Weapon
from rules.terrisi.sheet import Sheet
from rules.words import listed

TRADE = Trade(
    stash=Stash[Weapon, Armour, Gear],
    gear=Gear,
    coin="copper",
    most=MAX_COPPER,
    worth={str(coin): worth for coin, worth in WORTH.items()},
    spelled=lambda copper: str(Coins.change_for(copper)),
    cost=lambda ware: ware.copper,
)


def buy(actor: Actor[Sheet], ware: Ware) -> Outcome[Sheet]:
    """At the catalogue's price, while a character is being made. Later buying is at a shop."""
    outcome: Outcome[Sheet] = Outcome(
        f"{actor.name} buys {ware.name} for {TRADE.spelled(ware.copper)}"
    )
    _move(outcome, actor.having(receive(actor.sheet, ware)), -ware.copper)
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
