"""The sheets of NPCs, and of the creatures in prepared fights."""

from functools import cached_property
from typing import Any

import msgspec
from msgspec import structs

from campaigns.game import CREATURE, GAMES, SKILL
from campaigns.log.changes import as_json
from campaigns.models import Campaign
from characters import catalogue
from rules import counters, effects
from rules.counters import COUNTER, Counter
from rules.effects import EFFECT, Borne
from transfer.packs.kinds.things import with_references
from transfer.packs.pieces import Keys
from transfer.shared import records
from transfer.shared.faults import BadData

Data = dict[str, Any]


class Sheets:
    def __init__(self, campaign: Campaign) -> None:
        self.campaign, self.game = campaign, GAMES[campaign.game]

    def decoded(self, data: Data) -> Any:
        return msgspec.convert(data, self.game.system.sheet)

    def packed(self, sheet: Any) -> Data:
        """Unhurt, with nothing spent, and with no effect but those that a creature always has."""
        innate = {
            key: Borne(effect=each.effect, hidden=True)
            for key, each in effects.borne(sheet).items()
            if each.hidden and each.until == "removed" and each.effect.key in self._innate
        }
        sheet = effects.bearing(self.game.rested(sheet), innate)
        for shelf, key, counter in list(counters.held(sheet)):
            held = getattr(sheet, shelf)
            if shelf == "counters":
                fresh = _fresh(counter, self._counters.get(counter.key))
            else:
                fresh = structs.replace(held[key], counter=_fresh(counter))
            sheet = structs.replace(sheet, **{shelf: held | {key: fresh}})
        return dict(as_json(sheet))

    def checked(self, name: str, data: Data) -> Data:
        records.check_sheet(self.game, name, sheet := self.decoded(data))
        if records.waiting_hits(sheet):
            raise BadData(f"a blow waits on {name}'s sheet")
        return dict(as_json(sheet))

    def translated(self, data: Data, keys: Keys) -> Data:
        return dict(as_json(self.rekeyed(self.decoded(data), keys)))

    def rekeyed(self, sheet: Any, keys: Keys) -> Any:
        """With its references, and the keys of its copies of things, passed through `keys`."""
        sheet = with_references(sheet, keys)
        skills = {key: keys.thing_key(SKILL, key) for key in getattr(sheet, "skills", ())}
        sheet = self.game.rekey(sheet, skills)
        for section in self.game.sections:
            if section.kind:
                held = {}
                for key, thing in getattr(sheet, section.field).items():
                    copy = structs.replace(thing, key=keys.thing_key(section.kind, thing.key))
                    held[copy.key if section.one_each else key] = copy
                sheet = structs.replace(sheet, **{section.field: held})
        borne = {}
        for each in effects.borne(sheet).values():
            effect = structs.replace(each.effect, key=keys.thing_key(EFFECT, each.effect.key))
            borne[effect.key] = structs.replace(each, effect=effect)
        return effects.bearing(sheet, borne)

    @cached_property
    def _innate(self) -> set[str]:
        creatures = catalogue.by_key(self.campaign, CREATURE).values()
        return {ref.key for creature in creatures for ref in creature.effects}

    @cached_property
    def _counters(self) -> dict[str, Counter]:
        return catalogue.by_key(self.campaign, COUNTER)


def _fresh(counter: Counter, listed: Counter | None = None) -> Counter:
    """Where the catalogue's starts, or else where a refill would leave it."""
    if listed:
        return counter.at(listed.value)
    return counter.at(counter.least if counter.empties else counter.most)
