"""Losing and regaining levels, falling unconscious, dying and being raised."""

from msgspec import structs

from rules import effects
from rules.outcome import Actor, Outcome
from rules.refusal import Refusal
from rules.system import Condition, Vital
from rules.talishar.items import ATTRIBUTES, AttributeName, TalisharEffect
from rules.talishar.sheet import LOWEST, Sheet
from rules.words import minus

VITAL: tuple[AttributeName, ...] = ("physical", "mental")


def condition(sheet: Sheet) -> Condition:
    if sheet.conscious:
        return Condition("hurt" if sheet.hurt else "unhurt")
    if sheet.dead:
        return Condition("dead", able=False, gone=True)
    if sheet.dying:
        return Condition("down", able=False, question="has taken a mortal wound")
    return Condition("down", able=False)


def vitals(sheet: Sheet) -> list[Vital]:
    return [Vital(n.title(), sheet.attributes[n].current, sheet.attributes[n].full) for n in VITAL]


def shift(
    outcome: Outcome[Sheet],
    actor: Actor[Sheet],
    name: AttributeName,
    levels: int,
    wakes: str = "wakes",
) -> Actor[Sheet]:
    """Move an attribute's current level, never above full, and say what that does."""
    before = actor.sheet
    attribute = before.attributes[name]
    current = max(LOWEST, min(attribute.full, attribute.current + levels))
    if current == attribute.current:
        return actor
    sheet = before.with_attribute(name, current=current)
    who = actor.true_name
    outcome.confide(
        actor,
        f"{who}: {name.title()} {minus(attribute.current)} → {minus(current)} of {attribute.full}.",
        "harm" if levels < 0 else "healing",
    )
    if sheet.dying and levels < 0 and actor.kind != "player":
        sheet = structs.replace(sheet, dead=True, course=None)
        outcome.tell(actor, f"{who} dies.", "death")
    elif sheet.dying and not before.dying:
        outcome.tell(actor, f"{who} falls with a mortal wound. The RM decides their fate.", "fall")
    elif before.conscious and not sheet.conscious:
        outcome.tell(actor, f"{who} falls unconscious.", "fall")
    elif sheet.conscious and not before.conscious:
        outcome.tell(actor, f"{who} {wakes}.", "healing")
    return outcome.update(actor, sheet)


def amend(
    outcome: Outcome[Sheet], target: Actor[Sheet], name: AttributeName, levels: int
) -> Actor[Sheet]:
    """`shift`, to correct an earlier one. A non-player dies unconfirmed, so this may spare them."""
    alive = target
    if target.kind != "player" and target.sheet.dead and levels > 0:
        alive = target.having(structs.replace(target.sheet, dead=False))
    wakes = "is alive after all" if target.sheet.dead else "wakes"
    alive = shift(outcome, alive, name, levels, wakes)
    return outcome.change(alive, dead=True) if target.sheet.dead and alive.sheet.dying else alive


def confirm_death(actor: Actor[Sheet]) -> Outcome[Sheet]:
    _insist_dying(actor)
    outcome: Outcome[Sheet] = Outcome(f"{actor.name} dies", "Dead", "bad")
    outcome.tell(actor, f"The RM confirms {actor.true_name}'s death.", "death")
    outcome.change(actor, dead=True, course=None, effects={})
    return outcome


def spare(actor: Actor[Sheet]) -> Outcome[Sheet]:
    """The RM's ruling that a mortal wound leaves them one level short of death."""
    _insist_dying(actor)
    outcome: Outcome[Sheet] = Outcome(f"{actor.name} clings to life", "Unconscious", "mixed")
    outcome.tell(actor, "The RM rules that the wound was not mortal.", "ruling")
    for name in VITAL:
        attribute = actor.sheet.attributes[name]
        actor = shift(outcome, actor, name, max(0, attribute.fatal_level + 1 - attribute.current))
    return outcome


def raise_dead(actor: Actor[Sheet]) -> Outcome[Sheet]:
    """Back to life and awake, with at least one level in each attribute that has any."""
    if not actor.sheet.dead:
        raise Refusal(f"{actor.name} is not dead.")
    sheet = structs.replace(actor.sheet, dead=False)
    for name in ATTRIBUTES:
        attribute = sheet.attributes[name]
        sheet = sheet.with_attribute(name, current=min(attribute.full, max(1, attribute.current)))
    outcome: Outcome[Sheet] = Outcome(f"{actor.name} is raised from the dead", "Alive", "good")
    outcome.update(actor, sheet)
    return outcome


def _insist_dying(actor: Actor[Sheet]) -> None:
    if not actor.sheet.dying:
        raise Refusal(f"{actor.name} has no mortal wound to rule on.")


def _shift(
    outcome: Outcome[Sheet], actor: Actor[Sheet], levels: int, where: str
) -> tuple[int, str]:
    name: AttributeName = where if where in ATTRIBUTES else "physical"
    now = amend(outcome, actor, name, levels).sheet.attributes[name].current
    return now - actor.sheet.attributes[name].current, name


BODY = effects.Body[Sheet](
    effect=TalisharEffect,
    shift=_shift,
    amount=lambda levels, name: f"{levels} {name.title()}",
    gone=lambda sheet: sheet.dead,
    dying=lambda sheet: sheet.dying,
)
