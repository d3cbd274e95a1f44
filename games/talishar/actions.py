"""All that can be done in a game of Talishar. Things are given by key."""

from collections.abc import Sequence
from functools import partial

from campaigns.log.events import EntryKind
from campaigns.models import Audience, Entry
from campaigns.writing import Action
from characters.models import Character
from play import acts
from rules.outcome import Actor, Outcome
from rules.talishar import checks, training, wounds
from rules.talishar import rest as resting
from rules.talishar.asks import Ask
from rules.talishar.items import AttributeName
from rules.talishar.sheet import Sheet
from rules.talishar.traits import on_sheet


def check(action: Action, character: Character, ask: Ask, audience: str = Audience.PUBLIC) -> Entry:
    def rule(actor: Actor[Sheet], _: acts.Actors) -> Outcome[Sheet]:
        subject, called = ask.subject(actor.sheet), action.viewer.is_rm
        task = ask.task.faced_by(subject)
        return checks.check(action.context, actor, subject, task, ask.modifier, called=called)

    return acts.check(action, character, [], rule, audience)


def oppose(
    action: Action,
    character: Character,
    ask: Ask,
    rival: Character,
    theirs: Ask,
    audience: str = Audience.PUBLIC,
) -> Entry:
    def rule(actor: Actor[Sheet], rivals: acts.Actors) -> Outcome[Sheet]:
        sides = actor, ask.subject(actor.sheet), rivals[0], theirs.subject(rivals[0].sheet)
        return checks.opposed(action.context, *sides, ask.modifier, called=action.viewer.is_rm)

    return acts.check(action, character, [rival], rule, audience)


def damage(action: Action, character: Character, attribute: AttributeName, levels: int) -> Entry:
    return acts.on_one(
        action, EntryKind.WOUND, character, lambda actor: wounds.damage(actor, attribute, levels)
    )


def heal(action: Action, character: Character, attribute: AttributeName, levels: int) -> Entry:
    return acts.on_one(
        action, EntryKind.WOUND, character, lambda actor: wounds.heal(actor, attribute, levels)
    )


def confirm_death(action: Action, character: Character) -> Entry:
    return acts.decide(action, EntryKind.DEATH, character, wounds.confirm_death)


def spare(action: Action, character: Character) -> Entry:
    return acts.decide(action, EntryKind.DEATH, character, wounds.spare)


def raise_dead(action: Action, character: Character) -> Entry:
    return acts.decide(action, EntryKind.DEATH, character, wounds.raise_dead)


def rest(action: Action, characters: Sequence[Character], *, until_healed: bool = False) -> Entry:
    rule = resting.rest_until_healed if until_healed else resting.rest
    return acts.rest(action, characters, partial(rule, action.context))


def interrupted_rest(action: Action, characters: Sequence[Character], hours: int) -> Entry:
    return acts.rest(action, characters, lambda actors: resting.interrupted(actors, hours))


def ask_to_train(action: Action, character: Character, ask: Ask) -> Entry:
    def rule(actor: Actor[Sheet]) -> Outcome[Sheet]:
        new_skill = None if on_sheet(actor.sheet, ask.track) else ask.skill
        return training.ask(action.context, actor, ask.subject(actor.sheet), new_skill)

    return acts.on_one(action, EntryKind.TRAINING, character, rule)


def begin_training(action: Action, character: Character, price: int) -> Entry:
    return acts.on_one(
        action,
        EntryKind.TRAINING,
        character,
        lambda actor: training.begin(action.context, actor, price),
    )


def miss_training(action: Action, character: Character, days: int) -> Entry:
    return acts.on_one(
        action,
        EntryKind.TRAINING,
        character,
        lambda actor: training.miss(action.context, actor, days),
    )


def abandon_training(action: Action, character: Character) -> Entry:
    return acts.on_one(action, EntryKind.TRAINING, character, training.abandon)
