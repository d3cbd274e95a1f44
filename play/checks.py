"""Logging a check for its audience, and revealing one that was hidden."""

from collections.abc import Container, Iterable, Sequence
from typing import Any

from msgspec import structs

from campaigns.commands import Command, Key
from campaigns.game import GAMES
from campaigns.log.cards import may_reveal
from campaigns.log.events import Acted, EntryKind
from campaigns.log.wording import dice_alone, title_about
from campaigns.models import Audience, Entry
from campaigns.refusals import Forbidden
from campaigns.viewer import Viewer
from campaigns.writing import NOTED, Action
from characters import outcomes
from characters.models import Character
from play.access import entry_of
from play.recording import record
from play.table import TableState
from rules.outcome import Actor, Outcome
from rules.refusal import Refusal
from rules.report import Award, Line, Part

XP_TOPICS = ("xp", "level")


def log_check(
    action: Action,
    outcome: Outcome[Any],
    cast: Sequence[Character],
    audience: str = Audience.PUBLIC,
    *,
    challenge: str = "",
    called: bool = False,
) -> Entry:
    """Log a check by `cast[0]`. XP would give away a hidden result, so it waits for the reveal."""
    keys = [character.key for character in cast]
    told = {Audience.PUBLIC: keys, Audience.PRIVATE: keys[:1]}.get(Audience(audience), [])
    held = withhold(outcome, told)
    if held and audience == Audience.SECRET:
        outcome.note("The XP waits until this is revealed.", "xp")
    return record(
        action,
        EntryKind.CHECK,
        outcome,
        cast,
        Acted(keys[0], tuple(keys[1:]), challenge or None, called),
        held=held,
        audience=audience,
        readers=[action.member.key, keys[0]],
    )


def withhold(outcome: Outcome[Any], told: Container[str]) -> tuple[Award, ...]:
    """Drop the outcome's changes to characters who are not `told`, and return their XP."""
    held = tuple(award for award in outcome.awards if award.character not in told)
    outcome.awards = [award for award in outcome.awards if award.character in told]
    outcome.actors = {key: actor for key, actor in outcome.actors.items() if key in told}
    outcome.parts = [
        part
        for part in outcome.parts
        if not (isinstance(part, Line) and part.topic in XP_TOPICS and part.about not in told)
    ]
    return held


def revealable(viewer: Viewer, key: str) -> Entry:
    entry = entry_of(viewer, key)
    if not may_reveal(viewer, entry):
        raise Forbidden("Only a hidden roll can be revealed, and only your own.")
    return entry


class Reveal(Command, tag="entry.reveal"):
    """Show everyone the result that stands, and give any held XP to the sheet as it is now."""

    for_players = True
    entry: Key
    words: bool = True  # If not, dice from the chat are shown without what was typed with them.

    def run(self, action: Action) -> Entry:
        entry, words = revealable(action.viewer, self.entry), self.words
        standing = action.campaign.entries.as_they_stand().filter(pk=entry.pk).first()
        if standing is None:
            raise Refusal("That roll has been undone.")
        for sequel in entry.sequels.standing():
            if sequel.kind == EntryKind.REVEAL:
                raise Refusal("That roll has been revealed already.")
            words &= sequel.kind != EntryKind.WITHDRAWAL
            action.follow(sequel)
        report, event = standing.amounts_to, entry.happened
        if entry.kind == EntryKind.DICE and not words:
            report, event = dice_alone(report, entry.author.name), NOTED
        title = title_about(EntryKind.REVEAL, report.title, action.system.referee)
        outcome: Outcome[Any] = Outcome(title, report.verdict, report.tone)
        secret = entry.audience == Audience.SECRET
        outcome.parts = [part for part in report.parts if not (secret and _says_xp_waits(part))]
        outcome.steps, outcome.side = list(report.steps), report.side
        cast = list(action.campaign.characters.existing().filter(key__in=entry.cast))
        actors = actors_in(action, entry, cast)
        for award in report.held:
            action.system.award(outcome, outcome.latest(actors[award.character]), award)
        if secret:
            GAMES[action.campaign.game].revealed(outcome, actors)
        awards = (*report.awards, *outcome.awards)
        whole = structs.replace(
            outcome.report(), awards=awards, basis=report.basis, ruled=report.ruled
        )
        log: dict[str, Any] = {"about": entry, "shown": entry.shown, "rollers": entry.rollers}
        return outcomes.record(action, EntryKind.REVEAL, outcome, cast, event, result=whole, **log)


def actors_in(action: Action, entry: Entry, cast: Iterable[Character]) -> dict[str, Actor[Any]]:
    """The actors for a reveal of `entry` or a ruling on it. An unnamed NPC stays unnamed."""
    table = TableState(action.campaign)
    return {
        character.key: table.actor(character)
        if character.key in entry.shown
        or (character.is_with_party and character.joined < entry.number)
        else character.actor(hidden=True)
        for character in cast
    }


def _says_xp_waits(part: Part) -> bool:
    """A secret roll has no other line about XP."""
    return isinstance(part, Line) and part.topic == "xp"
