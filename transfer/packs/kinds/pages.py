"""The RM's pages, without players' comments and with no step ticked. They arrive hidden."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Annotated, Any, Literal

from django.db.models import QuerySet
from msgspec import Meta, Struct, structs

from campaigns.models import Audience
from campaigns.writing import Action
from common import merging as lines
from common.heavy.child import report as progress
from journal import indexing, pages, restoring_asides
from journal.links import Links
from journal.links.finding import Finder
from journal.links.text_links import with_parts
from journal.markdown import hiding, source, steps
from journal.markdown.hiding import Aside
from journal.models import Link, Page
from journal.models.page import FOLDER_LENGTH, TEXT_LENGTH, TITLE_LENGTH
from journal.signals import purging
from rules.names import fold
from rules.refusal import Refusal
from transfer.packs.kinds import texts
from transfer.packs.kinds.base import Change, Kind
from transfer.packs.pieces import Keys, Piece
from transfer.shared import merging
from transfer.shared.faults import BadData
from transfer.shared.keys import KeyIfAny, TargetId
from transfer.shared.pages import Targets, create, revise
from transfer.shared.text import Text

BATCH = 25
PARTS = ("body", "secret")
PLAIN = ("folder", "kind", "day", "character")  # Fields that a piece has as its page does.
Markdown = Annotated[str, Meta(max_length=TEXT_LENGTH)]


class Meaning(Struct, omit_defaults=True):
    """Where a name in a page's text leads."""

    target: TargetId
    embedded: bool = False  # The page shows it, or rolls on it.


class PagePiece(Piece, kw_only=True):
    INCIDENTAL = ("links",)

    name: Annotated[str, Meta(max_length=TITLE_LENGTH, pattern=r"\S")]
    folder: Annotated[str, Meta(max_length=FOLDER_LENGTH)] = ""
    kind: Annotated[str, Meta(max_length=10)] = Page.Kind.NOTE.value
    day: Annotated[int, Meta(ge=-(2 * 10**9), le=2 * 10**9)] | None = None
    character: KeyIfAny = ""  # The NPC whom it is about.
    body: Markdown = ""
    secret: Markdown = ""
    links: dict[Literal["body", "secret"], dict[str, Meaning]] = {}  # By folded name.

    @property
    def text(self) -> Text:
        return Text(self.body, self.secret)


