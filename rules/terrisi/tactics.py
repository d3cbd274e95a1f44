"""Terrisi's part in how combatants act when nobody chooses for them."""

from math import inf

from rules import forecasting
from rules.abilities.odds import Landings
from rules.creatures import Shelves
from rules.forecasting import Forecast
from rules.outcome import Actor, Actors, Outcome, RuleContext
from rules.tactics import Tactics
from rules.terrisi import arms, combat, magic
from rules.terrisi.arts import ARTS
from rules.terrisi.house import House
from rules.terrisi.sheet import Sheet
from rules.terrisi.system import SYSTEM
from rules.turns import Fight


def _safe_level(house: House, sheet: Sheet, action: str) -> int | None:
    ability = sheet.ability(action)
    if ability.roll == "attack":
        return None if arms.strike(house, sheet, action).hindrance else 1
    return None if getattr(ability, "curse", None) else 1


def _might(
    house: House, actor: Actor[Sheet], action: str, target: Actor[Sheet], first: float, rest: float
) -> float:
    """A cursed weapon is used only if it was chosen."""
    strike = arms.strike(house, actor.sheet, action)
    damage = strike.shots * strike.against(target.sheet).chance * (first + rest + strike.bonus)
    return -inf if strike.weapon.curse else damage


def _landings(
    house: House, actor: Actor[Sheet], action: str, level: int, target: Actor[Sheet]
) -> Landings:
    if (ability := actor.sheet.ability(action)).roll == "casting":
        return magic.landings(house, actor, ability, target)
    return combat.landings(arms.strike(house, actor.sheet, action), target)


def _land(
    context: RuleContext[House], actor: Actor[Sheet], others: Actors[Sheet]
) -> Outcome[Sheet]:
    return combat.place_by_dice(context, actor, others) if actor.sheet.blows else Outcome("")


TACTICS = Tactics(
    system=SYSTEM,
    arts=ARTS,
    attack=combat.attack,
    cast=lambda context, actor, action, on: magic.cast(
        context, actor, action.partition(":")[2], on
    ),
    safe_level=_safe_level,
    might=_might,
    landings=_landings,
    is_worth_a_blow=lambda sheet: sheet.able,
    shots=lambda house, sheet, action: arms.strike(house, sheet, action).shots,
    has_levels=False,
    assumes="A d6 places each hit, every mortal wound counts as a death",
    overrides={"wounding": "dice"},
    land=_land,
)


def forecast(house: House, fight: Fight, actors: Actors[Sheet], known: Shelves) -> Forecast:
    return forecasting.forecast(TACTICS, house, fight, actors, known)
