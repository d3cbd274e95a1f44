"""All that can be done in a game of Terrisi. Things are given by key."""

from collections.abc import Sequence
from functools import partial
from typing import Literal

from campaigns.log.events import EntryKind
from campaigns.models import Audience, Entry
from campaigns.writing import Action
from characters.models import Character
from play import acts
from play.table import TableState
from rules.outcome import Actor, Outcome
from rules.refusal import Refusal
from rules.terrisi import checks, combat, experience, fate, magic, money, wounds
from rules.terrisi.checks import Ask
from rules.terrisi.coins import Coins
from rules.terrisi.items import Location, Spell, Ware
from rules.terrisi.sheet import Sheet


def check(action: Action, character: Character, ask: Ask, audience: str = Audience.PUBLIC) -> Entry:
    return acts.check(
        action, character, [], lambda actor, _: checks.check(action.context, actor, ask), audience
    )


def cast(
    action: Action,
    caster: Character,
    spell: str,
    audience: str = Audience.PUBLIC,
    target: Character | None = None,
    location: str = "",
) -> Entry:
    """In a fight, it takes the caster's turn."""

    def rule(actor: Actor[Sheet], targets: acts.Actors) -> Outcome[Sheet]:
        return magic.cast(action.context, actor, spell, next(iter(targets), None), location)

    known = caster.sheet.spells.get(spell)
    if TableState.of(action.campaign).is_fighting(caster) or (known and known.terms):
        return acts.aim(action, EntryKind.SPELL, caster, target or caster, rule, audience=audience)
    # One that changes no sheet is a check like any other, and can be revealed later.
    action.read(caster, "arms")
    return acts.check(action, caster, [], rule, audience)


def learn(action: Action, character: Character, spell: Spell) -> Entry:
    return acts.on_one(
        action, EntryKind.SPELL, character, lambda actor: magic.learn(action.context, actor, spell)
    )


def allow_spells(action: Action, character: Character) -> Entry:
    return acts.on_one(action, EntryKind.SPELL, character, magic.allow_spells)


def attack(
    action: Action,
    attacker: Character,
    targets: Sequence[Character],
    means: str,
    shots: int | None = None,
    modifier: int = 0,
) -> Entry:
    """`means` is one of the sheet's `arms.weapons`."""

    def rule(actor: Actor[Sheet], aimed_at: acts.Actors) -> Outcome[Sheet]:
        return combat.attack(action.context, actor, means, aimed_at, shots, modifier)

    return acts.take_turn(action, EntryKind.ATTACK, attacker, targets, rule, means)


def place_hit(
    action: Action, character: Character, location: Location, number: int | None = None
) -> Entry:
    return acts.decide(
        action, EntryKind.WOUND, character, lambda actor: combat.place(actor, location, number)
    )


def place_hits_by_dice(action: Action, character: Character) -> Entry:
    return acts.decide(
        action,
        EntryKind.WOUND,
        character,
        lambda actor: combat.place_by_dice(action.context, actor),
    )


def dismiss_hits(action: Action, character: Character) -> Entry:
    return acts.decide(action, EntryKind.WOUND, character, combat.dismiss)


def wound(action: Action, character: Character, location: Location, number: int) -> Entry:
    return acts.on_one(
        action, EntryKind.WOUND, character, lambda actor: wounds.wound(actor, location, number)
    )


def heal(action: Action, character: Character, location: Location | None, number: int) -> Entry:
    return acts.on_one(
        action, EntryKind.WOUND, character, lambda actor: wounds.heal(actor, location, number)
    )


def confirm_death(action: Action, character: Character) -> Entry:
    return acts.decide(action, EntryKind.WOUND, character, wounds.confirm_death)


def spare(action: Action, character: Character) -> Entry:
    return acts.decide(action, EntryKind.WOUND, character, wounds.spare)


def raise_dead(action: Action, character: Character) -> Entry:
    return acts.decide(action, EntryKind.WOUND, character, wounds.raise_dead)


def rest(action: Action, characters: Sequence[Character], number: int = 0) -> Entry:
    return acts.rest(action, characters, lambda actors: wounds.rest(action.context, actors, number))


def deed(
    action: Action,
    character: Character,
    kind: Literal["good", "risk", "evil"],
    points: int,
    words: str = "",
    *,
    private: bool = False,
) -> Entry:
    def rule(actor: Actor[Sheet]) -> Outcome[Sheet]:
        if kind == "good":
            return fate.good_deed(actor, words, points)
        weigh = fate.evil_deed if kind == "evil" else fate.risk_life
        return weigh(action.context, actor, points, words)

    return acts.on_one(action, EntryKind.FATE, character, rule, private=private)


def use_cursed(action: Action, character: Character, item: str) -> Entry:
    action.read(character, "arms")
    return acts.on_one(
        action,
        EntryKind.FATE,
        character,
        lambda actor: fate.use_cursed(action.context, actor, item),
    )


def fate_roll(action: Action, character: Character) -> Entry:
    """Private, as the offer is: even the title would tell the table who has turned evil."""
    rule = partial(fate.fate_roll, action.context)
    return acts.on_one(action, EntryKind.FATE, character, rule, private=True)


def offer_fate_roll(action: Action, character: Character) -> Entry:
    return acts.on_one(action, EntryKind.FATE, character, fate.offer_roll, private=True)


def reprieve(action: Action, character: Character) -> Entry:
    return acts.decide(action, EntryKind.FATE, character, fate.reprieve)


def confirm_demon_spawn(action: Action, character: Character) -> Entry:
    character = TableState.of(action.campaign).own(character)
    character.status = Character.Status.RETIRED
    return acts.decide(action, EntryKind.FATE, character, fate.confirm_demon_spawn)


def award_xp(action: Action, characters: Sequence[Character], amount: int, reason: str) -> Entry:
    """The card names nobody, so that the evil are passed over unnoticed."""
    rule = partial(experience.award_xp, action.context, amount=amount, reason=reason)
    return acts.on_several(action, EntryKind.XP, characters, rule, shown=())


def buy(
    action: Action, character: Character, ware: Ware, number: int = 1, price: Coins | None = None
) -> Entry:
    return acts.on_one(
        action, EntryKind.MONEY, character, lambda actor: money.buy(actor, ware, number, price)
    )


def spend(action: Action, character: Character, coins: Coins, reason: str = "") -> Entry:
    return acts.on_one(
        action, EntryKind.MONEY, character, lambda actor: money.spend(actor, coins, reason)
    )


def gain(action: Action, character: Character, coins: Coins, reason: str = "") -> Entry:
    if not action.viewer.may_edit_numbers:
        raise Refusal("In this campaign the GM hands out the coins.")
    return acts.on_one(
        action, EntryKind.MONEY, character, lambda actor: money.gain(actor, coins, reason)
    )


def pay(
    action: Action, payer: Character, payee: Character, coins: Coins, reason: str = ""
) -> Entry:
    return acts.on_others(
        action,
        EntryKind.MONEY,
        payer,
        [payee],
        lambda one, other: money.pay(one, other[0], coins, reason),
    )


def reward(
    action: Action, characters: Sequence[Character], coins: Coins, reason: str = ""
) -> Entry:
    return acts.on_several(
        action, EntryKind.MONEY, characters, lambda actors: money.reward(actors, coins, reason)
    )
