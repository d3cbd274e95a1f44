"""Making a character, step by step.

Each choice can be made again until `finish`, and `unfinished` says what that has left to put right.
Each roll is made once.
"""

from collections.abc import Iterable, Mapping
from typing import Any, Literal, TypeVar

from msgspec import structs

from rules.dice import Dice
from rules.outcome import Actor, Outcome, RuleContext
from rules.refusal import Refusal
from rules.report import Die, Roll
from rules.terrisi import fate, magic
from rules.terrisi.attributes import ATTRIBUTES, TITLES, Attributes
from rules.terrisi.coins import GOLD
from rules.terrisi.house import House
from rules.terrisi.items import MAX_SKILL, Spell, WeaponSkill
from rules.terrisi.peoples import CLASSES, RACES
from rules.terrisi.sheet import Draft, Purse, Sheet, Skill
from rules.words import count, term

Step = Literal["attributes", "race", "class", "skills", "weapon skills", "spells", "cash"]
Named = TypeVar("Named", Skill, WeaponSkill, Spell)

PERCENT_PER_POINT = 10
IDLE_GOLD = -5
STARRED_GOLD = 50


def blank() -> Sheet:
    return Sheet(draft=Draft())


def roll_attributes(context: RuleContext[House], actor: Actor[Sheet]) -> Outcome[Sheet]:
    if _draft(actor.sheet).rolls:
        context.object(
            "already-rolled",
            f"{actor.name}'s attributes have been rolled. Only the GM allows another go.",
        )
    in_order = context.house.creation == "in order"
    outcome: Outcome[Sheet] = Outcome(f"{actor.name} is rolled up")
    rolls = {
        name: _roll_two(outcome, actor, context.own_dice, 6, TITLES[name] if in_order else "2d6")
        for name in ATTRIBUTES
    }
    scores = Attributes(**rolls) if in_order else None
    outcome.update(actor, drafted(actor.sheet, rolls=tuple(rolls.values()), scores=scores))
    return outcome


def set_attributes(context: RuleContext[House], sheet: Sheet, scores: Attributes) -> Sheet:
    """`scores` are arranged or typed in, and come before the race's modifiers."""
    rolls, given = _draft(sheet).rolls, structs.astuple(scores)
    if context.house.creation == "in order" and given != rolls:
        context.object("fixed-order", "Attributes are rolled in order in this campaign.")
    if context.house.creation == "arranged" and sorted(given) != sorted(rolls):
        context.object("rolls-misused", "Use each of the eight rolls once.")
    return drafted(sheet, scores=scores)


def choose_race(sheet: Sheet, race: str) -> Sheet:
    if race not in RACES:
        raise Refusal("Choose one of the five races.")
    if sheet.character_class and sheet.character_class.race is not RACES[race]:
        sheet = _identified(sheet, character_class="", guild="")
    return drafted(sheet, race=race)


def choose_class(sheet: Sheet, key: str, guild: str = "") -> Sheet:
    """A starred class is provisional, so creation can go on while it awaits the GM's consent."""
    race = RACES.get(_draft(sheet).race)
    if race is None:
        raise Refusal("Choose a race first.")
    chosen = CLASSES.get(key)
    if chosen is None or chosen.race is not race:
        raise Refusal(f"Choose one of the {race.name} classes.")
    if chosen.guilded and not guild.strip():
        raise Refusal(f"A {chosen.title} must name a guild.")
    sheet = _identified(sheet, character_class=key, guild=guild.strip() if chosen.guilded else "")
    return sheet if sheet.caster else structs.replace(sheet, spells={})


def rule_on_class(actor: Actor[Sheet], *, allowed: bool) -> Outcome[Sheet]:
    sheet, chosen = actor.sheet, actor.sheet.character_class
    if not (sheet.draft and chosen and sheet.awaits_consent):
        raise Refusal(f"{actor.name} has no class that waits for the GM's consent.")
    outcome: Outcome[Sheet] = Outcome(f"{actor.name} asks to play the {chosen.title}")
    outcome.judge(allowed, "Allowed", "Declined")
    if allowed:
        outcome.update(actor, consented(sheet))
    else:
        classless = _identified(sheet, character_class="")
        outcome.update(actor, drafted(classless, declined=chosen.title))
    return outcome


