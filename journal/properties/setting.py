"""Setting a page's properties, which rewrites their lines of its front matter."""

from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta, Struct

from campaigns.commands import Command, Key
from campaigns.refusals import FieldRefusal, find_in
from campaigns.viewer import Viewer
from campaigns.writing import Action
from journal import access, asides, edit_merging, indexing, pages, revisions
from journal.links import Links
from journal.links.finding import Finder, held_id
from journal.links.targets import Pages
from journal.markdown import hiding, source, values
from journal.markdown.fields import LONGEST_VALUE, FrontMatter, Scalar, key_of
from journal.markdown.hiding import Aside
from journal.models import Link, Page, Property
from journal.models.property import MOST_PROPERTIES
from journal.properties.reading import FLAGS, Cell, Piece, Reader, number_in
from rules.names import fold
from rules.refusal import Refusal

BODY, SECRET = Link.Part.BODY.value, Link.Part.SECRET.value


class Setting(Struct):
    """What is None stays as it is. A link's `value` is a page's key, and a blank one clears it."""

    value: Annotated[str, Meta(max_length=LONGEST_VALUE)] | None = None
    withheld: bool | None = None  # Kept in the RM's part, so hidden on this page alone.


class SetProperties(Command, tag="page.set_properties"):
    key: Key
    settings: Annotated[dict[Key, Setting], Meta(max_length=MOST_PROPERTIES)]  # By property.

    for_players = True

    def run(self, action: Action) -> Page:
        viewer, page = action.viewer, access.owned(action.viewer, self.key)
        theirs = {each.key: each for each in settable(viewer, page)}
        edit = _Edit(viewer, page)
        for key, setting in self.settings.items():
            if setting.withheld is not None:
                viewer.insist_rm()
            edit.set(find_in(theirs, key), setting)
        if changes := edit.changes():
            pages.save(action, page, changes, meanings=edit.meanings)
        return page


def settable(viewer: Viewer, page: Page) -> list[Property]:
    """On their own page, a player sets the public properties that the RM has not."""
    by_rms, _ = indexing.front_matter_by_writer(page, _blocks(page.body))
    taken = {} if viewer.is_rm else indexing.fields_in(by_rms)
    return [each for field, each in Reader(viewer).defined.items() if field not in taken]


def carried_over(viewer: Viewer, original: Page, copy: Page) -> dict[str, str]:
    """The changes that give an unsaved copy the values that the viewer reads on its original."""
    edit = _Edit(viewer, copy)
    for cell in edit.reader.cells_of(original):
        edit.take(cell)
    return edit.changes()


class _Edit:
    """Each writer changes only front matter of their own, so none is shown another's."""

    def __init__(self, viewer: Viewer, page: Page) -> None:
        self.viewer, self.page, self.finder = viewer, page, Finder(viewer)
        self.reader, self.meanings = Reader(viewer, self.finder), dict[str, str]()
        parts = revisions.parts_for(viewer)
        self.before = {part: asides.stripped(viewer, page, getattr(page, part)) for part in parts}
        self.texts = dict(self.before)
        blocks = _blocks(page.body) if viewer.is_rm else []
        by_rms, authors = indexing.front_matter_by_writer(page, blocks)
        self.by_player = [] if page.author.is_rm else authors
        own = [*by_rms, *authors] if page.author.is_rm else by_rms
        self.anothers = {each.mark for each in blocks if each not in own}

    def set(self, of: Property, setting: Setting) -> None:
        texts, was_withheld = self.reader.stored(self.page, of)
        is_withheld = was_withheld if setting.withheld is None else setting.withheld
        part, was = (SECRET if each else BODY for each in (is_withheld, was_withheld))
        if setting.value is None:
            links = Links(self.viewer, self.page.key, was, self.page.folder, finder=self.finder)
            new = [_as_written(of, links.respelled(text)) for text in texts]
        else:
            new = self._checked(of, " ".join(setting.value.split()))
        if part != was:
            self._write(was, of, [])
        if new or part == was:
            self._write(part, of, new)

    def take(self, cell: Cell) -> None:
        """Write values as they read, since their stored text may name what is hidden."""
        texts = ("".join(map(self._spelled, each.pieces)) for each in cell.values)
        self._write(BODY, cell.property, [_as_written(cell.property, text) for text in texts])

    def _spelled(self, piece: Piece) -> str:
        if not piece.target:
            return piece.words
        name = self.finder.spelling(piece.target, self.page.folder)
        return f"[[{name}]]" if piece.words == piece.target.name else f"[[{name}|{piece.words}]]"

    def changes(self) -> dict[str, str]:
        changes = {part: text for part, text in self.texts.items() if text != self.before[part]}
        for text in changes.values():
            edit_merging.insist_fits(text)
        if BODY in changes:
            changes[BODY] = asides.restored(self.viewer, self.page, changes[BODY])
        return changes

    def _checked(self, of: Property, text: str) -> list[Scalar]:
        if not text:
            return []
        match of.kind:
            case Property.Kind.LINK:
                if not (target := self.finder.get(f"{Pages.slug}:{text}")):
                    raise FieldRefusal(of.key, "That page has gone. Choose another.")
                name = self.finder.spelling(target, self.page.folder)
                return [f"[[{name}]]"]
            case Property.Kind.NUMBER if number_in(text) is None:
                raise FieldRefusal(of.key, "Give a number, such as 12 or -0.5.")
            case Property.Kind.FLAG if fold(text) not in FLAGS:
                raise FieldRefusal(of.key, "Say yes or no.")
            case Property.Kind.CHOICE if text not in of.options:
                raise FieldRefusal(of.key, f"“{text}” is not one of its choices.")
        return [_as_written(of, text)]

    def _write(self, part: str, of: Property, new: Sequence[Scalar]) -> None:
        text, name = self.texts[part], of.name if key_of(of.name) == of.field else of.field
        if names := [link.name for each in new for link in values.links_in(str(each))]:
            # An older link by one of these names may mean something that has been renamed since.
            links = Links(self.viewer, self.page.key, part, self.page.folder, finder=self.finder)
            text = links.respelled(text, set(names) - self.meanings.keys())
            found = ((each, self.finder.find(each, self.page.folder)) for each in names)
            self.meanings |= {each: held_id(each, self.page.folder, to) for each, to in found}
        public = source.public(text).strip()
        # A blank value is written only to cover the one that a player gave.
        covers = part == BODY and of.field in indexing.fields_in(self.by_player)
        written = new if new or covers else None
        own = [each for each in _blocks(text) if each.mark not in self.anothers or part == SECRET]
        own = [each for each in own if FrontMatter(each.text).can_change]
        having = [each for each in own if of.field in FrontMatter(each.text).fields()]
        if blocks := having or own[:1]:
            changed = ((each, FrontMatter(each.text).changed(name, written)) for each in blocks)
            text = source.spliced(text, changed)
        elif written is not None:
            text = FrontMatter().changed(name, written) + text
        holds = written is None or of.field in indexing.fields_in(_blocks(text))
        if not holds or source.public(text).strip() != public:
            raise Refusal("This page's front matter is too long or tangled. Change it under Edit.")
        self.texts[part] = text.strip()


def _blocks(text: str) -> list[Aside]:
    return [each for each in hiding.asides(text) if each.is_front_matter]


def _as_written(of: Property, text: str) -> Scalar:
    """Numbers and flags go without quotes, so that other programs read them as such."""
    if of.kind == Property.Kind.NUMBER and (number := number_in(text)) is not None:
        return int(number) if number.is_integer() else number
    return FLAGS.get(fold(text), text) if of.kind == Property.Kind.FLAG else text
