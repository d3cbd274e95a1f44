"""Where a search looks. Each source reads only what its viewer could open."""

from collections.abc import Callable
from typing import Any, NamedTuple

from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce
from django.urls import reverse
from django.utils.text import Truncator

from campaigns.log.events import EntryKind
from campaigns.models import Audience, Entry
from campaigns.viewer import Viewer
from characters.catalogue import record_of
from characters.models import Character, Item
from characters.secrecy import thing_seen
from journal import browsing
from journal.models import Page
from journal.search import indexes
from journal.search_terms import Excerpt, Terms
from play.models import Encounter
from rules.belongings import SHELVES, Lot
from rules.names import in_order
from rules.report import Heading, Line, Report, Roll
from scenes.models import Scene

IS_TALK = Q(kind__in=(EntryKind.CHAT, EntryKind.CORRECTION, EntryKind.NARRATION))
# Rolls are searched among this many latest entries first, and older ones only if needed.
RECENT = 2000
RECENT_TALK = 10_000  # The same for messages, when the query is only a letter or two.
CANDIDATES = 200
SPARE = 20
OPENING = 120
SHOWN = ("key", "kind", "clock", "audience", "facts")


class Hit(NamedTuple):
    title: str
    url: str
    note: str
    excerpt: Excerpt | None
    is_hidden: bool = False  # From the players.
    opens: str = ""  # "dialog", or "sheet" beside the log.


def pages(viewer: Viewer, sought: Terms | None, most: int) -> list[Hit]:
    """Without a query, the pinned and most recently edited pages."""
    every = Page.objects.visible_to(viewer).listed()
    latest = every.order_by(*["-pinned"] * viewer.is_rm, "-edited", "-pk")
    found = browsing.matching(viewer, every, sought) if sought else latest
    hits = []
    for page, excerpt in browsing.rows(viewer, list(found[:most]), sought):
        folder, is_hidden = page.folder.rpartition("/")[2], page.audience == Audience.SECRET
        hits.append(Hit(page.title, page.get_absolute_url(), folder, excerpt, is_hidden))
    return hits


def characters(viewer: Viewer, sought: Terms, most: int) -> list[Hit]:
    """Notes are searched for those who hold the sheet, and the RM's on a companion for the RM."""
    known = viewer.campaign.characters.known_to(viewer).exclude(kind=Character.Kind.CREATURE)
    known = known.defer("data", "choices")
    noted = indexes.character_has(sought)
    if not viewer.is_rm:
        noted &= Q(kind=Character.Kind.PLAYER)
    found = set(known.held_by(viewer).filter(noted | indexes.companion_has(sought))[:CANDIDATES])
    if not viewer.is_rm:
        found.update(known.filter(indexes.name_has(sought))[:CANDIDATES])
    hits = []
    for each in sorted(found, key=lambda each: _by_name(sought, each.name))[:most]:
        is_held, note = each.is_held_by(viewer), each.get_kind_display()
        url = reverse("sheet" if is_held else "profile", args=[viewer.campaign.pk, each.key])
        notes = f"{each.notes}\n{each.companion_notes}" if viewer.is_rm else each.shared_notes
        excerpt = sought.excerpt(notes.strip()) if is_held else None
        hits.append(Hit(each.name, url, note, excerpt, opens="sheet" if is_held else ""))
    return hits


def scenes(viewer: Viewer, sought: Terms, most: int) -> list[Hit]:
    found = Scene.objects.visible_to(viewer).filter(indexes.name_has(sought)).without_drawing()
    closest = sorted(found, key=lambda each: _by_name(sought, each.name))[:most]
    return [Hit(each.name, each.get_absolute_url(), "", None, not each.known) for each in closest]


def fights(viewer: Viewer, sought: Terms, most: int) -> list[Hit]:
    """Only the RM knows their names. A finished fight is found in the log instead."""
    found = viewer.campaign.encounters.unfinished().filter(indexes.name_has(sought)).defer("data")
    closest = sorted(found, key=lambda each: _by_name(sought, each.name))[:most]
    return [Hit(e.name, e.get_absolute_url(), e.get_status_display(), None) for e in closest]


def catalogue(viewer: Viewer, sought: Terms, most: int) -> list[Hit]:
    """Players have no page for an item, so their hits have a description and no link."""
    items = Item.objects.visible_to(viewer).filter(indexes.item_has(sought)).order_by()
    names = dict(items.values_list("pk", "name"))
    closest = sorted(names, key=lambda pk: _by_name(sought, names[pk]))[:most]
    hits = []
    for item in sorted(Item.objects.filter(pk__in=closest), key=lambda i: closest.index(i.pk)):
        url = reverse("item", args=[viewer.campaign.pk, item.kind, item.key])
        said = item.data.get("description", "")
        if item.kind in SHELVES:
            thing = thing_seen(viewer, record_of(viewer.campaign.game, item))
            said = Lot(item.kind, item.key, thing).brief
        excerpt = sought.excerpt(said) or Excerpt(Truncator(said).chars(OPENING))
        url, kind = url if viewer.is_rm else "", item.kind.capitalize()
        hits.append(Hit(item.name, url, kind, excerpt, item.secret, "dialog"))
    return hits


