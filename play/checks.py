"""Logging a check for its audience, and revealing one that was hidden."""

from collections.abc import Iterable, Sequence
from typing import Any

from msgspec import structs

from campaigns.cards import CHECK
from campaigns.models import Audience, Entry, Sequel
from campaigns.writing import Action
from characters.models import Character
from characters.outcomes import record
from play.table import Table
from rules.outcome import Actor, Outcome
from rules.refusal import Refusal
from rules.report import Line


def log_check(
    action: Action,
    outcome: Outcome[Any],
    cast: Sequence[Character],
    audience: str = Audience.PUBLIC,
) -> Entry:
    """A secret check changes no sheet, since XP would tell its player the result."""
    keys = [character.key for character in cast]
    if audience != Audience.SECRET:
        readers = [action.member.key, *keys]
        return record(action, CHECK, outcome, cast, audience=audience, readers=readers)
    report = outcome.report()
    parts = [p for p in report.parts if not (isinstance(p, Line) and p.topic in ("xp", "level"))]
    if report.awards:
        parts.append(Line("The XP waits until this is revealed."))
    report = structs.replace(report, parts=tuple(parts), awards=(), held=report.awards)
    return action.log(CHECK, report, audience=audience, cast=keys)


def reveal(action: Action, entry: Entry) -> Entry:
    """Show it to everyone, and give any XP that was held to the sheet as it is now."""
    if entry.sequels.filter(kind=Sequel.UNDO).exists():
        raise Refusal("That roll has been undone.")
    if entry.sequels.filter(kind=Sequel.REVEAL).standing().exists():
        raise Refusal("That roll has been revealed already.")
    report = entry.report
    outcome: Outcome[Any] = Outcome(f"Revealed: {report.title}", report.verdict, report.tone)
    # The last line of a roll with XP held says only that.
    outcome.parts = list(report.parts[:-1] if report.held else report.parts)
    if entry.audience == Audience.SECRET:
        outcome.basis = dict(report.basis)
    cast = {c.key: c for c in action.campaign.characters.existing().filter(key__in=entry.cast)}
    actors = actors_in(action, entry, cast.values())
    for award in report.held:
        action.system.award(outcome, outcome.latest(actors[award.character]), award)
    return record(action, Sequel.REVEAL, outcome, cast.values(), about=entry)


def actors_in(action: Action, entry: Entry, cast: Iterable[Character]) -> dict[str, Actor[Any]]:
    """For a sequel to `entry`. An NPC that it left unnamed stays so, even after its fight."""
    table = Table(action.campaign)
    return {
        character.key: table.actor(character)
        if character.kind == Character.Kind.PLAYER or character.name in entry.words
        else character.actor(hidden=True)
        for character in cast
    }
