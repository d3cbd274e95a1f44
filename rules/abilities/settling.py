"""Doing what an ability's plan says. After a ruling, only what differs is redone."""

from collections import Counter
from collections.abc import Container, Iterable, Sequence
from typing import Any

from msgspec import structs, to_builtins

from rules import counters, effects, formulas, resistances
from rules.abilities.plan import Hit, Landing, Step, Use, happens, plan
from rules.abilities.results import Count, Cure, Damage, Healing, Inflict, Ward, Words
from rules.basis import Basis
from rules.effects import SOMETHING, Body
from rules.fields import Record
from rules.outcome import Actor, Actors, Outcome, RuleContext
from rules.report import RM, Roll, Topic


class Applied(Record, frozen=True, omit_defaults=True):
    """What a step really changed, so that a ruling can take that back."""

    step: Step
    moved: int = 0
    where: str = ""
    before: dict[str, Any] = {}  # An effect's earlier state. None for a new effect or counter.


class Landed(Basis, kw_only=True):
    """The basis of a roll that may be an ability's. Each game's are subclasses of this."""

    use: Use | None = None
    landings: list[Landing] = []
    applied: list[Applied] = []
    # The dice in amounts, by the place of their result, until that result happens.
    unshown: list[tuple[int, Roll]] = []

    @property
    def targets(self) -> list[str]:
        return list(dict.fromkeys(each.target for each in self.landings if each.target))

    def amend(self, only: str, **changes: Any) -> None:
        """Change how it went for the target `only` or, if that is empty, for all."""
        self.landings = [
            structs.replace(each, **changes) if only in ("", each.target) else each
            for each in self.landings
        ]


def show_dice(outcome: Outcome[Any], basis: Landed, unseen: Container[str] = ()) -> None:
    """Put on the card the dice of each amount that has come to matter.

    If they matter only to targets whom the players do not know of, only the RM sees them.
    """
    for place, roll in list(basis.unshown):
        assert basis.use is not None
        result, is_attack = basis.use.results[place], basis.use.is_attack
        # Damage is taken to get through, unless it is an attack that missed.
        due = [e for e in basis.landings if happens(result, e, e.succeeded or not is_attack)]
        if any(each.target not in unseen for each in due):
            outcome.parts.append(roll)
            basis.unshown.remove((place, roll))
        elif due:
            outcome.parts.append(structs.replace(roll, seen_by=RM))


def settle(
    body: Body[Any],
    context: RuleContext[Any],
    outcome: Outcome[Any],
    basis: Landed,
    actors: Iterable[Actor[Any]],
) -> None:
    """Bring the sheets of these `actors` in line with the basis's landings."""
    if basis.use is None:
        return
    steps, was = plan(basis.use, basis.landings, context.effects), basis.applied
    cast, basis.applied = {actor.key: actor for actor in actors}, []
    # A user's title says that someone unseen is a target. A trap's does not.
    show_dice(outcome, basis, [key for key in cast if cast[key].hidden and not basis.use.user])
    for key in dict.fromkeys(step.who for step in (*steps, *(each.step for each in was))):
        if key in cast:
            subject = _Subject(body, context, outcome, basis.use, cast[key])
            old = [each for each in was if each.step.who == key]
            basis.applied += subject.settle(old, [step for step in steps if step.who == key])


def as_before(
    body: Body[Any], context: RuleContext[Any], basis: Landed, actor: Actor[Any]
) -> Actor[Any]:
    """The actor without anything that this use has done to them."""
    trial: Outcome[Any] = Outcome("")
    settle(body, context, trial, Landed(use=basis.use, applied=basis.applied), [actor])
    return trial.latest(actor)


def decide(
    body: Body[Any],
    context: RuleContext[Any],
    outcome: Outcome[Any],
    hit: Hit,
    target: Actor[Any],
    others: Actors[Any],
) -> None:
    """Let a hit that waited land. Its user gets their part only if they are among the `others`."""
    use, cast = hit.use, [target]
    if user := others.get(use.user):
        use = structs.replace(use, sources=resistances.sources(outcome.latest(user).sheet))
        cast.insert(0, user)
    settle(body, context, outcome, Landed(use=use, landings=[aimed(hit, target)]), cast)


