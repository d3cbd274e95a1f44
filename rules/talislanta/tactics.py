"""How combatants act when nobody chooses for them: creatures in a batch, and all in a forecast."""

from rules import belongings, forecasting
from rules.forecasting import Effects, Forecast
from rules.outcome import Actor, Actors, Outcome, RuleContext
from rules.talislanta import action_table, rolls, wounds
from rules.talislanta.combat import OTHER, arms, ask_to_hit, attack, blow
from rules.talislanta.house import House
from rules.talislanta.items import Weapon
from rules.talislanta.sheet import Sheet
from rules.talislanta.system import SYSTEM
from rules.turns import Fight


def best_action(house: House, attacker: Actor[Sheet], target: Actor[Sheet]) -> str:
    """The attack with the most expected damage. It ignores armour, which may be a secret."""

    def expected(weapon: Weapon) -> float:
        if not is_usable(attacker.sheet, weapon):
            return -1
        ask = ask_to_hit(weapon, target)
        odds = action_table.odds(house, rolls.attempt(attacker, ask, target).modifier)
        return sum(chance * blow(result, weapon.damage) for result, chance in odds.items())

    weapons = arms(attacker.sheet)
    return max(weapons, key=lambda action: expected(weapons[action]))


def take_turn(
    context: RuleContext[House], fight: Fight, actors: Actors[Sheet], key: str
) -> tuple[Fight, Outcome[Sheet]]:
    """Attack the last target while it stands, and otherwise an opponent picked at random."""
    actor, own = actors[key], fight.combatants[key]
    opponents = [other for other in fight.opponents(key) if _worth_a_blow(actors[other].sheet)]
    if own.action == OTHER or not opponents or not actor.sheet.standing:
        outcome: Outcome[Sheet] = Outcome("")
        outcome.tell(actor, f"{actor.true_name} makes no attack.")
        return fight, outcome
    choices = [other for other in own.targets if other in opponents][:1] or opponents
    target = actors[context.dice.pick(choices)]
    action = own.action
    if action not in arms(actor.sheet) or not is_usable(actor.sheet, arms(actor.sheet)[action]):
        action = best_action(context.house, actor, target)
    outcome = attack(context, actor, target, action)
    return fight.changing(key, action=action, targets=(target.key,)), outcome


def is_usable(sheet: Sheet, weapon: Weapon) -> bool:
    untrained = weapon.trained_only and not rolls.known_skill(sheet, weapon.skill)
    return not untrained and belongings.shots(sheet, weapon) != 0


def _worth_a_blow(sheet: Sheet) -> bool:
    """Standing, even if the GM accepts all the damage that is waiting."""
    return sheet.standing and sheet.hit_points.current > sheet.suggested_damage


def land(context: RuleContext[House], actor: Actor[Sheet]) -> Outcome[Sheet]:
    """Apply the blows that wait for the GM's ruling, as the rules suggest."""
    return wounds.rule_on_damage(context, actor) if actor.sheet.suggested_damage else Outcome("")


TACTICS = forecasting.Tactics(
    system=SYSTEM,
    take_turn=take_turn,
    words=forecasting.assumed(
        f"{forecasting.WEAPONS_ALONE} All damage is accepted.",
        "Nobody dies, since that is the GM's to enter",
    ),
    overrides={"damage": "at once"},
    land=land,
)


def forecast(house: House, fight: Fight, actors: Actors[Sheet], effects: Effects) -> Forecast:
    return forecasting.forecast(TACTICS, house, fight, actors, effects)
