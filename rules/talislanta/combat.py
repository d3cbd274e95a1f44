"""Attacks, which are opposed skill rolls."""

from collections.abc import Iterator, Sequence

from msgspec import structs

from rules.abilities import costs, using
from rules.abilities.plan import Landing, Use, waiting, weigh
from rules.abilities.results import Damage
from rules.abilities.settling import explain, settle, show_dice
from rules.effects import adjustment
from rules.outcome import Actor, Outcome, RuleContext
from rules.refusal import Refusal
from rules.sheets import UNARMED
from rules.talislanta import action_table, more_actions, rolls, wounds
from rules.talislanta.action_table import Result
from rules.talislanta.asks import NO_TERMS, Ask, Terms
from rules.talislanta.basis import Attack
from rules.talislanta.house import House
from rules.talislanta.items import MAX_POINTS, Ability, AttributeName
from rules.talislanta.sheet import Blow, Sheet, Skill
from rules.words import listed


def arms(sheet: Sheet) -> dict[str, Ability]:
    """Everything that the sheet can attack with, by action."""
    return {action: each for action, each in sheet.offered.items() if each.roll == "attack"}


def best_defence(sheet: Sheet) -> Skill | AttributeName:
    """The highest defending skill, unless plain dodging does better."""
    skills = [skill for skill in sheet.skills.values() if skill.defends]
    best = max(skills, key=sheet.rating, default=None)
    return best if best and sheet.rating(best) >= 2 * sheet.attributes.DEX else "DEX"


def ask_to_hit(sheet: Sheet, weapon: Ability, target: Actor[Sheet], terms: Terms = NO_TERMS) -> Ask:
    """The roll that an attack makes. `rolls.attempt` gives its odds."""
    ask = Ask(
        **{name: getattr(terms, name) for name in Terms.__struct_fields__},
        skill=sheet.skill_for(weapon),
        attribute=weapon.attribute,
        trained_only=weapon.trained_only,
        attack=True,
    )
    if terms.opposing_skill or terms.opposing_attribute:
        return structs.replace(ask, opponent=target.key)
    if not target.sheet.standing:
        return structs.replace(ask, difficulty=0)
    return ask.against(target.key, best_defence(target.sheet))


def landings(
    house: House, modifier: int, target: Actor[Sheet], stops: int
) -> Iterator[tuple[Landing, float]]:
    """Each row of the Action Table, with its chance."""
    for row, chance in action_table.odds(house, modifier).items():
        yield using.landing(target, stops=stops, **as_landing(row)), chance


def as_landing(row: Result) -> dict[str, bool]:
    return {"succeeded": row.succeeds, "halved": row is Result.PARTIAL}


