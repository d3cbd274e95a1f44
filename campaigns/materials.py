"""What an RM prepares, such as fights and pages, and what can be done to many of them at once.

An app registers each of its kinds in a module named `materials`.
"""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, ClassVar, Literal

from django.db.models import QuerySet
from django.dispatch import receiver
from msgspec import Meta

from campaigns.commands import Command, Key
from campaigns.log.events import EntryKind, Tidied
from campaigns.log.undo import undone
from campaigns.models import Audience, Entry
from campaigns.refusals import find_in
from campaigns.viewer import Viewer
from campaigns.writing import Action
from rules.refusal import Refusal
from rules.report import Line, Report
from rules.words import count, listed

MOST_CHOSEN, MOST_DUPLICATED, MOST_NAMED = 1000, 20, 20

Chosen = Annotated[list[Key], Meta(min_length=1, max_length=MOST_CHOSEN)]
# By key, a word for how each row was, where the log does not record that by itself.
Were = Mapping[str, str]


class Material:
    """One kind. Its methods are given only rows that `rows` has let the sender use."""

    slug: ClassVar[Any]  # One of those that `Tidied` lists.
    noun: ClassVar[str]
    for_players: ClassVar[bool] = False  # They may duplicate it.
    hides: ClassVar[bool] = False  # Otherwise the players never see it anyway.

    def rows(self, viewer: Viewer) -> QuerySet[Any]:
        raise NotImplementedError

    def duplicate(self, action: Action, row: Any) -> Any:
        """A new row with a free name, which the players know no more of than of `row`."""
        raise NotImplementedError

    def delete(self, action: Action, rows: Sequence[Any]) -> Were:
        """Like `hide`, it logs nothing, since one entry follows for them all."""
        for row in rows:
            row.void = True
        action.change(*rows)
        return {}

    def is_hideable(self, row: Any) -> bool:
        return False

    def hide(self, action: Action, rows: Sequence[Any]) -> Were:
        raise NotImplementedError

    def undelete(self, action: Action, were: Were) -> None:
        """Like `unhide`, it is called on an undo, for whatever the log did not record."""

    def unhide(self, action: Action, were: Were) -> None:
        pass

    def url(self, row: Any) -> str:
        """Where to go on with a new duplicate. If it is blank, its maker stays where they are."""
        return str(row.get_absolute_url())


MATERIALS: dict[str, Material] = {}


def register(kind: type[Material]) -> type[Material]:
    MATERIALS[kind.slug] = kind()
    return kind


def chosen(viewer: Viewer, material: Material, keys: Sequence[str]) -> list[Any]:
    """Any that have gone since they were chosen are passed over, as are any that are hidden."""
    if not (rows := list(material.rows(viewer).filter(key__in=keys))):
        raise Refusal("What you chose is no longer there.")
    return rows


class Duplicate(Command, tag="material.duplicate"):
    for_players = True
    material: Key
    keys: Chosen

    def run(self, action: Action) -> list[Any]:
        material = find_in(MATERIALS, self.material)
        if not material.for_players:
            action.viewer.insist_rm()
        if len(self.keys) > MOST_DUPLICATED:
            raise Refusal(f"{MOST_DUPLICATED} can be duplicated at once. Choose fewer.")
        copies = []
        for row in chosen(action.viewer, material, self.keys):
            copies.append(material.duplicate(action, row))
            action.flush()  # The next one's name and limits count this one.
        return copies


class Tidy(Command, tag="material.tidy"):
    """Delete or hide all of them or none. One entry records it, so one undo takes it back."""

    material: Key
    keys: Chosen
    to: Literal["deleted", "hidden"]

    def run(self, action: Action) -> None:
        material = find_in(MATERIALS, self.material)
        rows = chosen(action.viewer, material, self.keys)
        if self.to == "hidden" and not (rows := list(filter(material.is_hideable, rows))):
            raise Refusal("There is nothing of yours among those that the players can see.")
        were = (material.hide if self.to == "hidden" else material.delete)(action, rows)
        names = [*map(str, rows[:MOST_NAMED]), *(["others"] if rows[MOST_NAMED:] else [])]
        report = Report(f"“{rows[0]}” is {self.to}.")
        if rows[1:]:
            title = f"{count(len(rows), material.noun)} are {self.to}."
            report = Report(title, parts=(Line(f"{listed(names)}."),))
        event = Tidied(material.slug, self.to, dict(were))
        action.log(EntryKind.CATALOGUE, report, event, audience=Audience.SECRET, fight="")


def tell_of_copy(action: Action, row: Any, copy: Any) -> None:
    report = Report(f"“{copy}” is made from “{row}”.")
    action.log(EntryKind.CATALOGUE, report, audience=Audience.SECRET, fight="")


@receiver(undone)
def _put_back(action: Action, entries: list[Entry], **kwargs: Any) -> None:
    for entry in reversed(entries):
        if isinstance(event := entry.happened, Tidied) and event.were:
            material = MATERIALS[event.material]
            (material.unhide if event.to == "hidden" else material.undelete)(action, event.were)
