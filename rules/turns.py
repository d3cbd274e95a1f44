"""Turn order, which all three games keep alike."""

from collections.abc import Container, Sequence
from itertools import groupby
from typing import Any, Literal

from msgspec import structs

from rules import counters
from rules.effects import adjustment
from rules.fields import Record, Words
from rules.outcome import Actor, Actors, Outcome, RuleContext
from rules.report import EVERYONE, RM, Die, Roll
from rules.system import System
from rules.words import minus, term

Side = Literal["party", "foes"]

MAX_COMBATANTS = 200  # The largest party, and as many foes.
ROLL_OFF_DIE = 20


class Combatant(Record, frozen=True):
    side: Side = "foes"
    hidden: bool = False
    conditions: Words = ""
    action: str = ""  # What they declared or last did, in the game's own terms.
    targets: tuple[str, ...] = ()
    initiative: int | None = None
    modifier: int = 0
    acted: bool = False
    copy_of: Words = ""  # The name that a creature had before it was given a number.
    declared: bool = False  # `action` was declared for the next turn, and is binding.
    level: int | None = None  # The level at which `action` was last used, if reduced.
    creature: str = ""  # The key of the catalogue's creature of which this is a copy.
    taken: int = 0  # The actions so far, in a turn that has several.


class Fight(Record, frozen=True):
    """Whose turn it is follows from who has acted, so changing the order cannot move it."""

    round: int = 0
    turns: int = 0  # Taken so far. A form names the count it saw, so a second press does nothing.
    order: tuple[str, ...] = ()
    combatants: dict[str, Combatant] = {}
    # Each name that the players have seen in this fight, with the key of whoever had it.
    seen: dict[str, str] = {}
    # Keys, for this round: whose effects have advanced, and who acted and then left the fight.
    counted: tuple[str, ...] = ()
    spent: tuple[str, ...] = ()
    away: tuple[str, ...] = ()  # Who has left. Their effects go on counting its rounds.

    def current(self, able: Container[str]) -> str | None:
        if self.round:
            for key in self.order:
                if key in able and not self.combatants[key].acted:
                    return key
        return None

    def is_under_way(self, key: str) -> bool:
        """Whether their turn has begun, and not ended."""
        return key in self.counted and key in self.combatants and not self.combatants[key].acted

    def opponents(self, key: str) -> list[str]:
        """The combatants on the other side who are not hidden, in turn order."""
        side = self.combatants[key].side
        seen = (other for other in self.order if not self.combatants[other].hidden)
        return [other for other in seen if self.combatants[other].side != side]

    def changing(self, key: str, **changes: Any) -> "Fight":
        combatant = structs.replace(self.combatants[key], **changes)
        return structs.replace(self, combatants=self.combatants | {key: combatant})

    def joined(self, key: str, combatant: Combatant) -> "Fight":
        return structs.replace(
            self,
            order=(*self.order, key),
            combatants=self.combatants | {key: combatant},
            away=tuple(other for other in self.away if other != key),
        )

    def without(self, key: str, *, begun: bool = False) -> "Fight":
        acted = key in self.combatants and self.combatants[key].acted
        return structs.replace(
            self,
            order=tuple(other for other in self.order if other != key),
            combatants={other: c for other, c in self.combatants.items() if other != key},
            spent=(*self.spent, key) if acted else self.spent,
            away=(*self.away, key) if begun else self.away,
        )

    def placed(self, key: str, position: int) -> "Fight":
        order = [other for other in self.order if other != key]
        order.insert(max(0, position), key)
        return structs.replace(self, order=tuple(order))

    def with_turn_taken(self, key: str) -> "Fight":
        return self.with_action_taken(key, 1)

    def with_action_taken(self, key: str, allowed: int) -> "Fight":
        """The turn ends with the last of the actions that are `allowed`."""
        taken = self.combatants[key].taken + 1
        ends = taken >= allowed
        fight = self.changing(key, acted=ends, taken=0 if ends else taken, declared=False)
        return structs.replace(fight, turns=self.turns + 1)

    def after_turn(self, key: str, able: Container[str]) -> "Fight":
        return self.with_turn_taken(key).past_the_fallen(able)

    def past_the_fallen(self, able: Container[str], passed_over: Container[str] = ()) -> "Fight":
        """Mark skipped, unable combatants as having acted, so that waking gives no turn back."""
        fight = self
        for key in self.order:
            if not (self.combatants[key].acted or key in passed_over):
                if key in able:
                    break
                fight = fight.changing(key, acted=True)
        return fight


def able(system: System[Any, Any], actors: Actors[Any]) -> set[str]:
    return {key for key, actor in actors.items() if system.condition(actor.sheet).able}


