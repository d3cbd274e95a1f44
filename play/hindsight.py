"""What has rested on a result since it was rolled, and so cannot stay if the RM rules another.

The ruling is tried on copies of the sheets, as they were at each later entry. An entry goes if it
read anything that would have been different then. If only the passing of the turn that followed
it would have been, the entry stays and that is taken back.

An aspect is a part of a row that entries read and change, and a mark names one: "<key>:vitals".
"turn" is whatever decides how a combatant's turn goes: being able to act, and effects that tick.
A decision is an entry in which the RM settled what a roll left open, such as a death.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from campaigns.game import GAMES
from campaigns.log import undo
from campaigns.log.changes import changes_by
from campaigns.log.events import EntryKind
from campaigns.models import Entry
from characters import catalogue
from characters.models import Character
from play.consequences.rolls import RESULT
from play.recording import BOOKKEEPING
from rules import handover
from rules.basis import target_of
from rules.counters import COUNTER
from rules.dice import Dice
from rules.effects import EFFECT
from rules.further_actions import Reversal
from rules.outcome import Actor, Outcome, RuleContext
from rules.refusal import Refusal
from rules.report import Line, Report, Roll, Visit
from rules.system import Vital

# With more actions since than this, a ruling undoes only the RM's decisions.
MOST_SINCE = 500
# A ruling records this aspect of each entry whose handover it took back, so no other does it again.
HANDOVER = "handover"
# What changes in a fight when someone takes a turn, joins, leaves or is moved, or when it stops.
PLAYING_ON = {("status",), ("data", "turns"), ("data", "order")}


class Fallout(NamedTuple):
    """What a ruling would do to the log. Both lists are oldest first."""

    undone: list[Entry]
    rewound: list[Entry]  # These stay, but the turn is passed on again from the first of them.
    reversal: Reversal | None = None  # The turn that it ends, or gives back.


def fallout(entry: Entry, step: int, result: str, *, gives_back: bool = False) -> Fallout:
    """`entry` must come from `as_they_stand`. With `gives_back`, a turn that is earned goes on."""
    if not entry.undoable:
        return Fallout([], [])
    ruled_on = entry.amounts_to.step(step)
    decisions = _in_the_way(_decisions(entry, step), ruled_on, result)
    later = list(undo.since(entry)[: MOST_SINCE + 1])
    if len(later) > MOST_SINCE:
        return Fallout(undo.chain(*decisions) if decisions else [], [])

    trial, undone = _Trial(entry, ruled_on, result, later), undo.UndoSet()
    taken_back = {mark for each in later for mark in each.reads}
    rewound: list[Entry] = []
    earned, unearned = _reversal(entry, ruled_on, result, later)
    played_on = [each for each in later if earned and earned.goes_on and _plays_on(each, entry)]
    reversal = earned if gives_back or not played_on else None
    for position, each in enumerate([entry, *later]):
        if each != entry and (
            each in decisions
            or each == unearned
            or _applies(each, entry, result)
            or undone.is_needed_by(each)
            or any(_plays_on(each, earlier) for earlier in rewound)
            or not trial.admits(each)
        ):
            undone.add(each)
        elif _visits(each) and each.mark(HANDOVER) not in taken_back:
            must_rewind = bool(rewound) or trial.alters(_visits(each), "turn")
            must_rewind |= reversal is not None and reversal.goes_on
            # Different wounds may change what a tick does. That is worth replaying the handover
            # for, but not worth undoing a later turn.
            may_rewind = trial.alters(_visits(each), "vitals") and not any(
                _plays_on(other, each) for other in later[position:]
            )
            if must_rewind or may_rewind:
                rewound.append(each)
    chain = undo.chain(*undone.entries) if undone.entries else []
    # A turn is given back only if nobody has played on, or if all that they did goes anyway.
    if reversal is not earned and all(each in chain for each in played_on):
        return fallout(entry, step, result, gives_back=True)
    return Fallout(chain, rewound, reversal)


def _reversal(
    entry: Entry, report: Report, result: str, later: Sequence[Entry]
) -> tuple[Reversal | None, Entry | None]:
    """How the ruling changes the roller's turn, and the further action that must go, if any."""
    further = entry.campaign.system.further_actions
    if not (reversal := further and further.reversal(report, result)):
        return None, None
    if reversal.goes_on:
        return reversal, None
    count = (entry.fight, ("data", "combatants", reversal.who, "taken"))
    for each in later:
        if each.kind != EntryKind.RULING and any(
            (c.key, c.path) == count for c in changes_by(each)
        ):
            return (None, None) if each.kind in BOOKKEEPING else (reversal, each)
    return reversal, None


def _applies(later: Entry, entry: Entry, result: str) -> bool:
    """Whether `later` hurt or healed someone for the result that is now ruled otherwise."""
    rolls = (entry, entry.about) if entry.kind == EntryKind.REVEAL and entry.about else (entry,)
    is_applied = any(roll.mark(RESULT) in later.reads for roll in rolls)
    return is_applied and target_of(result) in ("", *later.cast)


def _visits(entry: Entry) -> tuple[Visit, ...]:
    return entry.report.handover.visits if entry.report.handover else ()


def _plays_on(later: Entry, entry: Entry) -> bool:
    """Whether `later` builds on the way that the turn passed after `entry`."""
    if any(change.key == entry.fight and change.path in PLAYING_ON for change in changes_by(later)):
        return True
    ticked = [visit.key for visit in _visits(entry) if visit.moved or visit.effects]
    return any(
        f"{key}:{aspect}" in later.affects for key in ticked for aspect in ("turn", "vitals")
    )


