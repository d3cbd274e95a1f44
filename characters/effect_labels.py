"""A character's effects, as one viewer may see them."""

from typing import NamedTuple

from campaigns.viewer import Viewer
from characters.models import Character
from rules.effects import marked


class Chip(NamedTuple):
    key: str
    name: str
    # The fields below are filled in only for those who may read the sheet.
    left: str = ""
    terms: str = ""
    source: str = ""
    hidden: bool = False
    ends: str = ""  # Its last date, if it goes by the clock.


def chips(viewer: Viewer, character: Character, conditions: str = "") -> tuple[Chip, ...]:
    """`conditions` is the text that the RM has noted on the character in a fight."""
    if not (conditions or character.borne):
        return ()
    effects, held = {**character.borne, **marked(conditions)}, character.is_held_by(viewer)
    return tuple(
        Chip(
            key,
            each.effect.name,
            each.left(viewer.campaign.clock),
            each.effect.terms or each.effect.description,
            each.source,
            each.hidden,
            viewer.campaign.almanac.date(each.end) if each.until == "time" else "",
        )
        if held
        else Chip(key, each.effect.name)
        for key, each in sorted(effects.items())
        if viewer.is_rm or not each.hidden
    )
