"""Talislanta's part in how combatants act when nobody chooses for them."""

from msgspec import structs

from rules import forecasting
from rules.abilities import costs
from rules.abilities.odds import Landings
from rules.creatures import Shelves
from rules.forecasting import Forecast
from rules.outcome import Actor, Actors, Outcome, RuleContext
from rules.tactics import Tactics
from rules.talislanta import action_table, combat, rolls, spells, wounds
from rules.talislanta.action_table import Result
from rules.talislanta.arts import ARTS
from rules.talislanta.house import House
from rules.talislanta.sheet import Sheet
from rules.talislanta.system import SYSTEM
from rules.turns import Fight


def safe_level(house: House, sheet: Sheet, action: str) -> int | None:
    ability = sheet.ability(action)
    is_barred = ability.trained_only and sheet.skill_for(ability).key not in sheet.skills
    if is_barred:
        return None
    is_spell = action.startswith("spell:")
    return spells.level_for(house, sheet, ability) if is_spell else sheet.level_of(ability)


def is_usable(house: House, sheet: Sheet, action: str) -> bool:
    level = safe_level(house, sheet, action)
    return level is not None and not costs.lacking(sheet, sheet.ability(action), level)


def _modifier(attacker: Actor[Sheet], action: str, target: Actor[Sheet]) -> int:
    ask = combat.ask_to_hit(attacker.sheet, attacker.sheet.ability(action), target)
    return rolls.attempt(attacker, ask, target).modifier


def _might(
    house: House, actor: Actor[Sheet], action: str, target: Actor[Sheet], first: float, rest: float
) -> float:
    odds, damage = action_table.odds(house, _modifier(actor, action, target)), first + rest
    return (
        odds[Result.PARTIAL] * (damage // 2) + (odds[Result.FULL] + odds[Result.CRITICAL]) * damage
    )


def _landings(
    house: House, actor: Actor[Sheet], action: str, level: int, target: Actor[Sheet]
) -> Landings:
    if (ability := actor.sheet.ability(action)).roll == "casting":
        return spells.landings(
            house, ability, spells.attempt(house, actor, ability, level).modifier, target
        )
    return combat.landings(house, _modifier(actor, action, target), target, target.sheet.protection)


def _is_worth_a_blow(sheet: Sheet) -> bool:
    """Standing, even if the GM accepts all the damage that is waiting."""
    return sheet.standing and sheet.hit_points.current > sheet.suggested_damage


def _land(
    context: RuleContext[House], actor: Actor[Sheet], others: Actors[Sheet]
) -> Outcome[Sheet]:
    if not actor.sheet.suggested_damage:
        return Outcome("")
    return wounds.rule_on_damage(context, actor, others=others)


TACTICS = Tactics(
    system=SYSTEM,
    arts=ARTS,
    attack=lambda context, actor, action, targets: combat.attack(context, actor, targets, action),
    cast=lambda context, actor, action, on: spells.cast(
        context, actor, action.partition(":")[2], on
    ),
    safe_level=safe_level,
    might=_might,
    landings=_landings,
    is_worth_a_blow=_is_worth_a_blow,
    assumes="All damage is accepted, nobody dies, since that is the GM's to enter",
    overrides={"damage": "at once"},
    land=_land,
)


def forecast(house: House, fight: Fight, actors: Actors[Sheet], known: Shelves) -> Forecast:
    found = forecasting.forecast(TACTICS, house, fight, actors, known)
    spells_known = (spell for actor in actors.values() for spell in actor.sheet.spells.values())
    notes = {
        "Nobody takes the further actions that your house rule allows.": house.more_actions,
        "Spells tire their casters.": house.tiring,
        "A spell's level is the highest with even odds of a full success.": any(
            spell.chooses_level for spell in spells_known
        ),
    }
    said = " ".join([found.tactics, *(note for note, applies in notes.items() if applies)])
    left_out = ("Everyone: further actions",) * house.more_actions
    return structs.replace(found, tactics=said, left_out=(*left_out, *found.left_out))
