"""A character sheet, and what follows from its numbers alone."""

from typing import Annotated, Any, Literal

from msgspec import Meta, structs

from rules import sheets, things
from rules.abilities.plan import Hit
from rules.abilities.results import Damage
from rules.belongings import Purse
from rules.effects import Borne, adjustment
from rules.fields import Moment, Record, Words, explained
from rules.talislanta import items

MAX_XP = 999_999

BRAWLING, ATTACK = things.Ref(name="Brawling"), things.Ref(name="Attack")  # That is a creature's.
BARE_HANDS = items.Ability(name="Bare hands", skill=BRAWLING, results=(Damage(amount=2),))


class Skill(items.SkillKind, frozen=True, kw_only=True):
    """Being on the sheet is what makes it known, even at level 0."""

    level: Annotated[items.Level, explained("Level", "Training alone, without the attribute.")] = 0


class HitPoints(Record, frozen=True, kw_only=True):
    current: Annotated[items.Points, explained("Current hit points")] = 20
    full: Annotated[items.FullPoints, explained("Full hit points")] = 20


class Experience(Record, frozen=True, kw_only=True):
    xp: Annotated[int, Meta(ge=0, le=MAX_XP), explained("XP", "Earned and not yet spent.")] = 0


class Heritage(Record, frozen=True, kw_only=True):
    race: Words = ""
    skills: Annotated[
        things.Refs,
        explained("The race's skills", "These are preferred."),
        things.points_at("skill", loose=True),
    ] = ()


class Study(Record, frozen=True, kw_only=True):
    """A new skill that has been paid for, and waits for the clock."""

    skill: items.SkillKind
    ends: Moment


class Tiring(Record, frozen=True, kw_only=True):
    """The spells that count against a caster, under the house rule."""

    since: Moment  # The first casting after their last rest.
    spells: Annotated[int, Meta(ge=0)] = 0


class Blow(Record, frozen=True):
    """A part of the damage that waits for the GM. It has a `hit` if more comes of it."""

    points: items.Points
    hit: Hit | None = None


class Sheet(sheets.Sheet, frozen=True, kw_only=True):
    """Each thing in a dict is filed under a key that no rename changes."""

    version: Literal[1] = 1
    heritage: Heritage = Heritage()
    paths: dict[str, items.Path] = {}
    attributes: items.Attributes = items.Attributes()
    hit_points: HitPoints = HitPoints()
    experience: Experience = Experience()
    skills: dict[str, Skill] = {}
    weapons: dict[str, items.Weapon] = {}
    armour: dict[str, items.Armour] = {}
    gear: dict[str, items.Gear] = {}
    purse: Purse = Purse()
    abilities: dict[str, items.Ability] = {}
    spells: dict[str, items.Spell] = {}
    effects: dict[str, Borne[items.TalislantaEffect]] = {}
    studies: dict[str, Study] = {}
    learned: tuple[str, ...] = ()  # The keys of the skills acquired in play.
    improved: dict[str, Moment] = {}  # The clock when each skill last gained a level.
    suggested_damage: items.Points = 0  # From blows on which the GM has yet to rule.
    blows: tuple[Blow, ...] = ()  # Those blows, oldest first. An older sheet has only their sum.
    tiring: Tiring | None = None
    dead: bool = False

    @property
    def standing(self) -> bool:
        return not self.dead and self.hit_points.current > 0

    @property
    def protection(self) -> int:
        worn = max((armour.protection for armour in self.armour.values()), default=0)
        return worn + adjustment(self, "protection").total

    def rating(self, skill: Skill) -> int:
        return skill.level + self.attributes.of(skill.attribute)

    def score(self, attribute: Any) -> int:
        return self.attributes.of(attribute) if attribute in items.ATTRIBUTES else 0

    def rank(self, skill: str) -> int:
        return self.skills[skill].level if skill in self.skills else 0

    def skill_for(self, ability: items.Ability | items.Spell) -> things.Ref:
        return ability.skill or (ATTACK if ATTACK.key in self.skills else BRAWLING)

    def level_of(self, ability: items.Ability | items.Spell) -> int:
        return max(1, self.rank(self.skill_for(ability).key))

    @property
    def unarmed(self) -> items.Ability:
        return BARE_HANDS

    def prefers(self, key: str) -> bool:
        lists = (self.heritage.skills, *(path.skills for path in self.paths.values()))
        return key in self.learned or any(ref.key == key for refs in lists for ref in refs)

    def skills_by_category(self) -> dict[items.Category, list[Skill]]:
        """In the rulebook's order, without the categories in which nothing is known."""
        known = [skill for _, skill in things.by_name(self.skills)]
        groups = {each: [s for s in known if s.category == each] for each in items.CATEGORIES}
        return {category: skills for category, skills in groups.items() if skills}

    def knowing(self, kind: items.SkillKind, level: int) -> "Sheet":
        skill = structs.replace(Skill(**structs.asdict(kind)), level=level)
        return structs.replace(self, skills=self.skills | {kind.key: skill})

    def with_hit_points(self, current: int) -> "Sheet":
        """Never below 0, nor above full."""
        full = self.hit_points.full
        hit_points = HitPoints(current=max(0, min(full, current)), full=full)
        return structs.replace(self, hit_points=hit_points)
