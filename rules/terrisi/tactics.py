"""How combatants act when nobody chooses for them: creatures in a batch, and all in a forecast."""

from rules import forecasting
from rules.forecasting import Effects, Forecast
from rules.outcome import Actor, Actors, Outcome, RuleContext
from rules.terrisi import arms, combat
from rules.terrisi.arms import Strike
from rules.terrisi.house import House
from rules.terrisi.sheet import Sheet
from rules.terrisi.system import SYSTEM
from rules.turns import Fight


def choose_attack(house: House, sheet: Sheet, target: Sheet, action: str = "") -> Strike:
    """What was declared if it can be used, or else the most harmful weapon that is not cursed."""
    usable = {each.action: each for each in arms.strikes(house, sheet) if not each.hindrance}
    return usable.get(action) or max(
        (each for each in usable.values() if not each.weapon.curse),
        key=lambda each: (
            each.shots * each.against(target).chance * (each.weapon.damage + each.bonus)
        ),
    )


def take_turn(
    context: RuleContext[House], fight: Fight, actors: Actors[Sheet], key: str
) -> tuple[Fight, Outcome[Sheet]]:
    actor, own = actors[key], fight.combatants[key]
    enemies = sorted(other for other in fight.opponents(key) if actors[other].sheet.able)
    if own.action == arms.OTHER or not enemies:
        idle: Outcome[Sheet] = Outcome("")
        idle.tell(actor, f"{actor.true_name} holds back.")
        return fight, idle
    chosen = [other for other in own.targets if other in enemies] or [context.dice.pick(enemies)]
    strike = choose_attack(context.house, actor.sheet, actors[chosen[0]].sheet, own.action)
    chosen = chosen[: strike.shots]
    outcome = combat.attack(context, actor, strike.action, [actors[other] for other in chosen])
    return fight.changing(key, action=strike.action, targets=tuple(chosen)), outcome


def land(context: RuleContext[House], actor: Actor[Sheet]) -> Outcome[Sheet]:
    """Apply the blows that wait for the GM's ruling, as the rules suggest."""
    return combat.place_by_dice(context, actor) if actor.sheet.blows else Outcome("")


TACTICS = forecasting.Tactics(
    system=SYSTEM,
    take_turn=take_turn,
    words=forecasting.assumed(
        f"{forecasting.WEAPONS_ALONE} A d6 places each hit.",
        "Every mortal wound counts as a death",
    ),
    overrides={"wounding": "dice"},
    land=land,
)


def forecast(house: House, fight: Fight, actors: Actors[Sheet], effects: Effects) -> Forecast:
    return forecasting.forecast(TACTICS, house, fight, actors, effects)
