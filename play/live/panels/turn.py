"""The turn bar: all that someone can do with their turn, and nothing that would be refused."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from campaigns.game import GAMES, Game, Power
from campaigns.rows import Row
from campaigns.viewer import Viewer
from characters.models import Character
from play.combat import rounds
from play.combat.lineup import Lineup
from play.live.panels.controls import Named
from play.table import TableState
from rules.abilities import costs, veiling
from rules.belongings import tally
from rules.dice import Dice
from rules.outcome import RuleContext
from rules.refusal import Refusal
from rules.sheets import OTHER, SPELLS, UNARMED, actions_a_turn
from rules.words import minus


class Repeat(NamedTuple):
    """The last attack, which can be made again in one click."""

    action: str
    label: str
    level: int | None
    targets: tuple[Named, ...]


class TurnBar(NamedTuple):
    key: str
    name: str
    is_players: bool
    hindrance: str = ""  # Why they can only pass.
    foes: tuple[Named, ...] = ()
    repeat: Repeat | None = None
    powers: tuple[Power, ...] = ()
    things: tuple[Named, ...] = ()
    attacks: tuple[Named, ...] = ()  # If there is a choice.
    has_routine: bool = False  # One click plays what is left of the turn.
    declared: str = ""  # The label of the declared action that they must take.
    action: str = ""  # Which one this is, in a turn that has several.
    has_acted: bool = False


def turn_row(viewer: Viewer, table: TableState) -> Row | None:
    """The turn bar, or whom the viewer waits for. Between rounds, the RM can begin the next."""
    campaign, lineup, key = table.campaign, table.fighting(), table.current
    fight, game = lineup.fight, GAMES[campaign.game]
    if key and not lineup.characters[key].is_held_by(viewer):
        name = (
            f"the {game.system.referee}" if lineup.is_hidden(key) else lineup.characters[key].name
        )
        return Row("turn", "play/turn.jinja#waiting", fight.round, name)
    if key:
        turns = fight.turns if viewer.is_rm else None  # It counts hidden turns too.
        facts = campaign.pk, campaign.game, viewer.is_rm, fight.round, turns
        others = lineup.targets_for(viewer, key)
        if (seen_as := ("turn", *(other.key for other in others))) not in table.shared:
            table.shared[seen_as] = _turn_of(lineup, key, others)
        return Row("turn", "play/turn.jinja#bar", *facts, table.shared[seen_as])
    if not viewer.is_rm:
        return None
    fighting = filter(table.is_fighting, table.party_and_companions)
    declared = [c.name for c in fighting if fight.combatants[c.key].declared]
    decided = len({fight.combatants[key].side for key in table.able}) < 2
    between = campaign.pk, lineup.encounter.key, fight.round, fight.turns, decided
    return Row("turn", "play/turn.jinja#between_rounds", *between, game.declares, declared)


def _turn_of(lineup: Lineup, key: str, others: list[Character]) -> TurnBar:
    """It is the same for all who see the same `others`."""
    character = lineup.characters[key]
    campaign, sheet = character.campaign, character.sheet
    game, house = GAMES[campaign.game], campaign.house
    turn = TurnBar(character.key, character.name, character.is_with_party)
    try:
        context = RuleContext(Dice(budget=0), house, campaign.clock)
        rounds.insist_free(game, context, character.actor())
    except Refusal as refusal:
        return turn._replace(hindrance=str(refusal))

    # A button that came and went with a secret counter would tell its player that it had moved.
    seen = sheet
    if character.is_with_party:
        seen = veiling.in_the_open(sheet)
    bound, offered = rounds.held_to(lineup, character), _affordable(seen) if game.tactics else {}
    attacks = not bound or (
        bound != OTHER and (not game.tactics or sheet.ability(bound).roll == "attack")
    )
    foes = {
        other.key: Named(other.key, other.name)
        for other in others
        if attacks and lineup.opposes(character.key, other.key) and other.condition.able
    }
    last, repeat = lineup.fight.combatants[character.key], None
    targets = tuple(foes[key] for key in last.targets if key in foes)
    if targets and (reach := game.repeatable(house, seen, last.action, last.level)):
        label = game.actions(house, sheet)[last.action]
        repeat = Repeat(last.action, label, last.level, targets[:reach])
    return turn._replace(
        action=_which_action(game, house, sheet, last.taken),
        foes=tuple(foes.values()),
        repeat=repeat,
        powers=tuple(
            power
            for power in game.powers(sheet)
            if bound in ("", power.action) and (power.action in offered or not game.tactics)
        ),
        things=tuple(_usable(offered, bound)),
        attacks=_attacks(game, house, sheet, offered) if foes and not bound else (),
        has_routine=bool(foes and not bound) and rounds.has_routine(character),
        has_acted=last.taken > 0,
        declared=game.actions(house, sheet)[bound] if bound else "",
    )


def _affordable(sheet: Any) -> dict[str, Any]:
    """By action. Each is priced at the lowest level that it may be used at."""
    return {
        action: ability
        for action, ability in sheet.offered.items()
        if not costs.lacking(
            sheet, ability, 1 if action.startswith(SPELLS) else sheet.level_of(ability)
        )
    }


def _usable(offered: Mapping[str, Any], bound: str) -> Iterator[Named]:
    """What is no attack and no spell. Gear can be used whatever was declared."""
    for action, ability in offered.items():
        if ability.roll == "attack" or action.startswith(SPELLS) or getattr(ability, "curse", None):
            continue
        if bound in ("", action) or action.startswith("gear:"):
            yield _named(action, ability)


def _attacks(
    game: Game[Any, Any], house: Any, sheet: Any, offered: Mapping[str, Any]
) -> tuple[Named, ...]:
    """Only if there is a choice. Bare hands, and what would strain, are left to the dialog."""
    armed = [a for a, ability in offered.items() if ability.roll == "attack" and a != UNARMED]
    if len(armed) < 2 or game.tactics is None:
        return ()
    safe = (a for a in armed if game.tactics.safe_level(house, sheet, a) is not None)
    return tuple(_named(action, offered[action]) for action in safe)


def _named(action: str, ability: Any) -> Named:
    return Named(action, tally(ability.name, getattr(ability, "quantity", 1)))


def _which_action(game: Game[Any, Any], house: Any, sheet: Any, taken: int) -> str:
    allowed, further = actions_a_turn(sheet), game.system.further_actions
    if further and (penalty := further.penalty(house, sheet, taken)):
        return f"action {taken + 1}, at {minus(-penalty)} by house rule"
    return f"action {min(taken + 1, allowed)} of {allowed}" if allowed > 1 else ""
