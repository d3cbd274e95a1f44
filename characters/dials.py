"""Counters as one viewer sees them. `characters/counters.jinja` draws each."""

from typing import NamedTuple, Self

from campaigns.viewer import Viewer
from characters.models import Character
from common.jinja import url
from rules import counters
from rules.counters import Counter
from rules.names import in_order

# A longer counter would be too fine to read as pips or as a clock, and is drawn as a number.
MOST_SEGMENTS = {"pips": 12, "clock": 24}


class Dial(NamedTuple):
    name: str
    value: int
    least: int
    most: int
    drawn: str
    is_secret: bool = False
    remarks: str = ""
    address: str = ""  # Where it is moved. Blank if the viewer may only look.
    place: str = ""  # Which of a sheet's counters it is, such as "counters:luck" or "gear:wand".

    @classmethod
    def of(cls, counter: Counter, address: str = "", place: str = "") -> Self:
        fits = 0 < counter.most - counter.least <= MOST_SEGMENTS.get(counter.drawn, 0)
        return cls(
            name=counter.name,
            value=counter.value,
            least=counter.least,
            most=counter.most,
            drawn=counter.drawn if fits else "number",
            is_secret=counter.is_secret,
            remarks=" · ".join(filter(None, [counter.terms, counter.description])),
            address=address,
            place=place,
        )


def seen(viewer: Viewer, character: Character) -> dict[str, Counter]:
    """By place, the counters on a sheet and on its things that the viewer may know of."""
    is_held = character.is_held_by(viewer)
    return {
        f"{shelf}:{key}": counter
        for shelf, key, counter in counters.held(character.sheet)
        if viewer.is_rm or counter.seen_by == "everyone" or (is_held and not counter.is_secret)
    }


def dials(viewer: Viewer, character: Character) -> dict[str, Dial]:
    """By place, in order of name. Whoever holds the sheet can move them."""
    if not (found := seen(viewer, character)):
        return {}
    is_held = character.is_held_by(viewer)
    address = url("sheet-counter", viewer.campaign.pk, character.key) if is_held else ""
    places = sorted(found, key=lambda place: (in_order(found[place].name), place))
    return {place: Dial.of(found[place], address, place) for place in places}


def named_dials(viewer: Viewer, character: Character) -> list[Dial]:
    """To stand in one list, where a thing's counter is named after the thing."""
    names = {
        f"{shelf}:{key}": counters.name_on(character.sheet, shelf, key, counter)
        for shelf, key, counter in counters.held(character.sheet)
    }
    return [dial._replace(name=names[place]) for place, dial in dials(viewer, character).items()]


def public_dials(character: Character) -> tuple[Dial, ...]:
    """Those that are for everyone, to be looked at. A thing's is named after the thing."""
    sheet = character.sheet
    return tuple(
        Dial.of(counter)._replace(name=counters.name_on(sheet, shelf, key, counter))
        for shelf, key, counter in sorted(counters.held(sheet))
        if counter.seen_by == "everyone"
    )
