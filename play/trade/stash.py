"""Handing things over, and the party's stash."""

from collections.abc import Callable, Sequence
from typing import Any

from campaigns.game import GAMES
from campaigns.log.events import Acted, EntryKind
from campaigns.models import Audience, Campaign, Entry
from campaigns.writing import Action
from characters.models import Character
from play.combat.lineup import Lineup
from play.models import Store
from play.table import TableState
from play.trade.wares import secrets_of, without_secrets
from rules import belongings, purse
from rules.belongings import Trade
from rules.outcome import Actor, Outcome
from rules.refusal import Refusal
from rules.report import RM, Report
from rules.words import listed

NAME = "the stash"

Holder = Character | Store


def trade_of(campaign: Campaign) -> Trade:
    if (trade := campaign.system.trade) is None:
        raise Refusal(f"{campaign.system.name} has no things to trade.")
    return trade


def stash_of(campaign: Campaign) -> Store:
    """It has no row until something is put in it."""
    stash = campaign.stores.filter(status=Store.Status.STASH).first()
    if stash is None:
        stash = Store(campaign=campaign, status=Store.Status.STASH)
        stash.goods = trade_of(campaign).stash()
        stash.logged = stash.state()
    return stash


def give(
    action: Action,
    giver: Holder,
    taker: Holder,
    place: str = "",
    number: int | None = None,
    coins: int = 0,
) -> Entry:
    """Some of a stack, or all of it, and coins. A secret stays between the two."""
    trade = trade_of(action.campaign)
    has = giver.goods if isinstance(giver, Store) else giver.sheet

    def rule(actors: Sequence[Actor[Any]]) -> Outcome[Any]:
        for actor, holder in zip(actors, (giver, taker), strict=True):
            if isinstance(holder, Character) and (holder is giver or isinstance(giver, Store)):
                insist_awake(action, actor)
        return belongings.give(trade, actors[0], actors[1], place, number, coins)

    return _deal(action, [giver, taker], rule, secret=place in secrets_of(action.campaign, has))


def split(action: Action, among: Sequence[Character]) -> Entry:
    trade, stash = trade_of(action.campaign), stash_of(action.campaign)
    return _deal(action, [stash, *among], lambda all: belongings.split(trade, all[0], all[1:]))


def share_coins(
    action: Action, characters: Sequence[Character], coins: int, *, split: bool = False
) -> Entry:
    """From nowhere. What will not `split` evenly goes to the stash."""
    odd = coins % len(characters) if split and action.system.trade else 0

    def rule(actors: Sequence[Actor[Any]]) -> Outcome[Any]:
        outcome = purse.share_out(actors[: len(characters)], coins, split=split)
        if odd:
            outcome.update(actors[-1], trade_of(action.campaign).paid(actors[-1].sheet, odd, NAME))
        return outcome

    return _deal(action, [*characters, *([stash_of(action.campaign)] if odd else [])], rule)


def offer_loot(action: Action, lineup: Lineup, outcome: Outcome[Any]) -> None:
    """What the fallen creatures among the foes had on them. It waits for the RM."""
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


def settle_loot(action: Action, loot: Store, *, taken: bool) -> Entry:
    trade = trade_of(action.campaign)
    found = belongings.contents(trade, loot.goods)
    loot.void = True
    action.change(loot)
    if not taken:
        return action.log(
            EntryKind.GIFT, Report(f"Left behind: {found}."), audience=Audience.SECRET
        )

    shown = belongings.contents(trade, without_secrets(action.campaign, loot.goods))

    def rule(actors: Sequence[Actor[Any]]) -> Outcome[Any]:
        outcome: Outcome[Any] = Outcome(f"Loot goes into the stash: {shown or found}.")
        if secrets := secrets_of(action.campaign, loot.goods):
            names = listed(map(str, secrets.values()))
            outcome.note(f"Secret, and in the stash for you alone to hand out: {names}.", "", RM)
        outcome.update(actors[0], belongings.pooled(trade, actors[0].sheet, loot.goods))
        return outcome

    return _deal(action, [stash_of(action.campaign)], rule, secret=not shown)


def insist_awake(action: Action, actor: Actor[Any]) -> None:
    if not (condition := GAMES[action.campaign.game].system.condition(actor.sheet)).able:
        action.context.object("cannot-act", f"{actor.name} is {condition.word}.")


def _deal(
    action: Action,
    holders: Sequence[Holder],
    rule: Callable[[Sequence[Actor[Any]]], Outcome[Any]],
    *,
    secret: bool = False,
) -> Entry:
    """To the rules, the stash is an actor whose sheet is its goods."""
    table = TableState.of(action.campaign)
    rows = [table.own(each) if isinstance(each, Character) else each for each in holders]
    outcome = rule(
        [table.actor(r) if isinstance(r, Character) else Actor(r.key, NAME, r.goods) for r in rows]
    )
    for stash in (row for row in rows if isinstance(row, Store)):
        if stash.pk is None:
            # Outside the log, so that undoing the first deposit does not undo all that followed.
            stash.save()
        stash.goods = outcome.actors.pop(stash.key).sheet
        action.change(stash)
    cast = [row for row in rows if isinstance(row, Character)]
    seen = not secret and all(table.audience_for(each) == Audience.PUBLIC for each in cast)
    keys = [each.key for each in cast]
    log: dict[str, Any] = {"audience": Audience.PUBLIC if seen else Audience.PRIVATE}
    if len(holders) == 2 and cast:
        log["event"] = Acted(keys[0], tuple(keys[1:]))
    return table.record(action, EntryKind.GIFT, outcome, cast, readers=keys, **log)
