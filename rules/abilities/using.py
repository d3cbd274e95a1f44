"""Beginning to use an ability, and the whole of using one that has a save or no roll."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Generic

from msgspec import structs

from rules import formulas, resistances
from rules.abilities import costs, veiling
from rules.abilities.model import Ability
from rules.abilities.plan import Landing, Use, weigh
from rules.abilities.results import AnyResult, Count, Damage, Healing, Inflict, Ward
from rules.abilities.settling import Landed, settle
from rules.basis import result_of, target_of
from rules.effects import SOMETHING, Body
from rules.outcome import Actor, Actors, HouseT, Outcome, RuleContext, SheetT
from rules.refusal import Objection, Refusal
from rules.report import RM, Report, Roll
from rules.things import Ref
from rules.words import count, listed

# The rulings on damage that has been dealt: a label, and the fraction of it that stands.
SHARES = {
    "none": ("No damage", 0, 1),
    "half": ("Half damage", 1, 2),
    "double": ("Double damage", 2, 1),
}
SUBJECTS = {Damage: "Damage", Healing: "Healing", Ward: "Protection", Inflict: "Duration"}

Overrule = Callable[[Report, Actors[Any], str, RuleContext[Any]], Outcome[Any]]


@dataclass(frozen=True, kw_only=True)
class Arts(Generic[SheetT, HouseT]):
    """What abilities need from a game, besides its attacks and castings."""

    body: Body[SheetT]
    attributes: Sequence[Ref]  # As formulas name them. One may have several names.
    # A `save` as an ask, and an ask's roll and chance. Those two object if it cannot be made.
    ask: Callable[[Any], Any]
    answer: Callable[[RuleContext[HouseT], Actor[SheetT], Any], Outcome[SheetT]]
    chance: Callable[[RuleContext[HouseT], Actor[SheetT], Any], float]
    # The chance of each amount that protection stops, in one place, of what is not an attack.
    protections: Callable[[HouseT, SheetT, Any, str], Mapping[int, float]]
    # In a game where protection is rolled: rolls it onto the outcome, and returns what it stops.
    defend: Callable[[RuleContext[HouseT], Outcome[SheetT], Actor[SheetT], Any], int] | None = None


class Saves(Landed):
    """The basis of an ability that has a save or no roll."""

    saves: dict[str, Report] = {}  # Each target's own check, without its parts.


def distinct(targets: Sequence[Actor[SheetT]]) -> list[Actor[SheetT]]:
    return list({target.key: target for target in targets}.values())


def on_whom(user: Actor[Any], targets: Sequence[Actor[Any]]) -> str:
    """The end of a title: ' on Ann and Bob', or nothing if it is only on its user."""
    is_for_others = any(target.key != user.key for target in targets)
    return f" on {listed(target.name for target in targets)}" if is_for_others else ""


def insist_usable(
    context: RuleContext[Any], user: Actor[Any], ability: Ability, level: int, targets: int
) -> None:
    costs.insist_affordable(context, user, ability, level)
    if ability.targets.shape or has_secret_reach(context, user, ability):
        return
    if targets > (most := ability.reach(user.sheet, level)):
        context.object("too-many-targets", f"That reaches {count(most, 'target')} at most.")


def has_secret_reach(context: RuleContext[Any], user: Actor[Any] | None, ability: Ability) -> bool:
    """Then any number of targets may be named, and only using it shows how many it reaches."""
    is_secret = veiling.secrecy(context.counters, user.sheet if user else None)
    return formulas.is_unknown(veiling.unnamed(ability.targets.number, is_secret))


def unrolled(user: Actor[Any] | None, ability: Ability, level: int) -> Use:
    """The use before any die is rolled, with the user's numbers in its amounts."""
    sheet = user.sheet if user else None

    def filled(result: AnyResult) -> AnyResult:
        if isinstance(result.formula, formulas.Formula):
            result = structs.replace(result, amount=formulas.filled(result.formula, sheet, level))
        if isinstance(result, Damage) and not result.where:
            result = structs.replace(result, where=ability.USUAL_PLACE)
        return result

    results = tuple(map(filled, ability.results))
    is_unseen, ward = bool(user and user.hidden), {}
    if ability.does(Ward):  # It is named on its bearer's sheet, and whenever it protects.
        terms = ability.ward_terms(sheet, level)
        unseen = " ".join(filter(None, ["Unseen", terms.get("against"), "ward"]))
        name, key = (unseen, unseen.lower()) if is_unseen else (ability.name, ability.key)
        ward = {"name": name, "key": f"ward:{key}", **terms}
    return Use(
        cause=SOMETHING if is_unseen else ability.name,
        user=user.key if user else "",
        results=results,
        is_attack=ability.roll == "attack",
        sources=resistances.sources(sheet)
        if sheet and any(r.to == "user" for r in results)
        else (),
        ward=ward,
    )


