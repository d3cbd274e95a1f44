"""Skill and attribute rolls, opposed or not, with or without the skill."""

from collections.abc import Mapping
from typing import NamedTuple

from msgspec import structs

from rules.effects import NO_ADJUSTMENT, Adjustment, adjustment, insist_free
from rules.outcome import Actor, Outcome, RuleContext
from rules.refusal import Refusal
from rules.report import RM, Die, Roll
from rules.talislanta import action_table
from rules.talislanta.action_table import SIDES, Result
from rules.talislanta.asks import Ask
from rules.talislanta.basis import Check
from rules.talislanta.house import House
from rules.talislanta.items import AttributeName
from rules.talislanta.sheet import Sheet, Skill
from rules.things import Ref
from rules.words import minus, signed, term

Burdens = Mapping[str, int]  # The penalties that house rules add, by cause.
NO_BURDENS: Burdens = {}


class Rating(NamedTuple):
    source: str  # "Stealth", "DEX doubled".
    value: int

    def __str__(self) -> str:
        return f"{self.source} {signed(self.value)}"


class Attempt(NamedTuple):
    """Everything that goes into the one modifier."""

    rating: Rating
    substitution: int
    difficulty: int
    bonus: int
    penalty: int
    opposition: Rating | None
    effects: Adjustment = NO_ADJUSTMENT
    burdens: Burdens = NO_BURDENS

    @property
    def modifier(self) -> int:
        gains = self.rating.value + self.bonus + self.effects.total
        losses = self.substitution + self.difficulty + self.penalty + sum(self.burdens.values())
        return gains - losses

    @property
    def working(self) -> str:
        """'Stealth +5, difficulty 3, bonus 1: modifier +3'."""
        named = {
            "substitution penalty": self.substitution,
            "difficulty": self.difficulty,
            "bonus": self.bonus,
            "penalty": self.penalty,
        }
        steps = [str(self.rating), *(f"{name} {minus(n)}" for name, n in named.items() if n)]
        steps += (f"{cause} {minus(-n)}" for cause, n in self.burdens.items() if n)
        steps += filter(None, [self.effects.words])
        return f"{', '.join(steps)}: modifier {signed(self.modifier)}"


def rating(sheet: Sheet, skill: Ref | None, attribute: AttributeName) -> Rating:
    """A skill's rating, known or not. With no skill, the attribute counts twice."""
    if known := known_skill(sheet, skill):
        return Rating(known.name, sheet.rating(known))
    if skill:
        return Rating(f"{skill} untrained", sheet.attributes.of(attribute))
    return Rating(f"{attribute} doubled", 2 * sheet.attributes.of(attribute))


def known_skill(sheet: Sheet, skill: Ref | None) -> Skill | None:
    return sheet.skills.get(skill.key) if skill else None


def lacks(sheet: Sheet, ask: Ask) -> bool:
    return bool(ask.skill) and known_skill(sheet, ask.skill) is None


def attempt(
    actor: Actor[Sheet],
    ask: Ask,
    opponent: Actor[Sheet] | None = None,
    burdens: Burdens = NO_BURDENS,
) -> Attempt:
    """What would be rolled, for showing the odds. A difficulty not yet set counts as 0."""
    sheet = actor.sheet
    own = rating(sheet, ask.skill, ask.attribute)
    if lacks(sheet, ask) and ask.stand_in:
        related = known_skill(sheet, ask.stand_in)
        if related is None:
            raise Refusal(f"{actor.name} does not know {ask.stand_in}, so it cannot stand in.")
        own = Rating(f"{related.name} for {ask.skill}", sheet.rating(related))
    opposition = _opposition(actor, ask, opponent) if ask.opponent else None
    rolled = ask.skill.key if ask.skill else ask.attribute.lower()
    effects = adjustment(sheet, "attack") if ask.attack else adjustment(sheet, "checks", rolled)
    if opposition and opponent and ask.attack:
        defence = adjustment(opponent.sheet, "defence")
        opposition = Rating(opposition.source + defence.aside, opposition.value + defence.total)
    return Attempt(
        rating=own,
        substitution=ask.substitution if lacks(sheet, ask) else 0,
        difficulty=opposition.value if opposition else ask.difficulty or 0,
        bonus=ask.bonus,
        penalty=ask.penalty,
        opposition=opposition,
        effects=effects,
        burdens=burdens,
    )


def insist_able(context: RuleContext[House], actor: Actor[Sheet], ask: Ask) -> None:
    if not actor.sheet.standing:
        context.object("cannot-act", f"{actor.name} is {'dead' if actor.sheet.dead else 'down'}.")
    insist_free(context, actor)
    if ask.trained_only and lacks(actor.sheet, ask):
        # A waived objection is logged in public, so it must not name a hidden character's skill.
        skill = "That" if actor.hidden else ask.skill
        context.object(
            "untrained", f"{skill} cannot be attempted without training, which {actor.name} lacks."
        )


