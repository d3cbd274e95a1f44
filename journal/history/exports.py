"""The log as one viewer sees it, for a spreadsheet or a program. See docs/formats.md."""

from bisect import bisect_right
from collections.abc import Iterator
from datetime import datetime, tzinfo
from functools import lru_cache
from itertools import chain, starmap, zip_longest
from math import inf
from operator import itemgetter
from typing import Any

from django.db.models import Case, Exists, OuterRef, Q, Subquery, TextField, Value, When
from django.db.models.functions import Cast, Coalesce
from msgspec import Struct, json, structs

from campaigns.log.events import EntryKind, Ruled
from campaigns.models import Entry
from campaigns.models.entry import EntryQuerySet
from campaigns.viewer import Viewer
from characters.models import XpEntry
from characters.spreadsheets.writing import BYTE_ORDER_MARK, csv_text
from common import sql
from rules.calendars.almanac import PLAIN_DAYS
from rules.clock import day_of
from rules.report import Award, Die, Heading, Line, Part, Report, Roll, Tone

BATCH = 2000
COLUMNS = (
    "Entry", "Time", "Game time", "Kind", "Player", "Title", "Verdict", "Step", "Character",
    "Skill", "Dice", "Numbers", "Arithmetic", "Passed", "Chance", "Typed", "XP", "Text",
    "Audience", "Undone", "About", "Imported", "Game night", "Stands", "Game date",
)  # fmt: skip


class Stored(Struct):
    """An entry's columns. Building model instances would double the time of an export."""

    pk: int
    number: int
    key: str
    kind: str
    at: datetime
    clock: int
    author_id: int
    about_id: int | None
    audience: str
    imported: bool
    text: str
    amended: str | None
    shown: list[str]


class CsvRow(Struct):
    """The `COLUMNS` from Step to Text, which differ between the rows of one entry."""

    step: str | None = None
    character: str | None = None
    skill: str | None = None
    dice: str | None = None
    numbers: str | None = None
    arithmetic: str | None = None
    passed: bool | None = None
    chance: float | None = None
    typed: bool | None = None
    xp: int | None = None
    text: str | None = None


class Stands(Struct, omit_defaults=True):
    verdict: str
    tone: Tone
    steps: tuple[str, ...] = ()


class Exported(Struct):
    key: str
    at: datetime
    clock: int
    date: str
    night: int | None
    kind: str
    player: str
    audience: str
    about: str | None
    undone: bool
    imported: bool
    title: str
    verdict: str
    tone: Tone
    stands: Stands | None
    parts: tuple[Part, ...]
    awards: tuple[Award, ...]
    house_rules: dict[str, str | int | bool]


_game_time = lru_cache(maxsize=16)(PLAIN_DAYS.date)  # Programs read it, whatever the calendar.
_decode = json.Decoder(Report).decode
_decode_amended = json.Decoder(Report | None).decode