def begin(
    context: RuleContext[Any],
    outcome: Outcome[Any],
    basis: Landed,
    user: Actor[Any] | None,
    ability: Ability,
    level: int,
    targets: Sequence[Actor[SheetT]],
) -> Sequence[Actor[SheetT]]:
    """Roll its amounts once for all, into the `basis`. Returns the targets whom it reaches.

    Raise every objection first.
    """
    sheets = [each.sheet for each in (user, *targets) if each]
    is_secret = veiling.secrecy(context.counters, *sheets)

    def roll(typed: formulas.Amount, amount: formulas.Amount, subject: str) -> tuple[Any, Any]:
        rolled, dice = formulas.rolled(amount, context.dice)
        if not dice:
            return rolled, None
        # With its numbers put in, a formula would give away a counter that may be secret.
        working = amount
        if isinstance(typed, formulas.Formula) and typed.counters:
            working = veiling.unnamed(typed, is_secret)
        arithmetic = f"{working} = {rolled}" if isinstance(rolled, int) else str(working)
        numbers = {"total": rolled} if isinstance(rolled, int) else {}
        shown = Roll(ability.name, subject, tuple(dice), arithmetic, numbers=numbers)
        return rolled, user.rolling(shown) if user else shown

    number = ability.targets.number
    is_open = formulas.has_dice(number) or has_secret_reach(context, user, ability)
    if is_open and not ability.targets.shape:
        filled = formulas.filled(number, user.sheet if user else None, level)
        reached, shown = roll(number, filled, "Targets")
        outcome.parts += [shown] if shown else []
        targets = targets[: max(1, reached)]
    use = unrolled(user, ability, level)
    results = list(use.results)
    for place, (typed, result) in enumerate(zip(ability.results, use.results, strict=True)):
        if isinstance(result.formula, formulas.Formula) and typed.formula is not None:
            subject = str(result.counter) if isinstance(result, Count) else SUBJECTS[type(result)]
            amount, shown = roll(typed.formula, result.formula, subject)
            if shown and isinstance(result, Count) and is_secret(result.counter.key):
                shown = structs.replace(shown, seen_by=RM)
            basis.unshown += [(place, shown)] if shown else []
            results[place] = structs.replace(result, amount=amount)
    basis.use = structs.replace(use, results=tuple(results))
    return targets


def or_nobody(targets: Sequence[Actor[SheetT]]) -> Sequence[Actor[SheetT] | None]:
    """An ability that is used on nobody still has a landing, for what it does to its user."""
    return targets or [None]


def landing(target: Actor[Any] | None, **how: Any) -> Landing:
    if target is None:
        return Landing(**how)
    return Landing(target=target.key, sources=resistances.sources(target.sheet), **how)


def is_armoured(ability: Ability) -> bool:
    return any(each.armoured for each in ability.damage)


def protections(
    arts: Arts[Any, Any], house: Any, target: Actor[Any], ability: Ability, where: str = ""
) -> Mapping[int, float]:
    """The chance of each amount that the target stops of an ability that is not an attack."""
    if not is_armoured(ability):
        return {0: 1.0}
    where = where or ability.damage[0].where or ability.USUAL_PLACE
    return arts.protections(house, target.sheet, ability, where)


