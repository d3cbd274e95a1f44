"""Defining, filling in and revealing a property, in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.browser.seats import PHONE, dialog, follow, press, submit
from tests.browser.test_journal import expect_usable
from tests.cast import Cast
from tests.journal.desk import write

pytestmark = pytest.mark.drill


def test_a_revealed_property_reaches_a_table_that_is_open_on_a_phone(transactional_db, seats):
    cast = Cast.talishar()
    npc = cast.add(cast.rm, "Mab", cast.sheet(cast.fighter), npc=True)
    queen = write(cast.rm, "The queen", kind="person")
    cast.rm.does("page-sheet", queen, character=npc.key)
    guild = write(cast.rm, "The dyers", kind="faction", folder="Factions")
    who = write(cast.rm, "Who is who", '```dataview\nTABLE FROM "Factions"\n```')
    rm, ana = seats.at_table(cast.rm), seats.at_table(cast.ana, PHONE)
    ana.goto(f"{cast.ana.url('table')}?page={who.key}")
    table = ana.locator(".property-table")
    expect(table).to_contain_text("The dyers")

    rm.goto(cast.rm.url("properties"))
    follow(rm, "New property")
    dialog(rm).get_by_label("Name").fill("Ruler")
    dialog(rm).get_by_text("Link", exact=True).click()
    submit(rm, "Save")
    rm.goto(guild.get_absolute_url())
    follow(rm, "Properties")
    dialog(rm).get_by_label("Ruler").select_option(label="The queen")
    submit(rm, "Save")
    expect(rm.locator(".properties")).to_contain_text("The queen")
    expect(table).not_to_contain_text("Ruler")

    rm.goto(cast.rm.url("properties"))
    follow(rm, "Ruler")
    dialog(rm).get_by_label("Players see it").check()
    submit(rm, "Save")
    expect(table).to_contain_text("The queen")
    ana.goto(f"{cast.ana.url('journal-table')}?folder=Factions")
    ana.get_by_label("Value").fill("queen")
    press(ana, "Apply")
    expect(table).to_contain_text("The dyers")
    expect_usable(ana)

    rm.goto(f"{cast.rm.url('table')}?page={queen.key}")
    follow(rm, "Their sheet")
    follow(rm, "Their page")
    expect(rm.get_by_role("heading", name="The queen")).to_be_visible()
