"""Eight hours' rest, once or until everyone has healed."""

from collections.abc import Sequence
from dataclasses import replace

from msgspec import structs

from rules import ticking
from rules.clock import HOUR, span
from rules.outcome import Actor, Outcome, RuleContext
from rules.refusal import Refusal
from rules.report import Award
from rules.talishar.checks import challenge, side_check
from rules.talishar.house import House
from rules.talishar.items import ATTRIBUTES, AttributeName
from rules.talishar.sheet import Sheet
from rules.talishar.traits import award, trait
from rules.talishar.wounds import BODY, shift
from rules.words import listed

MAX_RESTS = 45


def rest(context: RuleContext[House], actors: Sequence[Actor[Sheet]]) -> Outcome[Sheet]:
    for actor in actors:
        if actor.sheet.dying:
            context.object(
                "ruling-due", f"{actor.name} has a mortal wound, on which the RM must rule first."
            )
    outcome: Outcome[Sheet] = ticking.sleep(BODY, context, actors)
    for actor in actors:
        woke = outcome.latest(actor).sheet
        if woke.dead or (woke.dying and not actor.sheet.dying):
            continue
        for name in ATTRIBUTES:
            if woke.attributes[name].current < woke.attributes[name].full:
                _recover(context, outcome, outcome.latest(actor), name)
    if not outcome.parts:
        outcome.note("Nobody has anything to heal.")
    return outcome


def rest_until_healed(
    context: RuleContext[House], actors: Sequence[Actor[Sheet]]
) -> Outcome[Sheet]:
    outcome: Outcome[Sheet] = Outcome("")

    def mending() -> list[Actor[Sheet]]:
        return [a for a in map(outcome.latest, actors) if a.sheet.hurt and not a.sheet.dead]

    if not mending():
        raise Refusal("Nobody has anything to heal.")
    for number in range(1, MAX_RESTS + 1):
        resting = mending()
        step = rest(replace(context, clock=context.clock + outcome.seconds), resting)
        step.title, step.verdict = f"Rest {number}", ""
        # Each rest's dice follow from the one before, so none can be ruled on alone.
        step.parts, step.steps = [structs.replace(part, step=0) for part in step.parts], []
        outcome.absorb(step)
        if not mending() or any(step.latest(a).sheet.dying > a.sheet.dying for a in resting):
            break
    else:
        outcome.note(f"That is {MAX_RESTS} rests, the most at one go. Some wounds remain.")
    outcome.title = f"{ticking.rest_title(actors)} until healed"
    outcome.verdict = span(outcome.seconds)
    return outcome


def interrupted(actors: Sequence[Actor[Sheet]], hours: int) -> Outcome[Sheet]:
    outcome: Outcome[Sheet] = Outcome("The rest is interrupted", span(hours * HOUR))
    outcome.note(f"It heals nothing for {listed(actor.name for actor in actors)}.")
    outcome.seconds = hours * HOUR
    return outcome


def _recover(
    context: RuleContext[House], outcome: Outcome[Sheet], actor: Actor[Sheet], name: AttributeName
) -> None:
    attribute = actor.sheet.attributes[name]
    least, most = (
        min(attribute.full - attribute.current, max(1, levels + attribute.modifier))
        for levels in (1, attribute.full // context.house.rest_divisor)
    )
    if attribute.current <= 0:
        outcome.tell(actor, f"{actor.true_name} is too weak to roll {name.title()}, but mends.")
        shift(outcome, actor, name, least)
        return
    test = challenge(context.house, actor.sheet, trait(actor.sheet, name), attribute.full)
    roll = test.roll(context.dice, name.title())
    verdict = "success" if roll.passed else "failure, which heals only the minimum"
    roll = structs.replace(roll, arithmetic=f"{test.terms}: {verdict}")
    title = f"{actor.name} mends {name.title()}"
    step = side_check(actor, title, roll, name, test.xp, swing=most - least)
    actor = shift(step, actor, name, most if roll.passed else least)
    award(step, actor, Award(actor.key, name, test.xp if roll.passed else 0))
    outcome.include(step)
