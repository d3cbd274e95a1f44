"""Learning and casting spells. The GM narrates a spell that has no mechanical effect."""

from msgspec import structs

from rules import impacts
from rules.leanings import is_safe_for_user
from rules.names import fold
from rules.outcome import Actor, Outcome, RuleContext
from rules.refusal import Refusal
from rules.terrisi import fate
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


def cast(
    context: RuleContext[House],
    actor: Actor[Sheet],
    key: str,
    target: Actor[Sheet] | None = None,
    location: str = "",
) -> Outcome[Sheet]:
    """With no `location`, damage goes to the chest, and healing where it is most needed.

    With no `target` it is for its caster, unless it may harm: then the GM narrates it.
    """
    spell = actor.sheet.spells.get(key)
    if spell is None:
        raise Refusal(f"{actor.name} knows no such spell.")
    insist_able(context, actor)
    lands = target is not None or is_safe_for_user(spell, context.effects)
    target = target or actor
    what = "a spell" if actor.hidden else spell.name
    on = "" if target.key == actor.key else f" on {target.name}"
    outcome: Outcome[Sheet] = Outcome(f"{actor.name} casts {what}{on}")
    pool, resistance = casting(actor.sheet, spell), None
    if resisting := resisting_pool(spell, actor, target):
        resistance = resisting.roll(context.dice, "Will Power")
        pool = structs.replace(pool, needed=resistance.numbers["successes"] + 1)
    roll = pool.roll(context.own_dice, spell.name)
    outcome.show(actor, roll)
    if resistance:
        hits = f"{count(pool.needed - 1, 'hit')} at {_RESISTED_ON}+, to resist"
        outcome.show(target, structs.replace(resistance, arithmetic=hits, passed=None, chance=None))
    outcome.basis = Casting(actor.key)
    outcome.judge(roll.passed, "Cast", "Fails")
    impact = impacts.of(spell, actor, spell.healing - spell.damage, location)
    if roll.passed and spell.description:
        outcome.tell(actor, spell.description)
    if lands:
        impacts.attempt(BODY, context, outcome, target, impact, succeeds=bool(roll.passed))
    return outcome
