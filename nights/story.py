"""The draft of a night's recap: what happened, in order, from the facts of its log entries.

It holds only what every player may see, as things stand after any undo, ruling or hiding.
"""

from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate, groupby
from operator import itemgetter

from django.db.models import Q
from django.utils.text import Truncator

from campaigns.log.events import (
    BLOWS,
    Acted,
    Advanced,
    Concluded,
    EntryKind,
    FightBegan,
    FightEnded,
    Improved,
    Looted,
    Noted,
    Passage,
    Said,
    Shown,
    Visited,
)
from campaigns.models import Audience, Entry
from campaigns.viewer import Viewer
from characters.models import Character
from journal.markdown.references import is_linkable
from journal.markup import literal
from journal.models import Page
from journal.quests import Progress
from nights.models import RECAP_LENGTH, Night
from play.combat.summary import fates
from play.counters import scores
from rules.report import EVERYONE, Line, Roll
from rules.words import count, listed, percent
from scenes.models import Scene

LONG_SHOT, SURE_THING = 0.25, 0.85
NOTABLE_ROLLS, MOST_SHOWN = 3, 20
LONGEST_TEXT = 600
LONGEST_STORY = RECAP_LENGTH // 2  # The rest is for the other lists, and the RM's own words.
# These are logged for the RM alone, and told only if their scene or page can still be seen.
FOR_THE_RECAP = Q(event__type__in=[each.__struct_config__.tag for each in (Visited, Advanced)])
# The dice of resting, healing and training are routine, whatever their odds.
AT_STAKE = (EntryKind.CHECK, EntryKind.HAZARD, *BLOWS)

Beat = tuple[int, str]  # The number of the entry at which something began, and its Markdown.


def draft(night: Night) -> str:
    """Markdown."""
    story = Story(night)
    sections = {
        "What happened": _as_many_as_fit(story.beats()),
        "Notable rolls": list(map(_text, story.notable_rolls())),
        "Shown": list(story.handouts())[:MOST_SHOWN],
    }
    return "\n\n".join(
        "\n- ".join([f"## {name}", *lines]) for name, lines in sections.items() if lines
    )


