"""Results that nobody's ability brings: a trap's, a called roll's, or those of the RM's hand."""

from collections.abc import Container, Sequence
from typing import Any

from msgspec import structs

from rules import formulas
from rules.abilities import using
from rules.abilities.model import Ability
from rules.abilities.results import Damage, Healing
from rules.abilities.settling import settle
from rules.abilities.using import Arts, Saves
from rules.effects import Body
from rules.outcome import Actor, Outcome, RuleContext
from rules.refusal import Refusal
from rules.words import listed


def impose(
    arts: Arts[Any, Any],
    context: RuleContext[Any],
    ability: Ability,
    targets: Sequence[Actor[Any]],
    *,
    cause: str,
    failed: Container[str] = (),
    by_hand: bool = False,
) -> Outcome[Any]:
    """Its results, with no check to roll. The keys of any who have `failed` one are given."""
    outcome: Outcome[Any] = Outcome(ability.name)
    outcome.basis = basis = Saves()
    using.begin(context, outcome, basis, None, ability, 1, targets)
    assert basis.use is not None
    basis.use = structs.replace(basis.use, cause=cause, by_hand=by_hand)
    for target in targets:
        stops = using.protection(arts, context, outcome, target, ability)
        passed = target.key not in failed
        basis.landings.append(using.landing(target, succeeded=passed, stops=stops))
    settle(arts.body, context, outcome, basis, targets)
    if not ability.damage:
        outcome.basis = None  # There is nothing to rule on.
    return outcome


def by_hand(
    arts: Arts[Any, Any],
    context: RuleContext[Any],
    ability: Ability,
    targets: Sequence[Actor[Any]],
    cause: str,
) -> Outcome[Any]:
    """The RM's own damage, healing or effect. If its one amount is dice, that is the verdict."""
    _insist_felt(arts.body, ability, targets)
    outcome = impose(arts, context, ability, targets, cause=cause, by_hand=True)
    outcome.title = _title(ability, [each for each in targets if not each.hidden] or targets)
    rolled = [roll for roll in outcome.report().rolls if not roll.character]
    if len(rolled) == 1:
        outcome.verdict = str(rolled[0].numbers["total"])
    return outcome


def _insist_felt(body: Body[Any], ability: Ability, targets: Sequence[Actor[Any]]) -> None:
    """Refuse the dead, healing for the unhurt, and damage to a place with nothing left."""
    if gone := [each.name for each in targets if body.gone(each.sheet)]:
        raise Refusal(f"{listed(gone)} {'is' if len(gone) == 1 else 'are'} past helping.")
    for result in ability.results:
        if not isinstance(result, Damage | Healing):
            return
        step = 1 if isinstance(result, Healing) else -1
        if any(body.shift(Outcome(""), each, step, result.where)[0] for each in targets):
            return
    who = f"{listed(each.name for each in targets)} {'has' if len(targets) == 1 else 'have'}"
    lacking = "nothing left to lose" if ability.damage else "nothing to heal"
    place = _place(ability)
    raise Refusal(f"{who} {lacking}{place and ' in '}{place}.")


def _title(ability: Ability, named: Sequence[Actor[Any]]) -> str:
    first, place, is_one = ability.results[0], _place(ability), len(named) == 1
    if isinstance(first, Damage):
        what = f"{'takes' if is_one else 'take'} {first.said(place)}"
    elif isinstance(first, Healing):
        amount = "in full" if first.amount == formulas.MAX_AMOUNT else f"for {first.amount}"
        what = f"{'is' if is_one else 'are'} healed {amount}{place and ' in '}{place}"
    else:
        what = f"{'is' if is_one else 'are'} given {getattr(first, 'effect', '')}"
    return f"{listed(each.name for each in named)} {what}"


def _place(ability: Ability) -> str:
    """The name of where its damage or healing goes, if that is one place."""
    places = {each.where for each in ability.results if isinstance(each, Damage | Healing)}
    return ability.PLACES.get(places.pop(), "") if len(places) == 1 else ""
