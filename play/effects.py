"""Effects by the RM's hand, and the using of things."""

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import structs

from campaigns.game import GAMES
from campaigns.log.events import EntryKind
from campaigns.models import Audience, Entry
from campaigns.writing import Action
from characters import catalogue
from characters.models import Character
from play import acts
from play.combat import combatants
from play.table import TableState
from rules import belongings, effects, results, things
from rules.effects import Body, Effect
from rules.names import fold
from rules.outcome import Actor, Outcome
from rules.refusal import Refusal
from rules.results import EFFECT
from rules.words import listed


def body_of(action: Action) -> Body[Any]:
    if action.system.body is None:
        raise Refusal(f"{action.system.name} has no effects.")
    return action.system.body


def lay(
    action: Action, bearers: Sequence[Character], effect: Effect, *, hidden: bool = False
) -> Entry:
    table, source = TableState.of(action.campaign), f"the {action.system.referee}"
    seen = [c for c in bearers if not hidden and table.audience_for(c) == Audience.PUBLIC]
    named = listed(each.name for each in seen or bearers)

    def rule(actors: acts.Actors) -> Outcome[Any]:
        outcome: Outcome[Any] = Outcome(f"{effect.name} is laid on {named}")
        for actor, character in zip(actors, bearers, strict=True):
            if body_of(action).gone(actor.sheet):
                action.context.object("past-helping", f"{actor.name} is past being affected.")
            bearer = structs.replace(actor, hidden=bool(seen) and character not in seen)
            effects.lay(
                outcome, bearer, effect, action.context.clock, source, hidden=hidden, told=True
            )
        return outcome

    if effect.lasts in effects.SECONDS or effect.every in effects.SECONDS:
        action.read(action.campaign, "clock")
    audience = Audience.PUBLIC if seen else Audience.SECRET
    shown = [each.key for each in seen]
    return acts.on_several(action, EntryKind.EFFECT, bearers, rule, audience=audience, shown=shown)


def lift(action: Action, bearer: Character, key: str) -> None:
    table, body = TableState.of(action.campaign), body_of(action)
    marks = effects.marked(table.conditions(bearer))
    if marks.pop(key, None):
        rest = ", ".join(each.effect.name for each in marks.values())
        combatants.mark(action, table.fighting(), bearer.key, rest)
        return
    if (lifted := body.borne(bearer.sheet).get(key)) is None:
        raise Refusal(f"{bearer.name} no longer has that effect.")

    def rule(actors: acts.Actors) -> Outcome[Any]:
        outcome: Outcome[Any] = Outcome(f"{lifted.effect.name} is lifted from {bearer.name}.")
        outcome.update(actors[0], body.without(actors[0].sheet, key))
        return outcome

    audience = Audience.SECRET if lifted.hidden else table.audience_for(bearer)
    acts.on_several(action, EntryKind.EFFECT, [bearer], rule, audience=audience)


def stock_the_usual(action: Action) -> None:
    """For a campaign that began before there were effects, with what heals, lays or lifts them."""
    game, shelves = GAMES[action.campaign.game], catalogue.shelves(action.viewer)
    empty, usual = {kind for kind, shelf in shelves.items() if not shelf}, []
    keys = {kind: set(shelf) for kind, shelf in shelves.items()}
    names = {kind: things.keys_by_name(shelf) for kind, shelf in shelves.items()}
    # Whatever points at a thing comes after it.
    for record in sorted(game.starter, key=lambda each: game.kind_of(each).slug != EFFECT):
        kind, key = game.kind_of(record).slug, record.key
        wanted = kind in empty or getattr(record, "healing", False) or results.terms(record)
        new = key not in keys[kind] and fold(record.name) not in names[kind]
        if wanted and new and _finds_all(record, keys):
            keys[kind].add(key)
            usual.append(record)
    if not usual:
        raise Refusal("The catalogue has them all.")
    if sum(map(len, keys.values())) > catalogue.MAX_ITEMS:
        raise Refusal(f"A catalogue holds {catalogue.MAX_ITEMS:,} items at most.")
    catalogue.stock(action.campaign, usual)
    added = listed(each.name for each in usual)
    action.note(
        EntryKind.CATALOGUE, "The usual effects are added.", added, audience=Audience.SECRET
    )


def _finds_all(record: Any, keys: Mapping[str, set[str]]) -> bool:
    return all(
        pointer.loose or any(key in keys[kind] for kind in pointer.kinds)
        for pointer in things.pointers(type(record))
        for _, key in things.pointed(record, pointer.field)
    )


def use(
    action: Action, user: Character, place: str, target: Character | None = None, where: str = ""
) -> Entry:
    """One from a stack of gear. In a fight it takes the turn."""

    def rule(actor: Actor[Any], targets: acts.Actors) -> Outcome[Any]:
        GAMES[action.campaign.game].insist_able(action.context, actor)
        return belongings.use(body_of(action), action.context, actor, place, targets[0], where)

    return acts.aim(action, EntryKind.ITEM, user, target or user, rule)
