import secrets
from datetime import datetime
from typing import Self
from zoneinfo import ZoneInfo

from django.conf import settings
from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import OuterRef, Q, Subquery
from django.db.models.functions import Coalesce
from django.urls import reverse

from campaigns.models import Campaign, Entry, Member, Tracked
from campaigns.models.tracked import KEY_LENGTH
from nights.repeating import Repeats

RECAP_LENGTH = 40_000
USUAL_MINUTES = 4 * 60


class Answer(models.TextChoices):
    YES = "yes"
    MAYBE = "maybe", "If need be"
    NO = "no"


class NightQuerySet(models.QuerySet["Night"]):
    def begun(self) -> Self:
        return self.exclude(began=None)

    def with_clocks(self) -> Self:
        """Annotate the game clock as each night began, and as it ended or else stands now."""

        def at(number: str) -> Subquery:
            entry = Entry.objects.filter(campaign=OuterRef("campaign"), number=OuterRef(number))
            return Subquery(entry.values("clock"))

        last = Coalesce(at("last_entry"), "campaign__clock")
        return self.annotate(first_clock=at("first_entry"), last_clock=last)

    def missed_by(self, member: Member) -> Self:
        nights = self.filter(campaign_id=member.campaign_id, ended__gt=member.joined)
        return nights.exclude(caught_up__contains=[member.key])


class Night(Tracked):
    """A game night: proposed or set, then running, then ended. Every member may see all of it."""

    class Standing(models.TextChoices):
        PROPOSED = "proposed"  # The proposed nights make up the campaign's poll.
        SET = "set"
        SKIPPED = "skipped"

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="nights")
    number = models.PositiveIntegerField(null=True, blank=True, help_text="Given as it begins.")
    standing = models.CharField(max_length=10, choices=Standing, default=Standing.SET)
    title = models.CharField(max_length=100, blank=True)
    date = models.DateTimeField(null=True, blank=True, help_text="When it was planned for.")
    zone = models.CharField(max_length=64, default="UTC", help_text="Whose clock it keeps to.")
    minutes = models.PositiveIntegerField(default=USUAL_MINUTES)
    answers = models.JSONField(default=dict, help_text="By member: an answer, and to what date.")
    # Nights that repeat share the date of their first. Moving one changes none of these.
    repeats = models.CharField(max_length=12, choices=Repeats, default=Repeats.NEVER)
    first = models.DateTimeField(null=True, blank=True)
    slot = models.PositiveIntegerField(default=0)
    began = models.DateTimeField(null=True, blank=True)
    ended = models.DateTimeField(null=True, blank=True)
    # The numbers of the entries that began and ended it, which are part of it.
    first_entry = models.PositiveIntegerField(null=True, blank=True)
    last_entry = models.PositiveIntegerField(null=True, blank=True)
    recap = models.TextField(blank=True, max_length=RECAP_LENGTH, help_text="Markdown.")
    # The keys of the members who took part, or who have since read what they missed.
    caught_up = ArrayField(models.CharField(max_length=KEY_LENGTH), default=list, blank=True)

    # Its title and recap are not among them, so that no undo loses what was typed.
    undoable_fields = (
        *("void", "standing", "date", "zone", "minutes", "repeats", "first"),
        *("number", "began", "ended", "first_entry", "last_entry"),
    )
    objects = NightQuerySet.as_manager()

    class Meta:
        ordering = ["number", "date"]
        constraints = [
            models.UniqueConstraint(fields=["campaign", "key"], name="night_key"),
            models.UniqueConstraint(
                fields=["campaign", "number"], condition=Q(began__isnull=False), name="night_number"
            ),
        ]

    def __str__(self) -> str:
        return f"Night {self.number}{self.title and ': '}{self.title}"

    def get_absolute_url(self) -> str:
        return reverse("night", args=[self.campaign_id, self.key])

    @property
    def span(self) -> Q:
        """Filters the campaign's entries to this night's. It must have begun."""
        since = Q(number__gte=self.first_entry)
        return since & Q(number__lte=self.last_entry) if self.last_entry else since

    @property
    def game_dates(self) -> str:
        """The days that it covered in the game. Fetch it `with_clocks`."""
        return self.campaign.almanac.span(vars(self)["first_clock"], vars(self)["last_clock"])

    @property
    def starts(self) -> datetime:
        """In the night's own time zone. It must have a date."""
        assert self.date
        return self.date.astimezone(ZoneInfo(self.zone))

    def answer_of(self, member: Member) -> str:
        """An answer lapses when its night is moved, and counts again if that is undone."""
        answer, to = self.answers.get(member.key, ("", 0))
        return str(answer) if to == int(self.starts.timestamp()) else ""


def new_token() -> str:
    return secrets.token_urlsafe(24)


class Feed(models.Model):
    """The secret address at which a calendar reads a campaign's nights, for one account."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="feeds")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="feeds")
    token = models.CharField(max_length=32, unique=True, default=new_token)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "user"], name="one_feed_each")]

    def get_absolute_url(self) -> str:
        return reverse("calendar-feed", args=[self.token])
