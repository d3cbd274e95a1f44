"""The kinds of log entry, and the structured facts that each stores beside its report."""

from datetime import datetime
from typing import Annotated, Literal

from django.db import models
from msgspec import Meta, Struct

Key = Annotated[str, Meta(pattern=r"^[a-z0-9]{10}\Z")]


class EntryKind(models.TextChoices):
    # Outside the game.
    CHAT = "chat"
    HANDOUT = "handout"
    NARRATION = "narration"
    NIGHT = "night"
    MEMBERSHIP = "membership"
    SETTINGS = "settings"
    CATALOGUE = "catalogue"
    NOTES = "notes"
    # Sheets.
    CHARACTER = "character"
    EDIT = "edit"
    GIFT = "gift"
    MONEY = "money"
    TRAINING = "training"
    XP = "xp", "XP"
    FATE = "fate"
    EFFECT = "effect"
    ITEM = "item"
    COUNTER = "counter"
    # Rolls and time.
    DICE = "dice"
    CALL = "call"
    CHECK = "check"
    HAZARD = "hazard"  # A trap, or a called roll with results.
    TIME = "time"
    REST = "rest"
    # Fights.
    FIGHT = "fight"
    ROUND = "round"
    TURN = "turn"
    ATTACK = "attack"
    POWER = "power"
    SPELL = "spell"
    WOUND = "wound"
    DEATH = "death"
    # Sequels, which are about an earlier entry.
    UNDO = "undo"
    WITHDRAWAL = "withdrawal"
    CORRECTION = "correction"
    REVEAL = "reveal"
    RULING = "ruling"


ROLLS = (EntryKind.CHECK, EntryKind.DICE)
# These show only in the card of the entry that they are about.
AMENDMENTS = (EntryKind.WITHDRAWAL, EntryKind.CORRECTION)
# Secret entries of these kinds, outside a fight, count as the RM's preparation.
PREPARATIONS = (
    EntryKind.CHARACTER,
    EntryKind.EDIT,
    EntryKind.FIGHT,
    EntryKind.GIFT,
    EntryKind.MONEY,
    EntryKind.NOTES,
)
BLOWS = (EntryKind.ATTACK, EntryKind.POWER, EntryKind.SPELL)


class Fact(Struct, frozen=True, omit_defaults=True, tag=str.lower):
    pass


class Who(Struct, frozen=True, omit_defaults=True):
    key: str
    name: str  # At the time.
    unseen: bool = False


class Noted(Fact, frozen=True):
    """There is nothing to know beyond its kind, its cast and its report."""


class Span(Struct, frozen=True, omit_defaults=True):
    """A part of a message's text that is a link, a mention or a roll."""

    start: int
    stop: int
    kind: Literal["link", "mention", "roll"]
    target: str = ""  # Of a link, as `kind:key`. If blank, it is looked up by its text.


class Said(Fact, frozen=True):
    to: Key | None = None  # The member whispered to.
    manner: Literal["", "speech", "deed"] = ""  # With neither, it is out of character.
    name: str = ""  # The speaker's, at the time.
    speaker: Key | None = None  # The character, if it is more than a name.
    portrait: Key | None = None
    spans: tuple[Span, ...] = ()
    hails: tuple[Key, ...] = ()  # The members who are mentioned or answered.
    answers: Key | None = None  # The entry that it quotes.
    whisper: bool = False  # Hidden dice that are sent to their reader as a message.


class Acted(Fact, frozen=True):
    actor: Key
    targets: tuple[Key, ...] = ()
    challenge: Key | None = None  # The one that the RM called this roll for.
    called: bool = False  # The RM called for it, whether or not for a challenge.


class Scored(Fact, frozen=True):
    """A success or a failure that the RM gave in a challenge, with no roll."""

    challenge: Key
    succeeded: bool


class Concluded(Fact, frozen=True):
    """A challenge was put away. How it ended is read from its rolls, which a ruling may change."""

    challenge: Key


class Looted(Fact, frozen=True):
    """Things or coins came to the party from outside it. It names nothing that is secret."""

    things: tuple[str, ...] = ()  # As they were called at the time, with their numbers.
    coins: Annotated[int, Meta(ge=0, le=10**15)] = 0  # Of the smallest kind.
    to: tuple[Who, ...] = ()  # With nobody, it went into the stash.
    shared: bool = False  # They divided it. Otherwise each got all of it.


class Improved(Fact, frozen=True):
    """A level was bought, in a game where only its holder is told which."""

    who: Who
    skill: str  # Its name at the time.


class Visited(Fact, frozen=True):
    scene: Key


class Advanced(Fact, frozen=True):
    """One `step` of a quest was done, or else the quest itself came `to` an end."""

    page: Key
    step: str = ""
    to: Literal["", "done", "failed"] = ""


class Dealt(Fact, frozen=True):
    """Something was bought or sold."""

    customer: Key
    shop: Key


class Decided(Fact, frozen=True):
    """The RM's answer to what a result left open: a death, or where a hit lands."""

    character: Key


class Passage(Fact, frozen=True):
    character: Key
    to: Literal["active", "retired", "discarded"]


class FightBegan(Fact, frozen=True):
    foes: tuple[Who, ...] = ()
    scene: Key | None = None  # The one that it put on the table.


class Left(Fact, frozen=True):
    character: Key


class FightEnded(Fact, frozen=True):
    rounds: int
    fallen: tuple[Who, ...] = ()
    standing: tuple[Who, ...] = ()
    left: tuple[Who, ...] = ()


class Shown(Fact, frozen=True):
    page: Key
    was: Literal["", "secret", "private"] = ""  # Its audience, if this opened it to everyone.


class Tidied(Fact, frozen=True):
    """Some of what the RM prepared was deleted or hidden together."""

    material: Literal["item", "npc", "fight", "shop", "scene", "page"]
    to: Literal["deleted", "hidden"]
    were: dict[Key, str] = {}  # How each was, where the entry's changes do not say.


class NightPlanned(Fact, frozen=True):
    date: Annotated[datetime, Meta(tz=True)]
    off: bool = False  # That date no longer stands.
    lead: str = ""  # The title before the date, so that the date can be shown in local time.


class NightsProposed(Fact, frozen=True):
    pass


class NightEnded(Fact, frozen=True):
    night: Key


class Ruled(Fact, frozen=True):
    step: int = 0
    result: str = ""  # One of the game's alternatives. With none, the ruling is words alone.


Event = (
    Noted
    | Said
    | Acted
    | Scored
    | Concluded
    | Looted
    | Improved
    | Visited
    | Advanced
    | Dealt
    | Decided
    | Passage
    | FightBegan
    | Left
    | FightEnded
    | Shown
    | Tidied
    | NightPlanned
    | NightsProposed
    | NightEnded
    | Ruled
)
