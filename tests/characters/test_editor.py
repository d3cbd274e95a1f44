"""The editor of abilities and creatures, over HTTP as its script and its Save button use it."""

import pytest

from campaigns.game import GAMES
from characters import catalogue
from talishar_site.benchmark.sweep.forms import Filled
from tests.cast import HTMX, text_of
from tests.play.games import CASTS


class Opened:
    """An editor in someone's browser."""

    def __init__(self, person, route, *args, query=""):
        self.person, self.url = person, f"{person.url(route, *args)}?{query}"
        self._show(person.client.get(self.url, headers=HTMX))

    def _show(self, response):
        assert response.status_code in (200, 422), response.status_code
        self.html, self.text = response.text, text_of(response)
        self.values = Filled(response.text.replace(" required", "")).values
        self.preview = response.context["preview"]

    def fill(self, **typed):
        """`results_0_amount` stands for the input `results-0-amount`."""
        names = {name.replace("-", "_"): name for name in self.values}
        self.values |= {names[name]: value for name, value in typed.items()}
        return self.press("redraw")

    def press(self, verb):
        self._show(self.person.client.post(self.url, self.values | {"verb": verb}, headers=HTMX))
        return self

    def shows(self, name):
        return f'<div data-key="{name}">' in self.html

    def save(self):
        response = self.person.client.post(self.url, self.values, headers=HTMX)
        if response.status_code != 204:
            self._show(response)
        return response.status_code == 204


def listed(cast, kind, name):
    return next(i for i in catalogue.listed(cast.campaign, kind) if i.name == name)


@pytest.mark.parametrize("game", CASTS)
def test_every_starter_thing_plays_in_its_preview_and_saves_unchanged(db, game):
    cast, seen = CASTS[game](), set()
    length = cast.campaign.length
    for item in catalogue.listed(cast.campaign):
        results = getattr(item.record, "results", ())
        sort = item.kind, *map(type, results), len(getattr(item.record, "abilities", ()))
        if sort not in seen:
            seen.add(sort)
            editor = Opened(cast.rm, "item-edit", item.kind, item.key)
            assert not results or editor.preview.card, (item.name, editor.preview.notes)
            assert editor.save(), item.name
            assert cast.campaign.length == length, cast.last.report


@pytest.mark.parametrize("game", CASTS)
def test_every_start_makes_a_thing_that_plays(db, game):
    cast = CASTS[game]()
    for kind in (k.slug for k in GAMES[game].kinds if k.slug in ("power", "spell", "gear")):
        for start in ("blow", "blast", "heal", "ward", "curse", "charged")[: 5 + (kind == "gear")]:
            editor = Opened(cast.rm, "item-new", kind).fill(name=start).press(f"start {start}")
            if start == "curse":
                assert editor.preview.notes == ["Fill in “Effect” to see how it plays."]
                editor.fill(results_0_effect="poisoned")
            assert editor.preview.card, (kind, start, editor.preview.notes)
            assert editor.save(), (kind, start)
            assert listed(cast, kind, start).record.results
