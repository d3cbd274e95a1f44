"""Rounds and turns in the fight that is on."""

from collections.abc import Sequence
from typing import Any

from campaigns.game import GAMES, Game
from campaigns.log.events import Acted, EntryKind, Event
from campaigns.models import Audience, Entry
from campaigns.writing import NOTED, Action
from characters.models import Character
from play.combat.lineup import Lineup
from play.timekeeping import record, turn_moves
from rules import effects, ticking, turns
from rules.outcome import Actor, Outcome, RuleContext
from rules.refusal import Refusal


def new_round(action: Action, lineup: Lineup) -> None:
    if not lineup.able():
        raise Refusal("Nobody in this fight is able to act.")
    ended = ticking.round_ends(action.system, lineup.fight, lineup.actors())
    actors = lineup.actors() | ended.actors
    lineup.fight, outcome = turns.new_round(action.system, action.context, lineup.fight, actors)
    outcome.parts, outcome.actors = [*ended.parts, *outcome.parts], ended.actors
    action.change(lineup.encounter)
    record(
        action, lineup, EntryKind.ROUND, outcome, lineup.characters.values(), shown=lineup.in_view()
    )


def insist_free(game: Game[Any, Any], context: RuleContext[Any], actor: Actor[Any]) -> None:
    """Object unless they can do anything with a turn but pass."""
    game.insist_able(context, actor)
    _insist_unshaken(game, context, actor)


def _insist_unshaken(game: Game[Any, Any], context: RuleContext[Any], actor: Actor[Any]) -> None:
    if game.reeling(actor.sheet):
        context.object(
            "ruling-due", f"The {game.system.referee} must first rule on the blow to {actor.name}."
        )


def held_to(lineup: Lineup, character: Character) -> str:
    """What they declared, if that set their initiative and is still on their sheet."""
    campaign, combatant = lineup.encounter.campaign, lineup.fight.combatants[character.key]
    game, house = GAMES[campaign.game], campaign.house
    if not (combatant.declared and game.declares and game.system.initiative_each_round(house)):
        return ""
    return combatant.action if combatant.action in game.actions(house, character.sheet) else ""


def insist_turn(action: Action, lineup: Lineup, character: Character, means: str = "") -> None:
    if character.key not in lineup.characters:
        raise Refusal(f"{character.name} is not in this fight.")
    if not lineup.fight.round:
        action.context.object("not-begun", "The first round has not begun.")
    elif character.key in lineup.lurking():
        if lineup.fight.combatants[character.key].acted:
            action.context.object("not-your-turn", "Someone unseen has acted already this round.")
    elif lineup.current() != character.key:
        action.context.object(
            "not-your-turn", f"It is not {lineup.actor(character.key).name}'s turn."
        )
    game, actor = GAMES[action.campaign.game], lineup.actor(character.key)
    insist_free(game, action.context, actor)
    if means and (declared := held_to(lineup, character)) not in ("", means):
        label = game.actions(action.context.house, character.sheet)[declared]
        what = label if character.kind == Character.Kind.PLAYER else "something else"
        action.context.object("declared-otherwise", f"{actor.name} declared {what} for this round.")


def act(
    action: Action,
    lineup: Lineup,
    character: Character,
    outcome: Outcome[Any],
    declared: str = "",
    targets: Sequence[Character] = (),
    kind: EntryKind = EntryKind.ATTACK,
    level: int | None = None,
) -> Entry:
    """Log what a combatant did, and end their turn. Acting out of turn does not use it up."""
    key, aimed_at = character.key, tuple(target.key for target in targets)
    if declared:
        lineup.fight = lineup.fight.changing(key, action=declared, targets=aimed_at, level=level)
    if key == lineup.current() or key in lineup.lurking():
        lineup.end_turn(key, lineup.able(outcome.actors))
    return _log(action, lineup, kind, outcome, [character, *targets], Acted(key, aimed_at))


def end_turn(action: Action, lineup: Lineup, key: str) -> Entry:
    character = lineup.characters[key]
    audience = Audience.SECRET if lineup.is_hidden(key) else Audience.PUBLIC
    lineup.end_turn(key, lineup.able())
    action.change(lineup.encounter)
    outcome: Outcome[Any] = Outcome(f"{character.name}'s turn ends.")
    return record(
        action, lineup, EntryKind.TURN, outcome, [character], Acted(key), audience=audience
    )


def creatures_act(action: Action, lineup: Lineup) -> Entry:
    """Everyone in view whom the RM plays, up to the next player's turn or the round's end."""
    game, so_far = GAMES[action.campaign.game], Outcome[Any]("")
    steps: list[Outcome[Any]] = []
    cast: list[str] = []
    while key := lineup.current(lineup.able(so_far.actors)):
        actors = lineup.actors() | so_far.actors
        if actors[key].kind == "player" or (cast and game.reeling(actors[key].sheet)):
            break
        if not effects.stopped_by(actors[key].sheet):
            _insist_unshaken(game, action.context, actors[key])
            lineup.fight, step = game.take_turn(action.context, lineup.fight, actors, key)
            so_far.actors |= step.actors
            lineup.end_turn(key, lineup.able(so_far.actors))
            steps.append(step)
        cast += [key, *lineup.fight.combatants[key].targets]
        ticks = turn_moves(action, lineup, so_far)
        so_far.actors |= ticks.actors
        steps += [ticks] if ticks.parts or ticks.actors else []
    if not cast:
        raise Refusal("It is not a creature's turn.")
    involved = [lineup.characters[key] for key in cast if key in lineup.characters]
    if steps[0].title and not any(step.title for step in steps[1:]):
        for step in steps[1:]:
            steps[0].absorb(step)
        event = Acted(cast[0], tuple(cast[1:]))
        return _log(action, lineup, EntryKind.ATTACK, steps[0], involved, event)
    outcome: Outcome[Any] = Outcome("The creatures act")
    for step in steps:
        outcome.absorb(step)
    return _log(action, lineup, EntryKind.ATTACK, outcome, involved, NOTED)


def _log(
    action: Action,
    lineup: Lineup,
    kind: EntryKind,
    outcome: Outcome[Any],
    cast: Sequence[Character],
    event: Event,
) -> Entry:
    action.change(lineup.encounter)
    action.read(lineup.encounter, "status", *(character.key for character in cast))
    action.affect(lineup.encounter, "blows")
    in_view = lineup.in_view()
    return record(
        action, lineup, kind, outcome, cast, event, shown=[c.key for c in cast if c.key in in_view]
    )
