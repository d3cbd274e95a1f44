"""A boss is read and run in as few clicks as a goblin."""

import pytest
from playwright.sync_api import expect

from tests.browser.seats import (
    PHONE,
    budget,
    dialog,
    newest,
    press,
    prompts,
    scrolls_sideways,
    submit,
)
from tests.journal.desk import write
from tests.monsters.fights import begin
from tests.scenes.maps import change, lit

pytestmark = pytest.mark.slow

TROLL = "Bell-ringer troll"


def test_the_rm_reads_a_boss_and_plays_its_routine(cast, seats):
    begin(cast, cast.campaign.items.get(name=TROLL))
    change(cast.rm, "token-new", lit(cast.rm), who="fight")
    rm = seats.at_table(cast.rm)
    with budget(rm, 1):
        press(prompts(rm), "Its routine")
        expect(newest(rm)).to_contain_text(f"{TROLL} acts")

    # It is now a player's turn, when a tap on any other foe's name would attack it.
    book = rm.locator(f'.token[data-name="{TROLL}"] .badge.book')
    for place in rm.locator("#order a.who", has_text=TROLL), book:
        with budget(rm, 1):
            place.click()
            expect(dialog(rm)).to_contain_text("Deaf as a post")
        press(dialog(rm), "Close")
        expect(dialog(rm)).to_be_hidden()


def test_an_embedded_stat_block_is_played_from_a_phone(cast, seats):
    begin(cast, cast.campaign.items.get(name=TROLL))
    page = write(cast.rm, "Belfry", f"Up the stairs is a [[{TROLL}]].\n\n![[{TROLL}]]", "secret")
    rm = seats.signed_in(cast.rm, PHONE)
    rm.goto(cast.rm.url("page", page))
    assert not scrolls_sideways(rm)
    rm.locator("a.feat", has_text="Toll.").click()
    expect(dialog(rm).get_by_role("checkbox", checked=True)).to_have_count(1)
    press(dialog(rm), "All foes")
    expect(dialog(rm).locator(".odds-each li")).to_have_count(2)
    submit(rm, "Use it")
    assert cast.last.report.title == f"{TROLL} uses Toll on Brann and Ilva"