def log(viewer: Viewer, sought: Terms, most: int) -> list[Hit]:
    """What was said comes before what was rolled, and the newer before the older."""
    entries = Entry.objects.visible_to(viewer).of_play().filter(indexes.entry_has(viewer, sought))
    # A handout is found as its page, and so only while that can be read.
    entries = entries.exclude(kind__in=[EntryKind.UNDO, EntryKind.WITHDRAWAL, EntryKind.HANDOUT])
    if not (ids := _first(entries, sought, viewer.campaign.length, most + SPARE)):
        return []
    later = Entry.objects.filter(kind=EntryKind.CORRECTION, number__gt=OuterRef("number"))
    corrected = Exists(later.filter(about=Coalesce(OuterRef("about"), OuterRef("pk"))))
    found = Entry.objects.filter(~IS_TALK | ~corrected, pk__in=ids).standing().unwithdrawn()
    found = found.select_related("about").only(*SHOWN, "about__key")
    return [_entry(viewer, entry, sought) for entry in _in_order(found)[:most]]


def _first(entries: QuerySet[Entry], sought: Terms, length: int, enough: int) -> list[int]:
    """The ids of up to twice `enough` matches, since some may be undone or corrected."""
    ids: Any = _in_order(entries).values_list("pk", flat=True)
    since, most = length - RECENT, 2 * enough
    if length > RECENT_TALK and sought.are_barely_begun:
        lately = list(ids.filter(IS_TALK, number__gt=length - RECENT_TALK)[:most])
        if len(lately) >= enough:
            return lately
    first = list(ids.filter(IS_TALK | Q(number__gt=since))[:most])
    # Misspellings are slow to search for, so older rolls are skipped for them.
    if since > 0 and len(first) < enough and not sought.forgiving:
        first += ids.filter(~IS_TALK, place__lte=since)[:most]
    return first


def _in_order(entries: QuerySet[Entry]) -> QuerySet[Entry]:
    # Adding 0 stops the planner from scanning the log by number instead of using the index.
    return entries.alias(talk=IS_TALK, place=F("number") + 0).order_by("-talk", "-place")


def _entry(viewer: Viewer, entry: Entry, sought: Terms) -> Hit:
    title, words = entry.report.title, _below_title(viewer.reading(entry))
    shown = entry.about if entry.about and entry.kind == EntryKind.CORRECTION else entry
    url = reverse("entry", args=[viewer.campaign.pk, shown.key])
    excerpt = sought.excerpt(words) or Excerpt(Truncator(words).chars(OPENING))
    date = viewer.campaign.almanac.date(entry.clock)
    return Hit(title, url, date, excerpt, entry.audience == Audience.SECRET)


def _below_title(report: Report) -> str:
    texts = [report.verdict]
    for part in report.parts:
        match part:
            case Roll():
                texts += [part.name, part.subject]
            case Heading():
                texts += [part.text, part.verdict]
            case Line():
                texts.append(part.text)
    return "\n".join(filter(None, dict.fromkeys(texts)))


def _by_name(sought: Terms, name: str) -> tuple[int, int, str]:
    return sought.distance(name), len(name), in_order(name)


class Source(NamedTuple):
    title: str
    icon: str
    find: Callable[[Viewer, Terms, int], list[Hit]]
    place: int  # Its position in the list of sources.
    is_the_rms: bool = False
    # Its rows that have `indexes.SOUGHT`, whoever may see them. Without any, it is skipped.
    matches: QuerySet[Any] | None = None
    # The rows that a viewer may see, whose `name` may correct a typo.
    named: Callable[[Viewer], QuerySet[Any]] | None = None


SOURCES = {  # Higher apps add theirs.
    "pages": Source("Pages", "feather", pages, place=1),
    "characters": Source(
        "Characters",
        "user",
        characters,
        place=2,
        matches=Character.objects.filter(
            indexes.character_has(indexes.SOUGHT) | indexes.companion_has(indexes.SOUGHT)
        ).exclude(kind=Character.Kind.CREATURE),
        named=lambda viewer: viewer.campaign.characters.known_to(viewer),
    ),
    "scenes": Source(
        "Scenes",
        "map",
        scenes,
        place=3,
        matches=Scene.objects.filter(indexes.name_has(indexes.SOUGHT)),
        named=Scene.objects.visible_to,
    ),
    "fights": Source(
        "Fights",
        "swords",
        fights,
        place=5,
        is_the_rms=True,
        matches=Encounter.objects.unfinished().filter(indexes.name_has(indexes.SOUGHT)),
        named=lambda viewer: viewer.campaign.encounters.unfinished(),
    ),
    "catalogue": Source(
        "Catalogue",
        "backpack",
        catalogue,
        place=6,
        matches=Item.objects.filter(indexes.item_has(indexes.SOUGHT)),
        named=Item.objects.visible_to,
    ),
    "log": Source("Log", "scroll-text", log, place=7),
}


def open_to(viewer: Viewer) -> dict[str, Source]:
    ordered = sorted(SOURCES.items(), key=lambda each: each[1].place)
    return {slug: each for slug, each in ordered if viewer.is_rm or not each.is_the_rms}