class Story:
    def __init__(self, night: Night) -> None:
        self.night, self.campaign = night, night.campaign
        self.onlooker = Viewer.onlooker(self.campaign)
        named = self.campaign.characters.exclude(kind=Character.Kind.CREATURE)
        self.kinds = dict(named.values_list("key", "kind"))
        self.entries: list[Entry] = []  # Without the talk and the rolls, which are most of a night.
        self.lives: list[Beat] = []
        self.upsets: list[Roll] = []
        told = self.campaign.entries.filter(night.span, Q(audience=Audience.PUBLIC) | FOR_THE_RECAP)
        for entry in told.counted().iterator(200):
            self.lives += ((entry.number, _text(words)) for words in self._lives_in(entry))
            self.upsets += self._upsets_in(entry)
            if not isinstance(entry.happened, Noted | Said | Acted):
                self.entries.append(entry)

    def beats(self) -> list[str]:
        tellers = (self._scenes, self._challenges, self._fights, self._loot, self._quests)
        every = [*(beat for tell in tellers for beat in tell()), *self.lives]
        return [words for _, words in sorted(every, key=itemgetter(0))]

    def notable_rolls(self) -> Iterator[str]:
        by_chance = sorted(self.upsets, key=lambda roll: roll.chance or 0)
        for roll in [each for each in by_chance if each.passed][:NOTABLE_ROLLS]:
            chance = percent(roll.chance or 0)
            yield f"{roll.name} succeeded at {roll.subject} with a chance of only {chance}."
        for roll in [each for each in reversed(by_chance) if not each.passed][:NOTABLE_ROLLS]:
            chance = percent(roll.chance or 0)
            yield f"{roll.name} failed at {roll.subject} despite a chance of {chance}."

    def handouts(self) -> Iterator[str]:
        keys = dict.fromkeys(e.happened.page for e in self.entries if isinstance(e.happened, Shown))
        return (_link(self._pages[key].title) for key in keys if key in self._pages)

    def _scenes(self) -> Iterator[Beat]:
        names = dict(Scene.objects.visible_to(self.onlooker).values_list("key", "name"))
        visits = [
            (entry.number, entry.happened.scene)
            for entry in self.entries
            if isinstance(entry.happened, Visited | FightBegan) and entry.happened.scene in names
        ]
        seen = set()
        for key, stay in groupby(visits, lambda visit: visit[1]):
            way = "went back to" if key in seen else "came to"
            yield next(stay)[0], f"The party {way} {_link(names[key], 'scene:')}."
            seen.add(key)

    def _challenges(self) -> Iterator[Beat]:
        first, last = self.night.first_entry or 0, self.night.last_entry or self.campaign.length
        ends = {
            entry.happened.challenge: entry.number
            for entry in self.entries
            if isinstance(entry.happened, Concluded)
        }
        for challenge in self.campaign.challenges.filter(Q(void=False) | Q(key__in=ends)):
            if (terms := challenge.terms).secret or terms.began >= last:
                continue
            score = scores.tally(challenge, with_hidden=False, until=ends.get(challenge.key, last))
            if terms.began < first and score == scores.tally(
                challenge, with_hidden=False, until=first
            ):
                continue
            undecided = "was left undecided" if challenge.void else "is not over"
            state = f"was {score.result}" if score.result else undecided
            successes = count(score.successes, "success", "successes")
            words = (
                f"{terms.name} {state}, with {successes} and {count(score.failures, 'failure')}."
            )
            yield max(first, terms.began + 1), _text(words)

    def _fights(self) -> Iterator[Beat]:
        begun: dict[str, Beat] = {}
        for entry in self.entries:
            match entry.happened:
                case FightBegan(foes=foes) if foes:
                    against = listed(foe.name for foe in foes)
                    begun[entry.fight] = entry.number, f"A fight against {against}."
                case FightEnded(rounds=rounds) as ended:
                    number, opening = begun.pop(entry.fight, (entry.number, "A fight ended."))
                    told = [line.text for line in fates(ended) if line.seen_by == EVERYONE]
                    length = [f"It took {count(rounds, 'round')}."] if rounds else []
                    yield number, " ".join(map(_text, [opening, *length, *told]))
        yield from (
            (number, f"{_text(opening)} It is not over.") for number, opening in begun.values()
        )

    def _loot(self) -> Iterator[Beat]:
        """Gifts to the same people, with only talk and rolls between, are told as one haul."""
        trade = self.campaign.system.trade
        for takers, run in groupby(self.entries, _takers):
            hauls = [(e.number, e.happened) for e in run if isinstance(e.happened, Looted)]
            if takers is None:
                continue
            (names, is_each), things = takers, [t for _, haul in hauls for t in haul.things]
            if coins := sum(haul.coins for _, haul in hauls):
                things.append(trade.spelled(coins) if trade else count(coins, "coin"))
            who = f"{listed(names)}{' each' * is_each} received" if names else "The party took"
            yield hauls[0][0], _text(f"{who} {listed(things)}.")

    def _quests(self) -> Iterator[Beat]:
        latest = {e.happened: e.number for e in self.entries if isinstance(e.happened, Advanced)}
        for event, number in latest.items():
            if (page := self._pages.get(event.page)) and Progress.of(page).bears_out(event):
                if event.step:
                    yield number, f"A step of {_link(page.title)} was done: {_text(event.step)}"
                else:
                    end = "was completed" if event.to == "done" else "failed"
                    yield number, f"The quest {_link(page.title)} {end}."

    def _lives_in(self, entry: Entry) -> Iterator[str]:
        """Comings and goings, deaths and levels. A creature's death is told with its fight."""
        report = entry.amounts_to.as_seen_with(())
        match entry.happened:
            case FightEnded():
                return  # Its summary repeats the levels that were gained in the fight.
            case Passage(to="active" | "retired"):
                yield report.title
            case Improved(who, skill):
                yield f"{who.name} improved {skill}."
        for line in (part for part in report.parts if isinstance(part, Line)):
            if line.topic == "level" or (line.topic == "death" and line.about in self.kinds):
                yield line.text

    def _upsets_in(self, entry: Entry) -> Iterator[Roll]:
        """The party's long shots that came off, and sure things that failed when called for."""
        report = entry.amounts_to
        if entry.kind not in AT_STAKE or report.ruled or report.ruled_for:
            return
        is_called = isinstance(entry.happened, Acted) and entry.happened.called
        for roll in report.as_seen_with(()).rolls:
            if roll.chance and self.kinds.get(roll.character) == Character.Kind.PLAYER:
                is_mishap = is_called and roll.passed is False and roll.chance >= SURE_THING
                if is_mishap or (roll.passed and roll.chance <= LONG_SHOT):
                    yield roll

    @cached_property
    def _pages(self) -> dict[str, Page]:
        keys = {e.happened.page for e in self.entries if isinstance(e.happened, Shown | Advanced)}
        readable = Page.objects.visible_to(self.onlooker).filter(key__in=keys)
        return {page.key: page for page in readable}


def _takers(entry: Entry) -> tuple[tuple[str, ...], bool] | None:
    """Their names, and whether each got all of it. None if the entry is not of loot."""
    if not isinstance(haul := entry.happened, Looted):
        return None
    return tuple(who.name for who in haul.to), len(haul.to) > 1 and not haul.shared


def _as_many_as_fit(lines: list[str]) -> list[str]:
    fitting = sum(length <= LONGEST_STORY for length in accumulate(len(line) + 3 for line in lines))
    rest = len(lines) - fitting
    return lines[:fitting] + [f"And {rest:,} more, which are in the history."] * bool(rest)


def _text(words: str) -> str:
    return literal(Truncator(words).chars(LONGEST_TEXT))


def _link(name: str, kind: str = "") -> str:
    return f"[[{kind}{name}]]" if is_linkable(name) else literal(name)
