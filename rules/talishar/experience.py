"""XP that the RM awards, beside what rolls earn. The rulebook has no such award."""

from collections.abc import Sequence

from rules.outcome import Actor, Outcome
from rules.refusal import Refusal
from rules.report import RM, Award
from rules.talishar.sheet import Sheet
from rules.talishar.traits import award, on_sheet, trait, unperceiving

MAX_AWARD = 9999


def award_xp(
    actors: Sequence[Actor[Sheet]], track: str, name: str, amount: int, reason: str = ""
) -> Outcome[Sheet]:
    """The same amount to each who could earn it by rolling. `name` is that of the `track`."""
    title = f"The RM awards {amount:,} {name} XP{reason and ': '}{reason}"
    outcome: Outcome[Sheet] = Outcome(title)
    excuses = []
    for actor in actors:
        if excuse := _excuse(actor, track, name):
            excuses.append(excuse)
            outcome.note(f"{excuse} No XP.", "xp", RM)
        else:
            award(outcome, actor, Award(actor.key, track, amount))
    if not outcome.awards:
        raise Refusal(" ".join(excuses))
    return outcome


def _excuse(actor: Actor[Sheet], track: str, name: str) -> str:
    subject = trait(actor.sheet, track) if on_sheet(actor.sheet, track) else None
    if subject and unperceiving(actor.sheet, subject):
        return f"{actor.name} has Perception 0."
    if not (subject and subject.level):
        return f"{actor.name} has no level in {name}."
    return f"{actor.name}'s {name} is at its cap." if subject.capped else ""
