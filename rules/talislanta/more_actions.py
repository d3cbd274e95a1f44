"""The house rule for more actions in a turn, which is from outside the rulebook."""

from rules.basis import Basis, result_of, target_of
from rules.further_actions import FurtherActions, Reversal
from rules.outcome import Actor, Outcome
from rules.report import Report
from rules.sheets import actions_a_turn
from rules.talislanta.action_table import Result
from rules.talislanta.basis import Attack, Check, basis_of
from rules.talislanta.house import House
from rules.talislanta.sheet import Sheet
from rules.words import minus

EACH = 5


def penalty(house: House, sheet: Sheet, taken: int | None) -> int:
    """`taken` is the actions so far in their turn, or None if this is not one of its actions."""
    return EACH * taken if house.more_actions and taken and taken >= actions_a_turn(sheet) else 0


def burdens(house: House, sheet: Sheet, taken: int | None) -> dict[str, int]:
    return {"further action": penalty(house, sheet, taken)}


def announce(house: House, outcome: Outcome[Sheet], actor: Actor[Sheet], taken: int | None) -> None:
    if taken and (lost := penalty(house, actor.sheet, taken)):
        outcome.tell(actor, f"Action {taken + 1} of the turn, at {minus(-lost)} by house rule.")


def at_stake(house: House, sheet: Sheet, taken: int | None) -> int:
    """This action's number if its roll decides whether the turn goes on, or else 0."""
    if not house.more_actions or taken is None:
        return 0
    return taken + 1 if taken + 1 >= actions_a_turn(sheet) else 0


def _is_earned(basis: Basis | None) -> bool:
    return isinstance(basis, Check) and bool(basis.action) and Result[basis.row].succeeds


def _reversal(report: Report, ruling: str) -> Reversal | None:
    basis, result, only = basis_of(report), result_of(ruling), target_of(ruling)
    if not (isinstance(basis, Check) and basis.action and result in Result.__members__):
        return None
    if isinstance(basis, Attack):  # One hit among several is enough.
        rows = list((basis.rows | {only or basis.targets[0]: result}).values())
    else:
        rows = [basis.row if only else result]
    goes_on = any(Result[row].succeeds for row in rows)
    return None if goes_on == _is_earned(basis) else Reversal(basis.by, basis.action, goes_on)


FURTHER_ACTIONS = FurtherActions(penalty=penalty, is_earned=_is_earned, reversal=_reversal)
