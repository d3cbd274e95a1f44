from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Self

import msgspec
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils.functional import cached_property

from campaigns.game import GAMES
from campaigns.log.changes import as_json
from campaigns.models import Entry, Member, Tracked
from campaigns.models.tracked import KEY_LENGTH
from campaigns.viewer import Viewer
from common.ordering import InOrder
from rules import counters, effects, sheets
from rules.outcome import Actor
from rules.refusal import Refusal
from rules.report import Allegiance
from rules.system import Condition, System, Track, Vital
from rules.ticking import bound_to_turns

USUAL_SIDES: dict[str, Allegiance] = {"player": "", "npc": "neither", "creature": "foes"}
PARTY_KINDS = ("player", "companion")  # Those whom the players know, and play.
NOTES_LENGTH = 20_000
MAX_IN_SECTION = 200
MAX_CHARACTERS = 100  # In the party at once, with its companions. The retired do not count.


class DecodedSheet:
    """A stored sheet, decoded once for all the copies of its row."""

    def __init__(self, data: Any, system: System[Any, Any]) -> None:
        self.data, self._system = data, system
        self.sheet = msgspec.convert(data, system.sheet)

    @cached_property
    def condition(self) -> Condition:
        return self._system.condition(self.sheet)

    @cached_property
    def vitals(self) -> tuple[Vital, ...]:
        return tuple(self._system.vitals(self.sheet))


class CharacterQuerySet(models.QuerySet["Character"]):
    def existing(self) -> Self:
        return self.filter(void=False)

    def party(self) -> Self:
        return self.existing().filter(kind=Character.Kind.PLAYER, status=Character.Status.ACTIVE)

    def party_and_companions(self) -> Self:
        return self.existing().filter(kind__in=PARTY_KINDS, status=Character.Status.ACTIVE)

    def in_play(self) -> Self:
        """The party, its companions and the NPCs, but no drafts, retired or creatures.

        They come in no order, since sorting names is slow in Postgres.
        """
        active = self.existing().filter(status=Character.Status.ACTIVE)
        return active.exclude(kind=Character.Kind.CREATURE).order_by()

    def held_by(self, viewer: Viewer) -> Self:
        """The characters whose sheets the viewer may read, edit and act with."""
        characters = self.existing()
        if viewer.is_rm:
            return characters
        return characters.filter(Q(player=viewer.member) | Q(borrower=viewer.member))

    def known_to(self, viewer: Viewer) -> Self:
        """The characters whose name, portrait and condition the viewer may see outside a fight."""
        characters = self.existing()
        return characters if viewer.is_rm else characters.filter(kind__in=PARTY_KINDS)


