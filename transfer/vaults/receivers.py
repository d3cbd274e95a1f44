from typing import Any

from django.dispatch import receiver

from campaigns.models import Campaign
from journal.models.page import PageQuerySet
from journal.signals import purging
from transfer.vaults.models import Version


@receiver(purging)
def forget_texts(campaign: Campaign, pages: PageQuerySet, **kwargs: Any) -> None:
    """Erase purged pages' texts. Paths and checksums stay, so no import brings them back."""
    versions = Version.objects.filter(campaign=campaign, page__in=pages.values("key"))
    versions.update(body="", secret="", clash="", links={})
    unrecorded = pages.exclude(origin="").exclude(key__in=versions.values("page"))
    Version.objects.bulk_create(
        Version(campaign=campaign, page=key, path=path)
        for key, path in unrecorded.values_list("key", "origin")
    )
