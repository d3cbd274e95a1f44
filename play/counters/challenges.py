"""Starting, pausing and putting away challenges. Their scores are worked out in `scores.py`."""

from typing import Any

from msgspec import structs

from campaigns.commands import Command, Key
from campaigns.log.events import Concluded, EntryKind, Event, Scored
from campaigns.models import Audience
from campaigns.refusals import find_in, revised
from campaigns.writing import NOTED, Action
from play.counters import scores
from play.models import Challenge
from play.table import TableState
from rules.challenges import MAX_SWITCHES, Terms
from rules.refusal import Refusal
from rules.report import Report

MOST_AT_ONCE = 5


class StartChallenge(Command, tag="challenge.start"):
    terms: Terms

    def run(self, action: Action) -> Challenge:
        if len(TableState.of(action.campaign).challenges) >= MOST_AT_ONCE:
            raise Refusal(f"{MOST_AT_ONCE} challenges can be on at once. Put one away first.")
        challenge = Challenge()
        challenge.terms = terms = structs.replace(self.terms, switches=(action.campaign.length,))
        action.add(challenge)
        _log(action, challenge, Report(f"{terms.name}: {terms}."))
        return challenge


class ChallengeCommand(Command):
    key: Key

    def find(self, action: Action) -> Challenge:
        return challenge_of(TableState.of(action.campaign), self.key)


class EditChallenge(ChallengeCommand, tag="challenge.edit"):
    values: dict[str, Any]  # Only those that its sender changed.

    def run(self, action: Action) -> None:
        challenge = self.find(action)
        was = challenge.terms
        challenge.terms = terms = revised(was, self.values | {"switches": was.switches})
        if terms != was:
            _log(action, challenge, Report(f"{terms.name} is now {terms}."))


class PauseChallenge(ChallengeCommand, tag="challenge.pause"):
    """Rolls that are made while it is paused do not count."""

    resume: bool = False

    def run(self, action: Action) -> None:
        challenge = self.find(action)
        if (terms := challenge.terms).is_paused != self.resume:
            return
        if len(terms.switches) >= MAX_SWITCHES:
            raise Refusal("That has been paused too often. Put it away, and start another.")
        challenge.terms = structs.replace(terms, switches=(*terms.switches, action.campaign.length))
        news = "goes on" if self.resume else "is paused"
        _log(action, challenge, Report(f"{terms.name} {news}."))


class ScoreChallenge(ChallengeCommand, tag="challenge.score"):
    """A success or a failure with no roll, as for a good idea."""

    failure: bool = False

    def run(self, action: Action) -> None:
        challenge = self.find(action)
        if scores.tally(challenge, with_hidden=True).result:
            raise Refusal(f"{challenge.terms.name} has been decided.")
        action.read(challenge, "void")
        news = f"{challenge.terms.name}: a {'failure' if self.failure else 'success'}."
        _log(action, challenge, Report(news), Scored(challenge.key, not self.failure))


class PutAwayChallenge(ChallengeCommand, tag="challenge.put-away"):
    def run(self, action: Action) -> None:
        challenge = self.find(action)
        terms = challenge.terms
        successes, failures, result = scores.tally(challenge, with_hidden=terms.secret)
        challenge.void = True
        news = f"{terms.name} is {result or 'put away'}, at {successes} and {failures}."
        _log(action, challenge, Report(news), Concluded(challenge.key))


def challenge_of(table: TableState, key: str) -> Challenge:
    return find_in({each.key: each for each in table.challenges}, key)


def challenge_for(action: Action, chosen: str | None) -> str:
    """The key of the one that a called roll counts in: by default, the newest that is open.

    A blank key chooses none.
    """
    table = TableState.of(action.campaign)
    if chosen is None:
        return next((each.key for each in scores.open_challenges(table)), "")
    return chosen and challenge_of(table, chosen).key


def _log(action: Action, challenge: Challenge, report: Report, event: Event = NOTED) -> None:
    action.change(challenge)
    audience = Audience.SECRET if challenge.terms.secret else Audience.PUBLIC
    action.log(EntryKind.COUNTER, report, event, audience=audience)
