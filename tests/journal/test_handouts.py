"""Showing a page, and taking that back."""

import json

import pytest

from tests.journal.desk import write


def show_and_undo(person, page):
    undo = json.loads(person.does("page-show", page)["HX-Trigger"])["done"]["undo"]
    assert person.client.post(undo).status_code == 302


@pytest.mark.parametrize(("audience", "status"), [("secret", 404), ("public", 200)])
def test_withdrawing_a_handout_leaves_its_page_as_it_was_before(cast, audience, status):
    page = write(cast.rm, "The traitor", audience=audience)
    show_and_undo(cast.rm, page)
    assert cast.ana.get("page", page).status_code == status
    assert "The traitor" not in cast.ana.read("history")


def test_a_player_takes_back_their_own_private_page(cast):
    diary = write(cast.ana, "Diary", audience="private")
    show_and_undo(cast.ana, diary)
    assert [each.get("page", diary).status_code for each in (cast.ana, cast.ben)] == [200, 404]


def test_withdrawing_a_second_showing_does_not_hide_the_page(cast):
    page = write(cast.rm, "The warrant", audience="secret")
    cast.rm.does("page-show", page)
    show_and_undo(cast.rm, page)
    assert cast.ana.get("page", page).status_code == 200
