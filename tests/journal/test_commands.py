"""The journal's commands guard themselves, whatever a caller with no form sends."""

import pytest

from campaigns.commands import execute
from campaigns.refusals import Conflict
from campaigns.viewer import Viewer
from journal.editing import CreatePage, Draft, EditPage, TickStep, shown
from journal.pages import ShowPage
from journal.play_commands import RollTable
from tests.campaigns.test_commands import code_of
from tests.journal.desk import write


def test_a_player_sets_only_what_is_theirs_to_set(cast):
    theirs, own = write(cast.rm, "Inn", shared="on"), write(cast.ana, "Diary")
    forbidden = [
        CreatePage(Draft("New", secret="Mine")),
        CreatePage(Draft("New", audience="secret")),
        EditPage(own.key, Draft(), Draft(secret="Mine")),
        EditPage(own.key, Draft(secret="A guess"), Draft()),
        EditPage(theirs.key, Draft(audience="public"), Draft(audience="private")),
        EditPage(theirs.key, Draft(), Draft(readers=[cast.ben.member.key])),
        TickStep(own.key, "secret", 0, "Cross"),
        RollTable(own.key, "secret", "mark"),
    ]
    assert {code_of(cast.ana, command) for command in forbidden} == {"forbidden"}
    assert code_of(cast.ana, CreatePage(Draft("New", readers=["nobody"]))) == "not-found"


def test_an_edit_keeps_what_its_sender_was_not_sent(cast):
    write(cast.rm, "Xyzzy", audience="secret")
    page = write(cast.rm, "Inn", "Ask [[Xyzzy|him]]. %%Plugh%%\n\nBeds.", shared="on")
    ana = Viewer(cast.ana.member)
    seen = shown(ana, page, "body")
    execute(ana, EditPage(page.key, Draft(body=seen), Draft(body=seen.replace("Beds", "Ale"))))
    page.refresh_from_db()
    assert page.body == "Ask [[Xyzzy|him]]. %%Plugh%%\n\nAle."

    with pytest.raises(Conflict) as conflict:
        execute(ana, EditPage(page.key, Draft(body=seen), Draft(body=seen.replace("Beds", "Pie"))))
    told = str(conflict.value.fields)
    assert ("Ale" in told, "Xyzzy" in told, "Plugh" in told) == (True, False, False)


@pytest.mark.parametrize("wrong", [{"title": " "}, {"title": "a|b"}, {"body": "x\n" * 10_001}])
def test_limits_hold_without_a_form(cast, wrong):
    page, draft = write(cast.ana, "Diary"), Draft(**{"title": "Diary"} | wrong)
    for command in (CreatePage(draft), EditPage(page.key, Draft("Diary"), draft)):
        assert code_of(cast.ana, command) in ("invalid", "refused")


def test_anothers_private_page_is_shown_only_when_confirmed(cast):
    assert (
        code_of(cast.rm, ShowPage(write(cast.ana, "Diary", audience="private").key))
        == "unconfirmed"
    )
