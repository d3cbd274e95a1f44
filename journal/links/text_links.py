"""The links of one text: resolving them, respelling them for an editor, and saving them."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial

from django.db.models import Q
from django.utils.crypto import salted_hmac
from django.utils.functional import cached_property

from campaigns.viewer import Viewer
from journal import locking
from journal.links.finding import BY_KEY, Finder, Found, heading_in, held_id
from journal.links.targets import Pictures
from journal.markdown import source
from journal.markdown.references import Reference, Syntax
from journal.models import Link

MASK = "?"
MASKED = re.compile(r"\?[0-9a-f]{8}")


def with_parts(text: str, part: str, *, unveiled: bool) -> Iterator[tuple[str, Reference]]:
    """Each reference in the text, with the `part` for its `Link` row."""
    references = source.references(text, unveiled=unveiled)
    is_whole = not unveiled or part != Link.Part.BODY
    plain = {each.name for each in (references if is_whole else source.references(text))}
    return ((part if each.name in plain else Link.VEILED, each) for each in references)


class Links:
    """`key` is that of the page, night or written rules. A text that is not saved yet has none."""

    def __init__(
        self,
        viewer: Viewer,
        key: str = "",
        part: str = Link.Part.BODY,
        folder: str = "",
        *,
        finder: Finder | None = None,
        held: Mapping[str, str] | None = None,
    ) -> None:
        self.viewer, self.key, self.part, self.folder = viewer, key, part, folder
        self.finder = finder or Finder(viewer)
        theirs = Q(part=part)
        if part == Link.Part.BODY:
            theirs |= Q(part=Link.VEILED) & (Q() if viewer.is_rm else Q(writer=viewer.member.key))
        # If a name has two rows, the public one sorts last, and so wins.
        self._rows = viewer.campaign.links.filter(theirs, source=key).order_by("-part")
        if held is not None or not key:
            self.held = dict(held or {})

    @cached_property
    def held(self) -> dict[str, str]:
        """The target of each folded name that has one."""
        targets = dict(self._rows.values_list("name", "target"))
        return {name: target for name, target in targets.items() if target}

    def load(self, references: Iterable[Reference]) -> None:
        if references := list(references):
            self.finder.load_ids(self.held.values())
            self.finder.load_names(r.target for r in references if not self._holds(r))

    def follow(self, reference: Reference) -> Found | None:
        held = self.held.get(reference.name, "")
        target = self.finder.follow(reference.target, self.folder, held)
        return target and Found(target, heading_in(reference.target, target))

    def respelled(self, text: str, names: Iterable[str] | None = None) -> str:
        """The text with its links, or only these `names`, spelled by their targets' names today.

        For a player, first remove the asides that are not theirs.
        """
        references = source.references(text, unveiled=True)
        wanted = {r.name for r in references} if names is None else set(names)
        self.load(references)
        targets = [found.target for r in references if self._holds(r) and (found := self.follow(r))]
        self.finder.load_names([*(r.target for r in references), *(t.name for t in targets)])
        return source.relinked(text, lambda r: self._respelled(r) if r.name in wanted else r)

    def editable(self, text: str) -> str:
        """Respell, and mask hidden targets: `[[Hidden page|words]]` must not leak the title."""
        text = self.respelled(text)
        return text if self.viewer.is_rm else source.relinked(text, self._masked)

    def readable(self, text: str) -> str:
        """As `editable`, for a text that is only read, where a mask would be noise."""

        def worded(link: Reference) -> Reference:
            return replace(link, target="hidden") if MASKED.fullmatch(link.target) else link

        return source.relinked(self.editable(text), worded)

    def unmasked(self, edited: str, stored: str) -> str:
        if MASK not in edited:
            return edited
        originals = {self._mask(each): each for each in source.references(stored, unveiled=True)}

        def restored(typed: Reference) -> Reference:
            if not (original := originals.get(typed.target)):
                return typed
            if typed == self._masked(original):
                return original
            # A link with no label shows its target's title, which is hidden from this editor.
            label = typed.label if typed.embeds or typed.label.strip() else original.words or "…"
            return replace(typed, target=original.target, label=label)

        return source.relinked(edited, restored)

    def keep(self, text: str, meanings: Mapping[str, str] | None = None) -> None:
        """Save a `Link` row for each name in the text, which must use today's names.

        The names in `meanings` are not looked up, but lead to the targets given there.
        """
        locking.insist_free(self.viewer.campaign)
        named = list(with_parts(text, self.part, unveiled=True))
        if not self.viewer.is_rm and any(part == Link.VEILED for part, _ in named):
            veiled = self.viewer.campaign.links.filter(source=self.key, part=Link.VEILED)
            others = {*veiled.exclude(writer=self.viewer.member.key).values_list("name", flat=True)}
            named = [(p, r) for p, r in named if p != Link.VEILED or r.name not in others]
        references = {each.name: each for _, each in named}
        parts = {each.name: part for part, each in named}
        self.finder.load_ids(self.held.values())
        self.finder.load_names(each.target for each in references.values())
        me = self.viewer.member.key
        writers = dict.fromkeys(references, me) | dict(self._rows.values_list("name", "writer"))
        self.held = {
            name: (meanings or {}).get(name) or self._target_of(each, parts[name], writers[name])
            for name, each in references.items()
        }
        self._rows.delete()
        row = partial(Link.of, self.viewer.campaign, self.key, self.folder)
        Link.objects.bulk_create(row(parts[n], n, to, writers[n]) for n, to in self.held.items())
        self.held = {name: target for name, target in self.held.items() if target}

    def _holds(self, reference: Reference) -> bool:
        return self.finder.holds(self.held.get(reference.name, ""))

    def _target_of(self, reference: Reference, part: str, writer: str) -> str:
        was = self.held.get(reference.name, "")
        # A player's save leaves others' asides spelled as they were.
        may_be_stale = part == Link.VEILED and not self.viewer.is_rm
        if self._holds(reference) and (may_be_stale or not self.finder.get(was)):
            return was
        target = self.finder.find(reference.target, self.folder, rather=was)
        if target and isinstance(target.kind, Pictures) and writer != self.viewer.member.key:
            # A player who guessed a hidden picture's name must not get it by the RM's saving.
            return was
        return held_id(reference.target, self.folder, target) or was

    def _respelled(self, reference: Reference) -> Reference:
        if not (self._holds(reference) and (found := self.follow(reference))):
            return reference
        target, heading = found
        if self.finder.find(reference.target, self.folder, rather=target.id) == target:
            return reference
        if isinstance(target.kind, Pictures) and not self.viewer.is_rm:
            return reference.aimed_at(target.id)
        name = self.finder.spelling(target, self.folder)
        return reference.aimed_at(f"{name}#{heading}" if heading else name)

    def _masked(self, reference: Reference) -> Reference:
        target = reference.target
        plain = target == reference.words or target.startswith(("#", MASK))
        plain = plain or reference.form == Syntax.VALUE
        if plain or (BY_KEY.fullmatch(target) and target.startswith(Pictures.slug)):
            return reference
        return reference if self.follow(reference) else reference.aimed_at(self._mask(reference))

    def _mask(self, reference: Reference) -> str:
        # Hash the label too. Otherwise two links with one mask would reveal a shared target.
        secret = f"{self.viewer.campaign.pk} {self.key} {reference}"
        return MASK + salted_hmac("journal.links", secret).hexdigest()[:8]
