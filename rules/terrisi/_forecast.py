"""How a fight is likely to go, with the GM's rulings on blows left to the rules."""

from collections.abc import Mapping

from msgspec import structs

from rules import _forecast
from rules.outcome import Actor, Outcome, Referee
from rules.terrisi import combat, tactics
from rules.terrisi.house import House
from rules.terrisi.items import _Effect
from rules.terrisi.sheet import Sheet
from rules.terrisi.system import SYSTEM
from rules.turns import Fight


def land(referee: Referee[House], actor: Actor[Sheet]) -> Outcome[Sheet]:
    """Let whatever waits for the GM fall as the rules suggest."""
    return combat.place_by_dice(referee, actor) if actor.sheet.blows else Outcome("")


PLAYED = _forecast.Tactics(
    system=SYSTEM,
    take_turn=tactics.take_turn,
    words=_forecast.assumed(
        f"{_forecast.WEAPONS_ALONE} A d6 places each hit.",
        "Every mortal wound counts as a death",
    ),
    settled=lambda referee, actor: land(referee, actor).latest(actor),
)


def forecast(
    house: House,
    fight: Fight,
    actors: Mapping[str, Actor[Sheet]],
    effects: Mapping[str, _Effect] | None = None,
    *,
    fights: int = 1000,
) -> _forecast.Forecast:
    house = structs.replace(house, wounding="dice")
    return _forecast.forecast(PLAYED, house, fight, actors, effects, fights=fights)
