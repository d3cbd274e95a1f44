import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from msgspec import structs
from playwright.sync_api import expect
from pytest_django.asserts import assertContains, assertNotContains

from campaigns.game import GAMES, systems

pytestmark = pytest.mark.django_db

ODDS = "/rules/talishar/odds/"


def answer(response):
    return re.findall(r"<dd>(.*?)</dd>", response.text)


@pytest.mark.parametrize("system", systems().values(), ids=GAMES)
def test_a_visitor_can_read_every_game_and_all_its_house_rules(client, system):
    assertContains(client.get("/rules/"), f'href="/rules/{system.slug}/"')
    page = client.get(f"/rules/{system.slug}/")
    assertContains(page, f"How to play {system.name}")
    anchors = set(re.findall(r'id="([^"]+)"', page.text))
    assert {f"house-{field.name}" for field in structs.fields(system.house_rules)} <= anchors
    assert set(re.findall(r'href="#([^"]+)"', page.text)) <= anchors


def test_house_rules_show_their_default_and_their_presets(client):
    page = client.get("/rules/talishar/")
    for item in (
        '<li>A quarter of the full level <span class="tag">Default</span></li>',
        '<li>A third of the full level <span class="tag">“Gentler” preset</span></li>',
    ):
        assertContains(page, item, html=True)


def test_an_unknown_game_is_not_found(client):
    assert client.get("/rules/chess/").status_code == 404


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("level=4&task=12&modifier=0", ["10.7%", "CN 12", "26 XP"]),
        ("level=1&task=1&modifier=-3", ["13.9%", "CN 4", "10 XP"]),
        ("level=1&task=1&modifier=-3&as_written=on", ["0.0%", "CN 4", "10 XP"]),
        ("level=1&task=1&modifier=+3", ["83.3%", "CN 4", "10 XP"]),
        ("level=0&task=0&modifier=", ["50.0%", "CN 4", "0 XP"]),
        ("level=200&task=0", ["&gt;99.9%", "CN 2", "0 XP"]),
        ("level=1&task=400&modifier=-200", ["&lt;0.1%", "CN 403", "808 XP"]),
        ("", ["42.1%", "CN 6", "14 XP"]),
    ],
)
def test_the_calculator_gives_chance_cn_and_xp_and_charts_that_task(client, query, expected):
    page = client.get(f"{ODDS}?{query}")
    assert answer(page) == expected
    assertContains(page, "column chosen", count=1)


@pytest.mark.parametrize("level", ["x", "-1", "201", "1.5", "9" * 5000])
def test_a_bad_number_is_named_and_the_rest_is_kept(client, level):
    page = client.get(ODDS, {"level": level, "task": 17})
    assertContains(page, "Level: ")
    assertContains(page, 'value="17"')
    assertNotContains(page, "<figure")


@pytest.mark.django_db(transaction=True)
@pytest.mark.slow
def test_on_a_phone_the_odds_follow_typing_and_every_page_is_accessible(server, browser):
    with browser.new_context(viewport={"width": 360, "height": 640}, bypass_csp=True) as context:
        page = context.new_page()
        for path in ("/rules/", "/rules/talishar/", ODDS):
            page.goto(server + path)
            assert page.evaluate("document.documentElement.scrollWidth") <= 360
            assert Axe().run(page).response["violations"] == []
        page.get_by_label("Level", exact=True).fill("4")
        page.get_by_label("Task level", exact=True).fill("12")
        expect(page.locator("#answer")).to_contain_text("10.7%")
        expect(page.locator("#figures [aria-current]")).to_contain_text("10.7%")
        expect(page.get_by_label("Task level", exact=True)).to_be_focused()
        expect(page).to_have_url(re.compile("level=4&task=12"))
