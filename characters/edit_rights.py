"""What a player may change by hand when "players edit their own numbers" is off."""

from typing import Any

from msgspec import structs

from campaigns.game import Section
from campaigns.viewer import Viewer
from rules.refusal import Refusal


def is_open(viewer: Viewer, section: Section, thing: Any) -> bool:
    """Whether the viewer may edit a thing. A price, a curse or any other number needs the RM."""
    return viewer.may_edit_numbers or is_plain(section, thing)


def is_plain(section: Section, thing: Any) -> bool:
    return not _differ(section, thing, type(thing)(name=thing.name))


def insist_allowed(viewer: Viewer, section: Section, before: Any, after: Any) -> None:
    """`before` is None for a thing that is added, and `after` for one that is removed."""
    referee = viewer.campaign.system.referee
    if section.kind:
        for thing in filter(None, [before, after]):
            if not is_open(viewer, section, thing):
                raise Refusal(
                    f"{thing.name} has numbers of its own, and the {referee} edits those here."
                )
    elif not viewer.may_edit_numbers and _differ(section, before, after):
        raise Refusal(f"In this campaign the {referee} changes that.")


def _differ(section: Section, one: Any, other: Any) -> bool:
    numbers = structs.asdict(one).keys() - {*section.words, "key"}
    return any(getattr(one, name) != getattr(other, name) for name in numbers)
