"""What importing a pack would do to a campaign. A plan writes nothing, and is also the preview.

Pieces are compared as though every match were kept. Only then do the RM's choices settle the keys,
so that one answer never changes another question.
"""

from collections import ChainMap
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from itertools import count
from typing import Any, Literal, cast

import msgspec
from msgspec import structs

from campaigns.models import new_key
from campaigns.viewer import Viewer
from rules.refusal import Refusal
from rules.words import count as count_of
from transfer.packs import kinds, versions
from transfer.packs.kinds.base import Change, Files, Kind
from transfer.packs.kinds.counters import CounterPiece
from transfer.packs.kinds.pictures import Pictures
from transfer.packs.kinds.things import Things
from transfer.packs.models import Arrival
from transfer.packs.pieces import Keys, Needs, Pack
from transfer.shared.faults import BadData, Damaged

Choice = Literal["mine", "theirs", "both", "merged"]
CLASHES = "clashes"  # Among the choices, the one for every clash that has none of its own.


class State(Enum):
    NEW = auto()
    SAME = auto()
    UPDATED = auto()  # Only the pack has changed it.
    EDITED = auto()  # Only the RM has.
    MERGEABLE = auto()  # Both have, in different places.
    CONFLICT = auto()
    NAMESAKE = auto()
    DELETED = auto()  # It came before, and the RM has deleted it.


@dataclass
class Step:
    """What becomes of one piece. `offered` and `base` have the pack's keys, and the rest ours."""

    kind: Kind[Any]
    offered: Any
    last: Arrival | None = None
    base: Any = None  # As it was offered last time, if `mine` grew from that.
    mine: Any = None
    theirs: Any = None
    merged: Any = None
    state: State = State.NEW
    choice: Choice = "theirs"
    key: str = ""  # Blank if the campaign will have nothing for it.
    name: str = ""
    is_outdated: bool = False  # A newer version of its pack has been imported.

    @property
    def options(self) -> list[Choice]:
        """The default first."""
        if self.is_outdated:
            return ["mine", *(each for each in self._usual_options() if each != "mine")]
        return self._usual_options()

    def _usual_options(self) -> list[Choice]:
        both: list[Choice] = ["both"] if self.kind.allows_both else []
        match self.state:
            case State.NEW:
                return ["theirs"]
            case State.SAME:
                return ["mine"]
            case State.UPDATED:
                return ["theirs", "mine"]
            case State.DELETED:
                return ["mine", "theirs"]
            case State.MERGEABLE:
                return ["merged", "mine", "theirs", *both]
            case State.NAMESAKE if not self.kind.prefers_mine(self.offered):
                return ["both", "mine", "theirs"]
        return ["mine", "theirs", *both]

    @property
    def writes(self) -> bool:
        return self.choice != "mine"

    @property
    def adds(self) -> bool:
        return self.writes and (self.mine is None or self.choice == "both")

    @property
    def is_unrelated(self) -> bool:
        """Whether what stands for it here is the RM's own, and only shares its name."""
        was = bool(self.last and self.last.unrelated and self.state is State.EDITED)
        return not self.writes and (was or self.state is State.NAMESAKE)


