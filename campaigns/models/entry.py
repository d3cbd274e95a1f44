"""The log. A trigger refuses to change an entry, or to delete one except with its campaign."""

from collections.abc import Iterator
from typing import Protocol

import msgspec
from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.db import models
from django.db.models import Case, Exists, OuterRef, Q, Subquery, When
from django.db.models.functions import Coalesce
from django.utils import timezone
from django.utils.functional import cached_property

from campaigns.log.events import PREPARATIONS, EntryKind, Event
from campaigns.models.campaign import Campaign, Member
from campaigns.models.tracked import KEY_LENGTH, new_key
from rules.report import Report


class Audience(models.TextChoices):
    PUBLIC = "public"
    PRIVATE = "private"  # Its readers and the RM.
    SECRET = "secret"  # The RM alone.


class Reader(Protocol):
    """What the log needs to know of a viewer."""

    campaign: Campaign
    is_rm: bool

    @property
    def since(self) -> dict[str, int]: ...

    def keys_at(self, number: int) -> set[str]: ...


class EntryQuerySet(models.QuerySet["Entry"]):
    def visible_to(self, viewer: Reader) -> "EntryQuerySet":
        entries = self.filter(campaign=viewer.campaign)
        if viewer.is_rm:
            return entries
        theirs = Q(readers__overlap=sorted(viewer.keys_at(1)))
        for key, since in viewer.since.items():
            if since:
                theirs |= Q(readers__contains=[key], number__gt=since)
        return entries.filter(Q(audience=Audience.PUBLIC) | Q(audience=Audience.PRIVATE) & theirs)

    def of_play(self) -> "EntryQuerySet":
        """What the table's log shows. Preparation is in the history alone."""
        prepared = Q(kind=EntryKind.CATALOGUE) | Q(kind__in=PREPARATIONS, fight="")
        return self.exclude(prepared, audience=Audience.SECRET)

    def standing(self) -> "EntryQuerySet":
        """Neither undone nor withdrawn. A roll stands though its words are withdrawn."""
        cancels = Q(kind=EntryKind.UNDO) | Q(kind=EntryKind.WITHDRAWAL, result__isnull=True)
        return self.filter(~Exists(Entry.objects.filter(cancels, about=OuterRef("pk"))))

    def unwithdrawn(self) -> "EntryQuerySet":
        """Those whose own `facts` and `event` may still be shown."""
        return self.filter(~Exists(withdrawals()))

    def reworded(self) -> "EntryQuerySet":
        """Annotate each entry so that its `report` leaves out any withdrawn text."""
        return self.annotate(restated=restated())

    def as_they_stand(self) -> "EntryQuerySet":
        """Standing entries, annotated for `amounts_to`. All statistics start from this."""
        amending = Entry.objects.filter(
            about=OuterRef("pk"),
            kind__in=[EntryKind.RULING, EntryKind.WITHDRAWAL],
            result__isnull=False,
        )
        amended = Subquery(amending.standing().order_by("-number").values("result")[:1])
        return self.standing().annotate(stands=Coalesce(amended, "result", "facts"))

    def counted(self) -> "EntryQuerySet":
        """Each thing that happened, once. A reveal takes the place of the roll that it shows."""
        reveals = Entry.objects.filter(about=OuterRef("pk"), kind=EntryKind.REVEAL).standing()
        said_elsewhere = [EntryKind.UNDO, EntryKind.WITHDRAWAL, EntryKind.RULING]
        entries = self.exclude(kind__in=said_elsewhere).filter(~Exists(reveals)).as_they_stand()
        return entries.defer("facts", "result", "changes").order_by("number")

    def kinds(self) -> Iterator[str]:
        """The distinct kinds, by a loose index scan. DISTINCT would read every row."""
        kinds, kind = self.order_by("kind").values_list("kind", flat=True), ""
        while kind := kinds.filter(kind__gt=kind).first() or "":
            yield kind


def withdrawals() -> EntryQuerySet:
    """A subquery for the outer entry's withdrawals. For a roll, `result` has what remains."""
    return Entry.objects.filter(about=OuterRef("pk"), kind=EntryKind.WITHDRAWAL)


def restated() -> Case:
    """What remains of an entry's facts, or null if no words were withdrawn from it."""
    # Postgres answers the test from one hash for the whole log, and seldom needs the subquery.
    latest = withdrawals().order_by("-number").values("result")[:1]
    return Case(When(Exists(withdrawals()), then=Subquery(latest)))


