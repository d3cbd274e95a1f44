"""Keeping a sheet within the rules after someone has edited it by hand."""

from rules.outcome import RuleContext
from rules.refusal import Refusal
from rules.talislanta.house import House
from rules.talislanta.sheet import Sheet


def settle(context: RuleContext[House], before: Sheet, sheet: Sheet) -> Sheet:
    was, now = before.hit_points, sheet.hit_points
    if now.current == was.current:
        # A new maximum moves the current hit points with it, but never to or from 0.
        moved = max(1, now.current + now.full - was.full)
        return sheet.with_hit_points(moved) if was.current else sheet
    if now.current > now.full:
        raise Refusal(f"Current hit points cannot be above the full {now.full}.")
    if sheet.dead:
        raise Refusal("The dead have no hit points. The GM must revive them first.")
    return sheet
