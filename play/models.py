from collections.abc import Iterable
from typing import Any, Self

import msgspec
from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.urls import reverse

from campaigns.log.changes import as_json
from campaigns.models import Campaign, Tracked
from campaigns.models.tracked import KEY_LENGTH
from characters.models import Character
from rules.challenges import Terms
from rules.shops import Shop
from rules.turns import Fight

WHY_LENGTH = 120


class EncounterQuerySet(models.QuerySet["Encounter"]):
    def unfinished(self) -> Self:
        return self.filter(void=False).exclude(status=Encounter.Status.ENDED)

    def plans(self) -> Self:
        return self.filter(void=False, status=Encounter.Status.PREPARED, plan="")


class Encounter(Tracked):
    """A fight. Its name is private to the RM, and is never sent to players.

    One that is prepared is a plan, and stays so: what starts is a copy. See `combat/plans.py`.
    """

    class Status(models.TextChoices):
        PREPARED = "prepared"
        RUNNING = "running"
        PAUSED = "paused"
        ENDED = "ended"

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="encounters")
    name = models.CharField(max_length=60)
    status = models.CharField(max_length=10, choices=Status, default=Status.PREPARED)
    data = models.JSONField(default=dict, help_text="Read and write it through `fight`.")
    started = models.PositiveIntegerField(default=0, help_text="The log's length at the time.")
    plan = models.CharField(
        max_length=KEY_LENGTH, blank=True, help_text="The prepared fight of which it is a run."
    )
    runs = models.PositiveIntegerField(default=0, help_text="How often a plan has been started.")

    undoable_fields = ("void", "name", "status", "data", "started", "plan", "runs")
    _decoded: tuple[Any, Fight] = None, Fight()  # `data` as it was last read, and what it said.
    objects = EncounterQuerySet.as_manager()

    class Meta(Tracked.Meta):
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("fight", args=[self.campaign_id, self.key])

    @property
    def fight(self) -> Fight:
        data, fight = self._decoded
        if data is not self.data:
            _, fight = self._decoded = self.data, msgspec.convert(self.data, Fight)
        return fight

    @fight.setter
    def fight(self, fight: Fight) -> None:
        self.put("data", as_json(fight))

    def filled(self, field: str, value: Any) -> Any:
        return as_json(msgspec.convert(value, Fight)) if field == "data" else value

    def moved(self, before: dict[str, Any]) -> Iterable[str]:
        """Also the key of each combatant who has joined or left."""
        were, are = (set(data.get("combatants", ())) for data in (before["data"], self.data))
        return [*super().moved(before), *sorted(were ^ are)]

    @property
    def begun(self) -> str:
        """The value for `Entry.fight`: this fight's key, or blank while it is only prepared."""
        return "" if self.status == self.Status.PREPARED else self.key

    @property
    def is_plan(self) -> bool:
        return self.status == self.Status.PREPARED and not self.plan

    @property
    def is_running(self) -> bool:
        return self.status == self.Status.RUNNING


class CallQuerySet(models.QuerySet["Call"]):
    def waiting(self) -> Self:
        return self.filter(void=False, settled=False)


class Call(Tracked):
    """A roll that the RM has asked of one character. Those asked together share a `batch`."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="calls")
    character = models.ForeignKey(Character, models.CASCADE, related_name="calls")
    batch = models.CharField(max_length=KEY_LENGTH)
    ask: Any = models.JSONField(help_text="The game's record of what is to be rolled.")
    why = models.CharField(max_length=WHY_LENGTH, blank=True, help_text="What the roll is for.")
    waived = ArrayField(
        models.CharField(max_length=30),
        default=list,
        help_text="The codes of the objections that the RM overruled in asking for it.",
    )
    challenge = models.CharField(
        max_length=KEY_LENGTH, blank=True, help_text="The key of the challenge that it counts in."
    )
    settled = models.BooleanField(default=False, help_text="Rolled, or cancelled.")

    undoable_fields = ("void", "ask", "settled")
    objects = CallQuerySet.as_manager()

    class Meta(Tracked.Meta):
        ordering = ["id"]
        indexes = [
            models.Index(
                fields=["campaign"],
                condition=models.Q(void=False, settled=False),
                name="call_waiting",
            )
        ]

    def __str__(self) -> str:
        return f"Call {self.key}"


class Challenge(Tracked):
    """It stores no score, which is read from the log. Putting it away voids it."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="challenges")
    data = models.JSONField(help_text="Read and write it through `terms`.")

    undoable_fields = ("void", "data")

    class Meta(Tracked.Meta):
        ordering = ["id"]

    def __str__(self) -> str:
        return self.terms.name

    @property
    def terms(self) -> Terms:
        return msgspec.convert(self.data, Terms)

    @terms.setter
    def terms(self, terms: Terms) -> None:
        self.data = as_json(terms)


class StoreQuerySet(models.QuerySet["Store"]):
    def shops(self) -> Self:
        return self.filter(void=False, status__in=[Store.Status.OPEN, Store.Status.CLOSED])


class Store(Tracked):
    """Things that are on nobody's sheet: the party's stash, a fight's loot, or a shop."""

    class Status(models.TextChoices):
        STASH = "stash"
        LOOT = "loot"
        OPEN = "open"
        CLOSED = "closed"

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="stores")
    name = models.CharField(max_length=60, default="The stash")
    status = models.CharField(max_length=10, choices=Status)
    data = models.JSONField(default=dict, help_text="Read and write it through `goods`.")

    undoable_fields = ("void", "name", "status", "data")
    objects = StoreQuerySet.as_manager()

    class Meta(Tracked.Meta):
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name

    @property
    def goods(self) -> Any:
        return self._decoded(self.data)

    @goods.setter
    def goods(self, goods: Any) -> None:
        self.put("data", as_json(goods))

    def filled(self, field: str, value: Any) -> Any:
        return as_json(self._decoded(value)) if field == "data" else value

    def _decoded(self, data: Any) -> Any:
        trade = self.campaign.system.trade
        assert trade is not None
        kept = self.status in (self.Status.STASH, self.Status.LOOT)
        return msgspec.convert(data, trade.stash if kept else Shop)

    @property
    def is_open(self) -> bool:
        return self.status == self.Status.OPEN
