"""Scenes and tokens. They are not logged, so `Stroke` and `Cue` store what undo needs."""

from typing import Annotated, Any, Self
from uuid import uuid4

import msgspec
from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.urls import reverse

from campaigns.log.changes import as_json
from campaigns.models import Campaign, Member, new_key
from campaigns.models.tracked import KEY_LENGTH
from campaigns.viewer import Viewer
from characters.models import Character
from characters.models.character import PARTY_KINDS
from common.ordering import InOrder
from scenes.fog import Fog
from scenes.grid import Grid
from scenes.lines import Line
from scenes.opening import Opening, Place
from scenes.pyramid import Point, Pyramid

NAME_LENGTH = 80
STROKES_KEPT = 100

Name = Annotated[str, msgspec.Meta(min_length=1, max_length=NAME_LENGTH, pattern=r"\S")]


def picture_path(scene: "Scene", filename: str) -> str:
    return f"scenes/{uuid4().hex}"


class SceneQuerySet(models.QuerySet["Scene"]):
    def existing(self) -> Self:
        return self.filter(deleted=False)

    def visible_to(self, viewer: Viewer) -> Self:
        scenes = self.existing().filter(campaign=viewer.campaign)
        return scenes if viewer.is_rm else scenes.filter(known=True)

    def without_drawing(self) -> Self:
        return self.defer("masks", "drawing", "prepared")

    def of_fight(self, fight: str) -> "Scene | None":
        """The scene that is shown when this fight starts."""
        return self.existing().filter(fights__contains=[fight]).first()


class Scene(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="scenes")
    key = models.CharField(max_length=KEY_LENGTH, default=new_key)
    name = models.CharField(max_length=NAME_LENGTH)
    picture = models.FileField(upload_to=picture_path, blank=True, help_text="As it was sent.")
    size = models.PositiveIntegerField(default=0, help_text="Of the picture, in bytes.")
    width = models.PositiveIntegerField()
    height = models.PositiveIntegerField()
    known = models.BooleanField(default=False, help_text="It has been shown to the players.")
    deleted = models.BooleanField(default=False)
    fights = ArrayField(
        models.CharField(max_length=KEY_LENGTH), default=list, help_text="Those that bring it up."
    )
    layout = models.JSONField(default=dict, help_text="Read and write it through `grid`.")
    masks = models.JSONField(default=dict, help_text="Read and write it through `fog`.")
    drawing = models.JSONField(default=list, help_text="Read and write it through `lines`.")
    prepared = models.JSONField(null=True, help_text="Read and write it through `opening`.")
    signals = models.JSONField(default=list, help_text="The last few pings.")

    objects = SceneQuerySet.as_manager()

    class Meta:
        ordering = [InOrder("name"), "id"]
        constraints = [models.UniqueConstraint(fields=["campaign", "key"], name="scene_key")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("scene", args=[self.campaign_id, self.key])

    def add_stroke(self, by: Member, verb: str, **replaced: Any) -> "Stroke":
        stroke = self.strokes.create(by=by, verb=verb, **replaced)
        self.strokes.filter(pk__in=self.strokes.order_by("-pk")[STROKES_KEPT:]).delete()
        return stroke

    def as_it_is(self) -> Opening:
        tokens = self.tokens.filter(fight="").exclude(character__kind__in=PARTY_KINDS)
        places = {each.key: Place(*each.point, each.hidden, each.removed) for each in tokens}
        return Opening(self.masks, self.lines, places)

    def forget_strokes(self) -> None:
        """Clear the undo history as play begins, or Undo could reveal what the RM prepared."""
        self.strokes.all().delete()

    @property
    def is_shown(self) -> bool:
        return self.campaign.scene == self.key

    @property
    def pyramid(self) -> Pyramid:
        return Pyramid(self.width, self.height)

    @property
    def grid(self) -> Grid:
        return msgspec.convert(self.layout, Grid)

    @grid.setter
    def grid(self, grid: Grid) -> None:
        self.layout = as_json(grid)

    @property
    def fog(self) -> Fog:
        return Fog(self.pyramid, self.masks)

    @fog.setter
    def fog(self, fog: Fog) -> None:
        self.masks = fog.masks

    @property
    def opening(self) -> Opening | None:
        """None until it is played on, since until then it is as it was prepared."""
        return None if self.prepared is None else msgspec.convert(self.prepared, Opening)

    @opening.setter
    def opening(self, opening: Opening | None) -> None:
        self.prepared = as_json(opening)

    @property
    def lines(self) -> list[Line]:
        return msgspec.convert(self.drawing, list[Line])

    @lines.setter
    def lines(self, lines: list[Line]) -> None:
        self.drawing = as_json(lines)


class Token(models.Model):
    """A character, a plain marker or, if it leads somewhere, a pin."""

    class Size(models.IntegerChoices):
        ONE = 1, "1"
        TWO = 2, "2"
        THREE = 3, "3"
        FOUR = 4, "4"
        SIX = 6, "6"

    scene = models.ForeignKey(Scene, models.CASCADE, related_name="tokens")
    key = models.CharField(max_length=KEY_LENGTH, default=new_key)
    character = models.ForeignKey(Character, models.CASCADE, null=True, related_name="tokens")
    fight = models.CharField(
        max_length=KEY_LENGTH, blank=True, help_text="Players see it only while this one is on."
    )
    label = models.CharField(max_length=NAME_LENGTH, blank=True, help_text="A marker's name.")
    leads_to = models.CharField(max_length=40, blank=True, help_text="A pin's `kind:key`.")
    borrower = models.ForeignKey(Member, models.SET_NULL, null=True, related_name="tokens")
    x = models.PositiveIntegerField(help_text="Of its centre, in the picture's pixels.")
    y = models.PositiveIntegerField()
    size = models.PositiveIntegerField(choices=Size, default=Size.ONE, help_text="In cells.")
    hidden = models.BooleanField(default=False)
    sneaking = models.BooleanField(
        default=False, help_text="It was hidden in a fight, so its own player still sees it."
    )
    removed = models.BooleanField(default=False)
    moves = models.PositiveIntegerField(
        default=0, help_text="Those that everyone saw. It tells a screen which place is newer."
    )

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["scene", "key"], name="token_key")]

    def __str__(self) -> str:
        return f"Token {self.key}"

    @property
    def name(self) -> str:
        """Blank for a pin, which is named after what it leads to."""
        return self.character.name if self.character else self.label

    @property
    def point(self) -> Point:
        return self.x, self.y


