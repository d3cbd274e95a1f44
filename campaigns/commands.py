"""The one way to change a campaign: make a `Command`, and `execute` it.

Pages, samples, tests and the benchmark are all callers. So whatever guards a secret or a
permission belongs in the command, and never in a view or in a form's choices.
"""

from collections.abc import Container, Mapping, Sequence
from contextlib import suppress
from typing import Annotated, Any, ClassVar, NamedTuple

import msgspec
from django.db import InternalError, connection, transaction
from psycopg.errors import ReadOnlySqlTransaction

from campaigns import snapshots
from campaigns.game import GAMES
from campaigns.locking import locked
from campaigns.models import Entry
from campaigns.refusals import Forbidden, Invalid, NotFound
from campaigns.viewer import Viewer
from campaigns.writing import Action
from rules.dice import Dice, TypedDice
from rules.outcome import EVERY_OBJECTION
from rules.refusal import Objection, Refusal

# Of a row, such as a character or a page, or of a thing, such as a skill or a weapon.
Key = Annotated[str, msgspec.Meta(max_length=250)]


class Command(msgspec.Struct, tag_field="command", forbid_unknown_fields=True):
    """Its fields are its arguments, and their annotations are the limits that `execute` checks.

    Give each a `tag`, such as "clock.move". A tag that begins with a game's slug, such as
    "talishar.attack", confines the command to campaigns of that game.
    """

    for_players: ClassVar[bool] = False  # Otherwise only an RM may send it.
    while_archived: ClassVar[bool] = False
    # It holds what only the server can make, such as a picture that has been checked and shrunk.
    is_internal: ClassVar[bool] = False

    def run(self, action: Action) -> Any:
        """Look up each key among what `action.viewer` may use, apply the rule, and log."""
        raise NotImplementedError

    def odds(self, action: Action) -> Mapping[str, Any]:
        """What its sender may know of how it is likely to go. It rolls and changes nothing."""
        return {}


class Result(NamedTuple):
    viewer: Viewer
    entries: list[Entry]
    value: Any  # Whatever `run` returned.
    changed: frozenset[str] | None  # As in `notify.Notice`.


class DryRun(NamedTuple):
    odds: Mapping[str, Any]
    objections: list[Objection]
    refusal: Refusal | None = None  # One that nobody can overrule.


def execute(
    viewer: Viewer,
    command: Command,
    *,
    waive: Container[str] = (),
    faces: Sequence[int] = (),
    dice: Dice | None = None,
) -> Result:
    """Lock, authorise, run and log. A `Refusal` leaves the database as it was.

    `waive` has the codes of the objections that an RM overrules, and `faces` are physical dice.
    """
    with locked(viewer) as sender:
        action = _authorised(sender, command, dice or Dice())
        if sender.is_rm:
            action.context.waived = waive
        if faces:
            if not sender.may_type_dice:
                raise Refusal("This campaign rolls its dice on the server.", "typed-dice")
            action.context.typed_dice = TypedDice(faces)
        value = command.run(action)
        assert sender.hold
        notice = action.save(*sender.hold.unsaved)
        sender.hold.unsaved.clear()
    return Result(sender, action.entries, value, notice.changed)


def dry_run(viewer: Viewer, command: Command) -> DryRun:
    """Its odds, and all that would be objected to before it rolls a die or writes a row.

    It takes no lock, since Postgres is told to allow no writing.
    """
    odds: Mapping[str, Any] = {}
    refusal, objections = None, dict[str, str]()
    with suppress(_FirstRoll), transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("SET LOCAL transaction_read_only = on")
        try:
            action = _authorised(_afresh(viewer), command, _NoDice())
            action.is_dry_run = True
            action.context.waived, objections = EVERY_OBJECTION, action.context.overruled
            odds = command.odds(action)
            command.run(action)
        except Refusal as refused:
            refusal = refused
        except InternalError as error:
            if not isinstance(error.__cause__, ReadOnlySqlTransaction):
                raise
        transaction.set_rollback(True)
    return DryRun(odds, [Objection(*each) for each in objections.items()], refusal)


def game_of(kind: type[Command]) -> str:
    """The slug of the game that the command belongs to, or "" if all games share it."""
    prefix, _, _ = str(kind.__struct_config__.tag).partition(".")
    return prefix if prefix in GAMES else ""


def insist_may_send(viewer: Viewer, kind: type[Command]) -> None:
    if not kind.for_players:
        viewer.insist_rm()
    if game_of(kind) not in ("", viewer.campaign.game):
        raise Forbidden("That belongs to another game.")


def _afresh(viewer: Viewer) -> Viewer:
    """With rows of its own, because a command changes the rows that it is given."""
    campaign = snapshots.campaign_now(viewer.campaign.pk)
    for seat in snapshots.SEATS.of(campaign) if campaign else ():
        if seat == viewer.member and not seat.removed:
            return Viewer(seat)
    raise NotFound


def _authorised(viewer: Viewer, command: Command, dice: Dice) -> Action:
    insist_may_send(viewer, type(command))
    if viewer.campaign.archived and not command.while_archived:
        raise Refusal("This campaign is archived, so nothing in it can change.", "archived")
    if not command.is_internal:
        _insist_well_formed(command)
    return Action(viewer, dice)


def _insist_well_formed(command: Command) -> None:
    """A struct checks its annotations only when it is decoded."""
    try:
        encoded = msgspec.json.encode(command, enc_hook=str)
        msgspec.json.decode(encoded, type=type(command))
    except (msgspec.ValidationError, UnicodeError) as error:
        raise Invalid(str(error)) from None
    if rb"\u0000" in encoded.replace(rb"\\", b""):
        raise Invalid("Text cannot hold a null character.")


class _FirstRoll(Exception):
    pass


class _NoDice(Dice):
    def roll(self, sides: int) -> int:
        raise _FirstRoll
