"""How a fight is likely to go, with the GM's rulings on blows left to the rules."""

from rules import forecasting
from rules.forecasting import Effects, Forecast
from rules.outcome import Actor, Actors, Outcome, RuleContext
from rules.terrisi import combat, tactics
from rules.terrisi.house import House
from rules.terrisi.sheet import Sheet
from rules.terrisi.system import SYSTEM
from rules.turns import Fight


def land(context: RuleContext[House], actor: Actor[Sheet]) -> Outcome[Sheet]:
    """Let whatever waits for the GM fall as the rules suggest."""
    return combat.place_by_dice(context, actor) if actor.sheet.blows else Outcome("")


TACTICS = forecasting.Tactics(
    system=SYSTEM,
    take_turn=tactics.take_turn,
    words=forecasting.assumed(
        f"{forecasting.WEAPONS_ALONE} A d6 places each hit.",
        "Every mortal wound counts as a death",
    ),
    overrides={"wounding": "dice"},
    land=land,
)


def forecast(house: House, fight: Fight, actors: Actors[Sheet], effects: Effects) -> Forecast:
    return forecasting.forecast(TACTICS, house, fight, actors, effects)
