"""The words of the pages that someone may read, to match a query with two typos against."""

from functools import lru_cache

from django.db.models import Func, TextField

from campaigns.models import Member
from campaigns.viewer import Viewer
from journal.models import Page


def of(viewer: Viewer) -> str:
    """Separated by spaces, and cached until the journal changes."""
    return _read(viewer.member, viewer.is_rm, viewer.campaign.edition)


@lru_cache(maxsize=32)
def _read(member: Member, is_rm: bool, edition: str) -> str:
    every = Func("secret_terms" if is_rm else "terms", function="tsvector_to_array")
    word = Func(every, function="unnest", output_field=TextField())
    pages = Page.objects.visible_to(Viewer(member)).order_by()
    return " ".join(pages.annotate(word=word).values_list("word", flat=True).distinct())
