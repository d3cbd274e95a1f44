"""Undo, and the RM's rulings. An overruled roll stays in the log, with the ruling beside it."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Annotated, Any

from msgspec import Meta, structs

from campaigns.commands import Command, Key
from campaigns.game import GAMES
from campaigns.log import undo
from campaigns.log.cards import may_overrule
from campaigns.log.changes import changes_by
from campaigns.log.events import Decided, EntryKind, Ruled
from campaigns.log.wording import title_about
from campaigns.models import Audience, Entry
from campaigns.refusals import Forbidden
from campaigns.viewer import Viewer
from campaigns.writing import Action
from characters.outcomes import record
from play.access import entry_of
from play.checks import XP_TOPICS, actors_in, withhold
from rules.outcome import Outcome
from rules.refusal import Refusal
from rules.report import EVERYONE, RM, Award, Heading, Line, Part, Report, Roll
from rules.system import Condition

RULING_LENGTH = 2000


def open_to_ruling(viewer: Viewer, key: str) -> Entry:
    """The entry to rule on, with earlier rulings applied. For a revealed roll, it is the reveal."""
    entry = entry_of(viewer, key)
    revealed = entry.sequels.filter(kind=EntryKind.REVEAL).as_they_stand().first()
    if not (found := revealed or Entry.objects.as_they_stand().filter(pk=entry.pk).first()):
        raise Refusal("That roll has been undone.")
    if not may_overrule(viewer, found):
        raise Forbidden("Only the result of a roll that has been shown can be ruled on.")
    if found.amounts_to.ruled and not alternatives(viewer.campaign.game, found):
        raise Refusal("That has a ruling already. Undo that one first.")
    return found


def alternatives(game: str, entry: Entry) -> dict[int, dict[str, str]]:
    """The other results that the RM could rule, by step. Step 0 is the entry as a whole."""
    steps = enumerate((entry.amounts_to, *entry.amounts_to.steps))
    found = {n: GAMES[game].alternatives(step) for n, step in steps if not step.ruled}
    return {n: results for n, results in found.items() if results}


def resting_on(entry: Entry, step: int, result: str) -> list[Entry]:
    """The entries that this ruling would undo: later RM decisions, and all that depend on them."""
    if not entry.undoable:
        return []
    chained = undo.UndoSet()
    chained.add(entry)
    affected = set(entry.cast)
    if step:
        parts = [part for part in entry.amounts_to.parts if part.step == step]
        rollers = {part.character for part in parts if isinstance(part, Roll)}
        affected &= rollers | {part.about for part in parts if isinstance(part, Line)}
    later = Entry.objects.filter(
        campaign_id=entry.campaign_id, number__gt=entry.number, cast__overlap=list(affected)
    )
    decisions = later.filter(event__type="decided").standing().order_by("number")
    found = [decision for decision in decisions if chained.is_needed_by(decision)]
    ruled_on = entry.amounts_to.steps[step - 1] if step else entry.amounts_to
    found = _in_the_way(found, ruled_on, result) if found else []
    return undo.chain(*found) if found else []


def _in_the_way(decisions: list[Entry], report: Report, result: str) -> list[Entry]:
    """The decisions that conflict with `result`, found by reverting each on a copy of its sheet."""
    campaign = decisions[0].campaign
    found: list[Entry] = []
    rows = campaign.characters.filter(key__in={each.cast[0] for each in decisions})
    copies = {character.key: character for character in rows}
    for decision in reversed(decisions):
        copy = copies[decision.cast[0]]
        if GAMES[campaign.game].in_the_way(report, result, copy.actor()):
            found.insert(0, decision)
            for change in changes_by(decision):
                if change.key == copy.key:
                    change.revert(copy)
    return found


class Undo(Command, tag="entry.undo"):
    """Undo an entry and all that builds on it. Undoing a ruling restores what the ruling undid."""

    for_players = True
    entry: Key
    through: Key = ""  # The last entry that the sender agreed to lose, if more would go.

    def run(self, action: Action) -> None:
        chain = undo.chain_for(action.viewer, entry_of(action.viewer, self.entry))
        if (self.through or self.entry) != chain[-1].key:
            raise Refusal("More has happened since. This is what would go now.", "undoes-more")
        undo.undo(action, chain)
        if chain[0].kind == EntryKind.RULING:
            action.flush()
            undone = action.campaign.entries.filter(key__in=chain[0].reads, event__type="decided")
            undo.redo(action, list(undone.order_by("number")))


class MakeRuling(Command, tag="entry.rule"):
    """`result` is one of that step's `alternatives`. Without it, the ruling is `words` alone."""

    entry: Key
    words: Annotated[str, Meta(max_length=RULING_LENGTH)] = ""
    result: Key = ""
    step: Annotated[int, Meta(ge=0)] = 0
    through: Key = ""  # As for `Undo`. It is needed if more than the RM's decisions would go.

    def run(self, action: Action) -> Entry:
        entry, game = open_to_ruling(action.viewer, self.entry), GAMES[action.campaign.game]
        before, result, words = entry.amounts_to, self.result, self.words
        step = self.step if result else 0
        if not (result or words):
            raise Refusal("Say what you rule.")
        if result and result not in alternatives(action.campaign.game, entry).get(step, ()):
            raise Refusal("That has a ruling already. Undo that one first.")
        if result and (decided := resting_on(entry, step, result)):
            only_decisions = all(isinstance(each.happened, Decided) for each in decided)
            if not only_decisions and self.through != decided[-1].key:
                raise Refusal(
                    "More rests on that result. This is what would be undone.", "undoes-more"
                )
            undo.undo(action, decided)
            action.flush()
            for undone in decided:
                action.follow(undone)
        ruled_on = before.steps[step - 1] if step else before
        cast = list(action.campaign.characters.filter(key__in=entry.cast))
        audience, readers = _audience(entry, ruled_on)
        outcome: Outcome[Any] = Outcome("")
        after = None
        if result:
            outcome = game.overrule(
                ruled_on, actors_in(action, entry, cast), result, action.context
            )
            held = withhold(outcome, readers) if entry.audience == Audience.PRIVATE else ()
            conditions = {key: game.system.condition(a.sheet) for key, a in outcome.actors.items()}
            after = structs.replace(_amended(before, step, outcome, words, conditions), held=held)
            rulings = entry.sequels.filter(kind=EntryKind.RULING, result__isnull=False)
            for earlier in rulings.standing():
                action.follow(earlier)
        outcome.steps, outcome.side = [], ruled_on.side
        outcome.title = title_about(EntryKind.RULING, ruled_on.title, action.system.referee)
        if words:
            outcome.note(words, "ruling")
        log: dict[str, Any] = {"audience": audience, "readers": readers, "shown": entry.shown}
        log |= {"about": entry, "result": after}
        return record(action, EntryKind.RULING, outcome, cast, Ruled(step, result), **log)