def consented(sheet: Sheet) -> Sheet:
    consent = structs.replace(sheet.consent, character_class=sheet.identity.character_class)
    return structs.replace(sheet, consent=consent)


def choose_occupation(sheet: Sheet, occupation: str) -> Sheet:
    return _identified(sheet, occupation=occupation.strip())


def percent_left(sheet: Sheet) -> int:
    """Percentage points still to put into skills."""
    spent = sum(skill.percent for skill in sheet.skills.values())
    return sheet.attributes.character_points * PERCENT_PER_POINT - spent


def choose_skills(sheet: Sheet, skills: Iterable[Skill]) -> Sheet:
    chosen = _keyed(sheet, (skill for skill in skills if skill.percent))
    for skill in chosen.values():
        if not 0 < skill.percent <= MAX_SKILL:
            raise Refusal(f"{skill.name} must be from 0% to {MAX_SKILL}%.")
    return _within_allowance(structs.replace(sheet, skills=chosen), "skills")


def choose_weapon_skills(sheet: Sheet, skills: Iterable[WeaponSkill]) -> Sheet:
    sheet = structs.replace(sheet, weapon_skills=_keyed(sheet, skills))
    return _within_allowance(sheet, "weapon skills")


def choose_spells(context: RuleContext[House], sheet: Sheet, spells: Iterable[Spell]) -> Sheet:
    """An evil spell's fate cost is paid in `finish`."""
    chosen = _keyed(sheet, spells)
    if chosen and not sheet.caster:
        raise Refusal("This class has no spells unless the GM allows them.")
    for spell in chosen.values():
        magic.insist_taught(context, sheet, spell)
    return _within_allowance(structs.replace(sheet, spells=chosen), "spells")


def roll_cash(context: RuleContext[House], actor: Actor[Sheet]) -> Outcome[Sheet]:
    if _draft(actor.sheet).gold_roll is not None:
        context.object(
            "already-rolled", f"{actor.name}'s cash has been rolled. Only the GM allows another go."
        )
    outcome: Outcome[Sheet] = Outcome(f"{actor.name} rolls for starting cash")
    gold = _roll_two(outcome, actor, context.own_dice, 10, "Gold crowns")
    outcome.update(actor, drafted(actor.sheet, gold_roll=gold))
    return outcome


def gold_terms(sheet: Sheet) -> dict[str, int]:
    """What the starting gold is made of, by reason."""
    terms = {"rolled": _draft(sheet).gold_roll or 0}
    if not sheet.identity.occupation:
        terms["no occupation"] = IDLE_GOLD
    if sheet.character_class and sheet.character_class.starred:
        terms["starred class"] = STARRED_GOLD
    return terms


def starting_gold(sheet: Sheet) -> int:
    return max(0, sum(gold_terms(sheet).values()))


def unfinished(sheet: Sheet) -> dict[Step, str]:
    """The steps that are not yet right, in order, each with what it lacks."""
    draft, lacking = _draft(sheet), dict[Step, str]()
    if draft.scores is None:
        lacking["attributes"] = "Settle the eight attributes."
    if not draft.race:
        lacking["race"] = "Choose a race."
    if sheet.character_class is None:
        lacking["class"] = "Choose a class."
    elif sheet.awaits_consent:
        lacking["class"] = f"The {sheet.character_class.title} waits for the GM's consent."
    for step, (left, unit) in _allowances(sheet).items():
        if left:
            lacking[step] = _remainder(left, unit)
    if draft.gold_roll is None:
        lacking["cash"] = "Roll for starting cash."
    return lacking


