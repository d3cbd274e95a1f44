"""Wounds by location, disabled limbs, death and healing."""

from collections.abc import Sequence
from typing import NamedTuple

from rules import effects, ticking
from rules.clock import day_of
from rules.outcome import Actor, Outcome, RuleContext
from rules.refusal import Refusal
from rules.system import Condition, Vital
from rules.terrisi.house import House
from rules.terrisi.items import LOCATIONS, PLACES, Location, TerrisiEffect
from rules.terrisi.sheet import VITAL, Sheet
from rules.words import count


class BodyPart(NamedTuple):
    location: Location
    name: str
    left: int
    full: int
    protection: int

    @property
    def state(self) -> str:
        return "whole" if self.left == self.full else "hurt" if self.left else "disabled"


def body(sheet: Sheet) -> list[BodyPart]:
    return [
        BodyPart(
            location,
            PLACES[location].capitalize(),
            sheet.wounds_left(location),
            sheet.full_wounds(location),
            sheet.protection(location),
        )
        for location in LOCATIONS
    ]


def vitals(sheet: Sheet) -> list[Vital]:
    """A limb gets a bar only while it is wounded."""
    shown = (part for part in body(sheet) if part.location in VITAL or part.left < part.full)
    return [Vital(part.name, part.left, part.full) for part in shown]


def condition(sheet: Sheet) -> Condition:
    """It never shows that someone has turned evil, which is theirs to hide."""
    if sheet.gone:
        return Condition("dead" if sheet.dead else "demon spawn", able=False, gone=True)
    if sheet.dying:
        return Condition("down", able=False, question="has taken a mortal wound")
    if sheet.doomed:
        return Condition("stricken", able=False, question="has no fate left")
    question = f"has {count(len(sheet.blows), 'hit')} for you to place" if sheet.blows else ""
    if not all(map(sheet.wounds_left, LOCATIONS)):
        return Condition("maimed", question=question)
    return Condition("hurt" if sheet.hurt else "unhurt", question=question)


def insist_able(context: RuleContext[House], actor: Actor[Sheet]) -> None:
    if not actor.sheet.able:
        word = "a demon spawn" if actor.sheet.demon_spawn else condition(actor.sheet).word
        context.object("cannot-act", f"{actor.name} is {word}.")
    effects.insist_free(context, actor)


def shift(
    outcome: Outcome[Sheet], actor: Actor[Sheet], location: Location, wounds: int
) -> Actor[Sheet]:
    """Move the wounds left in one location, and say what that does."""
    before, was = actor.sheet, actor.sheet.wounds_left(location)
    sheet = before.with_wounds_left(location, was + wounds)
    now, who, place = sheet.wounds_left(location), actor.true_name, PLACES[location]
    if now == was:
        return actor
    line = f"{who}: {place} {was} → {now} of {sheet.full_wounds(location)}."
    outcome.confide(actor, line, "harm" if now < was else "healing")
    if location not in VITAL:
        if not now:
            outcome.tell(actor, f"{who}'s {place} is disabled.", "fall")
        elif not was:
            outcome.tell(actor, f"{who}'s {place} works again.", "healing")
    elif sheet.dying and not before.dying:
        outcome.tell(actor, f"{who} falls with a mortal wound. The GM decides their fate.", "fall")
    elif before.dying and not sheet.dying:
        outcome.tell(actor, f"{who} will live.", "healing")
    return outcome.update(actor, sheet)


def rest(
    context: RuleContext[House], actors: Sequence[Actor[Sheet]], wounds: int = 0
) -> Outcome[Sheet]:
    """Eight hours, and the wounds that the GM says each location regains."""
    for actor in actors:
        if actor.sheet.dying or actor.sheet.blows:
            context.object(
                "ruling-due", f"{actor.name} has a wound on which the GM must rule first."
            )
    outcome: Outcome[Sheet] = ticking.sleep(BODY, context, actors)
    outcome.absorb(_mend([outcome.latest(actor) for actor in actors], wounds))
    return outcome


def pass_time(
    context: RuleContext[House], actors: Sequence[Actor[Sheet]], seconds: int
) -> Outcome[Sheet]:
    midnights = day_of(context.clock + seconds) - day_of(context.clock)
    return _mend(actors, midnights if context.house.healing == "daily" else 0)


def confirm_death(actor: Actor[Sheet]) -> Outcome[Sheet]:
    _insist_dying(actor)
    outcome: Outcome[Sheet] = Outcome(f"{actor.name} dies", "Dead", "bad")
    outcome.tell(actor, f"The GM confirms {actor.true_name}'s death.", "death")
    outcome.change(actor, dead=True, blows=(), effects={})
    return outcome


def spare(actor: Actor[Sheet]) -> Outcome[Sheet]:
    _insist_dying(actor)
    outcome: Outcome[Sheet] = Outcome(f"{actor.name} clings to life", "Alive", "mixed")
    outcome.tell(actor, "The GM rules that the wound was not mortal.", "ruling")
    _revive(outcome, actor)
    return outcome


def raise_dead(actor: Actor[Sheet]) -> Outcome[Sheet]:
    if not actor.sheet.dead:
        raise Refusal(f"{actor.name} is not dead.")
    outcome: Outcome[Sheet] = Outcome(f"{actor.name} is raised from the dead", "Alive", "good")
    _revive(outcome, outcome.change(actor, dead=False))
    return outcome


def _revive(outcome: Outcome[Sheet], actor: Actor[Sheet]) -> None:
    for location in VITAL:
        if not actor.sheet.wounds_left(location):
            actor = shift(outcome, actor, location, 1)


def _mend(actors: Sequence[Actor[Sheet]], wounds: int) -> Outcome[Sheet]:
    """Time alone does not save the dying: that is the GM's ruling."""
    outcome: Outcome[Sheet] = Outcome("")
    for actor in actors:
        if not (actor.sheet.gone or actor.sheet.dying):
            for location in LOCATIONS:
                shift(outcome, outcome.latest(actor), location, wounds)
    return outcome


def _insist_dying(actor: Actor[Sheet]) -> None:
    if not actor.sheet.dying:
        raise Refusal(f"{actor.name} has no mortal wound to rule on.")


def _worst(sheet: Sheet) -> Location:
    """Where healing is most needed: a mortal wound, and then the fewest wounds left."""
    hurt = [each for each in LOCATIONS if sheet.wounds_lost(each)] or ["chest"]
    return min(hurt, key=lambda each: (sheet.wounds_left(each), each not in VITAL))


def _shift(
    outcome: Outcome[Sheet], actor: Actor[Sheet], wounds: int, where: str
) -> tuple[int, str]:
    usual = _worst(actor.sheet) if wounds > 0 else "chest"
    location = next((each for each in LOCATIONS if each == where), usual)
    now = shift(outcome, actor, location, wounds).sheet.wounds_left(location)
    return now - actor.sheet.wounds_left(location), location


BODY = effects.Body[Sheet](
    effect=TerrisiEffect,
    shift=_shift,
    amount=lambda wounds, where: f"{count(wounds, 'wound')} in the {where.replace('_', ' ')}",
    gone=lambda sheet: sheet.gone,
    dying=lambda sheet: sheet.dying,
    places={str(location): place.capitalize() for location, place in PLACES.items()},
)
