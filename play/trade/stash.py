"""Handing things over, and the party's stash."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Any

from msgspec import Meta

from campaigns.commands import Command, Key
from campaigns.log.events import Acted, EntryKind, Looted, Who
from campaigns.models import Audience, Campaign, Entry
from campaigns.refusals import Forbidden, NotFound, find
from campaigns.viewer import Viewer
from campaigns.writing import Action
from characters.models import Character
from characters.secrecy import sheet_seen
from play.access import SomeKeys, keys_of, pick, playing, present_among
from play.combat.lineup import Lineup
from play.models import Store
from play.recording import record
from play.table import TableState
from play.trade.wares import secrets_of, without_secrets
from rules import belongings, purse
from rules.belongings import MAX_QUANTITY, Trade
from rules.outcome import Actor, Outcome
from rules.refusal import Refusal
from rules.report import RM, Report
from rules.words import listed

NAME = "the stash"

STASH = "stash"  # Names the stash where a character's key could be.
MOST_COINS = 10**12

Holder = Character | Store
Quantity = Annotated[int, Meta(ge=1, le=MAX_QUANTITY)]
Coins = Annotated[int, Meta(ge=0, le=MOST_COINS)]


def trade_of(campaign: Campaign) -> Trade:
    if (trade := campaign.system.trade) is None:
        raise NotFound
    return trade


def stash_of(campaign: Campaign) -> Store:
    """The stash is not saved until something is put in it."""
    stash = campaign.stores.filter(status=Store.Status.STASH).first()
    if stash is None:
        stash = Store(campaign=campaign, status=Store.Status.STASH)
        stash.goods = trade_of(campaign).stash()
        stash.logged = stash.state()
    return stash


def goods_seen(viewer: Viewer, store: Store) -> Any:
    goods = store.goods if viewer.is_rm else without_secrets(viewer.campaign, store.goods)
    return sheet_seen(viewer, goods)


def customers(viewer: Viewer) -> list[Character]:
    """The living, of the party and its companions, whom the viewer holds, their own first."""
    party = TableState.of(viewer.campaign).party_and_companions
    held = [each for each in party if each.is_held_by(viewer) and not each.condition.gone]
    return sorted(held, key=lambda each: each.player_id != viewer.member.pk)


def stash_users(viewer: Viewer) -> list[Character]:
    if not (held := customers(viewer)):
        raise Forbidden("The stash is for those who play one of the party.")
    return held


def takers(
    viewer: Viewer, giver: Character, thing: str, present: Iterable[Character]
) -> dict[str, Holder]:
    """Who may be given that thing, by key: the living among those `present`, and the stash."""
    found: dict[str, Holder] = {c.key: c for c in present if c != giver and not c.condition.gone}
    # A player who stashed a secret could not see it there to take it back.
    if viewer.is_rm or thing not in secrets_of(viewer.campaign, giver.sheet):
        found[STASH] = stash_of(viewer.campaign)
    return found


class HandOver(Command, tag="trade.hand-over"):
    """Some of a stack, or coins, or both. `to` is a character or `STASH`."""

    for_players = True
    giver: Key
    to: Key
    thing: Key = ""
    number: Quantity = 1
    coins: Coins = 0

    def run(self, action: Action) -> Entry:
        trade, (_, giver) = trade_of(action.campaign), playing(action.viewer, self.giver)
        present = present_among(action.viewer, [self.to])
        if (taker := takers(action.viewer, giver, self.thing, present).get(self.to)) is None:
            raise NotFound
        ours, theirs = _actors(action, [giver, taker])
        insist_awake(action, ours)
        outcome = belongings.give(trade, ours, theirs, self.thing, self.number, self.coins)
        secret = self.thing in secrets_of(action.campaign, giver.sheet)
        return _log(action, outcome, [giver, taker], secret=secret)


class TakeFromStash(Command, tag="stash.take"):
    for_players = True
    to: Key
    thing: Key = ""
    number: Quantity = 1
    coins: Coins = 0

    def run(self, action: Action) -> Entry:
        trade, stash = trade_of(action.campaign), stash_of(action.campaign)
        [taker] = pick([self.to], stash_users(action.viewer))
        if self.thing and self.thing not in belongings.lots(goods_seen(action.viewer, stash)):
            raise NotFound
        ours, theirs = _actors(action, [stash, taker])
        insist_awake(action, theirs)
        outcome = belongings.give(trade, ours, theirs, self.thing, self.number, self.coins)
        secret = self.thing in secrets_of(action.campaign, stash.goods)
        return _log(action, outcome, [stash, taker], secret=secret)


class SplitStash(Command, tag="stash.split"):
    """Share the stash's coins among some of the party."""

    for_players = True
    who: SomeKeys

    def run(self, action: Action) -> Entry:
        trade, party = (
            trade_of(action.campaign),
            TableState.of(action.campaign).party_and_companions,
        )
        stash_users(action.viewer)
        holders: list[Holder] = [stash_of(action.campaign), *pick(self.who, party)]
        stash, *among = _actors(action, holders)
        return _log(action, belongings.split(trade, stash, among), holders)


