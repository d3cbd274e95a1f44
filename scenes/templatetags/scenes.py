"""Tags for thumbnails, and for a fight's page, since `play` may not import this app."""

from typing import Any

from django import template

from play.models import Encounter
from scenes.models import Scene

register = template.Library()


@register.inclusion_tag("scenes/of_fight.html")
def scene_of(encounter: Encounter) -> dict[str, Any]:
    scenes = encounter.campaign.scenes.existing().without_drawing()
    carried = scenes.of_fight(encounter.key)
    return {"encounter": encounter, "scene": carried, "any": carried or scenes.exists()}


@register.filter
def width_to_fill(scene: Scene, side: int) -> int:
    """The width at which the top tile fills a square. A long, thin picture fills less."""
    pyramid = scene.pyramid
    return -(-side * pyramid.span(0) // max(min(pyramid), max(pyramid) // 2))
