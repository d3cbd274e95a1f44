"""Traps and damage by hand, within their click budgets."""

import pytest
from playwright.sync_api import expect

from campaigns.commands import execute
from campaigns.viewer import Viewer
from journal.editing import CreatePage, Draft
from journal.pages import PinPage
from tests.browser.seats import PHONE, budget, dialog, follow, newest, scrolls_sideways, submit
from tests.play.games import CASTS
from tests.selection import talishar_and


@pytest.mark.slow
@pytest.mark.parametrize("game", talishar_and(CASTS, pytest.mark.drill))
def test_a_trap_is_two_clicks_from_anywhere(seats, game):
    cast = CASTS[game]()
    name, hero = cast.campaign.items.get(kind="hazard").name, cast.campaign.characters.party()[0]
    draft = Draft("Tonight", body=f"Mind the [[{name}]].\n\n![[{name}]]", audience="secret")
    page = execute(Viewer(cast.rm.member), CreatePage(draft)).value
    execute(Viewer(cast.rm.member), PinPage(page.key))
    rm, ana = seats.at_table(cast.rm), seats.at_table(cast.ana, PHONE)

    def sprung(*steps):
        with budget(rm, 2):
            for step in steps:
                step()
        expect(newest(ana)).to_contain_text(f"{name} is sprung on")
        cast.rm.does("undo", cast.last)
        expect(newest(ana)).to_contain_text("Undone:")

    sprung(lambda: follow(rm, "Spring a hazard"), lambda: submit(rm, f"Spring {name} on the party"))
    assert not scrolls_sideways(ana)

    with budget(rm, 2):
        follow(rm, f"Damage or heal {hero.name}")
        expect(dialog(rm).get_by_label("How much")).to_be_focused()
        rm.keyboard.type("1d2")
        submit(rm, "Damage")
    expect(newest(ana)).to_contain_text(f"{hero.name} takes 1d2 damage")

    follow(rm, "Call for a roll")
    dialog(rm).get_by_text("Damage, an effect or healing that follows").click()
    dialog(rm).get_by_label("Damage", exact=True).fill("1")
    expect(dialog(rm).locator(".preview")).to_contain_text("damage on average")
    submit(rm, "Roll now")
    expect(newest(ana).locator(".step .verdict").first).to_be_visible()

    rm.get_by_role("link", name="Tonight").click()
    taps = rm.locator(f'a[href$="/hazards/{cast.campaign.items.get(kind="hazard").key}/"]:visible')
    for tap in (taps.first, taps.last):
        sprung(tap.click, lambda: submit(rm, "Spring it"))
    rm.goto(cast.rm.url("catalogue", "hazard"))
    follow(rm, f"Spring {name}")  # `budget` cannot count here, as the page is loaded again.
    submit(rm, "Spring it")
    expect(rm.get_by_text(f"{name} is sprung on")).to_be_visible()