def _audience(entry: Entry, step: Report) -> tuple[str, list[str]]:
    if step.seen_by == EVERYONE:
        return entry.audience, entry.readers
    return (Audience.SECRET, []) if step.seen_by == RM else (Audience.PRIVATE, [step.seen_by])


def _amended(
    report: Report, step: int, ruling: Outcome[Any], words: str, now: Mapping[str, Condition]
) -> Report:
    """The report as it would have been with the ruled result."""
    ruled_on = report.steps[step - 1] if step else report
    lost = {award.character for award in ruling.awards if award.amount < 0}
    passes = dict(ruling.passes)

    def amended(part: Part) -> Iterator[Part]:
        match part:
            case _ if part.step != step:
                yield part
            case Heading() if step:
                yield structs.replace(part, verdict=ruling.verdict, tone=ruling.tone)
            case Roll(character=key) if key in passes and part.passed is not None:
                passes[key] -= 1
                yield structs.replace(part, passed=passes[key] >= 0)
            case Line(topic=topic, about=key) if topic in XP_TOPICS and key in lost:
                pass
            case Line(topic="level") if ruling.tone == "bad":
                pass
            case Line(topic="death", about=key) if key in now and not now[key].gone:
                pass
            case Line(topic="fall", about=key) if key in now and now[key].able:
                pass
            case _:
                yield part

    followed = [
        structs.replace(part, step=step, seen_by=ruled_on.seen_by or part.seen_by)
        for part in (*ruling.parts, *([Line(words, "ruling")] if words else []))
        if not (isinstance(part, Line) and part.topic == "xp" and part.about in lost)
    ]
    changes: dict[str, Any] = {"verdict": ruling.verdict, "tone": ruling.tone, "ruled": True}
    if step:
        steps = list(report.steps)
        steps[step - 1] = structs.replace(ruled_on, **changes)
        changes = {"steps": tuple(steps)}
    parts = (*(new for part in report.parts for new in amended(part)), *followed)
    awards = _netted([*report.awards, *ruling.awards])
    return structs.replace(report, parts=parts, awards=awards, **changes)


def _netted(awards: list[Award]) -> tuple[Award, ...]:
    net: Counter[tuple[str, str]] = Counter()
    for award in awards:
        net[award.character, award.track] += award.amount
    return tuple(Award(character, track, xp) for (character, track), xp in net.items() if xp)
