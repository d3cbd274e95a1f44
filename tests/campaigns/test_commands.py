"""What holds of every command, whoever sends it."""

import pytest

from campaigns.commands import dry_run, execute
from campaigns.notify import CLOCK
from campaigns.viewer import Viewer
from play.chat.talk import Say
from play.clock import MoveClock
from rules.clock import HOUR
from rules.refusal import Refusal


def code_of(person, command):
    with pytest.raises(Refusal) as refused:
        execute(Viewer(person.member), command)
    return refused.value.code


def test_it_logs_and_says_what_changed(cast):
    then = cast.campaign.clock
    result = execute(Viewer(cast.rm.member), MoveClock(HOUR))
    assert (result.entries, cast.campaign.clock) == ([cast.last], then + HOUR)
    assert result.changed == {CLOCK}


def test_each_refusal_has_its_code(cast):
    assert code_of(cast.ana, MoveClock(HOUR)) == "forbidden"
    assert code_of(cast.rm, MoveClock(-HOUR)) == code_of(cast.rm, MoveClock("an hour")) == "invalid"
    assert code_of(cast.ana, Say(text="\0")) == "invalid"
    cast.rm.does("member-remove", cast.ana.member)
    assert code_of(cast.ana, MoveClock(HOUR)) == "not-found"
    cast.rm.does("campaign-archive")
    assert code_of(cast.rm, MoveClock(HOUR)) == "archived"


def test_a_dry_run_changes_nothing(cast):
    before = cast.campaign
    assert dry_run(Viewer(cast.rm.member), MoveClock(HOUR)).refusal is None
    assert dry_run(Viewer(cast.ana.member), MoveClock(HOUR)).refusal.code == "forbidden"
    assert (cast.campaign.clock, cast.campaign.length) == (before.clock, before.length)
    cast.rm.does("clock", preset=HOUR)
