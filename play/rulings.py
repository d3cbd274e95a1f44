"""Undo, and the RM's rulings. An overruled roll stays in the log, with the ruling beside it."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Annotated, Any

from msgspec import Meta, structs, to_builtins

from campaigns.commands import Command, Key
from campaigns.game import GAMES
from campaigns.log import undo, undo_rights
from campaigns.log.cards import may_overrule
from campaigns.log.events import ROLLS, Decided, EntryKind, Ruled
from campaigns.log.wording import title_about
from campaigns.models import Audience, Entry
from campaigns.refusals import Forbidden
from campaigns.viewer import Viewer
from campaigns.writing import Action
from characters.models import Character
from play import hindsight
from play.access import entry_of
from play.checks import XP_TOPICS, actors_in, withhold
from play.combat.lineup import Lineup
from play.recording import record
from play.table import TableState
from rules import handover
from rules.basis import target_of
from rules.further_actions import Reversal
from rules.outcome import Outcome
from rules.refusal import Refusal
from rules.report import EVERYONE, RM, Award, Heading, Line, Part, Report, Roll
from rules.system import Condition

RULING_LENGTH = 2000
# Their cards do not even say that someone unseen was among the targets.
UNAIMED = (EntryKind.HAZARD, EntryKind.WOUND)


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
    found = {n: _still_open(GAMES[game].alternatives(step), step) for n, step in steps}
    return {n: results for n, results in found.items() if results}


def _still_open(results: dict[str, str], report: Report) -> dict[str, str]:
    """After a ruling for one target, only the others can be ruled on, and one at a time."""
    closed = ("", *report.ruled_for) if report.ruled_for else ()
    left = {result: label for result, label in results.items() if target_of(result) not in closed}
    return {} if report.ruled else left


def resting_on(entry: Entry, step: int, result: str) -> list[Entry]:
    """The entries that this ruling would undo."""
    return hindsight.fallout(entry, step, result).undone


class Undo(Command, tag="entry.undo"):
    """Undo an entry and all that builds on it. Undoing a ruling restores what the ruling undid."""

    for_players = True
    entry: Key
    through: Key = ""  # The last entry that the sender agreed to lose, if more would go.

    def run(self, action: Action) -> None:
        chain = undo_rights.chain_for(action.viewer, entry_of(action.viewer, self.entry))
        if (self.through or self.entry) != chain[-1].key:
            raise Refusal("More has happened since. This is what would go now.", "undoes-more")
        undo.undo(action, chain)
        if chain[0].kind == EntryKind.RULING:
            action.flush()
            # A ruling's `reads` has the key of each entry that it undid.
            followed = action.campaign.entries.filter(key__in=chain[0].reads).order_by("number")
            undo.redo(action, list(followed.filter(sequels__kind=EntryKind.UNDO)))


class MakeRuling(Command, tag="entry.rule"):
    """`result` is one of that step's `alternatives`. Without it, the ruling is `words` alone."""

    entry: Key
    words: Annotated[str, Meta(max_length=RULING_LENGTH)] = ""
    result: Key = ""
    step: Annotated[int, Meta(ge=0)] = 0
    through: Key = ""  # As for `Undo`. It is needed if more than the RM's decisions would go.

    def run(self, action: Action) -> Entry:
        entry = open_to_ruling(action.viewer, self.entry)
        step = self.step if self.result else 0
        if not (self.result or self.words):
            raise Refusal("Say what you rule.")
        rewound: list[Entry] = []
        reversal = None
        if self.result:
            if self.result not in alternatives(action.campaign.game, entry).get(step, ()):
                raise Refusal("That has a ruling already. Undo that one first.")
            undone, rewound, reversal = hindsight.fallout(entry, step, self.result)
            if undone:
                self._undo(action, undone)
                entry = open_to_ruling(action.viewer, self.entry)  # A ruling on it may have gone.
        ruled_on, lineup = entry.amounts_to.step(step), TableState.of(action.campaign).lineup
        cast = list(action.campaign.characters.filter(key__in=entry.cast))
        outcome = _rewind(action, lineup, rewound) if lineup else Outcome("")
        if lineup and reversal and lineup.encounter.key == entry.fight:
            _reverse(lineup, reversal, outcome)
        after = self._overrule(action, entry, cast, outcome) if self.result else None
        outcome.side = ruled_on.side
        outcome.title = title_about(EntryKind.RULING, ruled_on.title, action.system.referee)
        if self.words:
            outcome.note(self.words, "ruling")
        audience, readers = _audience(entry, ruled_on)
        if entry.kind in UNAIMED and target_of(self.result) not in ("", *entry.shown):
            audience = Audience.SECRET
        log: dict[str, Any] = {"audience": audience, "readers": readers, "shown": entry.shown}
        log |= {"about": entry, "result": after}
        if lineup and (
            rewound or reversal or not lineup.characters.keys().isdisjoint(outcome.actors)
        ):
            log["lineup"] = lineup
        return record(action, EntryKind.RULING, outcome, cast, Ruled(step, self.result), **log)

    def _undo(self, action: Action, entries: list[Entry]) -> None:
        """Undo what rested on the old result. Undoing the ruling will bring each one back."""
        only_decisions = all(isinstance(each.happened, Decided) for each in entries)
        if not only_decisions and self.through != entries[-1].key:
            raise Refusal("More rests on that result. This is what would be undone.", "undoes-more")
        undo.undo(action, entries)
        action.flush()
        action.campaign.table_state = None
        action.context.clock = action.campaign.clock
        for each in entries:
            action.follow(each)

    def _overrule(
        self, action: Action, entry: Entry, cast: list[Character], outcome: Outcome[Any]
    ) -> Report:
        """Add the ruled result to `outcome`. Returns what the entry now amounts to."""
        game, ruled_on = GAMES[action.campaign.game], entry.amounts_to.step(self.step)
        actors = {
            key: actor.having(outcome.latest(actor).sheet)
            for key, actor in actors_in(action, entry, cast).items()
        }
        ruling = game.overrule(ruled_on, actors, self.result, action.context)
        target, verdict = target_of(self.result), ruling.verdict
        # "Alone" would give away a target whom the players do not know of.
        unseen = {key for key, actor in actors.items() if actor.hidden}
        others = {target_of(each) for each in game.alternatives(ruled_on)} - {target} - unseen
        if is_partial := bool(target and others):
            ruling.verdict += f" for {actors[target].name} alone"
            verdict = f"{ruled_on.verdict}; {ruling.verdict}"
        # A private check's XP waits for its reveal. A private spell has taken effect already.
        is_unrevealed = entry.audience == Audience.PRIVATE and entry.kind in ROLLS
        held = withhold(ruling, _audience(entry, ruled_on)[1]) if is_unrevealed else ()
        conditions = {
            key: game.system.condition(a.sheet)
            for key, a in (outcome.actors | ruling.actors).items()
        }
        after = _amended(
            entry.amounts_to, self.step, target, ruling, verdict, self.words, conditions
        )
        outcome.conclude(ruling.verdict, "" if is_partial else ruling.tone)
        outcome.parts += ruling.parts
        outcome.awards += ruling.awards
        outcome.actors |= ruling.actors
        for earlier in entry.sequels.filter(kind=EntryKind.RULING, result__isnull=False).standing():
            action.follow(earlier)
        return structs.replace(after, held=held)


