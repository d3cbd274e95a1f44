"""Packs, from the first tick to a newer version on another server."""

import re

import pytest
from playwright.sync_api import expect

from talishar_site.benchmark.sweep.forms import PASSWORD
from tests.browser.seats import PHONE, follow, press, scrolls_sideways, wait_until_live
from tests.packs.carrying import campaign_of, change, elsewhere, prepare
from tests.packs.test_importing import rewrite
from tests.site.install import Install, Visitor


@pytest.mark.slow
def test_chosen_homebrew_is_copied_to_another_campaign_in_three_clicks(cast, seats):
    change(cast.rm, "Goblin shaman", name="Hobgoblin")
    other, rm = elsewhere(cast.rm, only_essentials=True), seats.signed_in(cast.rm, PHONE)
    rm.goto(cast.rm.url("catalogue", "creature"))
    rm.get_by_label("Choose Hobgoblin").check()
    follow(rm, re.compile("^Copy to"))
    press(rm, "Elsewhere Talishar")
    assert not scrolls_sideways(rm)
    press(rm, "Import")
    expect(rm.get_by_text("From The Salt Road is imported")).to_be_visible()
    assert campaign_of(other).items.filter(name__in=["Hobgoblin", "Mind spike"]).count() == 2


def downloaded(rm, version, folder):
    rm.get_by_label("Version").fill(version)
    with rm.expect_download(timeout=90_000) as download:
        press(rm, "Download the pack")
    download.value.save_as(file := folder / download.value.suggested_filename)
    return file


def preview(friend, table, file):
    friend.goto(f"{table}packs/")
    friend.get_by_label("Pack", exact=True).set_input_files(file)
    press(friend, "Preview")


def start_group(friend, url, player, file):
    """A campaign with the pack and one player. Returns its address, and that player's screen."""
    friend.goto(f"{url}/campaigns/new/")
    friend.get_by_label("Campaign name").fill(f"{player}'s group")
    press(friend, "Create campaign")
    wait_until_live(friend)
    preview(friend, table := friend.url, file)
    press(friend, "Import")
    expect(friend.get_by_text("The Bell Tower is imported")).to_be_visible(timeout=90_000)
    friend.goto(f"{table}members/")
    invitation = re.search(r"/join/[\w-]+/", friend.content())[0]
    with Visitor(url) as visitor:
        visitor.submit(invitation, username=player, password=PASSWORD)
        return table, visitor.cookies["sessionid"]


def open_page(friend, table, title):
    friend.goto(f"{table}journal/")
    friend.get_by_role("link", name=title).first.click()


@pytest.mark.drill
def test_an_adventure_goes_to_another_server_is_run_twice_and_is_updated(cast, seats, tmp_path):
    prepare(cast.rm)
    rm = seats.signed_in(cast.rm)
    rm.goto(cast.rm.url("journal"))
    rm.get_by_label("Choose The tower").check()
    follow(rm, "Pack")
    rm.get_by_label("With the pages and scenes").check()
    rm.get_by_label("Title").fill("The Bell Tower")
    first = downloaded(rm, "1", tmp_path)

    with Install(tmp_path / "friend").serving() as server:
        friend = seats.visitor()
        friend.set_default_timeout(90_000)
        friend.goto(server.setup_link)
        friend.locator("[name=username]").fill("Fay")
        friend.locator("[name=password]").fill(PASSWORD)
        friend.locator("main button.primary").click()
        for name in ("Gil", "Hal"):
            table, session = start_group(friend, server.url, name, first)
            player = seats.visitor()
            player.context.add_cookies([{"name": "sessionid", "value": session, "url": server.url}])
            player.goto(f"{table}journal/")
            expect(player.locator("main")).not_to_contain_text("The tower")
            player.goto(table)
            open_page(friend, table, "The tower")
            for link in ("Rotten stair", "The chandler", "The crypt"):
                expect(friend.locator(".writing a:not(.unwritten)", has_text=link)).to_be_visible()
            follow(friend.locator(".writing"), "In the belfry")
            press(friend, "Start")
            expect(player.locator("main")).to_contain_text("Bell warden 2")
            expect(player.locator(".leaflet-container")).to_be_attached()
            player.close()

        open_page(friend, table, "The crypt")
        follow(friend, "Edit")
        text = friend.locator("textarea[name=body]")
        text.fill(text.input_value().replace("Cold.", "Freezing."))
        friend.get_by_role("button", name="Save").first.click()
        expect(friend.locator(".writing").first).to_contain_text("Freezing.")

        rewrite(cast.rm, "The crypt", "Back to", "A stair climbs to")
        change(cast.rm, "Bell warden", description="Tolls twice.")
        rm.goto(cast.rm.url("packs"))
        follow(rm, "The Bell Tower")
        preview(friend, table, downloaded(rm, "2", tmp_path))
        expect(friend.get_by_label("The crypt, page")).to_have_value("merged")
        press(friend, "Import")
        open_page(friend, table, "The crypt")
        merged = re.compile(r"Freezing\..*A stair climbs to", re.DOTALL)
        expect(friend.locator(".writing").first).to_contain_text(merged)
        friend.goto(f"{table}catalogue/creature/")
        expect(friend.get_by_text("Tolls twice.")).to_be_visible()
        friend.close()