class HandOutCoins(Command, tag="trade.hand-out-coins"):
    """New coins for some of the party. What will not `split` evenly goes to the stash."""

    who: SomeKeys
    coins: Annotated[int, Meta(ge=-MOST_COINS, le=MOST_COINS)]  # Below 0, they pay.
    split: bool = False

    def run(self, action: Action) -> Entry:
        if action.system.trade and action.system.trade.worth:
            raise Refusal("This game has several kinds of coin, and its own way to hand them out.")
        holders: list[Holder] = [
            *pick(self.who, TableState.of(action.campaign).party_and_companions)
        ]
        actors = _actors(action, holders)
        outcome = purse.share_out(actors, self.coins, split=self.split)
        takers = tuple(Who(each.key, each.name) for each in actors)
        haul = Looted(coins=self.coins, to=takers, shared=self.split) if self.coins > 0 else None
        if self.split and (trade := action.system.trade) and (odd := self.coins % len(holders)):
            holders.append(stash_of(action.campaign))
            stash = _actors(action, holders)[-1]
            outcome.update(stash, trade.paid(stash.sheet, odd, NAME))
        return _log(action, outcome, holders, haul)


class SettleLoot(Command, tag="loot.settle"):
    """Put a fight's loot into the stash, or `leave` it. A second press does nothing."""

    loot: Key
    leave: bool = False

    def run(self, action: Action) -> None:
        campaign, trade = action.campaign, trade_of(action.campaign)
        loot = find(campaign.stores.all(), status=Store.Status.LOOT, key=self.loot)
        if loot.void:
            return
        loot.void, found = True, belongings.contents(trade, loot.goods)
        action.change(loot)
        if self.leave:
            action.log(EntryKind.GIFT, Report(f"Left behind: {found}."), audience=Audience.SECRET)
            return
        seen = without_secrets(campaign, loot.goods)
        shown = belongings.contents(trade, seen)
        outcome: Outcome[Any] = Outcome(f"Loot goes into the stash: {shown or found}.")
        if secrets := secrets_of(campaign, loot.goods):
            names = listed(map(str, secrets.values()))
            outcome.note(f"Secret, and in the stash for you alone to hand out: {names}.", "", RM)
        [actor] = _actors(action, [stash := stash_of(campaign)])
        outcome.update(actor, belongings.pooled(trade, stash.goods, loot.goods))
        haul = Looted(tuple(map(str, belongings.lots(seen).values())), trade.coins(seen))
        _log(action, outcome, [stash], haul, secret=not shown)


def offer_loot(action: Action, lineup: Lineup, outcome: Outcome[Any]) -> None:
    """Pile up what the fallen enemy creatures carried, for the RM to settle."""
    if (trade := action.system.trade) is None:
        return
    pile = trade.stash()
    for key, character in lineup.characters.items():
        foe = lineup.fight.combatants[key].side == "foes"
        if foe and character.kind == Character.Kind.CREATURE and not character.condition.able:
            pile = belongings.pooled(trade, pile, character.sheet)
    if found := belongings.contents(trade, pile):
        loot = Store(campaign=action.campaign, status=Store.Status.LOOT)
        loot.goods = pile
        action.add(loot)
        outcome.note(f"The fallen had {found}.", "", RM)


def insist_awake(action: Action, actor: Actor[Any]) -> None:
    if not (condition := action.system.condition(actor.sheet)).able:
        action.context.object("cannot-act", f"{actor.name} is {condition.word}.")


def _actors(action: Action, holders: Sequence[Holder]) -> list[Actor[Any]]:
    """To the rules, the stash is an actor whose sheet is its goods."""
    table = TableState.of(action.campaign)
    return [
        table.actor(h) if isinstance(h, Character) else Actor(h.key, NAME, h.goods) for h in holders
    ]


def _log(
    action: Action,
    outcome: Outcome[Any],
    holders: Sequence[Holder],
    haul: Looted | None = None,
    *,
    secret: bool = False,
) -> Entry:
    """A `secret` thing is told only to those who gave and took it."""
    table = TableState.of(action.campaign)
    for stash in (row for row in holders if isinstance(row, Store)):
        if stash.pk is None:
            # Outside the log, so that undoing the first deposit does not undo all that followed.
            stash.save()
        stash.goods = outcome.actors.pop(stash.key).sheet
        action.change(stash)
    cast = [row for row in holders if isinstance(row, Character)]
    seen = not secret and all(table.audience_for(each) == Audience.PUBLIC for each in cast)
    keys = keys_of(cast)
    log: dict[str, Any] = {"audience": Audience.PUBLIC if seen else Audience.PRIVATE}
    if haul:
        log["event"] = haul
    elif len(holders) == 2 and cast:
        log["event"] = Acted(keys[0], tuple(keys[1:]))
    return record(action, EntryKind.GIFT, outcome, cast, readers=keys, **log)
