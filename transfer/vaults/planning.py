"""Planning what an import would do to the journal. Nothing here writes to it."""

import pickle
import posixpath
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from functools import partial

from campaigns.models import Audience
from campaigns.viewer import Viewer
from common.heavy.child import report as progress
from journal import indexing, pages
from journal.links.text_links import with_parts
from journal.markdown.references import Reference
from journal.models import Link, Page
from rules.names import fold
from rules.refusal import Refusal
from transfer.shared import merging
from transfer.shared.differences import Difference
from transfer.shared.text import Text
from transfer.vaults import ancestry, clashes, known_files, notes, pictures, updates
from transfer.vaults.files import Unfit, Vault
from transfer.vaults.known_files import KnownPage
from transfer.vaults.layout import Sidecar
from transfer.vaults.linking import LinkResolver, out_of_reach
from transfer.vaults.matching import Match, Matching
from transfer.vaults.models import Version
from transfer.vaults.notes import Note
from transfer.vaults.pictures import PictureImport, Shrinker
from transfer.vaults.report import Finding, ImportReport
from transfer.vaults.updates import PageUpdate

TOLD_EVERY = 25  # Files between reports of progress.
UNKNOWN_TYPE = "only Markdown, canvases, PDFs, and JPEG, PNG, WebP and GIF pictures come in"


@dataclass(frozen=True)
class Choices:
    """The RM's choices. Files are named by their paths in the upload."""

    replace: bool = False  # Let files overwrite hidden pages of the same name.
    leave_out: Collection[str] = ()
    bring_back: Collection[str] = ()  # Pages that were deleted here.


@dataclass
class Step:
    """What one note does: it makes a `page`, or it has an `update` for the page of that `key`."""

    path: str
    key: str
    references: list[tuple[str, Reference]] = field(default_factory=list)  # Each with its part.
    page: Page | None = None
    update: PageUpdate | None = None
    revives: bool = False