class Character(Tracked):
    """Anyone with a sheet. Each copy of a creature in a fight has one of its own."""

    class Kind(models.TextChoices):
        PLAYER = "player", "Player's character"
        COMPANION = "companion"  # An NPC or a creature that the RM has given to a player.
        NPC = "npc", "NPC"
        CREATURE = "creature"

    class Status(models.TextChoices):
        DRAFT = "draft", "Being made"
        ACTIVE = "active"
        RETIRED = "retired"

    campaign = models.ForeignKey("campaigns.Campaign", models.CASCADE, related_name="characters")
    name = models.CharField(max_length=70)
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.PLAYER)
    status = models.CharField(max_length=10, choices=Status, default=Status.ACTIVE)
    player = models.ForeignKey(Member, models.SET_NULL, null=True, related_name="characters")
    borrower = models.ForeignKey(Member, models.SET_NULL, null=True, related_name="borrowed")
    data = models.JSONField(help_text="The game's sheet. Read and write it through `sheet`.")
    notes = models.TextField(blank=True, max_length=NOTES_LENGTH)
    companion_notes = models.TextField(
        blank=True,
        max_length=NOTES_LENGTH,
        help_text="What a companion's player reads and writes. Its `notes` stay the RM's.",
    )
    joined = models.PositiveIntegerField(
        default=0, help_text="The log's length when it became a companion, or else 0."
    )
    portrait = models.CharField(max_length=KEY_LENGTH, blank=True, help_text="An image's key.")
    choices = models.JSONField(default=dict, help_text="A draft's creation form, as last typed.")

    undoable_fields = ("void", "name", "status", "data", "kind", "player_id", "joined")
    objects = CharacterQuerySet.as_manager()

    class Meta(Tracked.Meta):
        ordering = [InOrder("name"), "id"]
        indexes = [models.Index(fields=["campaign", "kind"], name="character_kind")]
        constraints = [
            *Tracked.Meta.constraints,
            models.CheckConstraint(
                condition=Q(kind="player")
                | Q(kind="companion", borrower=None)
                | Q(player=None, borrower=None),
                name="only_the_party_has_players",
            ),
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("sheet", args=[self.campaign_id, self.key])

    @property
    def sheet(self) -> Any:
        return self._decoded().sheet

    @sheet.setter
    def sheet(self, sheet: Any) -> None:
        data = as_json(sheet)
        if self.data is not None:
            self._insist_room(data)
            if getattr(self, "logged", {}).get("data") is self.data:
                # Fill in the old sheet's defaults, so that newer fields are not logged as changes.
                self.logged["data"] = as_json(self.sheet)
                self.__dict__["earlier"] = self.logged["data"], self.sheet
        try:
            # Decode it now, so that a sheet that breaks its limits is never stored.
            self.__dict__["decoded"] = DecodedSheet(data, self.campaign.system)
        except msgspec.ValidationError as error:
            raise Refusal(f"That is more than {self.name}'s sheet can hold: {error}.") from None
        self.data = data

    @property
    def condition(self) -> Condition:
        return self._decoded().condition

    @property
    def vitals(self) -> tuple[Vital, ...]:
        return self._decoded().vitals

    @property
    def borne(self) -> Mapping[str, Any]:
        """The character's effects, including hidden ones."""
        return effects.borne(self.sheet)

    @property
    def is_with_party(self) -> bool:
        """A player's character or a companion. The RM plays all others, and keeps them secret."""
        return self.kind in PARTY_KINDS

    @property
    def is_companion(self) -> bool:
        return self.kind == self.Kind.COMPANION

    @property
    def shared_notes_field(self) -> str:
        """The field of the notes that anyone who holds the sheet may read."""
        return "companion_notes" if self.is_companion else "notes"

    @property
    def shared_notes(self) -> str:
        return str(getattr(self, self.shared_notes_field))

    @property
    def has_stat_block(self) -> bool:
        """Whether its name opens a stat block, and not its sheet."""
        is_kind = self.kind in (self.Kind.CREATURE, self.Kind.COMPANION)
        return is_kind and GAMES[self.campaign.game].figures is not None

    @property
    def dice_hidden(self) -> bool:
        return self.campaign.hide_creature_dice and not self.is_with_party

    def actor(self, *, hidden: bool = False, side: Allegiance | None = None) -> Actor[Any]:
        # The rules treat a companion as they do a player's character.
        kind: Any = self.Kind.PLAYER.value if self.is_with_party else self.kind
        side = USUAL_SIDES[kind] if side is None else side
        return Actor(self.key, self.name, self.sheet, kind, hidden, self.dice_hidden, side)

    def twin(self) -> "Character":
        """An unsaved copy with a new key, and no player."""
        fields = ("campaign", "name", "kind", "status", "data", "notes", "portrait", "choices")
        return Character(**{field: getattr(self, field) for field in fields})

    def was_stored_with(self, decoded: DecodedSheet) -> None:
        """For a row that was loaded without its sheet."""
        self.data = self.logged["data"] = decoded.data
        self.__dict__["decoded"] = decoded

    def is_played_by(self, member: Member) -> bool:
        return member.id in (self.player_id, self.borrower_id)

    def is_held_by(self, viewer: Viewer) -> bool:
        return viewer.is_rm or self.is_played_by(viewer.member)

    def in_the_log(self, viewer: Viewer) -> Q:
        """The entries that concern it. To a player, a companion has no past."""
        concerned = Q(cast__contains=[self.key])
        is_whole = viewer.is_rm or not self.joined
        return concerned if is_whole else concerned & Q(number__gt=self.joined)

    def insist_room_in_party(self) -> None:
        others = self.campaign.characters.party_and_companions().exclude(pk=self.pk)
        if self.is_with_party and others.count() >= MAX_CHARACTERS:
            raise Refusal(f"{MAX_CHARACTERS} characters are in play already. Retire one first.")

    def insist_possible(self) -> None:
        was = self.logged["status"], self.logged["kind"]
        if self.status == self.Status.ACTIVE and was != (self.status, self.kind):
            self.insist_room_in_party()

    def filled(self, field: str, value: Any) -> Any:
        shape = self.campaign.system.sheet
        return as_json(msgspec.convert(value, shape)) if field == "data" else value

    def moved(self, before: dict[str, Any]) -> Iterable[str]:
        if before["void"]:
            return ()
        moved = self.differences(self._sheet_in(before), self.sheet, before["status"])
        # Whatever it does next rests on whether it is a companion.
        return moved if before["kind"] == self.kind else sorted({*moved, "state", "kind"})

    def differences(self, old: Any, new: Any, old_status: str = "") -> list[str]:
        """The aspects in which two of its sheets differ."""
        was = self._undo_dependencies(old, old_status or self.status)
        now = self._undo_dependencies(new, self.status)
        return sorted(name for name in was.keys() | now.keys() if was.get(name) != now.get(name))

    def ledger(self, entry: Entry, before: dict[str, Any]) -> Iterator["XpEntry"]:
        """A row for the XP awarded and one for any other change, so the XP log adds up."""
        if self.kind == self.Kind.CREATURE:
            return
        old, new = self._tracks(before), self._tracks(self.state())
        for key in sorted(old.keys() | new.keys()):
            was, now = old.get(key), new.get(key)
            awards = [a for a in entry.report.awards if (a.character, a.track) == (self.key, key)]
            if was == now:
                continue
            track = now or old[key]._replace(level=0, xp=0)
            earned = sum(award.amount for award in awards)
            rest = track.xp - (was.xp if was else 0) - earned
            row = {"character": self, "entry": entry, "track": key, "name": track.name}
            if earned:
                level = was.level if was else track.level
                yield XpEntry(**row, amount=earned, level=level, reason=entry.report.title[:200])
            if rest or was is None or was.level != track.level:
                reason = f"Level {track.level}" if earned and track.level else entry.report.title
                yield XpEntry(**row, amount=rest, level=track.level, reason=reason[:200])

    def _decoded(self) -> DecodedSheet:
        decoded: DecodedSheet | None = self.__dict__.get("decoded")
        if decoded is None or decoded.data is not self.data:
            decoded = self.__dict__["decoded"] = DecodedSheet(self.data, self.campaign.system)
        return decoded

    def _insist_room(self, data: dict[str, Any]) -> None:
        for field, held in data.items():
            is_long = isinstance(held, dict) and len(held) > MAX_IN_SECTION
            if is_long and len(held) > len(self.data.get(field) or ()):
                raise Refusal(f"A sheet holds {MAX_IN_SECTION} of these at most.")

    def _tracks(self, state: dict[str, Any]) -> dict[str, Track]:
        if state["void"] or state["status"] == self.Status.DRAFT:
            return {}
        return self.campaign.system.tracks(self._sheet_in(state))

    def _undo_dependencies(self, sheet: Any, status: str) -> dict[str, object]:
        game = GAMES[self.campaign.game]
        own, condition = game.undo_dependencies(sheet), game.system.condition(sheet)
        if isinstance(sheet, sheets.Sheet):
            shared = _read_by_abilities(sheet)
            own = {**own, **{aspect: (own.get(aspect), shared[aspect]) for aspect in shared}}
        return {
            **own,
            **{f"effect {key}": each for key, each in effects.borne(sheet).items()},
            "state": (status, condition.able, condition.gone, own.get("state")),
            "turn": (condition.able, bound_to_turns(sheet), sheets.actions_a_turn(sheet)),
            "vitals": (game.system.vitals(sheet), condition),
        }

    def _sheet_in(self, state: dict[str, Any]) -> Any:
        if state["data"] is self.data:
            return self.sheet
        data, sheet = self.__dict__.get("earlier", (None, None))
        return sheet if data is state["data"] else msgspec.convert(state["data"], type(self.sheet))


def _read_by_abilities(sheet: Any) -> dict[str, object]:
    """What adds to the aspects that a game gives in its `undo_dependencies`."""
    gear = sheet.gear.values()
    kept = [g for g in gear if g.resistances or (sheets.is_active(g) and not g.cost.consumed)]
    return {
        "abilities": (sheet.nature.resistances, effects.worn(sheet)),
        "arms": (sheet.abilities, kept, sheet.formula_inputs),
        "dates": counters.timed(sheet),
        "refills": counters.refilling(sheet),
    }


class XpEntry(models.Model):
    """A movement on one track of a sheet. A track's amounts add up to the XP that it holds."""

    character = models.ForeignKey(Character, models.CASCADE, related_name="xp_log")
    entry = models.ForeignKey(Entry, models.DO_NOTHING, related_name="xp_entries")
    track = models.CharField(max_length=200)
    name = models.CharField(max_length=60)
    amount = models.IntegerField()
    level = models.IntegerField(null=True, help_text="After the movement, if the track has levels.")
    reason = models.CharField(max_length=200)

    class Meta:
        verbose_name_plural = "XP entries"
