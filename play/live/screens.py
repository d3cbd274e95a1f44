"""Works out the cards and panels that each open page lacks, for sockets and for polling."""

from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

from django.db.models import Q, QuerySet
from django.utils.functional import cached_property
from msgspec import Struct, json

from campaigns import snapshots
from campaigns.game import GAMES
from campaigns.log.cards import Card, Sequels, card, is_onlooker, sequels_to
from campaigns.log.events import AMENDMENTS
from campaigns.log.paging import number_of, page_of
from campaigns.log.undo_rights import Offer, Watch, newest_offers, overtaken
from campaigns.models import Campaign, Entry
from campaigns.notify import Notice
from campaigns.panels import Panel, Patch
from campaigns.rows import Versions, version_of
from campaigns.viewer import Viewer
from characters.models import Character
from play.live.panels import panels_for, panels_of_page, touched
from play.table import TableState

# A screen that is further behind than this starts again from the newest page.
MOST_BEHIND = 100
# The position of a screen whose last entry is gone or now hidden. It also starts again.
LOST = -1


@dataclass
class Screen:
    """One open page: whose it is, what it shows, and what it already has."""

    user_id: int
    viewing_as: str  # The key of the player as whom an RM is looking.
    sheet: str  # The key of a character, if the page is that sheet and not the table.
    after: str  # The key of the last entry that it had when it asked.
    have: Container[str] = ()  # The versions of the panels that it had then.
    number: int | None = None  # The last entry that has been considered for it, sent or not.
    page: str = ""  # As `kind:key`, if it is neither the table nor a sheet.
    rows: dict[str, Versions] = field(default_factory=dict)  # What each panel shows now.
    revision: int | None = None  # The campaign's, when those were built.
    watch: Watch = field(default_factory=Watch)

    @classmethod
    def asked_for(cls, user_id: int, query: Mapping[str, str]) -> Self:
        # A NUL would make Postgres reject the query, and so fail every screen in the batch.
        asked = (query.get(name, "") for name in ("as", "sheet", "after", "have", "page"))
        viewing_as, sheet, after, have, page = (value.replace("\0", "?") for value in asked)
        return cls(user_id, viewing_as, sheet, after, have.split(","), page=page)


class SentCard(Struct, omit_defaults=True):
    html: str
    summary: str = ""  # For screen readers.
    revised: bool = False  # An older card, to be replaced if the screen shows it.


class SentPanel(Struct, omit_defaults=True):
    id: str
    version: str
    html: str | None = None  # Its whole content, or else only
    rows: list[str] = []  # these elements inside it.


class Update(Struct, omit_defaults=True):
    cards: list[SentCard] = []
    panels: list[SentPanel] = []
    cursor: str = ""
    reset: bool = False  # These cards replace the log, and `before` leads to older ones.
    before: str = ""
    rm: bool = False  # When this changes, the whole page is out of date.
    archived: bool = False  # The same goes for this.
    calendar: str = ""  # And for this stamp, since every card shows a date.
    name: str = ""  # The campaign's.

    def __bool__(self) -> bool:
        return bool(self.cards or self.panels or self.reset)


def updates(
    campaign_id: int, screens: Sequence[Screen], notice: Notice | None = None
) -> list[Update | None]:
    """An update for each screen, or None if its user has lost access. This advances the screens.

    With the `notice` of a command, only the panels that it touched are built. The queries are
    the same for one screen as for fifty.
    """
    notice = notice or Notice()
    if (campaign := snapshots.campaign_now(campaign_id, notice.revision)) is None:
        return [None] * len(screens)
    if notice.revision != campaign.revision:
        notice = Notice()  # A later write has overtaken it.
    table, latest = TableState(campaign), _latest(campaign, screens)
    viewers = [_viewer(table, screen) for screen in screens]
    for screen, viewer in zip(screens, viewers, strict=True):
        if viewer and screen.number is None:
            screen.number = _number_of(viewer, screen.after, latest)
    length = campaign.length
    oldest = min((s.number for s in screens if s.number is not None), default=length)
    news = _news(campaign, max(oldest, length - MOST_BEHIND, 0), latest)
    if latest and latest[-1].undoable:
        # Nothing has come after it to undo it, so the table need not search the log.
        table.last_action = latest[-1]
    return [
        _update(table, news, notice, screen, viewer) if viewer else None
        for screen, viewer in zip(screens, viewers, strict=True)
    ]


