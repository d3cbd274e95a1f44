"""The commands that settle a conflict between a page and its imported file."""

from campaigns.commands import Command, Key
from campaigns.models import Audience
from campaigns.refusals import find
from campaigns.writing import Action
from journal import edit_merging, locking, pages
from journal.models import Page
from rules.refusal import Refusal
from transfer.shared import merging
from transfer.shared.pages import revise
from transfer.shared.text import Text
from transfer.vaults import notes, updates
from transfer.vaults.models import Version


def page_of(clash: Version) -> Page:
    return clash.campaign.pages.get(key=clash.page)


def merged(clash: Version, page: Page) -> merging.Merge:
    """Merge the file with the current page. Unless lines conflicted, every difference does."""
    earlier = Version.objects.filter(campaign=clash.campaign_id, page=clash.page, clash="")
    base = earlier.filter(checksum=clash.grew_from).first()
    text = base.text if base and clash.clash == Version.Clash.LINES else None
    return merging.merge(text, clash.text, updates.text_of(page))


class KeepPage(Command, tag="clash.keep_page"):
    key: Key

    def run(self, action: Action) -> Page:
        clash = _begin(action, self.key)
        # If an unrelated file were kept as a version, the next import would merge it in.
        _close(clash, Version.Clash.DECLINED if clash.clash == Version.Clash.STRANGER else "")
        return page_of(clash)


class RewritePage(Command, tag="clash.rewrite_page"):
    """With the file's changes, or with a text that the RM has `merged` by hand."""

    key: Key
    seen: str  # The checksum of the page's text as the RM was shown it.
    merged: Text | None = None

    def run(self, action: Action) -> Page:
        page = page_of(clash := _begin(action, self.key))
        if self.seen != updates.text_of(page).checksum:
            raise Refusal("Someone has changed the page meanwhile. Look at the differences again.")
        for part in self.merged or ():
            edit_merging.insist_fits(part or "")
        changes = updates.changes_to(page, self.merged or merged(clash, page).text)
        if page.origin and clash.clash == Version.Clash.STRANGER:
            changes["origin"] = clash.path
        if changes:
            revise(action.viewer, page, changes, clash.links)
        _close(clash)
        return page


class KeepBoth(Command, tag="clash.keep_both"):
    """The file becomes a new hidden page, which later imports of it update."""

    key: Key

    def run(self, action: Action) -> Page:
        clash = _begin(action, self.key)
        pages.insist_room(action.campaign, 1)
        action.campaign.pages.filter(key=clash.page, origin=clash.path).update(origin="")
        folder, title = notes.titled(clash.path)
        page = Page(title=title, folder=folder, audience=Audience.SECRET, origin=clash.path)
        text = {"body": clash.body, "secret": clash.secret}
        pages.store(action.viewer, page, text, meanings=clash.links)
        clash.page, clash.grew_from = page.key, ""
        _close(clash)
        return page


def _begin(action: Action, key: str) -> Version:
    locking.begin_edit(action.campaign)
    return find(Version.objects.clashes(action.campaign), key=key)


def _close(clash: Version, outcome: str = "") -> None:
    """Settle the clash, and delete that file's earlier ones."""
    earlier = Version.objects.clashes(clash.campaign).filter(path=clash.path, pk__lt=clash.pk)
    earlier.delete()
    clash.clash, clash.links = outcome, {}
    clash.save()
