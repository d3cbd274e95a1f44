"""Talishar's part in how combatants act when nobody chooses for them."""

from collections.abc import Sequence

from rules import forecasting
from rules.abilities.odds import Landings
from rules.creatures import Shelves
from rules.forecasting import STEP, Forecast
from rules.outcome import Actor, Actors, Outcome, RuleContext
from rules.tactics import Tactics
from rules.talishar import arms, combat, powers
from rules.talishar.arms import Strike
from rules.talishar.arts import ARTS
from rules.talishar.house import House
from rules.talishar.items import Power
from rules.talishar.sheet import Sheet
from rules.talishar.strain import allowance_left
from rules.talishar.system import SYSTEM
from rules.turns import Fight


def safe_level(house: House, sheet: Sheet, action: str) -> int | None:
    """A power's is lowered, if that avoids strain."""
    ability = sheet.ability(action)
    level = sheet.level_of(ability)
    if isinstance(ability, Power):
        level = min(level, allowance_left(sheet, ability.school))
    return level if level > 0 else None


def is_safe(house: House, sheet: Sheet, blow: Strike) -> bool:
    """Whether it can be paid for as it is, with no strain."""
    level = safe_level(house, sheet, blow.action)
    return level is not None and blow.level <= level and arms.is_loaded(sheet, blow)


def _strike(house: House, sheet: Sheet, action: str) -> Strike:
    return arms.strike(sheet, action, safe_level(house, sheet, action))


def _attack(
    context: RuleContext[House], actor: Actor[Sheet], action: str, targets: Sequence[Actor[Sheet]]
) -> Outcome[Sheet]:
    return combat.attack(context, actor, _strike(context.house, actor.sheet, action), targets)


def _cast(
    context: RuleContext[House], actor: Actor[Sheet], action: str, targets: Sequence[Actor[Sheet]]
) -> Outcome[Sheet]:
    return powers.use(context, actor, _strike(context.house, actor.sheet, action), targets)


def _might(
    house: House, actor: Actor[Sheet], action: str, target: Actor[Sheet], first: float, rest: float
) -> float:
    return arms.might(_strike(house, actor.sheet, action), first, rest)


def _landings(
    house: House, actor: Actor[Sheet], action: str, level: int, target: Actor[Sheet]
) -> Landings:
    blow = arms.strike(actor.sheet, action, level)
    if blow.ability.roll == "attack":
        return combat.landings(house, blow, target)
    return powers.landings(house, actor, blow, target, None)


TACTICS = Tactics(
    system=SYSTEM,
    arts=ARTS,
    attack=_attack,
    cast=_cast,
    safe_level=safe_level,
    might=_might,
    landings=_landings,
    is_worth_a_blow=lambda sheet: sheet.conscious,
    assumes="Every mortal wound counts as a death",
    bulk=lambda sheet: STEP + len(sheet.skills) + 2 * (len(sheet.armour) + len(sheet.effects)),
)


def forecast(house: House, fight: Fight, actors: Actors[Sheet], known: Shelves) -> Forecast:
    return forecasting.forecast(TACTICS, house, fight, actors, known)