def protection(
    arts: Arts[Any, Any],
    context: RuleContext[Any],
    outcome: Outcome[Any],
    target: Actor[Any] | None,
    ability: Ability,
    where: str = "",
) -> int:
    """One of `protections`, rolled if need be."""
    if target is None:
        return 0
    if arts.defend and is_armoured(ability):
        return arts.defend(context, outcome, outcome.latest(target), ability)
    return next(iter(protections(arts, context.house, target, ability, where)))


def use(
    arts: Arts[Any, Any],
    context: RuleContext[Any],
    user: Actor[Any],
    action: str,
    targets: Sequence[Actor[Any]],
    *,
    level: int | None = None,
    where: str = "",
    verb: str = "uses",
) -> Outcome[Any]:
    """An ability that has a save or no roll. With no `targets`, it falls on nobody with a sheet."""
    if (ability := user.sheet.ability(action)) is None:
        raise Refusal(f"{user.name} no longer has that.")
    if ability.roll not in ("save", "none"):
        raise Refusal(f"{ability.name} takes a roll of its user's.")
    if getattr(ability, "curse", None):
        raise Refusal(f"{ability.name} cannot be used up.")
    targets, level = distinct(targets), level or user.sheet.level_of(ability)
    insist_usable(context, user, ability, level, len(targets))
    for target in targets:
        if arts.body.gone(target.sheet):
            context.object("past-helping", f"{target.name} is past helping.")
    outcome = resolve(arts, context, user, ability, targets, level=level, where=where)
    what = SOMETHING if user.hidden else ability.name
    outcome.title = f"{user.name} {verb} {what}{on_whom(user, targets)}"
    outcome.unmask(user, f" with {ability.name}")
    if not targets and ability.touches_targets:
        outcome.note("It falls on nobody here.")
    costs.pay(outcome, user, action, ability, level)
    return outcome


def resolve(
    arts: Arts[Any, Any],
    context: RuleContext[Any],
    user: Actor[Any] | None,
    ability: Ability,
    targets: Sequence[Actor[Any]],
    *,
    level: int = 1,
    where: str = "",
    ask: Any = None,
    cause: str = "",
) -> Outcome[Any]:
    """The saves and results of such an ability, or of a trap, which has no user and no cost.

    An `ask` is rolled in place of its own save. The outcome's title is the ability's name, and so
    is the `cause` that wounds and effects are put down to, unless another is given.
    """
    outcome: Outcome[Any] = Outcome(ability.name)
    outcome.basis = basis = Saves()
    targets = begin(context, outcome, basis, user, ability, level, distinct(targets))
    if cause and basis.use:
        basis.use = structs.replace(basis.use, cause=cause)
    ask = ask or (arts.ask(ability.save) if ability.roll == "save" else None)
    for target in or_nobody(targets):
        passed = _save(arts, context, outcome, basis, target, ask) if ask and target else True
        stops = protection(arts, context, outcome, target, ability, where)
        basis.landings.append(landing(target, succeeded=passed, stops=stops, where=where))
    if ask and (seen := {target.key for target in targets if not target.hidden}):
        failed = sum(not each.succeeded for each in basis.landings if each.target in seen)
        verdict = _resistance if _is_resisted(basis) else _verdict
        outcome.conclude(verdict(failed, len(seen)), "bad" if failed else "good")
    settle(arts.body, context, outcome, basis, [*targets, *filter(None, [user])])
    if not (ask or ability.damage):
        outcome.basis = None  # There is nothing to rule on.
    return outcome


def for_a_save(context: RuleContext[HouseT]) -> RuleContext[HouseT]:
    """What the RM waived for the user is not waived for a target, and nor are their dice typed."""
    return replace(context, waived=(), waived_earlier=(), typed_dice=None, overruled={})


def _save(
    arts: Arts[Any, Any],
    context: RuleContext[Any],
    outcome: Outcome[Any],
    basis: Saves,
    target: Actor[Any],
    ask: Any,
) -> bool:
    """Whoever cannot roll fails. A partial success is a success."""
    try:
        check = arts.answer(for_a_save(context), outcome.latest(target), ask)
    except Objection:
        outcome.tell(target, f"{target.true_name} cannot roll, and so fails.")
        return False
    basis.saves[target.key] = structs.replace(check.report(), parts=())
    step: Outcome[Any] = Outcome("")
    passed = check.tone != "bad"
    if target.kind != "player":  # Its dice and its XP would give away its numbers, health too.
        check.for_rm_alone().judge(passed)
        check.title = f"{target.name} tries to resist"
    step.absorb(replace(check, basis=None))
    outcome.absorb(step.for_rm_alone() if target.hidden else step)
    return passed


