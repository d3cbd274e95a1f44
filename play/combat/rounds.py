"""Rounds and turns in the fight that is on."""

from typing import Any

from campaigns.commands import Command, Key
from campaigns.game import GAMES, Game
from campaigns.log.events import Acted, EntryKind, Event
from campaigns.writing import NOTED, Action
from characters.models import Character
from play.access import playing
from play.combat.lineup import Lineup
from play.recording import hand_over, record
from play.table import TableState
from rules import effects, ticking, turns
from rules.outcome import Actor, Outcome, RuleContext
from rules.refusal import Refusal


class NewRound(Command, tag="round.new"):
    turns: int | None = None  # The count that the sender saw, so that a second press does nothing.

    def run(self, action: Action) -> None:
        lineup = TableState.of(action.campaign).fighting()
        if self.turns not in (None, lineup.fight.turns):
            return
        if not lineup.able():
            raise Refusal("Nobody in this fight is able to act.")
        away = {key: lineup.actor(key) for key in lineup.away}
        ended = ticking.round_ends(action.system, lineup.fight, lineup.actors() | away)
        actors = {key: ended.latest(actor) for key, actor in lineup.actors().items()}
        lineup.fight, outcome = turns.new_round(action.system, action.context, lineup.fight, actors)
        outcome.parts = [*ended.parts, *outcome.parts]
        outcome.actors = ended.actors | outcome.actors
        for character in (*lineup.characters.values(), *lineup.away.values()):
            action.read(character, "turn")
        cast = [*lineup.characters.values(), *(lineup.away[k] for k in ended.actors if k in away)]
        record(action, EntryKind.ROUND, outcome, cast, lineup=lineup, shown=lineup.in_view())


class EndTurn(Command, tag="turn.end"):
    """It does nothing unless it is their turn, so a second press is harmless."""

    for_players = True
    character: Key

    def run(self, action: Action) -> None:
        table, character = playing(action.viewer, self.character)
        lineup, key = table.fighting(), character.key
        if lineup.current() != key:
            return
        lineup.end_turn(key)
        outcome: Outcome[Any] = Outcome(f"{character.name}'s turn ends.")
        log: dict[str, Any] = {"audience": table.audience_for(character), "shown": [key]}
        record(action, EntryKind.TURN, outcome, [character], Acted(key), lineup=lineup, **log)


class CreaturesAct(Command, tag="round.creatures"):
    """Play the RM's visible combatants, up to the next player's turn or the round's end."""

    turns: int | None = None  # As for `NewRound`.

    def run(self, action: Action) -> None:
        lineup = TableState.of(action.campaign).fighting()
        if self.turns not in (None, lineup.fight.turns):
            return
        if not (key := lineup.current()) or lineup.characters[key].is_with_party:
            raise Refusal("It is not a creature's turn.")
        while key:
            key = _play_creatures(action, lineup, key)


class PlayRoutine(Command, tag="turn.routine"):
    """Play the rest of their turn. It does nothing out of turn, or for one with no routine."""

    for_players = True
    character: Key

    def run(self, action: Action) -> None:
        table, character = playing(action.viewer, self.character)
        lineup = table.fighting()
        if lineup.current() == character.key and has_routine(character):
            insist_free(GAMES[action.campaign.game], action.context, table.actor(character))
            _play_creatures(action, lineup, character.key, alone=True)


def has_routine(character: Character) -> bool:
    """One of the RM's that has several actions needs none: it repeats its strongest."""
    if (nature := getattr(character.sheet, "nature", None)) is None:
        return False
    return bool(nature.routine) or (nature.actions > 1 and not character.is_with_party)


def _play_creatures(
    action: Action, lineup: Lineup, key: str | None, *, alone: bool = False
) -> str | None:
    """Log one card of their turns, starting with this one. Returns who begins the next, if any.

    A card ends once the turn reaches anyone attacked on it. What follows rests on that result, and
    a ruling must be able to undo it apart.
    """
    game, so_far = GAMES[action.campaign.game], Outcome[Any]("")
    steps: list[Outcome[Any]] = []
    cast: list[str] = []
    acting: set[str] = set()
    attacked: set[str] = set()
    while key:
        actors = lineup.actors() | so_far.actors
        if not effects.stopped_by(actors[key].sheet):
            _insist_no_ruling_due(game, action.context, actors[key])
            lineup.fight, step = game.take_action(action.context, lineup.fight, actors, key)
            so_far.actors |= step.actors
            if step.title:
                lineup.take_action(key, actors[key].sheet)
            else:  # They found nothing to do.
                lineup.end_turn(key)
            acting.add(key)
            steps.append(step)
        cast += [key, *lineup.fight.combatants[key].targets]
        attacked.update(lineup.fight.combatants[key].targets)
        ticks = hand_over(action, lineup, so_far)
        so_far.actors |= ticks.actors
        steps += [ticks] if ticks.parts or ticks.actors else []
        if lineup.fight.combatants[key].taken and key == lineup.current(lineup.able(so_far.actors)):
            continue  # A turn is never split between cards.
        key = None if alone else _next_creature(game, lineup, so_far)
        if ticks.handover and any(visit.key in attacked for visit in ticks.handover.visits):
            break
    involved = [lineup.characters[each] for each in cast if each in lineup.characters]
    event: Event = NOTED
    outcome: Outcome[Any] = Outcome("The creatures act")
    if steps[0].title and not any(step.title for step in steps[1:]):
        # Only one acted, so the card is that creature's own.
        outcome, event = steps.pop(0), Acted(cast[0], tuple(cast[1:]))
    elif len(acting) == 1 and steps[0].title:
        outcome.title = f"{lineup.actor(cast[0]).name} acts"
    for step in steps:
        outcome.absorb(step)
    outcome.handover = ticks.handover
    record(action, EntryKind.ATTACK, outcome, involved, event, lineup=lineup)
    return key


def _next_creature(game: Game[Any, Any], lineup: Lineup, so_far: Outcome[Any]) -> str | None:
    """Whose turn it is, unless that is a player's or must wait for the RM."""
    if not (key := lineup.current(lineup.able(so_far.actors))):
        return None
    actor = so_far.latest(lineup.actor(key))
    return None if actor.kind == "player" or game.reeling(actor.sheet) else key


def insist_free(game: Game[Any, Any], context: RuleContext[Any], actor: Actor[Any]) -> None:
    """Raise an objection if the actor can only pass their turn."""
    game.insist_able(context, actor)
    _insist_no_ruling_due(game, context, actor)


def _insist_no_ruling_due(
    game: Game[Any, Any], context: RuleContext[Any], actor: Actor[Any]
) -> None:
    if game.reeling(actor.sheet):
        context.object(
            "ruling-due", f"The {game.system.referee} must first rule on the blow to {actor.name}."
        )


def held_to(lineup: Lineup, character: Character) -> str:
    """The declared action, if it set the character's initiative and is still on their sheet."""
    campaign, combatant = lineup.encounter.campaign, lineup.fight.combatants[character.key]
    game, house = GAMES[campaign.game], campaign.house
    if not (combatant.declared and game.declares and game.system.initiative_each_round(house)):
        return ""
    return combatant.action if combatant.action in game.actions(house, character.sheet) else ""
