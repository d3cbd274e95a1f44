"""Jinja, as we have set it up, escapes text and gives Django's addresses."""

import pytest
from django.urls import reverse
from django.utils.safestring import SafeString
from markupsafe import escape

from common import jinja


def drawn(source, **values):
    return jinja.environment().from_string(source).render(values)


@pytest.mark.parametrize("value", ["<b>&amp;", 'O\'Neil "the" Red', "Éowyn", 7, None, ["<i>"]])
@pytest.mark.parametrize(
    "source",
    [
        "{{ value }}",
        "{% macro m(x) %}{{ x }}{% endmacro %}{{ m(value) }}",
        "{% macro m() %}{{ caller() }}{% endmacro %}{% call m() %}{{ value }}{% endcall %}",
    ],
)
def test_text_is_escaped_once(source, value):
    assert drawn(source, value=value) == escape(value)


def test_html_that_django_has_marked_safe_passes():
    assert drawn("{{ value }}", value=SafeString("<b>")) == "<b>"


def test_an_address_is_the_one_that_django_gives():
    source = "{{ url('combatant', 12, 'fight', 'goblin') }}"
    assert drawn(source) == reverse("combatant", args=[12, "fight", "goblin"])
