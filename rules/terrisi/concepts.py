"""Ready characters, which make every choice of creation. All of them are our own."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple, TypeVar

from msgspec import structs

from rules.outcome import Actor, Outcome, RuleContext
from rules.terrisi import creation, money
from rules.terrisi.attributes import ATTRIBUTES, AttributeName, Attributes
from rules.terrisi.house import House
from rules.terrisi.items import MAX_SKILL, SkillKind, Spell, Ware, Weapon, WeaponSkill
from rules.terrisi.peoples import CLASSES
from rules.terrisi.sheet import Sheet, Skill
from rules.things import key_of

T = TypeVar("T")

# The last is repeated, so the first few skills stand out and the rest are even.
PERCENTAGES = (80, 70, 70, 60, 60, 50, 50, 40)


class Concept(NamedTuple):
    """Lists hold starter-set keys, best first. Other catalogue items fill any shortfall."""

    name: str
    description: str
    character_class: str
    occupation: str
    best: tuple[AttributeName, ...]
    skills: tuple[str, ...]
    weapon_skills: tuple[str, ...]
    wares: tuple[tuple[str, ...], ...]  # Of each, the first that can be afforded is bought.
    spells: tuple[str, ...] = ()


_SUPPLIES = (("leather jerkin",), ("healing potion",), ("rations",))

CONCEPTS = {
    "knight": Concept(
        "Knight",
        "A Dal-Thri sword, who stands at the front and keeps an old code.",
        "dal-thri/knight",
        "Sworn sword",
        ("weapon_skill", "strength", "toughness"),
        ("riding", "persuasion", "first aid", "history", "searching"),
        ("swords", "spears", "daggers"),
        (("longsword", "short sword", "quarterstaff"), *_SUPPLIES),
    ),
    "archer": Concept(
        "Archer",
        "An Elashini warrior, who shoots first and from cover.",
        "elashini/elashini warrior",
        "Border warden",
        ("bow_skill", "dexterity", "luck"),
        ("tracking", "stealth", "hunting", "survival", "climbing"),
        ("bows", "daggers", "spears"),
        (("longbow", "short bow", "quarterstaff"), *_SUPPLIES),
    ),
    "mage": Concept(
        "Mage",
        "An Elashini caster, who strikes with lightning and closes wounds.",
        "elashini/elashini mage",
        "Healer",
        ("wisdom", "will_power", "dexterity"),
        ("herb lore", "reading and writing", "rune lore", "history", "first aid"),
        ("daggers", "bows"),
        (("quarterstaff",), *_SUPPLIES),
        ("thunderbolt", "knit flesh", "sun's favour", "grasping roots", "stone skin"),
    ),
    "axe": Concept(
        "Axe-bearer",
        "A Dalthwin warrior: slow, strong and very hard to put down.",
        "dalthwin/warrior",
        "Smith",
        ("strength", "weapon_skill", "toughness"),
        ("smithing", "mining", "haggling", "climbing", "searching"),
        ("axes", "hammers", "crossbows"),
        (("battle axe", "hand axe"), *_SUPPLIES),
    ),
    "sneak": Concept(
        "Sneak",
        "A Skilliak soldier, who gets in unseen and opens what is locked.",
        "skilliak/soldier",
        "Tunnel scout",
        ("dexterity", "weapon_skill", "luck"),
        ("stealth", "lockpicking", "searching", "climbing", "haggling"),
        ("daggers", "thrown weapons", "swords"),
        (("dagger",), ("lockpicks",), *_SUPPLIES),
    ),
}


class Lessons(NamedTuple):
    """The catalogue's lists of what can be learned."""

    skills: Mapping[str, SkillKind]
    weapon_skills: Mapping[str, WeaponSkill]
    spells: Mapping[str, Spell]


def follow(context: RuleContext[House], sheet: Sheet, concept: Concept, lessons: Lessons) -> Sheet:
    """A draft with every step chosen but its cash."""
    sheet, chosen = _scored(context, sheet, concept), CLASSES[concept.character_class]
    sheet = creation.choose_class(creation.choose_race(sheet, chosen.race.key), chosen.key)
    sheet = creation.choose_occupation(sheet, concept.occupation)
    return _taught(context, sheet, concept, lessons)