def new_round(
    system: System[Any, Any], context: RuleContext[Any], fight: Fight, actors: Actors[Any]
) -> tuple[Fight, Outcome[Any]]:
    outcome: Outcome[Any] = Outcome(f"Round {fight.round + 1}")
    outcome.seconds = system.round_seconds if fight.round else 0
    rolling = not fight.round or system.initiative_each_round(context.house)
    fight = structs.replace(
        fight,
        round=fight.round + 1,
        turns=fight.turns + 1,
        counted=(),
        spent=(),
        combatants={
            key: structs.replace(c, acted=False, taken=0) for key, c in fight.combatants.items()
        },
    )
    standing = able(system, actors)
    for key in fight.order:
        if key in standing:
            counters.recharge(outcome, actors[key], context.dice)
    if not rolling:
        return fight.past_the_fallen(standing), outcome

    rolls, combatants = {}, {}
    for key in fight.order:
        combatant = fight.combatants[key]
        if key in standing:
            combatants[key], rolls[key] = _roll_initiative(system, context, combatant, actors[key])
        else:
            combatants[key] = structs.replace(combatant, initiative=None)
    fight = structs.replace(fight, combatants=combatants)

    roll_offs: Outcome[Any] = Outcome("")
    order: list[str] = []
    ranked = sorted(rolls, key=lambda key: _rank(fight, key), reverse=True)
    for _, tied in groupby(ranked, key=lambda key: _rank(fight, key)):
        order += _roll_off(context, [actors[key] for key in tied], roll_offs)
    for key in order:
        outcome.show(actors[key], rolls[key])
    outcome.absorb(roll_offs)
    fallen = [key for key in fight.order if key not in standing]
    return structs.replace(fight, order=(*order, *fallen)), outcome


def arrive(
    system: System[Any, Any],
    context: RuleContext[Any],
    fight: Fight,
    actors: Actors[Any],
    key: str,
    *,
    is_back: bool = False,
) -> tuple[Fight, Outcome[Any]]:
    """Place a newcomer by initiative. If that place has passed, they act from the next round.

    They have then lost no turn, so their effects wait too, unless they were away and are back.
    """
    outcome: Outcome[Any] = Outcome("")
    if not fight.round:
        return fight, outcome
    others = fight.without(key)
    # Leave out combatants with no initiative yet, and hidden non-players, whose turns are skipped.
    waited_for = {
        other
        for other in able(system, actors) & set(others.order)
        if others.combatants[other].initiative is not None
        and (actors[other].kind == "player" or not actors[other].hidden)
    }
    current = others.current(waited_for)
    rolled, roll = _roll_initiative(system, context, fight.combatants[key], actors[key])
    fight = fight.changing(key, initiative=rolled.initiative, modifier=rolled.modifier)
    outcome.show(actors[key], roll)

    def goes_before(other: str) -> bool:
        if fight.combatants[other].initiative is None:
            return True
        if _rank(fight, key) == _rank(fight, other):
            return _roll_off(context, [actors[other], actors[key]], outcome)[0] == key
        return _rank(fight, key) > _rank(fight, other)

    position = next((i for i, o in enumerate(others.order) if goes_before(o)), len(others.order))
    passed = current is None or position <= others.order.index(current)
    if passed and not is_back and key not in fight.counted:
        fight = structs.replace(fight, counted=(*fight.counted, key))
    return fight.placed(key, position).changing(key, acted=passed or key in fight.spent), outcome


def _rank(fight: Fight, key: str) -> tuple[int, int]:
    return fight.combatants[key].initiative or 0, fight.combatants[key].modifier


def _roll_initiative(
    system: System[Any, Any], context: RuleContext[Any], combatant: Combatant, actor: Actor[Any]
) -> tuple[Combatant, Roll]:
    effects = adjustment(actor.sheet, "initiative")
    modifier = system.initiative(actor.sheet, combatant.action) + effects.total
    sides = system.initiative_die
    dice = (Die(sides, (context.dice.roll(sides),)),) if sides else ()
    total = sum(die.total for die in dice) + modifier
    arithmetic = minus(total)
    if dice and modifier:
        arithmetic = f"{dice[0].total}{term(modifier)} = {arithmetic}"
    roll = Roll(
        actor.name, "Initiative", dice, arithmetic + effects.aside, numbers={"total": total}
    )
    return structs.replace(combatant, initiative=total, modifier=modifier), roll


def _roll_off(
    context: RuleContext[Any], tied: Sequence[Actor[Any]], outcome: Outcome[Any]
) -> list[str]:
    if len(tied) == 1:
        return [tied[0].key]
    # A public roll-off with only one visible roller would give a hidden combatant away.
    seen_by = EVERYONE if sum(not actor.hidden for actor in tied) > 1 else RM
    faces = {actor.key: context.dice.roll(ROLL_OFF_DIE) for actor in tied}
    for actor in tied:
        die = Die(ROLL_OFF_DIE, (faces[actor.key],))
        outcome.show(actor, Roll(actor.name, "Roll-off", (die,), seen_by=seen_by))
    ranked = sorted(tied, key=lambda actor: -faces[actor.key])
    return [
        key
        for _, still_tied in groupby(ranked, key=lambda actor: faces[actor.key])
        for key in _roll_off(context, list(still_tied), outcome)
    ]
