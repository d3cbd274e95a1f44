"""Indexing stored pages again after the Markdown parser has changed.

A page's derived columns and the rows of its links are a cache of what the parser made of it. A
migration may import no live code, so they are brought up to date after the migrations.
"""

from collections.abc import Iterator
from functools import cache

from django.db import transaction
from django.db.models import QuerySet

from campaigns.models import Campaign, Member
from campaigns.viewer import Viewer
from journal import indexing, table_cache
from journal.links.finding import Finder, held_id
from journal.links.text_links import with_parts
from journal.markdown import hiding
from journal.models import Link, Page

BATCH = 50


def stale_journals() -> None:
    """Reindex every campaign that has stale pages. If none has, this is one query."""
    stale = Page.objects.exclude(reader=indexing.READER).values("campaign")
    for campaign in Campaign.objects.filter(pk__in=stale):
        journal(campaign)


@transaction.atomic
def journal(campaign: Campaign) -> None:
    """Reindex the campaign's stale pages and its recaps. Resolved links keep their targets."""
    stale = list(campaign.pages.exclude(reader=indexing.READER).values_list("pk", flat=True))
    pages = campaign.pages.filter(pk__in=stale).select_related("author").order_by("pk")
    for page in pages.iterator(BATCH):
        page.aside_writers = dict(_written_by_an_rm(page)) | page.aside_writers
        page.save()
    if rm := campaign.members.present().filter(is_rm=True).first():
        _renew_links(rm, pages)
        table_cache.changed(campaign)


def _renew_links(rm: Member, pages: QuerySet[Page]) -> None:
    campaign = rm.campaign
    finder_for = cache(lambda writer: Finder(Viewer(writer)))

    def renew(key: str, part: str, text: str, folder: str, author: Member) -> None:
        parts = [part, Link.VEILED] if part == Link.Part.BODY else [part]
        rows = campaign.links.filter(source=key, part__in=parts).order_by("-part")
        old = {row.name: row for row in rows}
        new = {each.name: (where, each) for where, each in with_parts(text, part, unveiled=True)}
        if {name: row.part for name, row in old.items()} == {n: p for n, (p, _) in new.items()}:
            return
        links = []
        for name, (where, reference) in new.items():
            if not (link := old.get(name)):
                writer = rm if where == Link.VEILED else author
                target = held_id(name, folder, finder_for(writer).find(reference.target, folder))
                link = Link.of(campaign, key, folder, where, name, target, writer.key)
            link.part = where
            links.append(link)
        rows.delete()
        Link.objects.bulk_create(links)

    for page in pages.iterator(BATCH):
        renew(page.key, Link.Part.BODY, page.body, page.folder, page.author)
        renew(page.key, Link.Part.SECRET, page.secret, page.folder, rm)
    for key, recap in campaign.nights.exclude(recap="").values_list("key", "recap"):
        renew(key, Link.Part.BODY, recap, "", rm)
    for rules in campaign.written_rules.all():
        renew(rules.key, Link.Part.BODY, rules.text, "", rm)


def _written_by_an_rm(page: Page) -> Iterator[tuple[str, str]]:
    """The asides that an RM added to a player's page before the parser knew their syntax.

    Any parser that hides more makes such asides. They would otherwise count as the player's own.
    """
    if page.author.is_rm or not page.revisions.filter(editor__is_rm=True).exists():
        return
    known: set[str] = set()
    history = page.revisions.order_by("pk").values_list("body", "editor__key", "editor__is_rm")
    for body, editor, is_rm in history.iterator(BATCH):
        marks = {aside.mark for aside in hiding.asides(body)}
        yield from ((mark, editor) for mark in marks - known if is_rm)
        known |= marks
