from django import template

from campaigns.viewer import Viewer
from characters.models import Character
from journal.models import Page
from journal.properties import people

register = template.Library()


@register.simple_tag
def page_about(viewer: Viewer, character: Character) -> Page | None:
    """For a sheet, whose app may not import the journal."""
    return people.page_of(viewer, character.key)
