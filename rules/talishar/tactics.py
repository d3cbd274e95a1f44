"""How combatants act when nobody chooses for them: creatures in a batch, and all in a forecast."""

from rules import forecasting
from rules.forecasting import STEP, Effects, Forecast
from rules.outcome import Actors, Outcome, RuleContext
from rules.talishar import arms
from rules.talishar.arms import Strike
from rules.talishar.combat import attack
from rules.talishar.house import House
from rules.talishar.sheet import Sheet
from rules.talishar.strain import allowance_left
from rules.talishar.system import SYSTEM
from rules.turns import Fight


def affordable(sheet: Sheet, blow: Strike) -> Strike | None:
    """The blow, at a lower level if that avoids strain."""
    if blow.power is None:
        return blow if arms.is_loaded(sheet, blow) else None
    left = allowance_left(sheet, blow.power.school)
    if blow.power.effect != "attack" or left < 1:
        return None
    return blow if blow.level <= left else arms.strike(sheet, blow.action, left)


def choose_attack(sheet: Sheet, action: str = "") -> Strike:
    """What was declared if it risks no strain, or else the strongest attack that does not."""
    if arms.offers(sheet, action) and (blow := affordable(sheet, arms.strike(sheet, action))):
        return blow
    return max(filter(None, (affordable(sheet, b) for b in arms.attacks(sheet))), key=arms.might)


def take_turn(
    context: RuleContext[House], fight: Fight, actors: Actors[Sheet], key: str
) -> tuple[Fight, Outcome[Sheet]]:
    """Attack the last targets while they stand, and then opponents picked at random."""
    actor, combatant = actors[key], fight.combatants[key]
    opponents = [other for other in fight.opponents(key) if actors[other].sheet.conscious]
    if combatant.action == arms.OTHER or not opponents:
        outcome: Outcome[Sheet] = Outcome("")
        outcome.tell(actor, f"{actor.true_name} makes no attack.")
        return fight, outcome
    blow = choose_attack(actor.sheet, combatant.action)
    most = blow.power.targets if blow.power else 1
    targets = [other for other in combatant.targets if other in opponents][:most]
    while len(targets) < most and (rest := [other for other in opponents if other not in targets]):
        targets.append(context.dice.pick(rest))
    outcome = attack(context, actor, blow, [actors[target] for target in targets])
    return fight.changing(key, action=blow.action, targets=tuple(targets), level=None), outcome


TACTICS = forecasting.Tactics(
    system=SYSTEM,
    take_turn=take_turn,
    words=forecasting.assumed(
        "Everyone uses the attack that they declared, or else their strongest, on an opponent "
        "picked at random, and keeps at that opponent until one of them falls. Powers are used "
        "only within the day's allowance.",
        "Every mortal wound counts as a death",
    ),
    opening=lambda sheet, action: choose_attack(sheet, action).action,
    bulk=lambda sheet: STEP + len(sheet.skills) + 2 * (len(sheet.armour) + len(sheet.wards)),
)


def forecast(house: House, fight: Fight, actors: Actors[Sheet], effects: Effects) -> Forecast:
    return forecasting.forecast(TACTICS, house, fight, actors, effects)
