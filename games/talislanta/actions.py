"""All that can be done in a game of Talislanta. Things are given by key."""

from collections.abc import Sequence

from msgspec import structs

from campaigns.log.events import EntryKind
from campaigns.models import Audience, Entry
from campaigns.writing import Action
from characters.models import Character
from play import acts, calls
from play.checks import log_check
from play.models import Call
from play.table import TableState
from rules.outcome import Actor, Outcome
from rules.refusal import Refusal
from rules.talislanta import combat, experience, rolls, spells, wounds
from rules.talislanta.asks import Ask, Terms
from rules.talislanta.items import SkillKind
from rules.talislanta.sheet import Sheet


def roll(action: Action, character: Character, ask: Ask, audience: str = Audience.PUBLIC) -> Entry:
    """A quick roll, with its terms already set."""
    table = TableState.of(action.campaign)
    character, rival = table.own(character), calls.opponent_of(table, ask)
    against = table.opponent(rival) if rival else None
    outcome = rolls.roll(action.context, table.actor(character), ask, against)
    cast = [character, rival] if rival and against and not against.hidden else [character]
    return log_check(action, outcome, cast, audience)


def state_intent(action: Action, character: Character, intent: Ask) -> Call:
    table = TableState.of(action.campaign)
    if character not in table.party:
        raise Refusal("Only the party states intents. Make a quick roll instead.")
    character, intent = table.own(character), structs.replace(intent, proposed=True)
    stated = rolls.state_intent(action.context, table.actor(character), intent)
    return calls.propose(action, character, intent, stated)


def set_terms(action: Action, call: Call, ask: Ask) -> None:
    calls.set_terms(
        action, TableState.of(action.campaign), call, structs.replace(ask, proposed=False)
    )


def attack(
    action: Action,
    attacker: Character,
    target: Character,
    means: str,
    terms: Terms = combat.NO_TERMS,
) -> Entry:
    """`means` is one of the sheet's `combat.arms`."""

    def rule(actor: Actor[Sheet], targets: acts.Actors) -> Outcome[Sheet]:
        return combat.attack(action.context, actor, targets[0], means, terms)

    return acts.take_turn(action, EntryKind.ATTACK, attacker, [target], rule, means)


def cast(action: Action, caster: Character, spell: str, target: Character | None = None) -> Entry:
    def rule(actor: Actor[Sheet], targets: acts.Actors) -> Outcome[Sheet]:
        return spells.cast(action.context, actor, spell, targets[0])

    return acts.aim(action, EntryKind.SPELL, caster, target or caster, rule)


def rule_on_damage(
    action: Action, character: Character, points: int | None = None, seen: int | None = None
) -> Entry:
    """`points` in place of the suggestion that the GM has `seen`. What came since still waits."""

    def rule(actor: Actor[Sheet]) -> Outcome[Sheet]:
        waiting = actor.sheet.suggested_damage
        since = max(0, waiting - (seen or waiting))
        sheet = structs.replace(actor.sheet, suggested_damage=waiting - since)
        outcome = wounds.rule_on_damage(actor.having(sheet), points)
        if since:
            wounds.suggest(outcome, outcome.latest(actor), since)
        return outcome

    return acts.decide(action, EntryKind.WOUND, character, rule)


def damage(action: Action, character: Character, points: int) -> Entry:
    return acts.on_one(
        action, EntryKind.WOUND, character, lambda actor: wounds.damage(actor, points)
    )


def heal(action: Action, character: Character, points: int) -> Entry:
    return acts.on_one(action, EntryKind.WOUND, character, lambda actor: wounds.heal(actor, points))


def declare_dead(action: Action, character: Character) -> Entry:
    return acts.decide(action, EntryKind.WOUND, character, wounds.declare_dead)


def revive(action: Action, character: Character) -> Entry:
    return acts.decide(action, EntryKind.WOUND, character, wounds.revive)


def rest(action: Action, characters: Sequence[Character], points: int | None = None) -> Entry:
    return acts.rest(action, characters, lambda actors: wounds.rest(action.context, actors, points))


def award_xp(action: Action, characters: Sequence[Character], amount: int, reason: str) -> Entry:
    return acts.on_several(
        action, EntryKind.XP, characters, lambda actors: experience.award(actors, amount, reason)
    )


def improve(action: Action, character: Character, skill: str) -> Entry:
    return acts.on_one(
        action,
        EntryKind.TRAINING,
        character,
        lambda actor: experience.improve(action.context, actor, skill),
    )


def learn(action: Action, character: Character, skill: SkillKind) -> Entry:
    return acts.on_one(
        action,
        EntryKind.TRAINING,
        character,
        lambda actor: experience.learn(action.context, actor, skill),
    )


def abandon(action: Action, character: Character, skill: str) -> Entry:
    return acts.on_one(
        action, EntryKind.TRAINING, character, lambda actor: experience.abandon(actor, skill)
    )
