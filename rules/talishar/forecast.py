"""How a fight is likely to go, found by letting the real rules play it many times."""

from collections.abc import Mapping

from msgspec import structs

from rules import forecasting
from rules.forecasting import BUDGET, MAX_ROUNDS, STEP, Estimate, Risk, estimate
from rules.outcome import Actor
from rules.talishar import tactics
from rules.talishar.house import House
from rules.talishar.items import TalisharEffect
from rules.talishar.sheet import Sheet
from rules.talishar.system import SYSTEM
from rules.turns import Fight

__all__ = [
    "BUDGET",
    "MAX_ROUNDS",
    "STEP",
    "TACTICS",
    "Estimate",
    "Forecast",
    "Risk",
    "estimate",
    "forecast",
]

TACTICS = forecasting.assumed(
    "Everyone uses the attack that they declared, or else their strongest, on an opponent picked "
    "at random, and keeps at that opponent until one of them falls. Powers are used only within "
    "the day's allowance.",
    "Every mortal wound counts as a death",
)


class Forecast(forecasting.Forecast, frozen=True):
    tactics: str = TACTICS


_PLAYED = forecasting.Tactics(
    system=SYSTEM,
    take_turn=tactics.take_turn,
    words=TACTICS,
    opening=lambda sheet, action: tactics.choose_attack(sheet, action).action,
    bulk=lambda sheet: STEP + len(sheet.skills) + 2 * (len(sheet.armour) + len(sheet.wards)),
)


def forecast(
    house: House,
    fight: Fight,
    actors: Mapping[str, Actor[Sheet]],
    effects: Mapping[str, TalisharEffect] | None = None,
    *,
    fights: int = 1000,
    seed: int = 0,
) -> Forecast:
    """Refuses unless someone stands on each side."""
    played = forecasting.forecast(
        _PLAYED, house, fight, actors, effects, fights=fights, seed=seed, budget=BUDGET
    )
    return Forecast(**structs.asdict(played))