def refit(
    context: RuleContext[House], before: Sheet, rerolled: Sheet, concept: Concept, lessons: Lessons
) -> Sheet:
    """Fit a ready character to its new dice. A list that its player has changed stays theirs."""
    sheet = _scored(context, rerolled, concept)
    if not (before.draft and before.draft.scores and before.draft.race):
        return sheet
    was, now = (_taught(context, each, concept, lessons) for each in (before, sheet))
    untouched = (name for name in Lessons._fields if getattr(before, name) == getattr(was, name))
    return structs.replace(sheet, **{name: getattr(now, name) for name in untouched})


def _scored(context: RuleContext[House], sheet: Sheet, concept: Concept) -> Sheet:
    assert sheet.draft is not None
    if context.house.creation == "arranged" and sheet.draft.rolls:
        order = dict.fromkeys((*concept.best, *ATTRIBUTES))
        scores = dict(zip(order, sorted(sheet.draft.rolls, reverse=True), strict=True))
        return creation.set_attributes(context, sheet, Attributes(**scores))
    if sheet.draft.scores is None:
        return creation.drafted(sheet, scores=Attributes(**dict.fromkeys(concept.best, 9)))
    return sheet


def _taught(context: RuleContext[House], sheet: Sheet, concept: Concept, lessons: Lessons) -> Sheet:
    gives, (skills, weapon_skills, spells) = sheet.attributes, lessons
    points = gives.character_points * creation.PERCENT_PER_POINT
    sheet = creation.choose_skills(sheet, _spread(points, _led_by(concept.skills, skills)))
    known = _led_by(concept.weapon_skills, weapon_skills)[: gives.starting_weapon_skills]
    sheet = creation.choose_weapon_skills(sheet, known)
    harmless = [each for each in _led_by(concept.spells, spells) if not (each.fate or each.guild)]
    most = gives.starting_spells if sheet.caster else 0
    return creation.choose_spells(context, sheet, harmless[:most])


def shopping(sheet: Sheet, copper: int, concept: Concept, wares: Mapping[str, Ware]) -> list[Ware]:
    """The concept's wares that `copper` buys, without weapons that the sheet has no skill for.

    A weapon that needs ammunition is bought with some, or not at all.
    """
    bought: list[Ware] = []
    for choices in concept.wares:
        offered = (wares[key] for key in choices if key in wares and _fits(sheet, wares[key]))
        baskets = (_loaded(ware, wares) for ware in offered)
        basket = next((each for each in baskets if sum(w.copper for w in each) <= copper), [])
        bought += basket
        copper -= sum(ware.copper for ware in basket)
    return bought


def outfit(outcome: Outcome[Sheet], actor: Actor[Sheet], wares: Iterable[Ware]) -> None:
    for ware in wares:
        purchase = money.buy(outcome.latest(actor), ware)
        outcome.confide(actor, f"{purchase.title}.")
        outcome.actors |= purchase.actors


def _loaded(ware: Ware, wares: Mapping[str, Ware]) -> list[Ware]:
    shot = wares.get(key_of(ware.cost.ammunition)) if isinstance(ware, Weapon) else None
    return [ware, shot] if shot else [ware]


def _fits(sheet: Sheet, ware: Ware) -> bool:
    return not isinstance(ware, Weapon) or sheet.knows_how(ware)


def _led_by(keys: tuple[str, ...], things: Mapping[str, T]) -> list[T]:
    return [things[key] for key in dict.fromkeys((*keys, *things)) if key in things]


def _spread(points: int, kinds: list[SkillKind]) -> list[Skill]:
    skills = []
    for place, kind in enumerate(kinds):
        # A short list of skills takes more each, so that no points are left over.
        even = -(-points // (len(kinds) - place))
        share = min(points, MAX_SKILL, max(even, PERCENTAGES[min(place, len(PERCENTAGES) - 1)]))
        skills.append(Skill(**structs.asdict(kind), percent=share))
        points -= share
    return skills
