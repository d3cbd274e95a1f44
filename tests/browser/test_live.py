"""A bad connection, in Chromium."""

import re

import pytest
from django.conf import settings
from django.contrib.sessions.models import Session
from django.db import connection
from playwright.sync_api import expect

from talishar_site.hosting.postgres.cluster import Cluster
from tests.browser.seats import follow, newest, press, wait_until_live
from tests.cast import PASSWORD
from tests.servers import LAPTOP, healthy, wait_until

pytestmark = pytest.mark.slow


def shown(page):
    ids = page.locator("#entries > .entry").evaluate_all("cards => cards.map(card => card.id)")
    return [each.removeprefix("entry-") for each in ids]


def box(page):
    return page.get_by_label("Message or dice")


def send(page, text):
    box(page).fill(text)
    press(page, "Send")


def connected_by(page, how):
    expect(page.locator("[data-live]")).to_have_attribute("data-connected", how)


def forgive(seats, noise):
    """What Chromium and htmx write to the console about the fault that a test has caused."""
    seats.errors[:] = [error for error in seats.errors if not re.search(noise, error)]


def test_after_three_rolls_and_a_wound_offline_all_appear_once_and_in_order(cast, seats):
    page = seats.at_table(cast.ana)
    had, missed = shown(page), []
    page.context.set_offline(True)
    expect(page.locator("#connection")).to_contain_text("Connection lost")
    for dice in ("1d4", "1d6", "1d8"):
        cast.ben.does("say", text=dice)
        missed.append(cast.last.key)
    cast.rm.does("talishar-wound", cast.fighter, where="physical", amount=5)
    missed.append(cast.last.key)
    send(page, "Ouch")
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    assert shown(page) == had

    page.context.set_offline(False)
    connected_by(page, "socket")
    expect(page.locator("#connection")).to_be_empty()
    press(page, "Send")
    expect(newest(page)).to_contain_text("Ouch")
    assert shown(page) == [*had, *missed, cast.last.key]
    sheet = page.locator(".pane.desk").inner_text()
    page.reload()
    assert page.locator(".pane.desk").inner_text() == sheet
    forgive(seats, "^htmx:(afterRequest|sendError)")


@pytest.mark.parametrize("blocked", ["refused", "left hanging"])
def test_with_sockets_blocked_play_goes_on_by_polling(cast, seats, blocked):
    page = seats.signed_in(cast.ana)
    page.route_web_socket("**", lambda route: route.close() if blocked == "refused" else None)
    page.goto(cast.ana.url("table"))
    had = shown(page)
    send(page, "2d6")
    expect(newest(page)).to_contain_text("Ana rolls 2d6")
    hers = cast.last.key
    cast.ben.does("say", text="3d6")
    expect(newest(page)).to_contain_text("Ben rolls 3d6")
    assert shown(page) == [*had, hers, cast.last.key]
    connected_by(page, "polling")
    expect(page.locator("#connection")).to_be_empty()


def test_an_expired_sign_in_keeps_what_was_typed(cast, seats):
    page = seats.at_table(cast.ana)
    Session.objects.all().delete()
    send(page, "A long speech")
    expect(page.get_by_role("alert")).to_contain_text("You are signed out")
    with page.context.expect_page() as opened:
        follow(page.get_by_role("alert"), "Sign in")
    tab = opened.value
    tab.get_by_label("Name").fill("Ana")
    tab.get_by_label("Password").fill(PASSWORD)
    press(tab, "Sign in")
    expect(tab.get_by_text("The Salt Road")).to_be_visible()

    press(page, "Send")
    expect(newest(page)).to_contain_text("A long speech")
    expect(box(page)).to_be_empty()
    forgive(seats, "Error Code 401")


@pytest.mark.slow
def test_with_the_database_down_the_page_says_so_and_keeps_what_was_typed(cast, seats, server):
    page, postgres = seats.at_table(cast.ana), Cluster(settings.DATA_DIR, durable=False)
    connection.close()
    postgres.stop()
    try:
        send(page, "2d6 # for the door")
        expect(page.get_by_role("alert")).to_contain_text("The database is not answering")
        expect(page.locator("#connection")).to_contain_text("The database is not answering")
        expect(box(page)).to_have_value("2d6 # for the door")
    finally:
        postgres.start()
    wait_until(lambda: healthy(server), "the server to recover")
    connected_by(page, "socket")
    press(page, "Send")
    expect(newest(page)).to_contain_text("for the door")
    expect(page.locator("#connection")).to_be_empty()
    assert cast.campaign.entries.filter(kind="dice").count() == 1
    forgive(seats, "(status of|Error Code) 503")


def test_a_removed_player_is_told(cast, seats):
    page = seats.at_table(cast.ana)
    cast.rm.does("member-remove", cast.ana.member)
    expect(page.locator("#connection")).to_contain_text("no longer open to you.")


def test_a_demoted_rm_loses_the_secrets_on_their_screen(cast, seats):
    cast.rm.does("member-role", cast.ben.member, role="rm")
    cast.rm.does("say", text="1d20 # the ambush", to="secret")
    page = seats.at_table(cast.ben)
    expect(newest(page)).to_contain_text("the ambush")
    cast.rm.does("member-role", cast.ben.member, role="player")
    expect(newest(page)).to_contain_text("Ben is now a player")
    expect(page.get_by_text("the ambush")).to_have_count(0)


def test_a_friend_joins_and_rolls_over_plain_http(cast, seats, server):
    page = seats.visitor()
    page.goto(f"{server.replace('127.0.0.1', LAPTOP)}/join/{cast.campaign.invitation}/")
    assert not page.evaluate("isSecureContext")
    page.get_by_label("Name").fill("Cy")
    page.get_by_label("Password").fill(PASSWORD)
    page.keyboard.press("Enter")
    wait_until_live(page)
    connected_by(page, "socket")
    send(page, "2d6")
    expect(newest(page)).to_contain_text("Cy rolls 2d6")
    forgive(seats, "Cross-Origin-Opener-Policy")  # Chromium ignores it without TLS, and says so.


def test_markup_that_got_into_a_page_could_run_no_script(cast, seats):
    page = seats.at_table(cast.ana)
    blocked = page.evaluate(
        """new Promise((resolve) => {
            document.addEventListener("securitypolicyviolation", (e) => resolve(e.blockedURI));
            document.body.insertAdjacentHTML("beforeend", '<img src="data:," onerror="ran = 1">');
        })"""
    )
    assert (blocked, page.evaluate("window.ran")) == ("inline", None)
    forgive(seats, "Content Security Policy")