def _verdict(failed: int, rolled: int) -> str:
    if rolled == 1:
        return "Failure" if failed else "Success"
    if failed in (0, rolled):
        return "All fail" if failed else "All succeed"
    return f"{failed} of {rolled} {'fails' if failed == 1 else 'fail'}"


def _is_resisted(basis: Landed) -> bool:
    """Whether its targets roll against a user, whose name heads the card.

    A check that brings something only if it is passed is not made against anyone.
    """
    assert basis.use is not None
    occasions = {each.when for each in basis.use.results if each.to == "target"}
    return bool(basis.use.user) and ("failure" in occasions or "success" not in occasions)


def _resistance(failed: int, rolled: int) -> str:
    if rolled == 1:
        return "Takes hold" if failed else "Resisted"
    if failed in (0, rolled):
        return "Takes hold of all" if failed else "All resist"
    return f"{rolled - failed} of {rolled} {'resists' if rolled - failed == 1 else 'resist'}"


def _ruled(basis: Saves, result: str, *, passed: bool) -> str:
    """A check's `result` as the ability's. A finer grade than pass or fail is kept beside it."""
    if not _is_resisted(basis):
        return result
    grade = "" if result in (_verdict(0, 1), _verdict(1, 1)) else f" ({result.lower()})"
    return _resistance(not passed, 1) + grade


def shares_of(basis: Landed, only: str) -> dict[str, str]:
    """The rulings on the damage to one target, or to all, if there was any."""
    aimed = (each for each in basis.landings if only in ("", each.target))
    hurt = basis.use and any(weigh(basis.use, each, {}).dealt for each in aimed)
    return {ruling: label for ruling, (label, _, _) in SHARES.items()} if hurt else {}


def rule_share(context: RuleContext[Any], basis: Landed, ruling: str, only: str) -> None:
    assert basis.use is not None
    _, times, over = SHARES[ruling]
    for each in [each for each in basis.landings if only in ("", each.target)]:
        dealt = weigh(basis.use, each, context.effects).dealt
        basis.amend(each.target, instead=dealt * times // over)


def alternatives(
    basis: Saves,
    of_check: Callable[[Report], dict[str, str]],
    passes: Callable[[str], bool] | None = None,
) -> dict[str, str]:
    """Each is for one target: another result of their save, or another share of their damage.

    A game whose checks have more than two results says which of its rulings `passes`.
    """
    found: dict[str, str] = {}
    for key in basis.targets:
        own = {}
        if save := basis.saves.get(key):
            for ruling, label in of_check(save).items():
                passed = passes(ruling) if passes else save.tone == "bad"
                own[ruling] = _ruled(basis, label, passed=passed)
        found |= {f"{r}@{key}": label for r, label in (own | shares_of(basis, key)).items()}
    return found


def overrule(
    body: Body[Any],
    context: RuleContext[Any],
    basis: Saves,
    actors: Actors[Any],
    ruling: str,
    of_check: Overrule,
) -> Outcome[Any]:
    result, key = result_of(ruling), target_of(ruling)
    if result in SHARES:
        outcome: Outcome[Any] = Outcome("", SHARES[result][0])
        rule_share(context, basis, result, key)
    else:
        outcome = of_check(basis.saves[key], actors, result, context)
        basis.amend(key, succeeded=(held := outcome.tone != "bad"))
        outcome.verdict = _ruled(basis, outcome.verdict, passed=held)
        if actors[key].kind != "player":
            outcome.for_rm_alone()
    if basis.saves:
        unseen = {actor.key for actor in actors.values() if actor.hidden}
        passed = (each.succeeded for each in basis.landings if each.target not in unseen)
        outcome.tone = "good" if all(passed) else "bad"
    outcome.basis = basis
    settle(body, context, outcome, basis, actors.values())
    return outcome
