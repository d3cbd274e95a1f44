"""A night that is run from one page, in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.seats import PHONE, budget, dialog, follow, newest, press, prompts, submit
from tests.browser.test_journal import expect_usable
from tests.cast import Cast
from tests.journal.desk import Editor, write

pytestmark = pytest.mark.slow

BARROW = """\
> [!quote] At the door
> The slab has been pushed aside from within. Cold air moves your torches.

Getting down the shaft is a Climbing check at 2. A fall does 1d6 Physical.

## Noises

| d6 | They hear |
| --- | --- |
| 1-3 | 1d4 drips, then silence |
| 4-6 | 1d4 knocks from [[The crypt#The lid]] |

## The hall

Here is [[The long hall]].
Whoever lifts the [[Dagger]] from the altar wakes [[The sleepers]]. Below is [[The crypt]].
"""


@pytest.fixture
def cast(transactional_db):
    return Cast.talishar()


def test_a_short_adventure_is_run_from_one_page_without_leaving_the_table(cast, seats):
    cast.rm.does("fight-new", name="The sleepers", creature="goblin", number=2)
    cast.rm.does("scene-new", name="The long hall", columns=8, rows=4)
    write(cast.rm, "The crypt", "## The lid\n\nIt is warm.", "secret")
    write(cast.rm, "The barrow", BARROW, "secret", secret="The abbot knows.")
    ana, rm = seats.at_table(cast.ana, PHONE), seats.at_table(cast.rm)
    rm.evaluate("window.neverLeft = true")
    page = rm.locator("#beside")

    rm.keyboard.press("Control+k")
    dialog(rm).get_by_role("searchbox").fill("barow")
    expect(dialog(rm).locator("mark").first).to_have_text("barrow")
    expect_usable(rm)
    rm.keyboard.press("Enter")
    press(page, "Pin")
    expect(page.get_by_role("button", name="Unpin")).to_be_visible()
    press(page, "Tools")
    with budget(rm, 2):
        follow(rm, "The barrow")

    page.get_by_label("Read aloud: The slab").click()
    expect_usable(rm)
    press(page, "Read this to everyone")
    expect(page.get_by_role("button", name="Read this to everyone")).to_have_count(0)
    expect(newest(ana)).to_contain_text("Cold air moves your torches.")
    follow(page, "Climbing check at 2")
    submit(rm, "Ask them")
    prompts(ana).get_by_role("button", name="Roll Climbing").click()
    expect(newest(rm)).to_contain_text("Brann")
    with budget(rm, 1):
        press(page, "Roll d6 on Noises")
    expect(newest(rm)).to_contain_text(re.compile(r"\d \(1d4\).*Secret", re.DOTALL))
    page.get_by_label("Roll in the open").check()
    press(page, "Roll 1d6")
    expect(newest(ana)).to_contain_text("Rae rolls 1d6")
    expect_usable(rm)

    page.get_by_role("link", name="The crypt", exact=True).click()
    expect(page).to_contain_text("It is warm.")
    press(page, "The barrow")
    with budget(rm, 1):
        press(page, "Show everyone The long hall")
    expect(ana.locator(".pane.map")).to_contain_text("The long hall")
    press(ana, "Log")
    follow(page, "Dagger")
    dialog(rm).get_by_text("Brann").click()
    submit(rm, "Give")
    expect(newest(ana)).to_contain_text("Dagger")
    press(page, "Start The sleepers")
    expect(newest(ana)).to_contain_text("A fight begins")
    assert rm.evaluate("window.neverLeft")
    assert not re.search("barrow|Noises|abbot|sleepers", ana.content())

    rm.reload()
    expect(page).to_contain_text("The abbot knows.")


def test_a_players_handout_and_open_quest_follow_their_page(cast, seats):
    quest = write(cast.rm, "The ferry", "- [ ] Pay 2d6 coins", kind="quest")
    cast.rm.does("page-show", quest)
    ana = seats.at_table(cast.ana, PHONE)
    expect(newest(ana)).to_contain_text("Pay 2d6 coins")
    press(ana, "Sheet")
    ana.locator("#notebook").get_by_role("link", name="The ferry").click()
    expect(ana.locator("#beside").get_by_role("checkbox")).not_to_be_checked()
    assert Editor(cast.rm, quest).save(title="The toll", body="- [x] Pay 3d6 coins")
    expect(ana.locator("#beside").get_by_role("checkbox")).to_be_checked()
    expect(newest(ana)).to_contain_text(re.compile("The toll.*Pay 3d6", re.DOTALL))
    expect_usable(ana)
    assert Editor(cast.rm, quest).save(audience="secret")
    expect(ana.locator("#beside")).to_be_hidden()
    expect(newest(ana)).to_contain_text("put away")

    assert Editor(cast.rm, quest).save(audience="public")
    ana.goto(quest.get_absolute_url())
    press(ana, "Roll 3d6")
    expect(ana.locator("#toasts")).to_contain_text("Ana rolls 3d6: ")


def test_a_page_beside_the_log_leaves_the_turn_order_its_width(cast, seats):
    page = write(cast.rm, "The barrow", "It is dark.")
    rm = seats.at_table(cast.rm)
    party = rm.locator(".pane.party")
    width = party.bounding_box()["width"]
    rm.goto(f"{cast.rm.url('table')}?page={page.key}")
    expect(rm.get_by_text("It is dark.")).to_be_visible()
    assert party.bounding_box()["width"] == width
