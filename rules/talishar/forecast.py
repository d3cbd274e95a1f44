"""How a fight is likely to go, found by letting the real rules play it many times."""

from rules import forecasting
from rules.forecasting import STEP, Effects, Forecast
from rules.outcome import Actors
from rules.talishar import tactics
from rules.talishar.house import House
from rules.talishar.sheet import Sheet
from rules.talishar.system import SYSTEM
from rules.turns import Fight

TACTICS = forecasting.Tactics(
    system=SYSTEM,
    take_turn=tactics.take_turn,
    words=forecasting.assumed(
        "Everyone uses the attack that they declared, or else their strongest, on an opponent "
        "picked at random, and keeps at that opponent until one of them falls. Powers are used "
        "only within the day's allowance.",
        "Every mortal wound counts as a death",
    ),
    opening=lambda sheet, action: tactics.choose_attack(sheet, action).action,
    bulk=lambda sheet: STEP + len(sheet.skills) + 2 * (len(sheet.armour) + len(sheet.wards)),
)


def forecast(house: House, fight: Fight, actors: Actors[Sheet], effects: Effects) -> Forecast:
    return forecasting.forecast(TACTICS, house, fight, actors, effects)
