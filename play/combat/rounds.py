"""Rounds and turns in the fight that is on."""

from typing import Any

from campaigns.commands import Command, Key
from campaigns.game import GAMES, Game
from campaigns.log.events import Acted, EntryKind, Event
from campaigns.writing import NOTED, Action
from characters.models import Character
from play.access import playing
from play.combat.lineup import Lineup
from play.recording import record, turn_moves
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
        ended = ticking.round_ends(action.system, lineup.fight, lineup.actors())
        actors = lineup.actors() | ended.actors
        lineup.fight, outcome = turns.new_round(action.system, action.context, lineup.fight, actors)
        outcome.parts, outcome.actors = [*ended.parts, *outcome.parts], ended.actors
        record(action, EntryKind.ROUND, outcome, lineup.characters.values(), lineup=lineup)


class EndTurn(Command, tag="turn.end"):
    """It does nothing unless it is their turn, so a second press is harmless."""

    for_players = True
    character: Key

    def run(self, action: Action) -> None:
        table, character = playing(action.viewer, self.character)
        lineup, key = table.fighting(), character.key
        if lineup.current() != key:
            return
        lineup.end_turn(key, lineup.able())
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
        game, so_far = GAMES[action.campaign.game], Outcome[Any]("")
        steps: list[Outcome[Any]] = []
        cast: list[str] = []
        while key := lineup.current(lineup.able(so_far.actors)):
            actors = lineup.actors() | so_far.actors
            if actors[key].kind == "player" or (cast and game.reeling(actors[key].sheet)):
                break
            if not effects.stopped_by(actors[key].sheet):
                _insist_no_ruling_due(game, action.context, actors[key])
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
        event: Event = NOTED
        outcome: Outcome[Any] = Outcome("The creatures act")
        if steps[0].title and not any(step.title for step in steps[1:]):
            # Only one acted, so the card is that creature's own.
            outcome, event = steps.pop(0), Acted(cast[0], tuple(cast[1:]))
        for step in steps:
            outcome.absorb(step)
        record(action, EntryKind.ATTACK, outcome, involved, event, lineup=lineup)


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
