from django import template

from campaigns.viewer import Viewer
from characters.models import Character
from journal import table_cache
from journal.models import Page

register = template.Library()


@register.simple_tag
def page_about(viewer: Viewer, character: Character) -> Page | None:
    """For a sheet, whose app may not import the journal."""
    return table_cache.about(viewer, character.key)
