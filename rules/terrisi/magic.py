"""Learning and casting spells. The GM narrates a spell that has no mechanical effect."""

from collections.abc import Iterator, Sequence

from msgspec import structs

from rules.abilities import costs, using
from rules.abilities.leanings import is_safe_for_user
from rules.abilities.odds import save_landings
from rules.abilities.plan import Landing
from rules.abilities.settling import settle
from rules.names import fold
from rules.outcome import Actor, Outcome, RuleContext
from rules.refusal import Refusal
from rules.terrisi import fate
from rules.terrisi.arts import ARTS
from rules.terrisi.basis import Casting
from rules.terrisi.belongings import shelve
from rules.terrisi.house import House
from rules.terrisi.items import Spell
from rules.terrisi.rolls import Pool, pool_of, ways_of
from rules.terrisi.sheet import Sheet
from rules.terrisi.wounds import BODY, insist_able
from rules.words import count

_RESISTED_ON = 4


def allow_spells(actor: Actor[Sheet]) -> Outcome[Sheet]:
    """The GM's permission to learn spells, for a class that is not a caster."""
    if actor.sheet.caster:
        raise Refusal(f"{actor.name} can learn spells already.")
    outcome: Outcome[Sheet] = Outcome(f"The GM allows {actor.name} spells")
    outcome.change(actor, consent=structs.replace(actor.sheet.consent, spells=True))
    return outcome


def insist_taught(context: RuleContext[House], sheet: Sheet, spell: Spell) -> None:
    if not sheet.caster:
        context.object("no-spells", "This class has no spells unless the GM allows them.")
    if spell.guild and fold(spell.guild) != fold(sheet.identity.guild):
        context.object("guild-spell", f"That spell is taught only by one guild: {spell.guild}.")


def learn(context: RuleContext[House], actor: Actor[Sheet], spell: Spell) -> Outcome[Sheet]:
    if spell.key in actor.sheet.spells:
        raise Refusal(f"{actor.name} knows that spell already.")
    fate.insist_has_fate(actor)
    insist_able(context, actor)
    insist_taught(context, actor.sheet, spell)
    outcome: Outcome[Sheet] = Outcome(f"{actor.name} learns a spell")
    outcome.confide(actor, f"It is {spell.name}{', which is evil' if spell.fate else ''}.")
    actor = outcome.update(actor, shelve(actor.sheet, spell))
    if spell.fate:
        fate.lose(context.own_dice, outcome, actor, spell.fate)
    return outcome


def casting(sheet: Sheet, spell: Spell) -> Pool:
    return pool_of(sheet, "wisdom", spell.target)


def resisting_pool(spell: Spell, caster: Actor[Sheet], target: Actor[Sheet]) -> Pool | None:
    if (spell.resisted or spell.damage) and target.key != caster.key and target.sheet.able:
        return pool_of(target.sheet, "will_power", _RESISTED_ON)
    return None


def chance_against(ours: Pool, theirs: Pool) -> float:
    """The chance that our pool gets more hits than theirs."""
    own, other = (ways_of(pool.dice, pool.target, 1) for pool in (ours, theirs))
    wins = sum(ways * sum(other[:hits]) for hits, ways in enumerate(own))
    return wins / (sum(own) * sum(other))


def landings(
    house: House, caster: Actor[Sheet], spell: Spell, target: Actor[Sheet], location: str = ""
) -> Iterator[tuple[Landing, float]]:
    if spell.roll != "casting":
        yield from save_landings(ARTS, house, spell, target)
        return
    ours, theirs = casting(caster.sheet, spell), resisting_pool(spell, caster, target)
    chance = chance_against(ours, theirs) if theirs else ours.chance
    [stops] = using.protections(ARTS, house, target, spell, location)
    yield using.landing(target, succeeded=True, stops=stops, where=location), chance
    yield using.landing(target, stops=stops, where=location), 1 - chance


def cast(
    context: RuleContext[House],
    actor: Actor[Sheet],
    key: str,
    targets: Sequence[Actor[Sheet]] = (),
    location: str = "",
) -> Outcome[Sheet]:
    """With no `location`, damage goes to the chest, and healing where it is most needed.

    With no `targets` it is for its caster, unless it may harm: then the GM narrates it.
    """
    spell, action = actor.sheet.spells.get(key), f"spell:{key}"
    if spell is None:
        raise Refusal(f"{actor.name} knows no such spell.")
    insist_able(context, actor)
    targets = using.distinct(targets)
    if not targets and is_safe_for_user(spell, context.effects):
        targets = [actor]
    if spell.roll != "casting":
        return using.use(ARTS, context, actor, action, targets, where=location, verb="casts")
    using.insist_usable(context, actor, spell, 1, len(targets))

    outcome: Outcome[Sheet] = Outcome("")
    outcome.basis = basis = Casting(actor.key)
    if spell.results:
        targets = using.begin(context, outcome, basis, actor, spell, 1, targets)
    what = "a spell" if actor.hidden else spell.name
    outcome.title = f"{actor.name} casts {what}{using.on_whom(actor, targets)}"
    holds = _roll_casting(context, outcome, actor, spell, targets)
    if outcome.tone == "good" and spell.description:
        outcome.tell(actor, spell.description)
    for target in using.or_nobody(targets) if spell.results else ():
        stops = using.protection(ARTS, context, outcome, target, spell, location)
        passed = holds[target.key] if target else outcome.tone == "good"
        basis.landings.append(using.landing(target, succeeded=passed, stops=stops, where=location))
    settle(BODY, context, outcome, basis, [*targets, actor])
    costs.pay(outcome, actor, action, spell, 1)
    return outcome


def _roll_casting(
    context: RuleContext[House],
    outcome: Outcome[Sheet],
    actor: Actor[Sheet],
    spell: Spell,
    targets: Sequence[Actor[Sheet]],
) -> dict[str, bool]:
    """One roll, against each target's own resistance. Returns on whom it takes hold."""
    pools = {each.key: resisting_pool(spell, actor, each) for each in targets}
    resisted = {key: pool.roll(context.dice, "Will Power") for key, pool in pools.items() if pool}
    needed = {
        key: resisted[key].numbers["successes"] + 1 if key in resisted else 1 for key in pools
    }
    pool = structs.replace(casting(actor.sheet, spell), needed=min(needed.values(), default=1))
    roll = pool.roll(context.own_dice, spell.name)
    outcome.show(actor, roll)
    outcome.judge(roll.passed, "Cast", "Fails")
    holds = {key: roll.numbers["successes"] >= hits for key, hits in needed.items()}
    for target in (each for each in targets if each.key in resisted):
        hits = f"{count(needed[target.key] - 1, 'hit')} at {_RESISTED_ON}+, to resist"
        shown = structs.replace(resisted[target.key], arithmetic=hits, passed=None, chance=None)
        outcome.show(target, shown)
        if roll.passed and not holds[target.key]:
            outcome.tell(target, f"{target.true_name} resists.")
    return holds