def finish(context: RuleContext[House], actor: Actor[Sheet]) -> Outcome[Sheet]:
    """The GM can overrule an allowance or a wait for consent, but not a missing roll or choice."""
    sheet, allowances = actor.sheet, _allowances(actor.sheet)
    lacking = unfinished(sheet)
    for step, reason in lacking.items():
        if step not in allowances and not (step == "class" and sheet.awaits_consent):
            raise Refusal(reason)
    for reason in lacking.values():
        context.object("unfinished", reason)
    for spell in sheet.spells.values():
        magic.insist_taught(context, sheet, spell)

    assert sheet.character_class is not None
    outcome: Outcome[Sheet] = Outcome(f"{actor.name}, {sheet.character_class.title}, is ready")
    gold, ((_, rolled), *others) = starting_gold(sheet), gold_terms(sheet).items()
    working = "".join(f"{term(number)} ({reason})" for reason, number in others)
    outcome.confide(actor, f"{actor.true_name} starts with {gold} gold: {rolled} rolled{working}.")
    sheet = consented(sheet) if sheet.awaits_consent else sheet
    actor = outcome.change(actor.having(sheet), purse=Purse(copper=gold * GOLD), draft=None)
    for spell in sheet.spells.values():
        if spell.fate:
            outcome.confide(actor, f"{spell.name} is an evil spell.")
            actor = fate.lose(context.dice, outcome, actor, spell.fate)
    return outcome


def _allowances(sheet: Sheet) -> Mapping[Step, tuple[int, str]]:
    """What Wisdom gives that is left to choose, and its unit."""
    scores = sheet.attributes
    spells = scores.starting_spells if sheet.caster else 0
    weapon_skills = scores.starting_weapon_skills - len(sheet.weapon_skills)
    return {
        "skills": (percent_left(sheet), "percentage point"),
        "weapon skills": (weapon_skills, "weapon skill"),
        "spells": (spells - len(sheet.spells), "spell"),
    }


def _within_allowance(sheet: Sheet, step: Step) -> Sheet:
    left, unit = _allowances(sheet)[step]
    if left < 0:
        raise Refusal(_remainder(left, unit))
    return sheet


def _remainder(left: int, unit: str) -> str:
    if left < 0:
        return f"That is {count(-left, unit)} more than your Wisdom gives."
    return f"You have {count(left, unit)} left."


def _keyed(sheet: Sheet, things: Iterable[Named]) -> dict[str, Named]:
    draft = _draft(sheet)
    if draft.scores is None or not draft.race:
        raise Refusal("Settle attributes and race first: Wisdom sets how much you know.")
    keyed: dict[str, Named] = {}
    for thing in things:
        if thing.key in keyed:
            raise Refusal(f"{thing.name} is there twice.")
        keyed[thing.key] = thing
    return keyed


def _roll_two(
    outcome: Outcome[Sheet], actor: Actor[Sheet], dice: Dice, sides: int, subject: str
) -> int:
    first, second = dice.roll(sides), dice.roll(sides)
    pair, total = (Die(sides, (first,)), Die(sides, (second,))), first + second
    arithmetic = f"{first} + {second} = {total}"
    roll = Roll(actor.name, subject, pair, arithmetic, numbers={"total": total}, typed=dice.typed)
    outcome.show(actor, roll)
    return total


def _draft(sheet: Sheet) -> Draft:
    if sheet.draft is None:
        raise Refusal("This character is finished. Edit the sheet instead.")
    return sheet.draft


def drafted(sheet: Sheet, **changes: Any) -> Sheet:
    """Change the draft, and recompute the attributes so that no earlier race's modifiers stay."""
    draft = structs.replace(_draft(sheet), **changes)
    scores = draft.scores or Attributes()
    attributes = RACES[draft.race].applied_to(scores) if draft.race else scores
    return structs.replace(sheet, draft=draft, attributes=attributes)


def _identified(sheet: Sheet, **changes: str) -> Sheet:
    _draft(sheet)
    return structs.replace(sheet, identity=structs.replace(sheet.identity, **changes))
