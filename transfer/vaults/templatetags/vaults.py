from typing import Any

from django import template

from journal.models import Page
from transfer.vaults.models import Version

register = template.Library()


@register.inclusion_tag("vaults/notice.html", takes_context=True)
def clash_notice(context: template.Context, page: Page | None = None) -> dict[str, Any]:
    """Tells the RM of the clashes that wait, in the journal or for one page."""
    viewer = context["viewer"]
    if not viewer.is_rm:
        return {}
    clashes = Version.objects.clashes(viewer.campaign).only("campaign", "key")
    clashes = clashes.filter(page=page.key) if page else clashes
    return {"campaign": viewer.campaign, "page": page, "clashes": list(clashes)}