def state_intent(context: RuleContext[House], actor: Actor[Sheet], ask: Ask) -> Outcome[Sheet]:
    """Post a player's intent. It refuses now whatever the roll would refuse later."""
    if not ask.intent.strip():
        raise Refusal("Say what you are trying to do.")
    insist_able(context, actor, ask)
    subject = "act" if actor.hidden else f"use {ask.subject}"
    outcome: Outcome[Sheet] = Outcome(f"{actor.name} means to {subject}")
    outcome.tell(actor, f"Intent: {ask.intent}")
    return outcome


def roll(
    context: RuleContext[House], actor: Actor[Sheet], ask: Ask, opponent: Actor[Sheet] | None = None
) -> Outcome[Sheet]:
    """Answer an ask, whether the GM has ruled on it or it is a quick roll."""
    ask = _as_known(actor.sheet, ask)
    title = f"{actor.name} rolls" if actor.hidden else f"{actor.name} rolls {ask.subject}"
    if lacks(actor.sheet, ask) and not actor.hidden:
        title += f", using {ask.stand_in}" if ask.stand_in else ", untrained"
    if ask.opponent and opponent:
        title += f" against {opponent.name}"
    outcome: Outcome[Sheet] = Outcome(title)
    outcome.basis = Check(actor.key, resolve(context, outcome, actor, ask, opponent).name)
    return outcome


def resolve(
    context: RuleContext[House],
    outcome: Outcome[Sheet],
    actor: Actor[Sheet],
    ask: Ask,
    opponent: Actor[Sheet] | None,
    burdens: Burdens = NO_BURDENS,
) -> Result:
    """Roll on the Action Table, and put the die, its working and its result in `outcome`."""
    if not ask.ready:
        raise Refusal("This roll needs a difficulty or an opponent first.")
    insist_able(context, actor, ask)
    ask = _as_known(actor.sheet, ask)
    tried = attempt(actor, ask, opponent, burdens)
    face = context.own_dice.roll(SIDES)
    total = face + tried.modifier
    result = action_table.result_of(context.house, total)

    if ask.intent:
        outcome.tell(actor, f"Intent: {ask.intent}")
    numbers = {"modifier": tried.modifier, "total": total}
    roll = Roll(
        name=actor.name,
        subject=ask.subject,
        dice=(Die(SIDES, (face,), "hit" if result.succeeds else "miss"),),
        arithmetic=f"{face}{term(tried.modifier) or ' + 0'} = {minus(total)}{tried.effects.aside}",
        passed=result.succeeds,
        chance=action_table.chance(context.house, tried.modifier),
        # An opposed roll's difficulty is a number from someone else's sheet.
        numbers=numbers if tried.opposition else numbers | {"difficulty": tried.difficulty},
        typed=context.own_dice.typed,
        track=f"skill:{ask.skill.key}" if ask.skill else ask.attribute,
    )
    if tried.opposition and opponent and opponent.hidden:
        # The sum and the odds would each give away the rating of someone unseen.
        outcome.show(actor, structs.replace(roll, arithmetic="opposed", chance=None, numbers={}))
        outcome.confide(actor, f"{tried.rating}.")
        outcome.note(f"{tried.working}: {roll.arithmetic}.", "", RM)
    else:
        outcome.show(actor, roll)
        outcome.confide(actor, f"{tried.working}.")
    if tried.opposition and opponent:
        outcome.confide(opponent, f"{opponent.true_name} opposes with {tried.opposition}.")
    outcome.conclude(result.value, result.tone)
    return result


def _opposition(actor: Actor[Sheet], ask: Ask, opponent: Actor[Sheet] | None) -> Rating:
    if opponent is None or opponent.key != ask.opponent:
        raise Refusal("The opponent is no longer here. Set a difficulty instead.")
    if opponent.key == actor.key:
        raise Refusal("An opposed roll takes two characters.")
    if known := known_skill(opponent.sheet, ask.opposing_skill):
        return Rating(known.name, opponent.sheet.rating(known))
    if ask.opposing_attribute is None:
        raise Refusal(f"Choose an attribute, or one of {opponent.name}'s skills, to oppose it.")
    return rating(opponent.sheet, ask.opposing_skill, ask.opposing_attribute)


def _as_known(sheet: Sheet, ask: Ask) -> Ask:
    """The ask, with its skill named as this sheet names it."""
    known = known_skill(sheet, ask.skill)
    return structs.replace(ask, skill=known.ref) if known else ask