class ImportPlan:
    """Its steps are pickled to disk, since a vault may be larger than memory."""

    def __init__(
        self, vault: Vault, sidecar: Sidecar, choices: Choices, shrinker: Shrinker, viewer: Viewer
    ) -> None:
        self.viewer, self.vault, self.sidecar, self.choices = viewer, vault, sidecar, choices
        self.report = ImportReport(is_done=not shrinker.preview)
        self.length, self._spool = 0, shrinker.scratch / "steps"
        self.linker = LinkResolver(viewer)
        self.pictures = PictureImport(viewer.member, shrinker, self.report, choices.leave_out)
        self._known = known_files.load(viewer.campaign)
        self._keys = set(self._known)
        for path in sorted(vault.passed_over):
            self.report.skip(path, "it is a program's own, and not notes")
        self._matching = Matching(vault, list(self._notes()), self._known, sidecar.pages)
        self.pictures.take_from(vault, self._matching.prefix)
        if not (self._matching.notes or any(map(pictures.is_picture, vault.files))):
            why = "".join(f" {item.words}" for item in self.report.skipped.listed[-3:])
            raise Refusal(f"That has no page that can be imported.{why}")
        self._written_here = self._by_place()
        self._plan_notes()
        self._list_what_is_missing()

    def steps(self) -> Iterator[Step]:
        with self._spool.open("rb") as spool:
            for _ in range(self.length):
                yield pickle.load(spool)

    def _notes(self) -> Iterator[Note]:
        # In the order in which they were exported, since the oldest of one name comes first.
        order = {path: number for number, path in enumerate(self.sidecar.pages)}
        for file in sorted(self.vault.files, key=lambda file: order.get(file.path, len(order))):
            try:
                if not file.path.isprintable():
                    raise Unfit("its name has characters that cannot be shown")
                if file.path.lower().endswith(notes.EXTENSIONS):
                    yield Note.read(file, partial(self.pictures.take_embedded, file))
                elif not pictures.is_picture(file):
                    raise Unfit(UNKNOWN_TYPE)
            except Unfit as why:
                self.report.skip(file.path, why)

    def _by_place(self) -> dict[str, list[KnownPage]]:
        """The pages that came from no file."""
        matched = {match.page for match in self._matching.found.values()}
        places = defaultdict(list)
        for page in self._known.values():
            if not (page.origin or page.is_deleted or page in matched):
                places[fold(page.place)].append(page)
        return places

    def _plan_notes(self) -> None:
        every = self._matching.notes
        with self._spool.open("wb") as spool:
            for number, note in enumerate(every):
                if number % TOLD_EVERY == 0:
                    progress("Reading the vault", number / len(every))
                try:
                    step = self._step(note)
                except Unfit as why:
                    self.report.skip(note.file.path, why)
                    continue
                if step:
                    self.linker.add_page(step.key, note, step.page)
                    self.report.has_work |= bool(step.update)
                    pickle.dump(step, spool)
                    self.length += 1
        pages.insist_room(self.viewer.campaign, self.report.new.total)
        self.linker.add_pictures(self.pictures.found)

    def _list_what_is_missing(self) -> None:
        brought = {self._matching.prefix + file.path for file in self.vault.files}
        for page in self._matching.gone():
            if page.origin not in brought:
                self.report.gone.add(Finding(page.place, url=page.url()))
        self.linker.finder.load_names(r.target for step in self.steps() for _, r in step.references)
        for step in self.steps():
            for reference in {each.name: each for _, each in step.references}.values():
                if fault := self.linker.fault(step.path, step.key, reference):
                    self.report.dead_ends.add(Finding(f"{step.path} → {fault}"))

    def _step(self, note: Note) -> Step | None:
        match, path = self._matching.found.get(note.file.path), note.file.path
        if path in self.choices.leave_out:
            self.report.skip(path, "you left it out")
            return Step(note.path, match.page.key) if match else None
        if match and match.page.is_deleted and path not in self.choices.bring_back:
            self.report.deleted.add(Finding(path, path))
            return Step(note.path, match.page.key)
        if not match and (namesakes := self._matching.namesakes(note)):
            places = " or ".join(page.place for page in namesakes[:3])
            raise Unfit(f"it could be {places}. Bring it in a zip, with its folder")
        text = note.text()
        match = match if match and match.page.place else None  # Its page may have been purged.
        step = self._again(note, text, match) if match else self._new(note, text)
        for part in Link.Part.values:
            for address in out_of_reach(getattr(text, part) or ""):
                words = f"{note.path} → {address[:200]} (outside the vault)"
                self.report.dead_ends.add(Finding(words))
            step.references += with_parts(getattr(text, part) or "", part, unveiled=True)
        return step

    def _again(self, note: Note, text: Text, match: Match) -> Step:
        known, step = match.page, Step(note.path, match.page.key, revives=match.page.is_deleted)
        known.has_readers &= not step.revives
        moved = self._matching.has_moved(note, known)
        is_old = any(each.checksum == note.checksum for each in known.merged)
        if is_old and not (moved or step.revives):
            self.report.unchanged += 1
            if any(each.grew_from == note.checksum for each in known.merged):
                self.report.stale.add(Finding(note.path, url=known.url("page-revisions")))
            return step
        page = self.viewer.campaign.pages.get(key=known.key)
        if clash := next((each for each in known.clashes if each.checksum == note.checksum), None):
            if clash.clash == Version.Clash.DECLINED:
                self.report.unchanged += 1
            else:
                self._report_clash(note, page, clash)
            return step
        if is_old:
            step.update = PageUpdate(Version.of(page, note.path, text))
        else:
            notes.insist_fits(text)
            facts = self._matching.facts_of(known)
            stamp = (facts.version or ancestry.UNSTAMPED) if facts else ""
            step.update = updates.update(page, known, note.path, text, stamp, is_sure=match.is_sure)
        if step.update.version.clash:
            self._report_clash(note, page, step.update.version)
            return step
        if moved and (match.is_sure or not known.has_readers):
            former = self._matching.former_paths(known)
            step.update.changes |= updates.following(page, former, note.path)
        self._report_change(note, page, step, has_readers=known.has_readers)
        return step

    def _new(self, note: Note, text: Text) -> Step:
        notes.insist_fits(text)
        folder, title = notes.titled(note.path)
        twins = self._written_here[fold(posixpath.join(folder, title))]
        if twins and (step := self._taking_over(note, text, twins)):
            return step
        page = Page(
            campaign_id=self.viewer.campaign.pk,
            author_id=self.viewer.member.pk,
            title=title,
            folder=folder,
            body=text.body,
            secret=text.secret or "",
            audience=Audience.SECRET,
            origin=note.path,
        )
        version = Version.of(page, note.path, text)
        if facts := self.sidecar.pages.get(note.path):
            page.title, page.folder = facts.title, facts.folder
            page.kind, page.state = facts.kind, facts.state
            page.key = version.page = page.key if facts.key in self._keys else facts.key
            if facts.version != note.checksum:
                version.grew_from = facts.version or ancestry.UNSTAMPED
        self._keys.add(page.key)
        indexing.derive(page)
        self.report.new.add(Finding(note.path, note.file.path))
        return Step(note.path, page.key, page=page, update=PageUpdate(version))

    def _taking_over(self, note: Note, text: Text, twins: list[KnownPage]) -> Step | None:
        """A page that players can read is never replaced, since the file may be full of secrets."""
        twin = min(twins, key=lambda each: each.has_readers)
        page = self.viewer.campaign.pages.select_related("author").get(key=twin.key)
        now = updates.text_of(page)
        is_copy = page.author.is_rm and bool(text.body) and merging.is_same(text, now)
        if is_copy or (self.choices.replace and not twin.has_readers):
            twins.remove(twin)
            changes = {} if is_copy else updates.changes_to(page, text)
            update = PageUpdate(Version.of(page, note.path, text), changes | {"origin": note.path})
            step = Step(note.path, page.key, update=update)
            self._report_change(note, page, step, has_readers=twin.has_readers)
            return step
        if twin.has_readers:
            remark = "Players can read the one here, so it is never replaced."
            self.report.twins.add(Finding(note.path, remarks=(remark,), url=twin.url()))
        else:
            self.report.can_replace = True
            replaced = Text(text.body, now.secret if text.secret is None else text.secret)
            item = Finding(note.path, remarks=("Replacing it would change this:",), url=twin.url())
            self.report.add_difference(self.report.twins, item, Difference.between(now, replaced))
        return None

    def _report_change(self, note: Note, page: Page, step: Step, *, has_readers: bool) -> None:
        changes = step.update.changes if step.update else {}
        if not (step.revives or changes.keys() - {"origin"}):
            self.report.unchanged += 1
            return
        remarks = ["It comes back, hidden."] * step.revives
        new = Text.trimmed(changes.get("body", page.body), changes.get("secret", page.secret))
        campaign = self.viewer.campaign if has_readers else None
        difference = Difference.between(updates.text_of(page), new, readers_in=campaign)
        if changes.keys() & {"folder", "title"}:
            folder, title = changes.get("folder", page.folder), changes.get("title", page.title)
            place = posixpath.join(folder, title)
            remarks.append(f"It follows its file to {place}.")
            difference.newly_read[:0] = [place] * has_readers
        words = posixpath.join(page.folder, page.title) + ", which players can read" * has_readers
        item = Finding(words, note.file.path, tuple(remarks), url=page.get_absolute_url())
        self.report.add_difference(self.report.changed, item, difference)

    def _report_clash(self, note: Note, page: Page, clash: Version) -> None:
        place, reason = posixpath.join(page.folder, page.title), clash.get_clash_display()
        item = Finding(place, note.file.path, (reason,), url=page.get_absolute_url())
        difference = Difference.between(updates.text_of(page), clashes.merged(clash, page).text)
        self.report.add_difference(self.report.clashes, item, difference)