def aimed(hit: Hit, target: Actor[Any]) -> Landing:
    """A waiting hit's landing, on its target as they are now."""
    sources = resistances.sources(target.sheet)
    return structs.replace(hit.landing, target=target.key, sources=sources)


def explain(outcome: Outcome[Any], actor: Actor[Any], steps: Iterable[Step]) -> None:
    """Anyone sees that damage did more or less. Only the sheet's holder learns why."""
    responses = dict.fromkeys(each for step in steps for each in step.responses)
    for more in sorted({how == "weak" for _, how in responses}):
        outcome.tell(
            actor,
            f"It does {'more' if more else 'less'} than expected to {actor.true_name}.",
            "harm",
        )
    for kind, how in responses:
        outcome.confide(actor, f"{actor.true_name} {resistances.PHRASES[how]} {kind.lower()}.")


class _Subject:
    """One character, to whom steps happen. Wounds come first, as the dead take no effects."""

    def __init__(
        self,
        body: Body[Any],
        context: RuleContext[Any],
        outcome: Outcome[Any],
        use: Use,
        actor: Actor[Any],
    ) -> None:
        self.body, self.context, self.outcome, self.use = body, context, outcome, use
        self._actor = actor

    @property
    def actor(self) -> Actor[Any]:
        return self.outcome.latest(self._actor)

    def settle(self, old: Sequence[Applied], new: Sequence[Step]) -> list[Applied]:
        told = len(self.outcome.parts)
        wounds = [step for step in new if _subject(step) is None]
        applied = self._wounds([each for each in old if _subject(each.step) is None], wounds)
        rest = [] if self.body.gone(self.actor.sheet) else [s for s in new if s not in wounds]
        for subject in dict.fromkeys(map(_subject, (*rest, *(each.step for each in old)))):
            if subject is None:
                continue
            was = [each for each in old if _subject(each.step) == subject]
            steps = [step for step in rest if _subject(step) == subject]
            if subject[0] != "counter":
                steps = list(dict.fromkeys(steps))  # Two hits poison once.
            if [each.step for each in was] != steps:
                for each in reversed(was):
                    self._take_back(each)
                was = [self._do(step) for step in steps]
            applied += was
        if new and not old and len(self.outcome.parts) == told and not self.use.is_attack:
            self.outcome.tell(self.actor, f"It does nothing for {self.actor.true_name}.")
        return applied

    def _wounds(self, old: list[Applied], new: list[Step]) -> list[Applied]:
        if [each.step for each in old] == new:
            return old
        if not old:
            explain(self.outcome, self.actor, new)
            return [self._shift(self.outcome, step) for step in new]
        # It is redone on the side, so that the card tells only of the difference.
        trial: Outcome[Any] = Outcome("", actors={self.actor.key: self.actor})
        net: Counter[str] = Counter()
        for each in reversed(old):
            self.body.shift(trial, trial.latest(self.actor), -each.moved, each.where)
            net[each.where] -= each.moved
        applied = [self._shift(trial, step) for step in new]
        for each in applied:
            net[each.where] += each.moved
        self._tell_of_change(self._told(old), self._told(applied))
        for where, moved in net.items():
            self.body.shift(self.outcome, self.actor, moved, where)
        return applied

    def _told(self, applied: Iterable[Applied]) -> Counter[tuple[str, str]]:
        """The amounts that have lines of their own, by their verb and their place."""
        found: Counter[tuple[str, str]] = Counter()
        for each in applied:
            if each.moved and not self._is_blow(each.step):
                found["regains" if each.moved > 0 else "loses", each.where] += abs(each.moved)
        return found

    def _tell_of_change(self, old: Counter[tuple[str, str]], new: Counter[tuple[str, str]]) -> None:
        """The old amounts stay on the card, so a new one must not read as a further wound."""
        why = "" if self.use.cause == SOMETHING else f" ({self.use.cause})"
        for verb, where in old | new:
            was, now = old[verb, where], new[verb, where]
            said = f"{verb} {self.body.amount(now or was, where)}"
            if not now:
                said = f"no longer {said}"
            elif was:
                said = f"still {said}" if was == now else f"{said} instead of {was}"
            topic: Topic = "harm" if (verb == "loses") == (now >= was) else "healing"
            self.outcome.tell(self.actor, f"{self.actor.true_name} {said}{why}.", topic)

    def _is_blow(self, step: Step) -> bool:
        """The card tells of its amount already, and it reaches even the dying."""
        is_struck = isinstance(step.result, Damage) and step.who != self.use.user
        return self.use.by_hand or (self.use.is_attack and is_struck)

    def _shift(self, outcome: Outcome[Any], step: Step) -> Applied:
        result = step.result
        assert isinstance(result, Damage | Healing)
        amount = formulas.value(result.amount) * (1 if isinstance(result, Healing) else -1)
        actor = outcome.latest(self.actor)
        if self._is_blow(step):
            return Applied(step, *self.body.shift(outcome, actor, amount, result.where))
        moved = effects.shift(self.body, outcome, actor, amount, result.where, self.use.cause)
        return Applied(step, *moved)

    def _do(self, step: Step) -> Applied:
        actor, outcome = self.actor, self.outcome
        match result := step.result:
            case Count():
                return self._count(step, result)
            case Words():
                whose = "" if step.who == self.use.user else f"{actor.true_name}: "
                outcome.tell(actor, whose + result.text, "words")
                return Applied(step)
            case Cure(effects=(ref,)):
                if (had := effects.borne(actor.sheet).get(ref.key)) is None:
                    return Applied(step)
                (effects.interrupt if step.by_damage else effects.lift)(
                    self.body, outcome, actor, ref.key
                )
                return Applied(step, before={ref.key: to_builtins(had)})
        effect = self._effect(step)
        had = effects.borne(actor.sheet).get(effect.key)
        effects.lay(outcome, actor, effect, self.context.clock, self.use.cause)
        return Applied(step, before={effect.key: to_builtins(had)})

    def _effect(self, step: Step) -> effects.Effect:
        result = step.result
        assert isinstance(result, Ward | Inflict)
        amount = formulas.value(result.amount or 0)
        if isinstance(result, Ward):
            protection = min(amount, effects.MAX_POINTS)
            return self.body.effect(**self.use.ward, lasts="fight", protection=protection)
        # An imported character may give an effect that the catalogue lacks. It is only a name.
        ref = result.effect
        effect: effects.Effect = self.context.effects.get(ref.key) or self.body.effect(
            key=ref.key, name=ref.name, lasts="removed"
        )
        return effect.lasting(amount)

    def _count(self, step: Step, result: Count) -> Applied:
        key = result.counter.key
        had = self.actor.sheet.counters.get(key)
        if (counter := had or self.context.counters.get(key)) is None:
            return Applied(step)
        now = counter.at(counter.value + formulas.value(result.amount) * (-1) ** result.lowers)
        counters.put(self.outcome, self.actor, "counters", key, now)
        return Applied(step, now.value - counter.value, before={} if had else {key: None})

    def _take_back(self, applied: Applied) -> None:
        if not isinstance(result := applied.step.result, Count):
            effects.restore(self.body, self.outcome, self.actor, applied.before)
            return
        held, key = self.actor.sheet.counters, result.counter.key
        if key in applied.before:
            self.outcome.change(self.actor, counters={k: c for k, c in held.items() if k != key})
        elif key in held:
            counter = held[key].at(held[key].value - applied.moved)
            counters.put(self.outcome, self.actor, "counters", key, counter)


def _subject(step: Step) -> tuple[str, str] | None:
    """What a step changes, apart from wounds. Steps with different subjects are independent."""
    match step.result:
        case Inflict(effect=ref) | Cure(effects=(ref,)):
            return "effect", ref.key
        case Count(counter=ref):
            return "counter", ref.key
        case Ward():
            return "ward", ""
        case Words(text=text):
            return "words", text
    return None
