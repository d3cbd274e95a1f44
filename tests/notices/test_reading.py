import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from notices.views.home import MOST_FILLED
from samples.founding import found_campaign
from talishar_site.benchmark.sweep.forms import Filled
from tests.archive.files import exported, imported
from tests.cast import Person, text_of
from tests.counting import queries
from tests.notices.conftest import in_days, leaves, looks
from tests.play.games import CASTS


def home(person):
    return text_of(person.client.get("/"))


def waiting(person):
    listed = re.search(r'aria-label="Waiting for you">(.*?)</ul>', home(person))
    return re.findall(r'<a href="[^"]+">([^<]+?) <', listed[1]) if listed else []


def unread(person):
    return person.get("looking", news="").json()["unread"]


def test_a_count_is_of_what_others_did_that_stands_and_may_be_seen(cast):
    leaves(cast.ana)
    cast.ben.does("say", text="Hello.")
    first = cast.last
    cast.ben.does("message-edit", first, text="Hello there.")
    cast.ana.does("say", text="From my other phone.")
    cast.rm.does("say", text="For Ben.", to=cast.ben.member.key)
    cast.rm.does("say", text="d20", to="secret")
    cast.rm.does("say", text="d6")
    cast.rm.does("undo", cast.last)
    cast.rm.does("say", text="Onward.")

    assert "<title>(2) Your campaigns" in home(cast.ana)
    assert ">2 new<" in home(cast.ana)
    news = looks(Person(cast.ana.member), "phone")
    assert (news["unread"], news["first"]) == (2, first.key)
    assert "<title>Your campaigns" in home(cast.ana)


def test_a_position_never_goes_back_and_takes_no_key_that_is_hidden(cast):
    old = cast.last
    cast.ben.does("say", text="One.")
    looks(cast.ana)
    cast.ben.does("say", text="Two.")
    cast.rm.does("say", text="d20", to="secret")
    for key in (old.key, cast.last.key, "", "a\0b"):
        looks(cast.ana, read=key)
    assert unread(cast.ana) == 1


def test_reporting_takes_no_lock_on_the_campaign(cast):
    with CaptureQueriesContext(connection) as made:
        looks(cast.ana)
    locking = [query["sql"] for query in made if " UPDATE" in query["sql"]]
    assert locking
    assert not [sql for sql in locking if "campaigns_campaign" in sql]


def test_a_position_moves_with_an_export(cast):
    looks(cast.rm)
    cast.ana.does("say", text="Wait for me.")
    cast.rm.does("say", text="Sent from a sheet.")
    assert unread(imported(cast.rm, exported(cast.rm))) == 1


def test_presence_lapses(cast, later):
    assert "Only you are here" in looks(cast.ana)["company"]
    assert "Ana is here" in looks(cast.rm)["company"]
    assert "Rae and Ana are at the table" in home(cast.ben)
    later(minutes=2)
    assert "Only you are here" in looks(cast.rm)["company"]


def test_a_message_waits_for_whom_it_is_meant_until_it_is_read(cast):
    ana, ben, rm = cast.ana, cast.ben, cast.rm
    looks(ana), looks(ben), looks(rm)
    ana.does("say", text="Psst, @rm.", to=ben.member.key)
    ben.does("say", text="/w rm I take it.")
    rm.does("say", text="@Brann, your rope.")
    assert waiting(ana) == ["Rae mentioned you"]
    assert waiting(ben) == ["Ana whispered to you"]
    assert waiting(rm) == ["Ana mentioned you", "Ben whispered to you"]
    rm.does("withdraw", cast.last)
    looks(ben)
    assert waiting(ana) == waiting(ben) == []


def test_an_edit_waits_only_for_those_whom_it_newly_mentions(cast):
    cast.rm.does("say", text="@Ana, helo")
    message = cast.last
    looks(cast.ana), looks(cast.ben)
    cast.rm.does("message-edit", message, text="@Ana and @Ben, hello")
    assert (waiting(cast.ana), waiting(cast.ben)) == ([], ["Rae mentioned you"])


def test_a_poll_waits_until_every_time_is_answered(cast):
    cast.rm.does("night-poll", time1=in_days(5), time2=in_days(6))
    for night in cast.campaign.nights.all():
        assert waiting(cast.ana) == ["Say when you can play"]
        cast.ana.post("night-answer", night, answer="no", to=int(night.date.timestamp()))
    assert waiting(cast.ana) == waiting(cast.rm) == []


def test_a_request_waits_for_the_rm(cast):
    cast.ana.does("talishar-train", cast.fighter, track="skill:climbing")
    [request] = waiting(cast.rm)
    assert request.startswith("Brann asks to train Climbing")


def test_a_death_waits_for_the_rm_to_confirm_it(cast):
    cast.rm.does("talishar-wound", cast.fighter, where="physical", amount=30)
    [question] = waiting(cast.rm)
    assert question.startswith("Brann")
    assert waiting(cast.ana) == []
    cast.rm.does("talishar-fate", cast.fighter, ruling="dead")
    assert waiting(cast.rm) == []


@pytest.mark.parametrize("game", CASTS)
def test_a_fight_waits_for_one_person_at_a_time(db, game):
    cast = CASTS[game]()
    rm, people = cast.rm, (cast.rm, cast.ana, cast.ben)
    hero = cast.ana.member.characters.get()
    rm.does("call", **Filled(rm.get("call").text).values | {"who": hero.key})
    assert [len(waiting(person)) for person in people] == [0, 1, 0]
    rm.does("undo", cast.last)
    creature = cast.campaign.items.filter(kind="creature").first()
    rm.does("fight-new", creature=creature.name.lower(), verb="start")
    rm.does("round-new")
    for key in cast.fight.fight.order:
        character = cast.campaign.characters.get(key=key)
        awaited = character.player or rm.member
        for person in people:
            expected = [f"It is {character.name}'s turn"] * (person.member == awaited)
            assert waiting(person) == expected
        rm.does("end-turn", key)
    assert [waiting(person) for person in people] == [["Round 1 is over"], [], []]


def test_among_many_campaigns_the_home_page_fetches_the_quiet_ones_later(cast):
    def found(count):
        for _ in range(count):
            found_campaign(cast.ana.member.user, "Another", "talishar")
        home(cast.ana)
        return queries(home, cast.ana)

    cast.rm.does("say", text="Anyone there?")
    assert found(MOST_FILLED) == found(3)
    assert " new<" not in home(cast.ana)
    assert cast.ana.url("home-tile") in home(cast.ana)
    assert " new<" in cast.ana.read("home-tile")
