"""What the journal remembers of each page's file."""

import posixpath
from dataclasses import dataclass, field

from django.urls import reverse

from campaigns.models import Audience, Campaign
from journal.models import Revision
from transfer.shared.text import Text
from transfer.vaults.models import Version


@dataclass(eq=False)
class KnownPage:
    """A page, which may be in the bin or gone for good. Texts are loaded only when asked for."""

    campaign: Campaign
    key: str
    place: str = ""  # Its folder and its title.
    origin: str = ""  # Where its file was when it last came in.
    is_deleted: bool = True
    has_readers: bool = False
    versions: list[Version] = field(default_factory=list)  # Oldest first.

    def url(self, route: str = "page") -> str:
        return reverse(route, args=[self.campaign.pk, self.key])

    @property
    def paths(self) -> list[str]:
        """Every place where its file has been, the present one first."""
        every = [self.origin, *(each.path for each in reversed(self.merged))]
        return list(dict.fromkeys(filter(None, every)))

    @property
    def merged(self) -> list[Version]:
        return [each for each in self.versions if not each.clash]

    @property
    def clashes(self) -> list[Version]:
        return [each for each in self.versions if each.clash]

    def texts(self) -> list[Text]:
        """The texts that the page's file is likely to resemble."""
        if latest := {each.exported: each.pk for each in self.merged}:
            rows = Version.objects.filter(pk__in=latest.values()).values_list("body", "secret")
            return [Text(*row) for row in rows]
        revisions = Revision.objects.filter(page__campaign=self.campaign, page__key=self.key)
        first = revisions.order_by("pk")[:1]
        now = self.campaign.pages.filter(key=self.key)
        return [Text(*row) for rows in (first, now) for row in rows.values_list("body", "secret")]


def load(campaign: Campaign) -> dict[str, KnownPage]:
    """Every page that exists or once had a file, by key, oldest first."""
    columns = ("key", "folder", "title", "origin", "deleted", "kept", "audience")
    known = {
        page.key: KnownPage(
            campaign,
            page.key,
            posixpath.join(page.folder, page.title),
            page.origin,
            is_deleted=bool(page.deleted and not page.kept),
            has_readers=page.audience != Audience.SECRET,
        )
        for page in campaign.pages.order_by("pk").only("campaign", *columns)
    }
    versions = Version.objects.filter(campaign=campaign).defer("body", "secret", "links")
    for version in versions.order_by("pk"):
        page = known.setdefault(version.page, KnownPage(campaign, version.page))
        page.versions.append(version)
        if not page.place and not version.exported:
            page.origin = version.path
    return known