class _News:
    """The entries after a given number, and the earlier ones whose cards they change."""

    def __init__(self, campaign: Campaign, after: int, entries: Iterable[Entry]) -> None:
        self.campaign, self.after, self.entries = campaign, after, list(entries)
        self.revised: list[Entry] = []
        self.sequels: Sequels = {}
        self._for_onlookers: dict[tuple[int, bool], SentCard] = {}
        if about := {entry.about_id for entry in self.entries if entry.about_id}:
            log = _for_cards(Entry.objects.all())
            # Undoing a ruling or a reveal changes the card that it was about, too.
            twice = log.filter(pk__in=about).values_list("about_id", flat=True)
            self.revised = list(log.filter(Q(pk__in=about) | Q(pk__in=list(twice))))
            self.sequels = sequels_to([*self.entries, *self.revised])

    @cached_property
    def offers(self) -> list[Offer]:
        return newest_offers(self.campaign)

    def card(self, viewer: Viewer, entry: Entry, fixed: Container[int], revised: bool) -> SentCard:
        sequels = self.sequels.get(entry.pk, [])
        if sequels or not is_onlooker(viewer, entry):
            return _sent(card(viewer, entry, sequels, fixed), revised)
        if (key := (entry.pk, revised)) not in self._for_onlookers:
            self._for_onlookers[key] = _sent(card(viewer, entry, sequels), revised)
        return self._for_onlookers[key]


def _latest(campaign: Campaign, screens: Sequence[Screen]) -> list[Entry]:
    """The last entry and any just before it that a screen may lack, oldest first."""
    had = min([campaign.length - 1, *(screen.number or 0 for screen in screens)])
    entries = snapshots.LATEST.of(campaign, lambda entry: entry.number > had)
    snapshots.add_authors(campaign, entries)
    return entries[::-1]


def _news(campaign: Campaign, after: int, latest: list[Entry]) -> _News:
    if after >= campaign.length - len(latest):
        return _News(campaign, after, (entry for entry in latest if entry.number > after))
    log = campaign.entries.filter(number__gt=after, number__lte=campaign.length)
    return _News(campaign, after, _for_cards(log))


def _for_cards(entries: QuerySet[Entry]) -> QuerySet[Entry]:
    return entries.select_related("author").order_by("number")


def _number_of(viewer: Viewer, key: str, latest: list[Entry]) -> int:
    if not key:
        return 0
    found = (entry.number for entry in latest if entry.key == key and entry.visible_to(viewer))
    return next(found, None) or number_of(viewer, key) or LOST


def _viewer(table: TableState, screen: Screen) -> Viewer | None:
    member = next((m for m in table.members if m.user_id == screen.user_id), None)
    if member and screen.viewing_as:
        member = next(
            (m for m in table.members if m.key == screen.viewing_as and member.is_rm), None
        )
    return table.viewer(member) if member else None


def _update(
    table: TableState, news: _News, notice: Notice, screen: Screen, viewer: Viewer
) -> Update | None:
    changed = notice.changed if notice.since == screen.revision else None
    panels: Sequence[Panel | Patch]
    if screen.page:
        panels = panels_of_page(viewer, table, screen.page, changed)
    elif screen.sheet:
        panels = _sheet(table, viewer, screen.sheet)
    elif changed is None:
        panels = panels_for(viewer, table)
    else:
        panels = list(touched(viewer, table, changed))
    if changed is None:
        if not panels:
            return None
        screen.rows = {p.id: screen.rows[p.id] for p in panels if p.id in screen.rows}
    assert screen.number is not None
    if screen.number < news.after:
        update = _from_further_back(viewer, screen.number, screen.watch)
    else:
        update = _from_the_news(viewer, news, screen.number, screen.watch)
    update.panels = [sent for panel in panels if (sent := _lacking(screen, panel))]
    update.rm = viewer.is_rm
    if update:  # A change to any of these is logged, so it comes with a card.
        update.archived, update.name = table.campaign.archived, table.campaign.name
        update.calendar = table.campaign.almanac.stamp
    screen.number = max(screen.number, table.campaign.length)
    screen.have, screen.revision = (), table.campaign.revision
    return update


