"""XP: a ledger of the GM's awards, closed to those who have turned evil."""

from collections.abc import Sequence

from rules.outcome import Actor, Outcome, RuleContext
from rules.refusal import Refusal
from rules.report import Award
from rules.system import Track
from rules.terrisi.house import House
from rules.terrisi.sheet import MAX_XP, Experience, Sheet

TRACK = "xp"
BAR = "Those who have turned evil earn no XP until a fate roll succeeds."


def tracks(sheet: Sheet) -> dict[str, Track]:
    return {TRACK: Track("Experience", None, sheet.experience.xp)}


def award_xp(
    context: RuleContext[House], actors: Sequence[Actor[Sheet]], amount: int, reason: str = ""
) -> Outcome[Sheet]:
    """Evil characters are skipped in private, and the title names nobody, to keep them secret."""
    actors = list({actor.key: actor for actor in actors}.values())
    if any(actor.sheet.experience.xp + amount > MAX_XP for actor in actors):
        raise Refusal(f"A sheet holds {MAX_XP:,} XP at most.")
    if overruled := all(actor.sheet.fate.evil for actor in actors):
        context.object("evil-gains-nothing", BAR)
    give = _add if overruled else award
    outcome: Outcome[Sheet] = Outcome(f"The GM awards {amount:,} XP{reason and ': '}{reason}")
    for actor in actors:
        give(outcome, actor, Award(actor.key, TRACK, amount))
    return outcome


def award(outcome: Outcome[Sheet], actor: Actor[Sheet], earned: Award) -> None:
    if actor.sheet.fate.evil:
        outcome.confide(actor, f"{actor.true_name} has turned evil, and earns none of it.", "xp")
    else:
        _add(outcome, actor, earned)


def _add(outcome: Outcome[Sheet], actor: Actor[Sheet], earned: Award) -> None:
    xp = actor.sheet.experience.xp + earned.amount
    outcome.awards.append(earned)
    outcome.confide(actor, f"{actor.true_name} earns {earned.amount:,} XP, and has {xp:,}.", "xp")
    outcome.change(actor, experience=Experience(xp=xp))