class Stroke(models.Model):
    """One step in a map's undo history: the values that a change by the RM replaced."""

    class Verb(models.TextChoices):
        REVEAL = "reveal", "revealing an area"
        COVER = "cover", "covering an area"
        FOG = "fog", "changing the fog"  # Version 2 did not say which way.
        DRAW = "draw", "drawing a line"
        ERASE = "erase", "erasing"
        GRID = "grid", "changing the grid"
        ADD = "add", "adding"
        MOVE = "move", "moving"
        CHANGE = "change", "changing"
        HIDE = "hide", "hiding"
        SHOW = "show", "showing"
        REMOVE = "remove", "removing"
        RESET = "reset", "resetting the scene"

    scene = models.ForeignKey(Scene, models.CASCADE, related_name="strokes")
    key = models.CharField(max_length=KEY_LENGTH, default=new_key)
    by = models.ForeignKey(Member, models.SET_NULL, null=True, related_name="+")
    verb = models.CharField(max_length=10, choices=Verb, default=Verb.FOG)
    masks = models.JSONField(default=dict, help_text="Those that it changed, as they were.")
    drawn = models.CharField(max_length=KEY_LENGTH, blank=True, help_text="A line's key.")
    erased = models.JSONField(default=list, help_text="Lines.")
    layout = models.JSONField(default=dict, help_text="The grid that it replaced.")
    tokens = models.JSONField(default=dict, help_text="A `scenes.token_changes.Before`.")
    carried = models.JSONField(default=dict, help_text="By fight, the scene that it had before.")
    reset = models.JSONField(default=dict, help_text="All that resetting the scene replaced.")

    def __str__(self) -> str:
        return f"A stroke on {self.scene}"


class Cue(models.Model):
    """What one entry of a fight replaced on the scenes, so that undoing the entry restores it."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="cues")
    entry = models.PositiveIntegerField(help_text="Its number.")
    tokens = models.JSONField(default=dict, help_text="A `scenes.token_changes.Before`.")
    shown = models.ForeignKey(Scene, models.CASCADE, null=True, related_name="+")
    was_known = models.BooleanField(default=False, help_text="Of the scene that it showed.")
    replaced = models.CharField(
        max_length=KEY_LENGTH, blank=True, help_text="The scene that was on the table."
    )

    def __str__(self) -> str:
        return f"A cue of entry {self.entry}"
