"""The commands that write a page's text and choose its readers."""

from typing import Annotated, Any

from msgspec import Meta, Struct, structs

from campaigns.commands import Command, Key
from campaigns.models import Audience
from campaigns.refusals import FieldRefusal, Forbidden, NotFound, find
from campaigns.viewer import Viewer
from campaigns.writing import Action
from journal import access, asides, edit_merging, folders, pages, revisions
from journal.links import Links
from journal.markdown import steps
from journal.markdown.references import is_linkable
from journal.models import Link, Page
from journal.models.page import TITLE_LENGTH, Part
from rules.calendars import reading
from rules.clock import day_of
from rules.refusal import Refusal


class Draft(Struct):
    """A page as its editor has it."""

    title: Annotated[str, Meta(max_length=TITLE_LENGTH)] = ""
    folder: folders.Path = ""
    kind: Page.Kind = Page.Kind.NOTE
    state: Page.State = Page.State.OPEN
    body: str = ""
    secret: str = ""
    audience: Audience = Audience.PRIVATE
    readers: list[Key] = []
    shared: bool = False
    date: Annotated[str, Meta(max_length=reading.LONGEST_TEXT)] = ""  # In the game's calendar.


class CreatePage(Command, tag="page.create"):
    draft: Draft

    for_players = True

    def run(self, action: Action) -> Page:
        viewer, page = action.viewer, Page(author=action.member)
        values = _checked(viewer, page, Draft(), self.draft)
        for part in revisions.parts_for(viewer):
            edit_merging.insist_fits(values[part])
        return pages.save(action, page, _dated(viewer, values))


class EditPage(Command, tag="page.edit"):
    """Only the fields that differ from `seen` change, so two people's edits both hold."""

    key: Key
    seen: Draft
    typed: Draft

    for_players = True

    def run(self, action: Action) -> Page:
        viewer, seen = action.viewer, structs.asdict(self.seen)
        page = access.editable(viewer, self.key)
        typed = _checked(viewer, page, self.seen, self.typed)
        edited = [name for name in typed if typed[name] != seen[name] and name != "readers"]
        stored = {name: shown(viewer, page, name) for name in edited}
        links = {part: Links(viewer, page.key, part, page.folder) for part in Link.Part.values}
        changes = edit_merging.changes(seen, typed, stored, links)
        if "body" in changes:
            body = links["body"].unmasked(changes["body"], asides.stripped(viewer, page, page.body))
            changes["body"] = asides.restored(viewer, page, body)
        # Each editor's additions and removals are applied, so readers never conflict.
        before, after = set(self.seen.readers), set(self.typed.readers)
        if (readers := ({*page.readers} | (after - before)) - (before - after)) != {*page.readers}:
            changes["readers"] = sorted(readers)
        return pages.save(action, page, _dated(viewer, changes))


class RestoreRevision(Command, tag="page.restore_revision"):
    """A player restores only the text that they can read, as if they had typed it."""

    key: Key
    revision: Key

    for_players = True

    def run(self, action: Action) -> Page:
        viewer, page = action.viewer, access.editable(action.viewer, self.key)
        revision = find(revisions.visible(viewer, page), key=self.revision)
        changes = {"title": revision.title}
        for part in revisions.parts_for(viewer):
            text = asides.stripped(viewer, page, getattr(revision, part))
            changes[part] = revisions.links_of(viewer, revision, part).respelled(text)
        changes["body"] = asides.restored(viewer, page, changes["body"])
        return pages.save(action, page, changes, revision)


class TickStep(Command, tag="page.tick_step"):
    """The step of a task list that has this `number` and these `words`."""

    key: Key
    part: Part
    number: Annotated[int, Meta(ge=0)]
    words: str
    done: bool = False

    for_players = True

    def run(self, action: Action) -> Page:
        viewer, page = action.viewer, access.editable(action.viewer, self.key)
        was = access.text_of(viewer, page, self.part)
        text = steps.ticked(was, self.number, self.words, done=self.done, unveiled=viewer.is_rm)
        if text != was:
            links = Links(viewer, page.key, self.part, page.folder)
            text = links.respelled(asides.stripped(viewer, page, text))
            pages.save(action, page, {self.part: asides.restored(viewer, page, text)})
        return page


def fields_for(viewer: Viewer, page: Page) -> list[str]:
    """The fields of a `Draft` that the viewer is sent and may set."""
    sharing = ["audience", "readers", "shared"] if page.is_owned_by(viewer) else []
    return ["title", "folder", "kind", "state", "date", *revisions.parts_for(viewer), *sharing]


def shown(viewer: Viewer, page: Page, name: str) -> Any:
    """A field's value for the editor. A player gets no one else's asides, and no hidden links."""
    if name == "date":
        return "" if page.day is None else viewer.campaign.almanac.day_name(page.day)
    if name not in Link.Part.values:
        return getattr(page, name)
    text = asides.stripped(viewer, page, page.body) if name == "body" else page.secret
    return Links(viewer, page.key, name, page.folder).editable(text).strip()


def _dated(viewer: Viewer, values: dict[str, Any]) -> dict[str, Any]:
    """With the `day` that a typed date means, in its place."""
    if (typed := values.pop("date", None)) is None:
        return values
    almanac, today = viewer.campaign.almanac, day_of(viewer.campaign.clock)
    try:
        return values | {"day": reading.read_day(almanac, typed, today) if typed else None}
    except Refusal as refusal:
        raise FieldRefusal("date", str(refusal)) from None


def _checked(viewer: Viewer, page: Page, seen: Draft, typed: Draft) -> dict[str, Any]:
    """The `typed` values of the fields that the viewer may set, checked and tidied."""
    values = {name: getattr(typed, name) for name in fields_for(viewer, page)}
    closed = (name for name in Draft.__struct_fields__ if name not in values)
    if any(getattr(seen, name) != getattr(typed, name) for name in closed):
        raise Forbidden("That part of the page is not yours to change.")
    if typed.audience == Audience.SECRET:
        viewer.insist_rm()
    added = set(typed.readers) - set(seen.readers)
    if viewer.campaign.members.present().filter(key__in=added).count() < len(added):
        raise NotFound
    if typed.title != seen.title or not page.pk:
        title = values["title"] = " ".join(typed.title.split())
        if not title or not (is_linkable(title) or title == page.title):
            reason = "A title cannot have | or a lone [ or ], because links use them."
            raise FieldRefusal("title", reason if title else "Give it a title.")
    return values | {"folder": folders.tidied(typed.folder)}
