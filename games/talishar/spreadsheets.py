"""The columns that Talishar's lists have beyond those of every game."""

from collections.abc import Iterator
from typing import Any

from characters.spreadsheets import abilities
from characters.spreadsheets.abilities import AbilityLayout, Slot
from characters.spreadsheets.cells import Column, Option, Values
from characters.spreadsheets.creatures import CreatureLayout, WeaponLayout
from characters.spreadsheets.layouts import Data, layout_for
from rules import written
from rules.abilities.results import Words
from rules.refusal import Refusal
from rules.talishar import items

# A power's Effect says which one of these columns counts.
LEADS = {"attack": abilities.DAMAGE, "protect": abilities.WARD, "heal": abilities.HEALING}
GIVES_OR_ENDS, NARRATED = "lay or lift", "narrated"
EFFECTS = {each: each.title() for each in (*LEADS, GIVES_OR_ENDS, NARRATED)} | {
    GIVES_OR_ENDS: "Give or end"
}


def _place(name: str, label: str) -> Option:
    return Option(
        name=name, label=label, options=items.Usable.PLACES, default=items.Usable.USUAL_PLACE
    )


@layout_for(items.Usable)
class UsableLayout(AbilityLayout):
    """Damage and healing each go to an attribute."""

    HEALS = "heals"

    def offered(self) -> Iterator[Column]:
        for column in super().offered():
            yield column
            if column.name == "damage":
                yield _place("damage_type", "Damage type")
            elif column.name == "healing" and self.HEALS == "heals":
                yield _place("heals", "Heals")

    def slots(self, values: Values) -> list[Slot]:
        places = {"damage": "damage_type", "healing": self.HEALS}
        return [
            slot._replace(also={**slot.also, "where": places[slot.column]})
            if slot.column in places
            else slot
            for slot in super().slots(values)
        ]


@layout_for(items.Power)
class PowerLayout(UsableLayout):
    """Roll is empty if it is the one that goes with the Effect."""

    HEALS = "damage_type"

    def offered(self) -> Iterator[Column]:
        yield from super().offered()
        yield Option(name="effect", label="Effect", options=EFFECTS, default="attack")
        yield self.column("roll", path=(), default=None)

    def slots(self, values: Values) -> list[Slot]:
        lead, others = LEADS.get(values["effect"]), {slot.type for slot in LEADS.values()}
        return [
            slot._replace(is_needed=True) if slot.type in others else slot
            for slot in super().slots(values)
            if slot.type not in others or (lead and slot.type == lead.type)
        ]

    def take(self, record: Any, rest: Data, values: Values) -> None:
        values["effect"] = effect = _effect(record)
        values["roll"] = None if record.roll == _usual_roll(effect) else record.roll
        rest.pop("roll", None)
        super().take(record, rest, values)

    def put(self, values: Values, data: Data) -> None:
        if "roll" in data:
            raise Refusal("“roll” belongs in the column Roll.")
        data["roll"] = values["roll"] or _usual_roll(values["effect"])
        super().put(values, data)
        # A card shows a description by itself only if the power has no results.
        if values["effect"] == NARRATED and (values["gives"] or values["ends"]):
            told = Words(to="user", text=values["description"])
            data["results"] += [written.write(told)] if told.text else []


class NaturalWeaponLayout(WeaponLayout, UsableLayout):
    KEPT = (*WeaponLayout.KEPT, "attack_type", "damage_type")


@layout_for(items.Creature)
class TalisharCreatureLayout(CreatureLayout):
    WEAPON_LAYOUT = NaturalWeaponLayout


def _effect(power: items.Power) -> str:
    done = {each.__struct_config__.tag for each in power.results if each.to == "target"}
    if power.roll == "attack":
        return "attack"
    led = (effect for effect, slot in LEADS.items() if slot.type in done)
    return next(led, GIVES_OR_ENDS if done & {"inflict", "cure"} else NARRATED)


def _usual_roll(effect: str) -> str:
    return "attack" if effect == "attack" else "casting"