def _rewind(action: Action, lineup: Lineup, entries: list[Entry]) -> Outcome[Any]:
    """Take back the passing of the turn after each entry. Logging the ruling passes it anew."""
    outcome: Outcome[Any] = Outcome("")
    for entry in reversed(entries):
        if passed := entry.report.handover:
            handover.take_back(action.system.body, outcome, passed, lineup.actors())
            lineup.fight = handover.rewound(lineup.fight, passed)
            lineup.turn_ended |= passed.ended
            action.follow(entry, hindsight.HANDOVER)
    return outcome


def _reverse(lineup: Lineup, reversal: Reversal, outcome: Outcome[Any]) -> None:
    """End a turn whose roll no longer earns a further action, or give back one whose roll does."""
    key, goes_on = reversal.who, reversal.goes_on
    if key in lineup.characters:
        taken = reversal.number if goes_on else 0
        lineup.fight = lineup.fight.changing(key, acted=not goes_on, taken=taken)
        lineup.turn_ended = True
        actor = lineup.actor(key)
        outcome.tell(actor, f"{actor.true_name}'s turn {'goes on' if goes_on else 'ends'}.")


def _audience(entry: Entry, step: Report) -> tuple[str, list[str]]:
    """A ruling's audience and readers: those who can see the step that it rules on."""
    if step.seen_by == EVERYONE:
        return entry.audience, entry.readers
    return (Audience.SECRET, []) if step.seen_by == RM else (Audience.PRIVATE, [step.seen_by])


def _amended(
    report: Report,
    step: int,
    target: str,
    ruling: Outcome[Any],
    verdict: str,
    words: str,
    conditions: Mapping[str, Condition],
) -> Report:
    """The report as it would have been with the ruled result, which may be for one `target`.

    Lines that are no longer true are dropped, going by everyone's `conditions` after the ruling.
    """
    ruled_on = report.step(step)
    changes: dict[str, Any] = {"verdict": verdict, "tone": ruling.tone, "ruled": not target}
    if target:
        changes["ruled_for"] = (*ruled_on.ruled_for, target)
        changes["basis"] = to_builtins(ruling.basis) or ruled_on.basis
    losing_xp = {award.character for award in ruling.awards if award.amount < 0}
    passes = dict(ruling.passes)

    def amended(part: Part) -> Iterator[Part]:
        match part:
            case _ if part.step != step:
                yield part
            case Heading() if step:
                yield structs.replace(part, verdict=verdict, tone=ruling.tone)
            case Roll(character=key) if key in passes and part.passed is not None:
                passes[key] -= 1
                yield structs.replace(part, passed=passes[key] >= 0)
            case Line(topic=topic, about=key) if topic in XP_TOPICS and key in losing_xp:
                pass
            case Line(topic="level") if ruling.tone == "bad":
                pass
            case Line(topic="death", about=key) if key in conditions and not conditions[key].gone:
                pass
            case Line(topic="fall", about=key) if key in conditions and conditions[key].able:
                pass
            case _:
                yield part

    added = [
        structs.replace(part, step=step, seen_by=ruled_on.seen_by or part.seen_by)
        for part in (*ruling.parts, *([Line(words, "ruling")] if words else []))
        if not (isinstance(part, Line) and part.topic == "xp" and part.about in losing_xp)
    ]
    if step:
        steps = list(report.steps)
        steps[step - 1] = structs.replace(ruled_on, **changes)
        changes = {"steps": tuple(steps)}
    parts = (*(new for part in report.parts for new in amended(part)), *added)
    awards = _netted([*report.awards, *ruling.awards])
    return structs.replace(report, parts=parts, awards=awards, **changes)


def _netted(awards: list[Award]) -> tuple[Award, ...]:
    net: Counter[tuple[str, str]] = Counter()
    for award in awards:
        net[award.character, award.track] += award.amount
    return tuple(Award(character, track, xp) for (character, track), xp in net.items() if xp)
