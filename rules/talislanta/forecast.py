"""How a fight is likely to go, with the GM's rulings on blows left to the rules."""

from collections.abc import Mapping

from msgspec import structs

from rules import forecasting
from rules.outcome import Actor, Outcome, RuleContext
from rules.talislanta import tactics, wounds
from rules.talislanta.house import House
from rules.talislanta.items import TalislantaEffect
from rules.talislanta.sheet import Sheet
from rules.talislanta.system import SYSTEM
from rules.turns import Fight


def land(context: RuleContext[House], actor: Actor[Sheet]) -> Outcome[Sheet]:
    """Let whatever waits for the GM fall as the rules suggest."""
    return wounds.rule_on_damage(actor) if actor.sheet.suggested_damage else Outcome("")


PLAYED = forecasting.Tactics(
    system=SYSTEM,
    take_turn=tactics.take_turn,
    words=forecasting.assumed(
        f"{forecasting.WEAPONS_ALONE} All damage is accepted.",
        "Nobody dies, since that is the GM's to enter",
    ),
    settled=lambda context, actor: land(context, actor).latest(actor),
)


def forecast(
    house: House,
    fight: Fight,
    actors: Mapping[str, Actor[Sheet]],
    effects: Mapping[str, TalislantaEffect] | None = None,
    *,
    fights: int = 1000,
) -> forecasting.Forecast:
    house = structs.replace(house, damage="at once")
    return forecasting.forecast(PLAYED, house, fight, actors, effects, fights=fights)
