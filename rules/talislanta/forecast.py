"""How a fight is likely to go, with the GM's rulings on blows left to the rules."""

from rules import forecasting
from rules.forecasting import Effects, Forecast
from rules.outcome import Actor, Actors, Outcome, RuleContext
from rules.talislanta import tactics, wounds
from rules.talislanta.house import House
from rules.talislanta.sheet import Sheet
from rules.talislanta.system import SYSTEM
from rules.turns import Fight


def land(context: RuleContext[House], actor: Actor[Sheet]) -> Outcome[Sheet]:
    """Let whatever waits for the GM fall as the rules suggest."""
    return wounds.rule_on_damage(actor) if actor.sheet.suggested_damage else Outcome("")


TACTICS = forecasting.Tactics(
    system=SYSTEM,
    take_turn=tactics.take_turn,
    words=forecasting.assumed(
        f"{forecasting.WEAPONS_ALONE} All damage is accepted.",
        "Nobody dies, since that is the GM's to enter",
    ),
    overrides={"damage": "at once"},
    land=land,
)


def forecast(house: House, fight: Fight, actors: Actors[Sheet], effects: Effects) -> Forecast:
    return forecasting.forecast(TACTICS, house, fight, actors, effects)
