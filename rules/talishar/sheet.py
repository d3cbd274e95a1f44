"""A character sheet, and what follows from its numbers alone."""

from typing import Annotated, Any, Literal

from msgspec import Meta, structs

from rules import sheets, things
from rules.abilities.results import Damage
from rules.belongings import Purse
from rules.effects import Borne
from rules.fields import Moment, Name, Record, Words, explained
from rules.talishar import items

LOWEST = -9999

Xp = Annotated[int, Meta(ge=0, le=999_999), explained("XP")]

UNARMED = items.Ability(name="Unarmed", results=(Damage(amount=1),))


class Attribute(Record, frozen=True, kw_only=True):
    current: Annotated[int, Meta(ge=LOWEST, le=9999), explained("Current level")] = 10
    full: Annotated[items.Level, explained("Full level")] = 10
    xp: Xp = 0
    cap: items.Cap = None

    @property
    def modifier(self) -> int:
        return self.full - 10

    @property
    def fatal_level(self) -> int:
        return -max(1, self.full // 2)


class Skill(items.SkillKind, frozen=True, kw_only=True):
    level: items.Level = 1
    xp: Xp = 0


class Lineage(Record, frozen=True, kw_only=True):
    race: Annotated[Words, explained("Race", "Changing it here changes no attribute.")] = ""


class Course(Record, frozen=True, kw_only=True):
    """Training for one level."""

    track: str
    name: Name
    level: items.ItemLevel  # The one wanted, which is also the number of weeks.
    new_skill: items.SkillKind | None = None
    ends: Moment | None = None  # Until the RM has priced it, it has only been asked for.
    missed: int = 0
    excused_through: Moment = 0  # The last day marked as missed, on which other tasks are allowed.


class Sheet(sheets.Sheet, frozen=True, kw_only=True):
    """Each thing in a dict is filed under a key that no rename changes."""

    version: Literal[1] = 1
    lineage: Lineage = Lineage()
    attributes: dict[items.AttributeName, Attribute]
    skills: dict[str, Skill] = {}
    weapons: dict[str, items.Weapon] = {}
    armour: dict[str, items.Armour] = {}
    abilities: dict[str, items.Ability] = {}
    powers: dict[str, items.Power] = {}
    gear: dict[str, items.Gear] = {}
    purse: Purse = Purse()
    effects: dict[str, Borne[items.TalisharEffect]] = {}
    used_today: dict[items.School, int] = {}
    course: Course | None = None
    dead: bool = False
    free_levels: items.Level = 0  # Rolled at creation and not yet spent.

    @property
    def vital_attributes(self) -> tuple[Attribute, Attribute]:
        return self.attributes["physical"], self.attributes["mental"]

    @property
    def conscious(self) -> bool:
        physical, mental = self.vital_attributes
        return not self.dead and physical.current > 0 and mental.current > 0

    @property
    def dying(self) -> bool:
        """Wounded enough to die, with the RM yet to confirm it."""
        return not self.dead and any(a.current <= a.fatal_level for a in self.vital_attributes)

    @property
    def hurt(self) -> bool:
        return any(a.current < a.full for a in self.attributes.values())

    def best_skill(self, *roles: items.Role) -> str | None:
        """The key of the highest skill in any of these roles."""
        found = [(-skill.level, key) for key, skill in self.skills.items() if skill.role in roles]
        return min(found)[1] if found else None

    def level_in(self, *roles: items.Role) -> int:
        return max(
            (skill.level for skill in self.skills.values() if skill.role in roles), default=0
        )

    def level_of(self, ability: items.Power | items.Ability) -> int:
        if isinstance(ability, items.Power):
            return ability.base_level + self.level_in(ability.school) // ability.growth
        return ability.level or max(1, self.rank(self.skill_for(ability) or ""))

    def skill_for(self, ability: items.Power | items.Ability) -> str | None:
        """The key of the skill that it is rolled with."""
        if isinstance(ability, items.Power):
            return self.best_skill(ability.school)
        return things.key_of(ability.skill) or self.best_skill("melee")

    def score(self, attribute: Any) -> int:
        return self.attributes[attribute].full

    def rank(self, skill: str) -> int:
        return self.skills[skill].level if skill in self.skills else 0

    @property
    def unarmed(self) -> items.Ability:
        return UNARMED

    def with_attribute(self, name: items.AttributeName, **changes: int) -> "Sheet":
        attribute = structs.replace(self.attributes[name], **changes)
        return structs.replace(self, attributes=self.attributes | {name: attribute})

    def with_skill(self, key: str, **changes: int) -> "Sheet":
        skill = structs.replace(self.skills[key], **changes)
        return structs.replace(self, skills=self.skills | {key: skill})


def learned(kind: items.SkillKind, level: int, xp: int = 0) -> Skill:
    fields = {name: getattr(kind, name) for name in items.SkillKind.__struct_fields__}
    return Skill(**fields, level=level, xp=xp)
