"""A thumbnail's size, and a fight's scene on its page, whose own app cannot import this one."""

from typing import Any

from django import template

from play.models import Encounter
from scenes.models import Scene

register = template.Library()


@register.inclusion_tag("scenes/of_fight.html")
def scene_of(encounter: Encounter) -> dict[str, Any]:
    scenes = encounter.campaign.scenes.existing().briefly()
    carried = scenes.carrying(encounter.key)
    return {"encounter": encounter, "scene": carried, "any": carried or scenes.exists()}


@register.filter
def width_to_fill(scene: Scene, side: int) -> int:
    """How wide to draw its first tile, for the picture to fill a square. A strip fills less."""
    pyramid = scene.pyramid
    return -(-side * pyramid.span(0) // max(min(pyramid), max(pyramid) // 2))
