import pytest
from playwright.sync_api import expect

from journal.models import Page
from tests.browser.seats import PHONE, follow, press, scrolls_sideways
from tests.vaults.carrying import bring, zipped
from tests.vaults.test_merging import LICH, VAULT, changed, edit, moved

pytestmark = pytest.mark.slow


def test_an_rm_previews_a_merge_leaves_a_page_out_and_settles_a_clash(cast, seats):
    bring(cast.rm, zipped(VAULT))
    edit(cast.rm, "Tom", f"{LICH}\n\n", "", secret=LICH, audience="public")
    edit(cast.rm, "Bell", "Who pays?", "The abbot pays.", audience="public")
    later = changed("People/Tom.md", "money", "a boat", changed("Bell.md", "Who", "Nobody"))
    later = moved("Inn", "Tavern", later) | {"Draft.md": "[[Nowhere]]"}
    rm = seats.signed_in(cast.rm, PHONE)
    rm.goto(cast.rm.url("journal-import"))
    file = {"name": "notes.zip", "mimeType": "application/zip", "buffer": zipped(later).read()}
    rm.locator("[type=file]").set_input_files(file)
    press(rm, "Preview")
    expect(rm.locator(".newly-read")).to_contain_text("He owes the abbot a boat.")
    rm.get_by_text("New pages, hidden").click()
    rm.get_by_label("Leave out Draft.md").check()
    assert not scrolls_sideways(rm)
    press(rm, "Import")
    follow(rm, "Settle it")
    rm.get_by_text("Merge them by hand").click()
    press(rm, "Save the page")
    expect(rm.get_by_text("without the ⟦ marks ⟧")).to_be_visible()
    rm.get_by_label("Text").fill("We all pay.")
    press(rm, "Save the page")
    expect(rm.locator(".writing")).to_have_text("We all pay.")
    assert {page.title for page in Page.objects.all()} == {"Tom", "Abbot", "Tavern", "Bell"}
