"""Eight hours' rest, once or until everyone has healed."""

from collections.abc import Sequence

from msgspec import structs

from rules.clock import HOUR, span
from rules.outcome import Actor, Outcome, Referee
from rules.refusal import Refusal
from rules.report import Award
from rules.talishar.checks import challenge
from rules.talishar.house import House
from rules.talishar.items import ATTRIBUTES, AttributeName
from rules.talishar.sheet import Sheet
from rules.talishar.traits import award, trait
from rules.talishar.wounds import shift
from rules.words import listed

REST = 8 * HOUR
MAX_RESTS = 45


def rest(referee: Referee[House], actors: Sequence[Actor[Sheet]]) -> Outcome[Sheet]:
    for actor in actors:
        if actor.sheet.dying:
            referee.object(f"{actor.name} has a mortal wound, on which the RM must rule first.")
    verb = "rests" if len(actors) == 1 else "rest"
    outcome: Outcome[Sheet] = Outcome(f"{listed(a.name for a in actors)} {verb}", span(REST))
    outcome.seconds = REST
    for actor in actors:
        for name in ATTRIBUTES:
            attribute = actor.sheet.attributes[name]
            if not actor.sheet.dead and attribute.current < attribute.full:
                _recover(referee, outcome, outcome.latest(actor), name)
    if not outcome.parts:
        outcome.note("Nobody has anything to heal.")
    return outcome


def rest_until_healed(referee: Referee[House], actors: Sequence[Actor[Sheet]]) -> Outcome[Sheet]:
    outcome: Outcome[Sheet] = Outcome("")

    def mending() -> list[Actor[Sheet]]:
        return [a for a in map(outcome.latest, actors) if a.sheet.hurt and not a.sheet.dead]

    if not mending():
        raise Refusal("Nobody has anything to heal.")
    for number in range(1, MAX_RESTS + 1):
        step = rest(referee, mending())
        step.title, step.verdict = f"Rest {number}", ""
        outcome.absorb(step)
        if not mending():
            break
    else:
        outcome.note(f"That is {MAX_RESTS} rests, the most at one go. Some wounds remain.")
    verb = "rests" if len(actors) == 1 else "rest"
    outcome.title = f"{listed(a.name for a in actors)} {verb} until healed"
    outcome.verdict = span(outcome.seconds)
    return outcome


def interrupted(actors: Sequence[Actor[Sheet]], hours: int) -> Outcome[Sheet]:
    outcome: Outcome[Sheet] = Outcome("The rest is interrupted", span(hours * HOUR))
    outcome.note(f"It heals nothing for {listed(actor.name for actor in actors)}.")
    outcome.seconds = hours * HOUR
    return outcome


def _recover(
    referee: Referee[House], outcome: Outcome[Sheet], actor: Actor[Sheet], name: AttributeName
) -> None:
    attribute = actor.sheet.attributes[name]
    regained, xp = 1 + attribute.modifier, 0
    if attribute.current > 0:
        test = challenge(referee.house, actor.sheet, trait(actor.sheet, name), attribute.full)
        roll = test.roll(referee.dice, name.title())
        verdict = "success" if roll.passed else "failure"
        outcome.show(actor, structs.replace(roll, arithmetic=f"{test.terms}: {verdict}"))
        if roll.passed:
            regained = attribute.full // referee.house.rest_divisor + attribute.modifier
            xp = test.xp
    else:
        outcome.tell(actor, f"{actor.true_name} is too weak to roll {name.title()}, but mends.")
    actor = shift(outcome, actor, name, max(1, regained))
    award(outcome, actor, Award(actor.key, name, xp))