def kind_choices() -> dict[str, str]:
    """A function, so that a new kind needs no migration."""
    return dict(EntryKind.choices)


def _marks() -> "ArrayField[list[str], list[str]]":
    return ArrayField(models.TextField(), default=list)


def _keys() -> "ArrayField[list[str], list[str]]":
    return ArrayField(models.CharField(max_length=KEY_LENGTH), default=list)


class Entry(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="entries", db_index=False)
    number = models.PositiveIntegerField()
    key = models.CharField(max_length=KEY_LENGTH, default=new_key)
    kind = models.SlugField(max_length=20, db_index=False, choices=kind_choices)
    at = models.DateTimeField(default=timezone.now)
    clock = models.PositiveBigIntegerField()
    # DO_NOTHING lets a campaign's whole log go in one statement; the constraints still hold.
    author = models.ForeignKey(Member, models.DO_NOTHING, related_name="entries")
    about = models.ForeignKey(
        "self", models.DO_NOTHING, null=True, related_name="sequels", db_index=False
    )
    audience = models.CharField(max_length=10, choices=Audience, default=Audience.PUBLIC)
    readers = _keys()  # Of members, and of characters, whose players may read it.
    cast = _keys()  # Of the characters that it concerns.
    shown = _keys()  # The part of the cast that its audience may know of.
    rollers = models.JSONField(
        default=dict, help_text="By character, the member whose luck it was."
    )
    fight = models.CharField(max_length=KEY_LENGTH, blank=True, help_text="The one that was on.")
    event = models.JSONField(default=dict, help_text="Read it through `happened`.")
    facts = models.JSONField(help_text="Read it through `report`.")
    result = models.JSONField(
        null=True,
        help_text="The report to count in its place. A ruling's is for the entry that it is about.",
    )
    changes = models.JSONField(default=list)
    # Undo's dependencies: the state that it read, and that it changed. See `Undoable.mark`.
    reads = _marks()
    affects = _marks()
    undoable = models.BooleanField(default=True)
    imported = models.BooleanField(default=False)

    objects = EntryQuerySet.as_manager()

    class Meta:
        verbose_name_plural = "entries"
        indexes = [
            GinIndex(fields=["cast"], name="entry_cast"),
            models.Index(fields=["campaign", "clock"], name="entry_clock"),
            models.Index(fields=["campaign", "kind"], name="entry_kind"),
            models.Index(fields=["campaign", "fight"], condition=~Q(fight=""), name="entry_fight"),
            models.Index(fields=["about"], condition=Q(about__isnull=False), name="entry_about"),
            # Without this, finding that an imported log has nothing to undo would scan it all.
            models.Index(
                fields=["campaign", "number"], condition=Q(undoable=True), name="entry_undoable"
            ),
        ]
        constraints = [
            models.UniqueConstraint(fields=["campaign", "number"], name="entry_number"),
            models.UniqueConstraint(fields=["campaign", "key"], name="entry_key"),
            models.UniqueConstraint(
                fields=["about"], condition=Q(kind=EntryKind.UNDO), name="entry_undone_once"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.kind} {self.number}"

    @cached_property
    def report(self) -> Report:
        """All of it, secrets included. `Viewer.reading` gives what one person may see."""
        return msgspec.convert(vars(self).get("restated") or self.facts, Report)

    @cached_property
    def happened(self) -> Event:
        event: Event = msgspec.convert(self.event or {"type": "noted"}, Event)
        return event

    @cached_property
    def amounts_to(self) -> Report:
        """Its report after any ruling, secrets included. Fetch it with `as_they_stand`."""
        return msgspec.convert(vars(self)["stands"], Report)

    def mark(self, aspect: str) -> str:
        """As `Undoable.mark`."""
        return f"{self.key}:{aspect}"

    @property
    def is_preparation(self) -> bool:
        prepared = self.kind == EntryKind.CATALOGUE or (
            self.kind in PREPARATIONS and not self.fight
        )
        return prepared and self.audience == Audience.SECRET

    def visible_to(self, viewer: Reader) -> bool:
        """`EntryQuerySet.visible_to` for a loaded entry, so one query serves every viewer."""
        if viewer.is_rm or self.audience == Audience.PUBLIC:
            return True
        is_private = self.audience == Audience.PRIVATE
        return is_private and not viewer.keys_at(self.number).isdisjoint(self.readers)
