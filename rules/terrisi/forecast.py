"""How a fight is likely to go, with the GM's rulings on blows left to the rules."""

from collections.abc import Mapping

from msgspec import structs

from rules import forecasting
from rules.outcome import Actor, Outcome, RuleContext
from rules.terrisi import combat, tactics
from rules.terrisi.house import House
from rules.terrisi.items import TerrisiEffect
from rules.terrisi.sheet import Sheet
from rules.terrisi.system import SYSTEM
from rules.turns import Fight


def land(context: RuleContext[House], actor: Actor[Sheet]) -> Outcome[Sheet]:
    """Let whatever waits for the GM fall as the rules suggest."""
    return combat.place_by_dice(context, actor) if actor.sheet.blows else Outcome("")


PLAYED = forecasting.Tactics(
    system=SYSTEM,
    take_turn=tactics.take_turn,
    words=forecasting.assumed(
        f"{forecasting.WEAPONS_ALONE} A d6 places each hit.",
        "Every mortal wound counts as a death",
    ),
    settled=lambda context, actor: land(context, actor).latest(actor),
)


def forecast(
    house: House,
    fight: Fight,
    actors: Mapping[str, Actor[Sheet]],
    effects: Mapping[str, TerrisiEffect] | None = None,
    *,
    fights: int = 1000,
) -> forecasting.Forecast:
    house = structs.replace(house, wounding="dice")
    return forecasting.forecast(PLAYED, house, fight, actors, effects, fights=fights)