class Pages(Kind[PagePiece]):
    slug, noun, piece, model, most = "pages", "page", PagePiece, Page, pages.MAX_PAGES
    name_field, longest_name, in_any_game = "title", TITLE_LENGTH, True

    def rows(self) -> QuerySet[Page]:
        return Page.objects.open_to(self.rm).filter(deleted=None, author__is_rm=True)

    def packed(self, row: Page) -> PagePiece:
        body = source.without(row.body, self._comments(row)).text
        text = Text.trimmed(steps.unticked(body), steps.unticked(row.secret))
        own = {name: getattr(row, name) for name in PLAIN}
        piece = PagePiece(key=row.key, name=row.title, body=text.body, **own)
        piece.secret = text.secret or ""
        piece.links = {"body": self._meanings(piece, "body")}
        piece.links["secret"] = self._meanings(piece, "secret")
        return piece

    def translated(self, piece: PagePiece, keys: Keys) -> PagePiece:
        def followed(meanings: dict[str, Meaning]) -> Iterator[tuple[str, Meaning]]:
            for name, meaning in meanings.items():
                if target := texts.target(meaning.target, keys, is_needed=meaning.embedded):
                    yield texts.translated(name, keys), Meaning(target, meaning.embedded)

        parts = {part: texts.translated(getattr(piece, part), keys) for part in PARTS}
        links = {part: dict(followed(meanings)) for part, meanings in piece.links.items()}
        return structs.replace(piece, links=links, character=keys.row(piece.character), **parts)

    @cached_property
    def present(self) -> dict[str, str]:
        rows = self.rows().values_list("key", "folder", "title")
        return {key: fold(f"{folder}/{title}") for key, folder, title in rows}

    def clashes_by(self, piece: PagePiece) -> str:
        return fold(f"{piece.folder}/{piece.name}")

    def count(self) -> int:
        return self.campaign.pages.existing().count()

    def checked(self, piece: PagePiece) -> PagePiece:
        if piece.kind not in Page.Kind.values:
            raise BadData(f"there is no kind of page called “{piece.kind}”")
        body, secret = Text.trimmed(piece.body, piece.secret)
        folder = "/".join(filter(None, map(str.strip, piece.folder.split("/"))))
        return structs.replace(piece, body=body, secret=secret, folder=folder)

    def merged(self, base: PagePiece, mine: PagePiece, theirs: PagePiece) -> PagePiece | None:
        """Its text is merged by lines, as a vault's is, unless that would show what was hidden."""
        merge = merging.merge(base.text, theirs.text, mine.text)
        sides = base.text, theirs.text, mine.text, merge.text
        if merge.clashed or merging.exposes(*sides, has_readers=mine.key in self.readable):
            return None
        text = {"body": merge.text.body, "secret": merge.text.secret or ""}
        return super().merged(*(structs.replace(each, **text) for each in (base, mine, theirs)))

    def differences(self, old: PagePiece, new: PagePiece) -> Iterable[str]:
        """Those of its text are shown as lines."""
        return super().differences(old, structs.replace(new, body=old.body, secret=old.secret))

    @cached_property
    def readable(self) -> set[str]:
        return set(self.rows().exclude(audience=Audience.SECRET).values_list("key", flat=True))

    def prepare(self, changes: Sequence[Change[PagePiece]]) -> None:
        new = [change.piece for change in changes if not change.was]
        for start in range(0, len(new), BATCH):
            progress("Writing pages", start / len(changes))
            create(self.rm.member, [self._new(piece) for piece in new[start : start + BATCH]])
        for change in changes:
            if change.was:
                self._revise(change, change.was)

    def shown(self, keys: Collection[str]) -> Iterable[str]:
        return self.readable.intersection(keys)

    def remove(self, action: Action, keys: Collection[str]) -> None:
        rows = self.campaign.pages.filter(key__in=keys)
        purging.send(Page, campaign=self.campaign, pages=rows)
        self.campaign.links.filter(source__in=keys).delete()
        rows.only("pk").delete()

    def _new(self, piece: PagePiece) -> tuple[Page, Targets]:
        page = Page(campaign=self.campaign, author=self.rm.member, key=piece.key, **_fields(piece))
        indexing.derive(page)
        targets = {}
        for part in PARTS:
            meanings = _targets(piece, part)
            for where, each in with_parts(getattr(piece, part), part, unveiled=True):
                targets[where, each.name] = meanings.get(each.name, "")
        return page, targets

    def _revise(self, change: Change[PagePiece], was: PagePiece) -> None:
        if (page := self.rows().filter(key=was.key).first()) is None:
            raise Refusal(f"{was.name} was deleted meanwhile. Try again.")
        fields, comments = _fields(piece := change.piece), self._comments(page)
        if change.is_stranger:
            fields["audience"] = Audience.SECRET
        else:
            # The steps that were ticked stay ticked.
            now = Text.trimmed(source.without(page.body, comments).text, page.secret)
            for part, old, new, played in zip(PARTS, was.text, piece.text, now, strict=True):
                fields[part] = lines.merge(old or "", new or "", played or "").mine
        if comments:
            fields["body"] = restoring_asides.put_back(page.body, comments, fields["body"])
        changed = {name: new for name, new in fields.items() if new != getattr(page, name)}
        meanings = _targets(piece, "secret") | _targets(piece, "body")
        revise(self.rm, page, changed, meanings)

    def _comments(self, page: Page) -> list[Aside]:
        """The asides that players wrote, and any that hold one of those."""
        theirs = {mark for mark, by in page.aside_writers.items() if by not in self._rms}
        return [each for each in hiding.asides(page.body) if each.marks & theirs] if theirs else []

    def _meanings(self, piece: PagePiece, part: str) -> dict[str, Meaning]:
        if not (references := source.references(getattr(piece, part), unveiled=True)):
            return {}
        links = Links(self.rm, piece.key, Link.Part(part), piece.folder, finder=self._finder)
        links.load(references)
        embedded = {each.name for each in references if each.embeds or each.roller}
        found = {each.name: links.follow(each) for each in references}
        return {name: Meaning(to.target.id, name in embedded) for name, to in found.items() if to}

    @cached_property
    def _finder(self) -> Finder:
        return Finder(self.rm)

    @cached_property
    def _rms(self) -> set[str]:
        return set(self.campaign.members.filter(is_rm=True).values_list("key", flat=True))


def _fields(piece: PagePiece) -> dict[str, Any]:
    own = {name: getattr(piece, name) for name in (*PLAIN, *PARTS)}
    return own | {"title": piece.name}


def _targets(piece: PagePiece, part: str) -> dict[str, str]:
    parts = (meanings for name, meanings in piece.links.items() if name == part)
    return {name: each.target for meanings in parts for name, each in meanings.items()}
