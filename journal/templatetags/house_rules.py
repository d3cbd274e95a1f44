from django import template
from django.utils.safestring import SafeString

from campaigns.viewer import Viewer
from journal import markup
from journal.links import Links
from journal.written_rules import written_rules

register = template.Library()


@register.simple_tag
def written_house_rules(viewer: Viewer) -> SafeString:
    """For the house rules page, whose app may not import the journal."""
    rules = written_rules(viewer.campaign)
    return markup.render(rules.text, Links(viewer, rules.key)) if rules.text else SafeString()
