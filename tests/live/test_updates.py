"""What reaches a screen, over real sockets."""

import json
import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from campaigns.commands import execute
from campaigns.log.paging import PAGE
from campaigns.viewer import Viewer
from play.chat.talk import Say
from play.live.screens import MOST_BEHIND
from rules.dice import Dice
from tests.play.test_undo_property import Moves, make, talishar
from tests.scenes.maps import lit
from tests.servers import running_server
from tests.site.install import Visitor


def say(cast, person, text, **data):
    person.does("say", text=text, **data)
    return cast.last.key


def wound(cast):
    cast.rm.does("talishar-wound", cast.fighter, where="physical", amount=5)
    return cast.last.key


def chatter(cast, times, to=""):
    return [execute(Viewer(cast.rm.member), Say(f"Line {n}", to)).value.key for n in range(times)]


def test_a_page_that_lacks_nothing_is_sent_nothing(cast, load):
    assert load(cast.ana).connect().received == [{}]


def test_a_roll_between_page_load_and_socket_start_appears_once(cast, load):
    screen = load(cast.ana)
    had = screen.keys
    early = say(cast, cast.ben, "2d6")
    screen.connect()
    late = say(cast, cast.ben, "3d6")
    screen.read_until(late)
    assert screen.keys == [*had, early, late]


def test_a_screen_catches_up_from_its_cursor(cast, load):
    screen = load(cast.ana).connect()
    screen.read_until(say(cast, cast.ben, "Before"))
    screen.close()
    had = screen.keys
    missed = [*(say(cast, cast.ben, "2d6") for _ in range(3)), wound(cast)]
    assert screen.connect().keys == had + missed
    assert screen.matches_a_reload()


@pytest.mark.parametrize(("behind", "reset"), [(MOST_BEHIND, False), (MOST_BEHIND + 1, True)])
def test_a_screen_far_behind_starts_again_from_the_newest_page(cast, load, behind, reset):
    screen = load(cast.ana)
    had, missed = screen.keys, chatter(cast, behind)
    [update] = screen.connect().received
    assert screen.keys == (missed[-PAGE:] if reset else had + missed)
    assert update.get("before") == (missed[-PAGE] if reset else None)
    screen.read_until(say(cast, cast.ben, "2d6"))
    assert screen.matches_a_reload()


def test_a_screen_whose_last_entry_is_gone_starts_again(cast, load):
    screen = load(cast.ana)
    had = screen.keys
    screen.log.append(("restored", "Rolled after the backup was taken"))
    screen.cursor = "restored"
    assert screen.connect().keys == had


def test_older_cards_are_revised_for_the_watching_and_the_absent_alike(cast, load):
    message, hurt = say(cast, cast.ben, "Regrettable"), wound(cast)
    hidden = say(cast, cast.rm, "1d20", to="secret")
    watching = [load(person).connect() for person in (cast.rm, cast.ana)]
    absent = [load(person) for person in (cast.rm, cast.ana)]
    cast.ben.does("withdraw", message)
    cast.rm.does("undo", hurt)
    cast.rm.does("reveal", hidden)
    reveal = cast.last.key
    for screen in watching:
        screen.read_until(reveal)
        assert screen.matches_a_reload()
    cast.rm.does("undo", reveal)
    for screen in watching + [screen.connect() for screen in absent]:
        screen.read_until(cast.last.key)
        assert screen.matches_a_reload()
        assert "Regrettable" not in dict(screen.log)[message]
        assert "Undone" in dict(screen.log)[hurt]


def test_a_secret_sends_a_player_no_byte(cast, load):
    rm = load(cast.rm).connect()
    players = [
        load(cast.ana).connect(),
        load(cast.ana, "sheet", cast.fighter).connect(),
        load(cast.rm, query=f"as={cast.ana.member.key}").connect(),
    ]
    polling = load(cast.ana)
    cast.rm.does("talishar-check", cast.fighter, track="perception", audience="secret")
    say(cast, cast.ana, "1d20", to="secret")
    say(cast, cast.ben, "For the RM", to="private")
    rm.read_until(chatter(cast, MOST_BEHIND + 1, "secret")[-1])
    assert polling.poll() == {}

    # A socket keeps its order, so anything sent for the secrets would come before this.
    public = say(cast, cast.ben, "Anyone there?")
    for screen in players:
        update = screen.read()
        assert (update.keys(), update["cursor"]) == ({"cards", "cursor", "name"}, public)
        assert len(update["cards"]) == 1
    # Nor does the shape of the next update tell how much was hidden.
    assert polling.poll() == players[0].received[-1]


def test_a_card_is_shared_only_by_those_who_see_it_alike(cast, load):
    screens = [load(person).connect() for person in (cast.ben, cast.ana, cast.rm)]
    key = wound(cast)  # Only Ana and the RM are told what her fighter has left.
    for screen in screens:
        screen.read_until(key)
        assert screen.matches_a_reload()
    assert len({screen.log[-1] for screen in screens}) == len(screens)


def test_polling_gives_what_the_socket_gives(cast, load):
    listening, polling = load(cast.ana).connect(), load(cast.ana)
    for act in (
        lambda: say(cast, cast.ben, "Psst", to=cast.ana.member.key),
        lambda: cast.ben.does("withdraw", cast.last),
        lambda: wound(cast),
        lambda: cast.rm.does("undo", cast.last),
        lambda: cast.rm.does("clock", preset=3600, unit=3600),
    ):
        act()
        assert listening.read()["cards"] == polling.poll()["cards"]
        assert (listening.panels, listening.drawn) == (polling.panels, polling.drawn)
    assert polling.poll() == {}


def test_an_open_sheet_follows_its_wounds(cast, load):
    screen = load(cast.ana, "sheet", cast.fighter).connect()
    before = screen.panels.copy()
    screen.read_until(wound(cast))
    assert before != screen.panels == load(cast.ana, "sheet", cast.fighter).panels


def test_a_new_name_reaches_the_table(cast, load):
    screen = load(cast.ana).connect()
    cast.ben.client.post("/accounts/", {"username": "Benedict"})
    assert "Whisper to Benedict" in json.dumps(screen.read())


@pytest.mark.slow
def test_two_processes_show_one_order(cast, load, server):
    def roll(url, person):
        with Visitor(url, cookies={"sessionid": person.client.cookies["sessionid"].value}) as tab:
            return [tab.act(person.url("say"), to="", text="2d6").status_code for _ in range(10)]

    with running_server() as other, ThreadPoolExecutor(2) as pool:
        screens = [load(cast.ana, server=url).connect() for url in (server, other)]
        assert list(pool.map(roll, (server, other), (cast.ana, cast.ben))) == [[204] * 10] * 2
        rolls = cast.campaign.entries.filter(kind="dice").order_by("number")
        for screen in screens:
            screen.read_until(cast.last.key)
            assert screen.keys[-20:] == [roll.key for roll in rolls]


@pytest.mark.slow
def test_screens_on_two_servers_keep_up_with_a_whole_evening(cast, load, server, monkeypatch):
    rng = random.Random(1)
    monkeypatch.setattr("campaigns.commands.Dice", lambda: Dice(rng.getrandbits(32)))
    lit(cast.rm)
    with running_server() as other:
        screens = [load(cast.rm).connect(), load(cast.ana, server=other).connect()]
        for number, move in enumerate(talishar(Moves(cast, rng))):
            make(cast, *move)
            if number % 5 == 0:
                said = say(cast, cast.ben, "And then?")
                for screen in screens:
                    screen.read_until(said)
                    assert screen.matches_a_reload()
