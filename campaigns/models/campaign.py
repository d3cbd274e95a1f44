import secrets
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import msgspec
from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from campaigns.game import GAMES, systems
from campaigns.models.tracked import KEY_LENGTH, Undoable, new_key
from common.ordering import InOrder
from rules import clock
from rules.calendars.almanac import Almanac, almanac_of
from rules.calendars.model import Calendar
from rules.system import System

if TYPE_CHECKING:
    from campaigns.snapshots import Pin


def new_invitation() -> str:
    return secrets.token_urlsafe(16)


def game_choices() -> dict[str, str]:
    return {slug: system.name for slug, system in systems().items()}


@lru_cache(maxsize=256)
def _almanac(calendar: bytes) -> Almanac:
    """Every card asks for it, so each calendar is checked and worked out once."""
    return almanac_of(msgspec.json.decode(calendar, type=Calendar | None))


class Campaign(Undoable):
    name = models.CharField(max_length=80)
    game = models.CharField(max_length=20, choices=game_choices)
    created = models.DateTimeField(default=timezone.now)
    archived = models.BooleanField(default=False)
    # Null once revoked.
    invitation = models.CharField(
        max_length=32, unique=True, null=True, blank=True, default=new_invitation
    )
    clock = models.PositiveBigIntegerField(default=clock.START)
    calendar = models.JSONField(null=True, blank=True, help_text="Null for plain days.")
    # The key of the current fight. As a single field, it lets undo detect conflicting fights.
    fight = models.CharField(max_length=KEY_LENGTH, blank=True)
    # The key of the scene on show. Stored here so that a table without one needs no query.
    scene = models.CharField(max_length=KEY_LENGTH, blank=True)
    # The number of its last entry. Sequences commit out of order, so a cursor cannot use ids.
    length = models.PositiveIntegerField(default=0)
    # A token that changes whenever the journal does, so that the table can tell without a query.
    edition = models.CharField(max_length=KEY_LENGTH, blank=True)
    # Set by triggers: see `campaigns.revisions`. `revisions` has the catalogue's own.
    revision = models.BigIntegerField(default=0, editable=False)
    revisions = models.JSONField(default=dict, editable=False)
    house_rules = models.JSONField(default=dict, help_text="Those that differ from the defaults.")
    players_edit_numbers = models.BooleanField(
        "Players edit their own numbers",
        default=True,
        help_text="Every edit is logged. They may always edit a character's name and notes.",
    )
    typed_dice = models.BooleanField(
        "Players may type in physical dice",
        default=False,
        help_text="Such rolls are marked as typed.",
    )
    hide_creature_dice = models.BooleanField(
        "Hide creatures' dice",
        default=False,
        help_text="Players see what a creature's roll did, but not its faces.",
    )

    undoable_fields = ("clock", "calendar", "fight", "house_rules")
    key = ""
    # These two are not stored. They belong to one instance, and so to one request or update.
    pin: "Pin | None" = None
    table_state: Any = None  # Set by `play.table.TableState.of`.

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("table", args=[self.pk])

    @property
    def system(self) -> System[Any, Any]:
        return GAMES[self.game].system

    @property
    def house(self) -> Any:
        return msgspec.convert(self.house_rules, self.system.house_rules)

    @property
    def almanac(self) -> Almanac:
        return _almanac(msgspec.json.encode(self.calendar))


class MemberQuerySet(models.QuerySet["Member"]):
    def present(self) -> "MemberQuerySet":
        return self.filter(removed=False)

    def unclaimed(self) -> "MemberQuerySet":
        """Seats that came with an import, and wait for their players."""
        return self.present().filter(user=None)

    def claimed_by_players(self) -> "MemberQuerySet":
        return self.present().filter(is_rm=False, user__isnull=False)


class Member(models.Model):
    """A seat at one campaign's table. It outlives its account, because the log points at it."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="members")
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="memberships"
    )
    key = models.CharField(max_length=KEY_LENGTH, default=new_key)
    name = models.CharField(max_length=80)
    claimed_from = models.CharField(max_length=80, blank=True, help_text="Whose seat it was.")
    is_rm = models.BooleanField(default=False)
    removed = models.BooleanField(default=False)
    joined = models.DateTimeField(default=timezone.now)

    objects = MemberQuerySet.as_manager()

    class Meta:
        ordering = ["-is_rm", InOrder("name")]
        constraints = [
            models.UniqueConstraint(fields=["campaign", "user"], name="one_seat_each"),
            models.UniqueConstraint(fields=["campaign", "key"], name="member_key"),
        ]

    def __str__(self) -> str:
        return self.name
