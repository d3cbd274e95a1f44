from typing import Self, TypeVar

from django.conf import settings
from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone

from campaigns.models import Campaign, Member, new_key
from campaigns.models.tracked import KEY_LENGTH

DestinationT = TypeVar("DestinationT", bound="Destination")


class Reason(models.TextChoices):
    """The kinds of notice. The most pressing come first."""

    RULING = "ruling", "A request, or a death to confirm, in a game that I run"
    TURN = "turn", "My turn in a fight"
    ROLL = "roll", "A roll that is called for"
    WHISPER = "whisper", "A whisper"
    MENTION = "mention", "A mention or a reply"
    POLL = "poll", "A poll for a game night"
    NIGHT = "night", "A night’s date, and a reminder the day before"


class Topic(models.TextChoices):
    NIGHTS = "nights", "Nights, and a reminder the day before"
    POLLS = "polls", "Polls"
    RECAPS = "recaps", "Recaps"
    TURNS = "turns", "The turns and called rolls of players who are away"
    ROLLS = "rolls", "Every public roll"
    CHAT = "chat", "All public chat"


class Bookmark(models.Model):
    """How far a member has read, on any of their devices, and whether they are at the table."""

    member = models.OneToOneField(Member, models.CASCADE, related_name="bookmark")
    number = models.PositiveIntegerField(default=0, help_text="Of an entry. Never sent to them.")
    seen = models.DateTimeField(null=True, help_text="When the table was last on their screen.")
    screens = models.JSONField(default=dict, help_text="Until when each is taken to be watched.")
    looking_until = models.DateTimeField(null=True, help_text="The latest of those.")

    @property
    def is_looking(self) -> bool:
        return bool(self.looking_until and self.looking_until > timezone.now())


class DestinationQuerySet(models.QuerySet[DestinationT]):
    def ready(self) -> Self:
        return self.exclude(address="").filter(held_until__lte=timezone.now())

    def stop(self, trouble: str) -> None:
        """Forget the address, and keep the reason for its owner to read."""
        self.exclude(address="").update(address="", trouble=trouble, testing=False)


class Destination(models.Model):
    """A URL that we send notices to. It is secret, since whoever has it can post there."""

    address = models.TextField(help_text="Blank once it has been given up on.")
    site = models.TextField(help_text="Our own address, as its owner had it.")
    held_until = models.DateTimeField(
        default=timezone.now, help_text="While one worker has it, or it is to be left alone."
    )
    failures = models.PositiveIntegerField(default=0, help_text="In a row.")
    trouble = models.TextField(blank=True, help_text="With the last attempt.")
    delivered = models.DateTimeField(null=True)
    testing = models.BooleanField(default=False, help_text="A test is yet to go.")

    class Meta:
        abstract = True

    @property
    def is_stopped(self) -> bool:
        return not self.address

    @property
    def home(self) -> str:
        return settings.PUBLIC_URL or self.site.rstrip("/")


class Device(Destination):
    """A browser's subscription to Web Push."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="devices")
    key = models.CharField(max_length=KEY_LENGTH, unique=True, default=new_key)
    name = models.CharField(max_length=60)
    zone = models.CharField(max_length=64)
    public_key = models.BinaryField()
    secret = models.BinaryField()
    reasons = ArrayField(models.CharField(max_length=10, choices=Reason), default=list)

    objects = DestinationQuerySet["Device"].as_manager()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name


class Cursor(models.Model):
    """A destination's position in a campaign's log. Later entries have yet to be sent."""

    number = models.PositiveIntegerField(default=0, help_text="Of the last entry dealt with.")
    told = ArrayField(models.TextField(), default=list, help_text="The keys of what still waits.")
    again = models.DateTimeField(null=True, help_text="When to look, even with no new entry.")

    class Meta:
        abstract = True


class DeviceCursor(Cursor):
    device = models.ForeignKey(Device, models.CASCADE, related_name="cursors")
    member = models.ForeignKey(Member, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["device", "member"], name="one_cursor_each")]


class Webhook(Destination, Cursor):
    """A Discord channel."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, related_name="webhook")
    owner = models.ForeignKey(Member, models.CASCADE, related_name="+")
    topics = ArrayField(models.CharField(max_length=10, choices=Topic), default=list)

    objects = DestinationQuerySet["Webhook"].as_manager()


class Post(models.Model):
    """A Discord message that quotes the log, kept so that a withdrawal can edit it."""

    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="posts")
    message = models.CharField(max_length=20, help_text="Its id on Discord.")
    lines = ArrayField(models.TextField())
    keys = ArrayField(models.TextField(), help_text="For each line, its entry's, if it has one.")


class PushKey(models.Model):
    """What this site signs its pushes with. It is a row so that backups have it."""

    id = models.PositiveSmallIntegerField(primary_key=True, default=1)
    pem = models.TextField()

    class Meta:
        constraints = [models.CheckConstraint(condition=models.Q(id=1), name="one_push_key")]
