from datetime import timedelta
from typing import Any

from django import template
from django.conf import settings
from django.utils import timezone

from talishar_site.hosting import autobackups, disk

OVERDUE = timedelta(days=2)

register = template.Library()


@register.inclusion_tag("accounts/upkeep.html")
def upkeep() -> dict[str, Any]:
    """How the backups and the disk are doing, for the host's page."""
    last = autobackups.newest()
    made = autobackups.made_at(last) if last else None
    return {
        "kept": settings.BACKUPS_KEPT,
        "folder": autobackups.folder(),
        "made": made,
        "size": last and last.stat().st_size,
        "overdue": made and timezone.now() - made > OVERDUE,
        "failure": autobackups.last_failure(),
        "free": disk.free(),
        "low": disk.free() < disk.LOW,
        "pooled": settings.BEHIND_POOLER,
    }