def attack(
    context: RuleContext[House],
    attacker: Actor[Sheet],
    targets: Sequence[Actor[Sheet]],
    action: str,
    terms: Terms = NO_TERMS,
    taken: int | None = None,
) -> Outcome[Sheet]:
    """For `taken`, see `more_actions.penalty`."""
    weapon, targets = attacker.sheet.ability(action), using.distinct(targets)
    if weapon is None or weapon.roll != "attack":
        raise Refusal(f"{attacker.name} has no such weapon.")
    for target in targets:
        if target.key == attacker.key:
            raise Refusal("Choose a target other than the attacker.")
        if target.sheet.dead:
            raise Refusal(f"{target.name} is already dead.")
    level = attacker.sheet.level_of(weapon)
    using.insist_usable(context, attacker, weapon, level, len(targets))
    asks = [ask_to_hit(attacker.sheet, weapon, target, terms) for target in targets]
    rolls.insist_able(context, attacker, asks[0])

    outcome: Outcome[Sheet] = Outcome("")
    outcome.basis = basis = Attack(attacker.key, "", at_once=context.house.damage == "at once")
    basis.action = more_actions.at_stake(context.house, attacker.sheet, taken)
    burden = more_actions.burdens(context.house, attacker.sheet, taken)
    more_actions.announce(context.house, outcome, attacker, taken)
    means = " unarmed" if action == UNARMED else f" with {weapon.name}"
    outcome.unmask(attacker, means)
    targets = using.begin(context, outcome, basis, attacker, weapon, level, targets)
    title = f"{attacker.name} attacks {listed(target.name for target in targets)}"
    outcome.title = title if attacker.hidden else title + means
    for target, ask in zip(targets, asks, strict=False):
        step = Outcome[Sheet](f"At {target.name}" if len(targets) > 1 else "")
        row = rolls.resolve(context, step, attacker, ask, target, burden)
        basis.rows[target.key] = row.name
        basis.landings.append(using.landing(target, stops=target.sheet.protection))
        points = land(context, basis, len(basis.landings) - 1, row)
        show_dice(step, basis)
        if row.succeeds and weapon.damage:
            step.verdict += f": {points or 'no'} damage"
            _show_working(step, basis, attacker, target)
        outcome.absorb(step)
    conclude(context, outcome, basis)
    settle(wounds.BODY, context, outcome, basis, [*targets, attacker])
    for target, landing in zip(targets, basis.landings, strict=True):
        if blow := blow_of(context, basis, landing):
            assert basis.use is not None
            explain(outcome, target, weigh(basis.use, landing, context.effects).steps)
            wounds.suggest(outcome, outcome.latest(target), blow)
    costs.pay(outcome, attacker, action, weapon, level, len(targets))
    return outcome


def land(context: RuleContext[House], attack: Attack, place: int, row: Result) -> int:
    """Set one landing by this row, and return its damage. If there is any, it may wait."""
    assert attack.use is not None
    landing = structs.replace(attack.landings[place], **as_landing(row))
    points = weigh(attack.use, landing, context.effects).dealt
    waits = row.succeeds and points > 0 and not attack.at_once
    attack.landings[place] = structs.replace(landing, waits=waits)
    return points


def conclude(context: RuleContext[House], outcome: Outcome[Sheet], attack: Attack) -> None:
    """The verdict is the best row, and all the damage."""
    assert attack.use is not None
    best = max((Result[name] for name in attack.rows.values()), key=list(Result).index)
    attack.row = best.name
    outcome.conclude(best.value, best.tone)
    if best.succeeds and any(isinstance(each, Damage) for each in attack.use.results):
        dealt = [weigh(attack.use, each, context.effects).dealt for each in attack.landings]
        outcome.verdict += f": {sum(dealt) or 'no'} damage" + " in all" * (
            len(dealt) > 1 and any(dealt)
        )


def blow_of(context: RuleContext[House], attack: Attack, landing: Landing) -> Blow | None:
    """What this landing leaves for the GM to decide, if anything."""
    assert attack.use is not None
    if not landing.waits:
        return None
    points = min(MAX_POINTS, weigh(attack.use, landing, context.effects).dealt)
    hit = waiting(attack.use, landing)
    return Blow(points, None if _is_plain(hit.use, landing) else hit)


def _is_plain(use: Use, landing: Landing) -> bool:
    """Whether nothing comes of it but its damage."""
    hurts = (isinstance(each, Damage) and each.to == "target" for each in use.results)
    return all(hurts) and all(source.broken_by is None for source in landing.sources)


def _show_working(
    outcome: Outcome[Sheet], attack: Attack, attacker: Actor[Sheet], target: Actor[Sheet]
) -> None:
    assert attack.use is not None
    landing = structs.replace(attack.landings[-1], stops=0, sources=())
    dealt = weigh(attack.use, landing, {}).dealt
    if landing.halved:
        full = weigh(attack.use, structs.replace(landing, halved=False), {}).dealt
        outcome.confide(attacker, f"Half of {full} damage is {dealt}.")
    if stopped := min(dealt, target.sheet.protection):
        effects = adjustment(target.sheet, "protection").aside
        outcome.confide(target, f"{target.true_name}'s armour stops {stopped}{effects}.")