class LogReader:
    """One viewer's log, a batch at a time, with the names that its rows need."""

    def __init__(self, viewer: Viewer, entries: EntryQuerySet, zone: tzinfo) -> None:
        """`entries` must start from `journal.history.filters.readable`."""
        self.viewer, self.zone, campaign = viewer, zone, viewer.campaign
        # Decoded straight from its text, a report takes a third of the time.
        texts = {"text": Cast("told", TextField()), "amended": _amended()}
        self._entries: Any = entries.order_by("number").annotate(**texts)
        self._day_name = lru_cache(maxsize=16)(campaign.almanac.day_name)
        self._players = dict(campaign.members.values_list("pk", "name"))
        nights = campaign.nights.begun().order_by("first_entry")
        self._nights: list[Any] = [(0, 0, None)]
        self._nights += nights.values_list("first_entry", "last_entry", "number")
        self._names = dict(campaign.characters.known_to(viewer).values_list("key", "name"))
        moved = XpEntry.objects.filter(character__in=campaign.characters.held_by(viewer))
        newest = moved.order_by("character_id", "track", "-id").distinct("character_id", "track")
        tracks = newest.values_list("character__key", "track", "name")
        self._tracks = {(character, track): name for character, track, name in tracks}
        self._abouts: dict[Any, Entry] = {}
        self._steps: dict[int, int] = {}

    def batches(self) -> Iterator[Iterator[tuple[Stored, Exported]]]:
        """Oldest first. Batches are ranges of numbers, which are cheap under any query plan."""
        for start in range(0, self.viewer.campaign.length, BATCH):
            entries = self._entries.filter(number__gt=start, number__lte=start + BATCH)
            self._look_round(start)
            stored = starmap(Stored, sql.streamed(entries.values_list(*Stored.__struct_fields__)))
            yield ((entry, self._exported(entry)) for entry in stored)

    def rows(self, entry: Stored, exported: Exported) -> Iterator[tuple[object, ...]]:
        """A CSV row for each roll with its following lines, and for each award with no roll."""
        rows: list[CsvRow] = []
        verdicts: list[str] = []
        texts: list[list[str]] = [[]]
        first_rows: dict[str, CsvRow] = {}
        step = None
        verdict = whole = exported.stands.verdict if exported.stands else ""
        standing = iter(exported.stands.steps if exported.stands else ())
        for part in exported.parts:
            if isinstance(part, Line):
                texts[-1].append(part.text)
            elif isinstance(part, Heading):
                step = ": ".join(filter(None, [part.text, part.verdict]))
                verdict = next(standing, "") or whole
            else:
                if rows:
                    texts.append([])
                rows.append(row := _of_roll(part, step))
                verdicts.append(verdict)
                first_rows.setdefault(part.character, row)
                first_rows.setdefault(part.character + part.track, row)
        for award in exported.awards:
            # Each award appears once, so that the column adds up.
            won = first_rows.get(award.character + award.track) or first_rows.get(award.character)
            if won is None:
                skill = self._tracks.get((award.character, award.track))
                rows.append(won := CsvRow(character=self._names.get(award.character), skill=skill))
            won.xp = award.amount + (won.xp or 0)
        when = exported.at.isoformat(" ", "seconds"), _game_time(exported.clock)
        before = entry.key, *when, entry.kind, exported.player, exported.title, exported.verdict
        after = entry.audience, exported.undone, exported.about, entry.imported, exported.night
        for row, text, stands in zip_longest(rows or [self._subject(entry)], texts, verdicts):
            row.text = "\n".join(text) if text else None
            yield *before, *structs.astuple(row), *after, stands or whole, exported.date

    def _look_round(self, start: int) -> None:
        """Load the entries that this batch's rulings, undos and the like refer to."""
        visible = Entry.objects.visible_to(self.viewer)
        span = visible.filter(number__gt=start, number__lte=start + BATCH)
        sequels = list(span.exclude(about=None).only("about", "event"))
        abouts = visible.reworded().defer("changes")
        self._abouts = abouts.in_bulk({e.about_id for e in sequels})
        self._steps = {e.pk: e.happened.step for e in sequels if isinstance(e.happened, Ruled)}

    def _subject(self, entry: Stored) -> CsvRow:
        """The row of an entry with no dice: its characters, or the roll that it refers to."""
        about = self._abouts.get(entry.about_id)
        for roll in self.viewer.reading(about).rolls if about else ():
            if self._steps.get(entry.pk) in (None, roll.step):
                return CsvRow(character=roll.name, skill=roll.subject)
        return CsvRow(character="; ".join(filter(None, map(self._names.get, entry.shown))))

    def _exported(self, entry: Stored) -> Exported:
        whole = _decode(entry.text)
        now = _decode_amended(entry.amended) if entry.amended else whole
        report, about = self.viewer.seeing(whole, entry.number), self._abouts.get(entry.about_id)
        stands = Stands(now.verdict, now.tone) if now else None
        if stands and now and now.steps:
            headings = (part for part in report.parts if isinstance(part, Heading))
            stands.steps = tuple(now.steps[h.step - 1].verdict if h.step else "" for h in headings)
        begun = bisect_right(self._nights, entry.number, key=itemgetter(0))
        _, last, night = self._nights[begun - 1]
        return Exported(
            key=entry.key,
            at=entry.at.astimezone(self.zone),
            clock=entry.clock,
            date=self._day_name(day_of(entry.clock)),
            night=night if entry.number <= (last or inf) else None,
            kind=entry.kind,
            player=self._players[entry.author_id],
            audience=entry.audience,
            about=about.key if about else None,
            undone=stands is None,
            imported=entry.imported,
            title=report.title,
            verdict=report.verdict,
            tone=report.tone,
            stands=None if entry.kind in (EntryKind.UNDO, EntryKind.RULING) else stands,
            parts=report.parts,
            awards=report.awards,
            house_rules=report.house_rules,
        )


def as_json(viewer: Viewer, entries: EntryQuerySet, zone: tzinfo) -> Iterator[bytes]:
    separator = b"\n"
    yield b"["
    for batch in LogReader(viewer, entries, zone).batches():
        if lines := b",\n".join(json.encode(_unnumbered(exported)) for _, exported in batch):
            yield separator + lines
            separator = b",\n"
    yield b"\n]\n"


def as_csv(viewer: Viewer, entries: EntryQuerySet, zone: tzinfo) -> Iterator[bytes]:
    yield (BYTE_ORDER_MARK + csv_text([COLUMNS])).encode()
    source = LogReader(viewer, entries, zone)
    for batch in source.batches():
        yield csv_text(chain.from_iterable(starmap(source.rows, batch))).encode()


def _amended() -> Case:
    """An entry's report after any ruling or undo, as JSON. NULL if nothing has amended it."""
    has_sequel = Exists(Entry.objects.filter(about=OuterRef("pk")))
    itself = Entry.objects.filter(pk=OuterRef("pk")).as_they_stand()
    stands = Subquery(itself.values_list(Cast("stands", TextField())))
    now = Coalesce(stands, Value("null"), output_field=TextField())
    return Case(When(has_sequel | Q(result__isnull=False), then=now))


def _unnumbered(entry: Exported) -> Exported:
    """Without step numbers, since a gap in them would reveal a hidden step."""
    parts = tuple([structs.replace(part, step=0) if part.step else part for part in entry.parts])
    return structs.replace(entry, parts=parts)


def _of_roll(roll: Roll, step: str | None) -> CsvRow:
    return CsvRow(
        step=step,
        character=roll.name,
        skill=roll.subject,
        dice=_faces(roll.dice),
        numbers="; ".join([f"{name} {number}" for name, number in roll.numbers.items()]),
        arithmetic=roll.arithmetic,
        passed=roll.passed,
        chance=None if roll.chance is None else round(roll.chance, 4),
        typed=roll.typed,
    )


def _faces(dice: tuple[Die, ...]) -> str:
    """'d6: 6+3, 4, (1)'. Bare numbers would be taken for a date."""
    text, sides = "", None
    for die in dice:
        faces = _sum(die.faces)
        text += ", " if die.sides == sides else f"; d{(sides := die.sides)}: "
        text += f"({faces})" if die.mark == "dropped" else faces
    return text.removeprefix("; ")


@lru_cache(maxsize=1024)
def _sum(faces: tuple[int, ...]) -> str:
    return "+".join(map(str, faces))