def _lacking(screen: Screen, panel: Panel | Patch) -> SentPanel | None:
    had = screen.rows.get(panel.id, {})
    rows = panel.rows if isinstance(panel, Patch) else [panel.row]
    now = dict(had) if isinstance(panel, Patch) else {}
    for row in rows:
        now |= row.versions()
    screen.rows[panel.id] = now
    if now == had or (version := version_of(now)) in screen.have:
        return None
    if now[panel.id] != had.get(panel.id):
        return SentPanel(panel.id, version, rows[0].html(had))
    changed = (each for row in rows for each in row.changed(had))
    return SentPanel(panel.id, version, rows=[row.html(had) for row in changed])


def _from_the_news(viewer: Viewer, news: _News, number: int, watch: Watch) -> Update:
    unseen = [entry for entry in news.entries if entry.number > number]
    fresh = [entry for entry in unseen if entry.visible_to(viewer)]
    about = {entry.about_id for entry in fresh}
    about |= {entry.about_id for entry in news.revised if entry.pk in about}
    revised = [e for e in news.revised if e.pk in about and e.number <= number]
    revised += watch.changed(viewer, unseen, news.revised, lambda: news.offers)
    revised = [entry for entry in dict.fromkeys(revised) if entry.visible_to(viewer)]
    fixed = overtaken(viewer, [*revised, *fresh])
    cards = [news.card(viewer, entry, fixed, revised=True) for entry in revised]
    drawn = (entry for entry in fresh if entry.kind not in AMENDMENTS)
    # The log shows no preparation, and ignores a `revised` card that it lacks. An open sheet
    # still takes one as its cue to refresh.
    cards += [news.card(viewer, e, fixed, revised=e.is_preparation) for e in drawn]
    return Update(cards, cursor=fresh[-1].key if fresh else "")


def _from_further_back(viewer: Viewer, number: int, watch: Watch) -> Update:
    """Only visible entries count as missed, or a reset would reveal that there are hidden ones."""
    length = viewer.campaign.length
    visible = Entry.objects.visible_to(viewer).filter(number__lte=length)
    newest = visible.filter(number__gt=number).order_by("-number")
    if not (missed := list(newest.values_list("key", flat=True)[: MOST_BEHIND + 1])):
        return Update()
    if number != LOST and len(missed) <= MOST_BEHIND:
        news = _News(viewer.campaign, number, _for_cards(newest))
        return _from_the_news(viewer, news, number, watch)
    watch.forget()
    page = page_of(viewer, visible.of_play())
    cards = [SentCard(each.html) for each in reversed(page.cards)]
    return Update(cards, cursor=missed[0], reset=True, before=page.before)


def _sent(shown: Card, revised: bool) -> SentCard:
    return SentCard(shown.html, "" if revised else shown.summary, revised)


def _sheet(table: TableState, viewer: Viewer, key: str) -> list[Panel]:
    character = table.characters.get(key)
    if character is None and viewer.is_rm and key.isalnum():
        character = table.campaign.characters.existing().filter(key=key).first()
    if not character or not character.is_held_by(viewer):
        return []
    if character.status == Character.Status.DRAFT:
        return []
    return [GAMES[table.campaign.game].panel(viewer, character)]


def encode(update: Update) -> str:
    # msgspec takes no subclass of str, and rendered HTML is one.
    return json.encode(update, enc_hook=str.__str__).decode()