class _FixedDice(Dice):
    """Dice that all show one face, and remember whether any was rolled."""

    def __init__(self, face: int) -> None:
        self.face, self.rolled = face, False

    def roll(self, sides: int) -> int:
        self.rolled = True
        return min(self.face, sides)


class _Trial:
    """Copies of the cast's sheets, taken back to the result and then brought forward."""

    def __init__(self, entry: Entry, report: Report, result: str, later: Sequence[Entry]) -> None:
        self.entry, self.report, self.result = entry, report, result
        self.campaign = campaign = entry.campaign
        self.effects = catalogue.by_key(campaign, EFFECT)
        self.counters = catalogue.by_key(campaign, COUNTER)
        self.rows = {row.key: row for row in campaign.characters.filter(key__in=entry.cast)}
        self.marks: set[str] = set()  # The aspects that the ruling would have changed so far.
        # By character and vital: above 0 if the ruling would raise it, and below if lower it.
        self.shifts: Counter[tuple[str, str]] = Counter()
        for each in reversed(later):
            _revert(each, self.rows)
        if passed := entry.report.handover:
            before: Outcome[Any] = Outcome("")
            handover.take_back(campaign.system.body, before, passed, self._actors())
            self._note_differences(self._actors() | before.actors)
        self._note_differences(self._actors())

    def admits(self, later: Entry) -> bool:
        """Whether `later` could have happened as it did. If so, the sheets move on past it."""
        # A change of vitals alone undoes nothing: `_in_the_way` judges decisions.
        ignored = {row.mark("vitals") for row in self.rows.values()}
        ignored |= {f"{visit.key}:turn" for visit in _visits(later)}
        # Another ruling on the same card concerns its own target or step, and so can stay.
        if later.about_id != self.entry.pk and (self.marks - ignored) & set(later.reads):
            return False
        changes = [change for change in changes_by(later) if change.key in self.rows]
        hurt = [row for row in self.rows.values() if row.mark("vitals") in later.affects]
        ticked = {visit.key for visit in _visits(later) if visit.moved}
        before = {row.key: row.vitals for row in hurt if row.key not in ticked}
        for change in changes:
            change.repeat(self.rows[change.key])
        if any(self._hit_a_limit(self.rows[key], was) for key, was in before.items()):
            _revert(later, self.rows)
            return False
        if hurt:
            self._note_differences(self._actors())
        return True

    def alters(self, visits: Sequence[Visit], aspect: str) -> bool:
        """Whether the ruling would have changed this aspect of anyone whom the turn visited."""
        return any(f"{visit.key}:{aspect}" in self.marks for visit in visits)

    def _hit_a_limit(self, row: Character, before: Sequence[Vital]) -> bool:
        """Whether a wound stopped at 0, or healing at full, where it might now go further."""
        now = {vital.name: vital for vital in row.vitals}
        for was in before:
            shift, vital = self.shifts[row.key, was.name], now.get(was.name)
            current = vital.current if vital else was.full
            if shift and current != was.current and current == (0 if shift > 0 else was.full):
                return True
        return False

    def _actors(self) -> dict[str, Actor[Any]]:
        return {key: row.actor() for key, row in self.rows.items()}

    def _note_differences(self, actors: dict[str, Actor[Any]]) -> None:
        """Run the ruling on these sheets, and note what it changes in `marks` and `shifts`."""
        vitals = self.campaign.system.vitals
        for outcome in self._outcomes(actors):
            for key, ruled in outcome.actors.items():
                row, sheet = self.rows[key], actors[key].sheet
                self.marks.update(map(row.mark, row.differences(sheet, ruled.sheet)))
                for sign, each in ((1, ruled.sheet), (-1, sheet)):
                    for vital in vitals(each):
                        self.shifts[key, vital.name] += sign * (vital.current - vital.full)

    def _outcomes(self, actors: dict[str, Actor[Any]]) -> Iterator[Outcome[Any]]:
        """If the ruling rolls, as for where a hit lands, every face of a d6 is tried."""
        game, house = GAMES[self.campaign.game], self.campaign.house
        for dice in map(_FixedDice, range(1, 7)):
            context = RuleContext(dice, house, self.entry.clock)
            context.effects, context.counters = self.effects, self.counters
            with suppress(Refusal):
                yield game.overrule(self.report, actors, self.result, context)
            if not dice.rolled:
                return


def _revert(entry: Entry, rows: dict[str, Character]) -> None:
    for change in changes_by(entry):
        if change.key in rows:
            change.revert(rows[change.key])


def _decisions(entry: Entry, step: int) -> list[Entry]:
    """The RM's later decisions that followed from the result, such as a death."""
    chained = undo.UndoSet()
    chained.add(entry)
    affected = set(entry.cast)
    if step:
        parts = [part for part in entry.amounts_to.parts if part.step == step]
        rollers = {part.character for part in parts if isinstance(part, Roll)}
        affected &= rollers | {part.about for part in parts if isinstance(part, Line)}
    later = undo.since(entry).filter(cast__overlap=list(affected), event__type="decided")
    return [decision for decision in later if chained.is_needed_by(decision)]


def _in_the_way(decisions: list[Entry], report: Report, result: str) -> list[Entry]:
    """The decisions that conflict with `result`, found by reverting each on a copy of its sheet."""
    if target := target_of(result):
        decisions = [each for each in decisions if each.cast[0] == target]
    if not decisions:
        return []
    campaign = decisions[0].campaign
    found: list[Entry] = []
    rows = campaign.characters.filter(key__in={each.cast[0] for each in decisions})
    copies = {character.key: character for character in rows}
    for decision in reversed(decisions):
        copy = copies[decision.cast[0]]
        if GAMES[campaign.game].in_the_way(report, result, copy.actor()):
            found.insert(0, decision)
            _revert(decision, {copy.key: copy})
    return found
