"""An ability as a row: its first damage, healing and effects have columns of their own."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from characters.spreadsheets.amounts import KIND, NONE, DamageAmount, ResultAmount
from characters.spreadsheets.cells import Column, NameList, Text, Values
from characters.spreadsheets.layouts import Data, Layout, layout_for, tables
from characters.spreadsheets.prices import PRICE
from rules import written
from rules.abilities.model import Ability


class Slot(NamedTuple):
    """A column that holds the `field` of the first result of one `type` that is for the target.

    If there is more to say of that result, or of its place, More lists it without that field.
    """

    column: str
    type: str
    field: str = "amount"
    also: Mapping[str, str] = {}  # Its other fields that have columns, with those columns.
    is_needed: bool = False  # The result is there even if its amount is 0.


DAMAGE = Slot("damage", "damage", also={"kind": KIND.name})
HEALING = Slot("healing", "healing")
WARD = Slot("protection", "ward")
ENDS = Slot("ends", "cure", "effects")
GIVES = Slot("gives", "inflict", "effect")
SLOTS = (DAMAGE, HEALING, WARD, ENDS, GIVES)


@layout_for(Ability)
class AbilityLayout(Layout):
    def offered(self) -> Iterator[Column]:
        yield from super().offered()
        usual = self.usual_results
        yield DamageAmount(name="damage", label="Damage", default=usual[0].amount if usual else 0)
        yield KIND
        yield ResultAmount(name="healing", label="Healing", default=0)
        # Programs find these two by the headings that they were released with.
        yield Text(name="gives", label="Gives", heading="Lays")
        yield NameList(name="ends", label="Ends", heading="Lifts", default=[])
        yield self.column("targets", "number", name="targets", label="Most targets")
        yield self.column("targets", "range")
        if self.fields["cost"].default.consumed:
            yield self.column("cost", "consumed", label="Used up")
        elif PRICE in self.fields:
            yield self.column("cost", "ammunition")
        if PRICE not in self.fields:  # Wares seldom have these, so theirs are left to More.
            yield ResultAmount(name="protection", label="Protection", default=0)
            yield from (self.column("targets", name) for name in ("shape", "size"))
            for name in written.fields_of(self.fields["save"].default.__class__):
                label = f"Check: {self.column('save', name).label}"
                yield self.column("save", name, name=f"check_{name}", label=label)

    @property
    def usual_results(self) -> Any:
        return self.fields["results"].default

    def slots(self, values: Values) -> list[Slot]:
        """In the order that their results have, unless More gives another."""
        damage = DAMAGE._replace(is_needed=bool(self.usual_results))
        return [slot for slot in (damage, *SLOTS[1:]) if slot.column in self.columns]

    def take(self, record: Any, rest: Data, values: Values) -> None:
        super().take(record, rest, values)
        results, taken = written.write(record.results), list[Data]()
        for slot in self.slots(values):
            own = next((r for r in results if r["type"] == slot.type and "to" not in r), None)
            if own is None or not (own[slot.field] or slot.is_needed):
                values |= {slot.column: NONE} if slot.is_needed else {}
                continue
            values[slot.column] = own.pop(slot.field)
            values |= {column: own.pop(f) for f, column in slot.also.items() if f in own}
            if own.setdefault("when", "success") == self._when(slot, record.roll, values):
                del own["when"]
            taken.append(own)
        if results[: len(taken)] == [{"type": own["type"]} for own in taken]:
            del results[: len(taken)]
        rest.pop("results", None)
        rest |= {"results": results} if results else {}

    def put(self, values: Values, data: Data) -> None:
        super().put(values, data)
        results, place = tables(data, "results"), 0
        for slot in self.slots(values):
            if not _is_given(slot, values):
                continue
            waiting = [at for at, result in enumerate(results) if _awaits(result, slot)]
            if not waiting:
                results.insert(place, {"type": slot.type})
            own = results[place := waiting[0] if waiting else place]
            own.setdefault(
                "when", self._when(slot, data.get("roll", self.fields["roll"].default), values)
            )
            own[slot.field] = values[slot.column]
            own |= {
                f: values[c] for f, c in slot.also.items() if values[c] != self.columns[c].default
            }
            place += 1
        # An emptied cell takes its whole result away.
        data["results"] = [r for r in results if not any(_awaits(r, slot) for slot in SLOTS)]

    def in_words(self, record: Any) -> dict[str, str]:
        return {"What it does": summary(record)}

    def _when(self, slot: Slot, roll: str, values: Values) -> str:
        if roll == "save" and slot.type in (DAMAGE.type, GIVES.type):
            return "failure"
        hurts = any(s.type == DAMAGE.type and _is_given(s, values) for s in self.slots(values))
        return "through" if roll == "attack" and hurts and slot in (ENDS, GIVES) else "success"


def summary(ability: Ability) -> str:
    return ". ".join(filter(None, [ability.terms, ability.limits])) or "nothing"


def _is_given(slot: Slot, values: Values) -> bool:
    return values[slot.column] != NONE and bool(values[slot.column] or slot.is_needed)


def _awaits(result: Data, slot: Slot) -> bool:
    return result.get("type") == slot.type and slot.field not in result
