"""Kinds of damage, such as fire, and who resists them, is weak to them or is immune."""

from collections.abc import Iterable, Iterator
from typing import Annotated, Any, Literal

from rules.fields import Record, Remark, explained
from rules.things import Ref, Refs, Thing, points_at
from rules.words import listed

DAMAGE_KIND = "damage-kind"  # Their list in the catalogue.
KINDS = points_at(DAMAGE_KIND, loose=True)

Response = Literal["", "immune", "resists", "weak"]
PHRASES = {"resists": "resists", "weak": "is weak to", "immune": "is immune to"}


class DamageKind(Thing, frozen=True, kw_only=True):
    description: Remark = ""


class Resistances(Record, frozen=True, kw_only=True, omit_defaults=True):
    resists: Annotated[Refs, explained("Resists", "Takes half damage from these."), KINDS] = ()
    weak_to: Annotated[Refs, explained("Weak to", "Takes double damage from these."), KINDS] = ()
    immune_to: Annotated[Refs, explained("Immune to", "Takes no damage from these."), KINDS] = ()

    def __bool__(self) -> bool:
        return bool(self.resists or self.weak_to or self.immune_to)

    def __str__(self) -> str:
        """'resists cold, weak to fire and silver'."""
        lists = {"resists": self.resists, "weak to": self.weak_to, "immune to": self.immune_to}
        return ", ".join(f"{how} {listed(kinds).lower()}" for how, kinds in lists.items() if kinds)


class Source(Record, frozen=True, kw_only=True, omit_defaults=True):
    """Something on a sheet that changes damage, or that damage ends."""

    resistances: Resistances = Resistances()
    effect: Ref | None = None  # None for the character's nature, or a thing that they wear.
    broken_by: Refs | None = None  # The kinds that end the effect. Empty means any damage.

    def is_broken_by(self, kind: Ref | None) -> bool:
        return self.broken_by is not None and (not self.broken_by or _has(self.broken_by, kind))


def of_effect(effect: Any) -> Iterator[Source]:
    breaks = effect.breaks or effect.broken_by
    if effect.resistances or breaks:
        broken_by = effect.broken_by if breaks else None
        yield Source(resistances=effect.resistances, effect=effect.ref, broken_by=broken_by)


def sources(sheet: Any) -> tuple[Source, ...]:
    worn = (*sheet.armour.values(), *(gear for gear in sheet.gear.values() if gear.quantity))
    own = [Source(resistances=t.resistances) for t in (sheet.nature, *worn) if t.resistances]
    return (*own, *(source for each in sheet.effects.values() for source in of_effect(each.effect)))


def response(among: Iterable[Source], kind: Ref | None) -> Response:
    """They do not stack. Immunity beats the other two, which cancel each other."""
    if kind is None:
        return ""
    given = [source.resistances for source in among]
    if any(_has(each.immune_to, kind) for each in given):
        return "immune"
    resists = any(_has(each.resists, kind) for each in given)
    is_weak = any(_has(each.weak_to, kind) for each in given)
    return "" if resists == is_weak else "resists" if resists else "weak"


def after(amount: int, how: Response) -> int:
    return {"": amount, "immune": 0, "resists": amount // 2, "weak": 2 * amount}[how]


def _has(kinds: Refs, kind: Ref | None) -> bool:
    return kind is not None and any(each.key == kind.key for each in kinds)