class Plan:
    def __init__(self, rm: Viewer, pack: Pack, choices: Mapping[str, str], files: Files) -> None:
        """`choices` are by the pack's keys. One that no longer fits gives the default."""
        self.rm, self.pack, self.files = rm, pack, files
        files.readers |= pack.files
        self.kinds = kinds.of(rm, self.files)
        self._things = cast(Things, self.kinds[Things.slug])
        self.foreign: list[tuple[Kind[Any], Any]] = []  # Pieces that need another game.
        self.steps = list(self._steps())
        if len({step.offered.key for step in self.steps}) < len(self.steps):
            raise Damaged("two of its pieces have the same key")
        self._places = {s.offered.place: s.offered.key for s in self._of(self._things)}
        if len(self._places) < len(self._of(self._things)):
            raise Damaged("two of its things have the same key")
        pieces = {step.offered.key: step.offered for step in self.steps}
        self.precedent = versions.precedent(rm.campaign, pack.about, pieces)
        self.is_outdated = bool(self.precedent and self.precedent.is_newer)
        self._match()
        keys = self._settle_keys()
        for step in self.steps:
            self._compare(step, keys)
            step.is_outdated = self.is_outdated
            chosen, options = choices.get(step.offered.key), step.options
            if step.state in (State.CONFLICT, State.NAMESAKE):
                chosen = chosen or choices.get(CLASHES)
            step.choice = next((each for each in options if each == chosen), options[0])
        self._follow_needs()
        self.keys = self._settle_keys(is_final=True)
        self._insist_room()

    def changes(self) -> Iterator[tuple[Step, Change[Any]]]:
        originals = self._originals()
        for step in filter(lambda step: step.writes, self.steps):
            keys = self._keys_for(step, originals)
            piece = self._here(step, step.offered, keys, step.name)
            if step.choice == "merged":
                base = self._here(step, step.base, keys)
                theirs = self._here(step, step.offered, keys)
                piece = step.kind.merged(base, step.mine, theirs) or step.merged
                piece = structs.replace(piece, name=step.name)
            was = None if step.adds else step.mine
            yield step, Change(piece, was, step.state is State.NAMESAKE)

    def _originals(self) -> dict[str, Keys]:
        """By its key, each row that was kept beside a pack's copy, and what would lead to it."""
        steps = {step.offered.key: step for step in self.steps}
        earlier = Arrival.objects.filter(campaign=self.rm.campaign, source__in=steps)
        originals = {
            target: Keys({source: target})
            for source, target in earlier.values_list("source", "target")
            if target != steps[source].key and target in steps[source].kind.present
        }
        both = (step for step in self.steps if step.choice == "both")
        kept = [step for step in both if step.last or step.state is not State.NAMESAKE]
        named = [(s.offered, s.mine.key, s.mine.name) for s in kept if s.kind is self._things]
        references = self._things.references(named)
        for step in kept:
            originals[step.mine.key] = keys = Keys({step.offered.key: step.mine.key})
            if step.kind is self._things:
                keys.things[step.offered.place] = references[step.offered.place]
        return originals

    def _keys_for(self, step: Step, originals: Mapping[str, Keys]) -> Keys:
        """What the campaign already has goes on leading to the RM's own, and not to a copy."""
        if step.adds or not originals:
            return self.keys
        step.kind.translated(step.mine, needs := Needs(self._things.places))
        own = [originals[key] for key in sorted(needs.needed | needs.links) if key in originals]
        rows = {source: key for each in own for source, key in each.rows.items()}
        things = {place: ref for each in own for place, ref in each.things.items()}
        return Keys(ChainMap(rows, self.keys.rows), ChainMap(things, self.keys.things))

    def _of(self, kind: Kind[Any]) -> list[Step]:
        return [step for step in self.steps if step.kind is kind]

    def _steps(self) -> Iterator[Step]:
        is_ours = self.pack.game == self.rm.campaign.game
        for slug, kind in self.kinds.items():
            for number, piece in enumerate(self.pack.pieces.get(slug, ()), 1):
                if not (is_ours or kind.in_any_game):
                    self.foreign.append((kind, piece))
                    continue
                try:
                    yield Step(kind, kind.checked(piece))
                except (BadData, msgspec.ValidationError) as error:
                    raise Damaged(f"{slug}.jsonl, line {number}: {error}") from None

    def _match(self) -> None:
        """Find each piece here: where it went last time, or by its key, or else by its name."""
        sources = [step.offered.key for step in self.steps]
        earlier = Arrival.objects.filter(campaign=self.rm.campaign, source__in=sources)
        latest = {a.source: a for a in earlier.order_by("source", "-pk").distinct("source")}
        for kind in self.kinds.values():
            if not (steps := self._of(kind)):
                continue
            unclaimed, matches = dict(kind.present), {}
            for step in steps:
                key = step.offered.key
                if (last := latest.get(key)) and last.kind == kind.slug:
                    step.last, key = last, last.target
                if unclaimed.pop(key, None) is not None:
                    matches[key] = step
                    step.state, step.base = (
                        State.CONFLICT,
                        stored_piece(kind, last and last.offered),
                    )
            names = {name: key for key, name in unclaimed.items()}
            for step in steps:
                if step.state is State.NEW:
                    if key := names.pop(kind.clashes_by(step.offered), ""):
                        matches[key], step.state = step, State.NAMESAKE
                    elif step.last:
                        step.state = State.DELETED
            for piece in kind.read(matches):
                matches[piece.key].mine = piece

    def _compare(self, step: Step, keys: Keys) -> None:
        if step.mine is None:
            step.state = State.DELETED if step.state is State.DELETED else State.NEW
            return
        step.theirs = self._here(step, step.offered, keys)
        base = step.base and self._here(step, step.base, keys)
        mine, theirs = step.mine.gist, step.theirs.gist
        if mine == theirs or isinstance(step.kind, Pictures):
            step.state = State.SAME
        elif base is None:
            if step.kind.is_untouched(step.mine):
                step.state = State.UPDATED
            elif step.kind.is_single:
                step.state = State.NAMESAKE
        elif base.gist == theirs:
            step.state = State.EDITED
        elif step.last and step.last.unrelated:
            step.state = State.NAMESAKE
        elif base.gist == mine:
            step.state = State.UPDATED
        elif merged := step.kind.merged(base, step.mine, step.theirs):
            step.state, step.merged = State.MERGEABLE, merged

    def _follow_needs(self) -> None:
        """Some pieces come or stay away only because of what becomes of others."""
        by_key = {step.offered.key: step for step in self.steps}
        for step in self.steps:
            if isinstance(step.offered, CounterPiece) and step.offered.page and step.adds:
                page = by_key.get(step.offered.page)
                if not page or page.is_unrelated or not (page.writes or page.mine):
                    step.state, step.choice = State.SAME, "mine"
            elif isinstance(step.kind, Pictures) and step.mine is None:
                step.state, step.choice = State.SAME, "mine"
        waiting = [step for step in self.steps if step.writes]
        while waiting:
            step, needs = waiting.pop(), Needs(self._places)
            step.kind.translated(step.offered, needs)
            for needed in (by_key[key] for key in needs.needed & by_key.keys()):
                # Anything can lose a link, but a thing does not work without those that it names.
                is_vital = (
                    isinstance(needed.kind, Pictures) or needed.kind is step.kind is self._things
                )
                if is_vital and needed.mine is None and not needed.writes:
                    needed.state, needed.choice = State.NEW, "theirs"
                    waiting.append(needed)

    def _settle_keys(self, *, is_final: bool = False) -> Keys:
        for kind in self.kinds.values():
            if not (steps := self._of(kind)):
                continue
            taken, names = kind.keys_taken(), set(kind.present.values())
            for step in steps:
                if step.adds if is_final else step.mine is None:
                    key = step.offered.key
                    step.key = new_key() if key in taken else key
                else:
                    step.key = step.mine.key if step.mine else ""
                step.name = (step.mine or step.offered).name
                if is_final and step.writes:
                    step.name = _free_name(step, names)
        named = [(step.offered, step.key, step.name) for step in self._of(self._things) if step.key]
        rows = {step.offered.key: step.key for step in self.steps if step.key}
        return Keys(rows, self._things.references(named))

    def _here(self, step: Step, piece: Any, keys: Keys, name: str = "") -> Any:
        return step.kind.translated(
            structs.replace(piece, key=step.key, name=name or piece.name), keys
        )

    def _insist_room(self) -> None:
        for kind in self.kinds.values():
            if (
                new := sum(step.adds for step in self._of(kind))
            ) and kind.count() + new > kind.most:
                raise Refusal(
                    f"A campaign holds {count_of(kind.most, kind.noun, kind.plural)} at most, and "
                    f"this pack would make it {kind.count() + new:,}. Delete some first."
                )


def stored_piece(kind: Kind[Any], data: Any) -> Any:
    """A piece that an `Arrival` kept, or None. An archive may have brought an unsound one."""
    try:
        return kind.checked(msgspec.convert(data, kind.piece))
    except (BadData, msgspec.ValidationError):
        return None


def _free_name(step: Step, taken: set[str]) -> str:
    """Its name, with a number if it must be told from another. That is then added to `taken`."""
    kind, piece = step.kind, step.merged if step.choice == "merged" else step.offered
    keeps_its_own = not step.adds and kind.clashes_by(piece) == kind.clashes_by(step.mine)
    if keeps_its_own or not (step.choice == "both" or kind.has_unique_names):
        return str(piece.name)
    endings = (f" ({number})" * (number > 1) for number in count(1))
    names = (piece.name[: kind.longest_name - len(ending)] + ending for ending in endings)
    options = (structs.replace(piece, name=name) for name in names)
    piece = next(each for each in options if kind.clashes_by(each) not in taken)
    taken.add(kind.clashes_by(piece))
    return str(piece.name)
