"""Every page and dialog that a link leads to, wide and light, and then on a phone in the dark."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.test import Client
from django.urls import reverse

from accounts.models import User
from campaigns.game import GAMES
from samples.making import make_sample
from tests.browser.seats import PHONE, WIDE, scrolls_sideways
from tests.browser.tour import LINK, tour
from tests.cast import PASSWORD, Cast, Person

pytestmark = pytest.mark.slow

WCAG = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]
# Only these can change with the width or the theme.
VISUAL = ["color-contrast", "link-in-text-block", "scrollable-region-focusable", "target-size"]
# Handing axe's whole answer back to Python would take longer than the check.
# To preload, it would copy imported style sheets inline, which our content security policy blocks.
CHECK = """async (runOnly) => {
    const resultTypes = ["violations"];
    const { violations } = await axe.run({ runOnly, preload: false, resultTypes });
    return violations.map(({ id, nodes }) => `${id} ${nodes[0].html}`);
}"""
# A form has each of its controls as a property, in place of any that scripts rely on.
SHADOWING = """() => {
    const form = document.createElement("form");
    const names = [...document.querySelectorAll("form [name]")].map(({ name }) => name);
    const isMethod = (name) => typeof form[name] === "function";
    const read = ["children", "dataset", "elements", "id", "method"];
    return names.filter((name) => isMethod(name) || read.includes(name));
}"""


def faults(page, pages):
    found = []
    page.add_init_script(Axe().axe_script)
    for name, url in pages.items():
        page.goto(url)
        found += [f"{name}: a control is named {each}" for each in page.evaluate(SHADOWING)]
        for viewport, scheme, rules in ((WIDE, "light", WCAG), (PHONE, "dark", VISUAL)):
            page.set_viewport_size(viewport)
            page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
            found += [f"{name}, {scheme}: {fault}" for fault in page.evaluate(CHECK, rules)]
            if scrolls_sideways(page):
                found.append(f"{name}, {scheme}: scrolls sideways")
    return found


@pytest.fixture
def samples(transactional_db):
    rm = User.objects.create_user("rm", PASSWORD, is_host=True)
    players = [User.objects.create_user(f"player{n}", PASSWORD) for n in range(1, 5)]
    return [make_sample(game, rm, players) for game in GAMES]


@pytest.mark.drill
def test_the_pages_of_an_rm_and_of_a_player(seats, samples):
    games = {campaign.pk: campaign.game for campaign in samples}
    rm, player = (Person(samples[0].members.get(name=name)) for name in ("rm", "player1"))
    start = [campaign.get_absolute_url() for campaign in samples]
    rms, players = tour(rm.client, start, games), tour(player.client, start, games)
    assert len(rms) > 70
    # A player's dialogs are the RM's with less in them.
    theirs = {name: url for name, url in players.items() if name not in rms or "table" in name}
    assert faults(seats.signed_in(rm), rms) + faults(seats.signed_in(player), theirs) == []


@pytest.mark.drill
@pytest.mark.parametrize("game", GAMES)
def test_making_a_character(seats, game):
    assert faults(*creation(seats, game)) == []


def creation(seats, game):
    """No link leads to a draft until it has been begun."""
    cast = Cast(game)
    cast.ana.does(f"{game}-create", name="Wren")
    draft = cast.ana.url(f"{game}-draft", cast.named("Wren"))
    first = cast.ana.client.get(draft, follow=True).content.decode()
    steps = {link for link in LINK.findall(first) if link.startswith(draft)} or {draft}
    return seats.signed_in(cast.ana), {step: step for step in sorted(steps)}


def test_empty_pages_and_a_visitors_pages(seats):
    cast = Cast("talishar")
    empty = ("table", "roster", "journal", "nights", "luck", "fights")
    assert faults(seats.signed_in(cast.rm), {name: cast.rm.url(name) for name in empty}) == []
    public = tour(Client(), [reverse("join", args=[cast.campaign.invitation])], {})
    errors = {"gone": reverse("join", args=["gone"]), "missing": "/nowhere/"}
    visitors = {name: public[name] for name in ("join", "login")} | errors
    assert faults(seats.visitor(), visitors) == []
