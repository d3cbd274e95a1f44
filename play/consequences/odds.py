"""What a hazard is likely to do to each of those in its way. Only an RM is shown this."""

from collections.abc import Sequence
from typing import Any

from campaigns.viewer import Viewer
from characters.models import Character
from play import aiming
from rules.abilities import using
from rules.abilities.model import Ability
from rules.abilities.odds import Odds, odds, save_chance, save_landings
from rules.abilities.using import Arts

MOST_SHOWN = 24


def odds_for(
    viewer: Viewer,
    arts: Arts[Any, Any],
    hazard: Ability,
    chosen: Sequence[Character],
    ask: Any = None,
) -> dict[Character, Odds | None]:
    """An `ask` is rolled in place of its own check."""
    campaign, known = viewer.campaign, aiming.known_effects(viewer)
    use, found = using.unrolled(None, hazard, 1), {}
    for character in [each for each in chosen if not each.condition.gone][:MOST_SHOWN]:
        landings = save_landings(arts, campaign.house, hazard, actor := character.actor(), ask)
        _, hindrance = save_chance(arts, campaign.house, hazard, actor, ask)
        own = odds(campaign.system, use, landings, actor, known)
        found[character] = own and own._replace(hindrance=hindrance)
    return found
