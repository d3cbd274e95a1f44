import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from journal.history import filters
from rules.report import RM, Die, Heading, Line, Report, Roll
from tests.cast import Cast
from tests.planting import write


def found(person, **query):
    response = person.get("history", **query)
    assert not response.context["form"].errors
    return [card.key for card in response.context["history"].cards]


def test_each_filter_narrows_the_history(cast, climb, faces):
    won, lost = climb(5), climb(1)
    faces(3, 4)
    cast.ben.does("say", text="2d6")
    dice = cast.last

    assert found(cast.ben, kind="check") == [lost.key, won.key]
    assert found(cast.ben, skill=" CLIMBING") == [lost.key, won.key]
    assert found(cast.ben, result="success") == [won.key]
    assert found(cast.ben, character=cast.fighter.key, result="failure") == [lost.key]
    assert found(cast.ben, character=cast.mage.key, skill="Climbing") == []
    assert found(cast.ana, player=cast.ben.member.key, kind="dice") == [dice.key]
    assert found(cast.ana, player=cast.rm.member.key, kind="dice") == []


def test_bad_news_with_no_roll_is_no_failure(cast):
    with write(cast.rm.member) as action:
        action.log("wound", Report("Brann falls", "2 wounds", "bad"))

    assert found(cast.ana, result="failure") == []


def test_search_wants_every_word_in_any_case_and_order(cast):
    cast.ana.does("say", text="The Élan of 100% salt")
    said = cast.last
    cast.ana.does("say", text="More salt")

    assert found(cast.ben, q="SALT élan") == [said.key]
    assert found(cast.ben, q="100% sal") == [said.key]
    assert found(cast.ben, q="alt") == found(cast.ben, q="slat") == []


def test_the_filter_and_the_search_read_the_parts_that_their_viewer_sees(cast):
    parts = (
        Heading("Aardvark", "Baboon"),
        Line("Capybara", seen_by=cast.fighter.key),
        Line("Dingo", seen_by=cast.mage.key),
        Roll("Echidna", "Ferret", (Die(6, (6,)),), seen_by=RM),
    )
    with write(cast.rm.member) as action:
        entry = action.log("attack", Report("Menagerie", parts=parts))

    words = ["aardvark", "baboon", "capybara", "dingo", "echidna", "ferret"]
    seen = {cast.rm: words, cast.ana: words[:3], cast.ben: [*words[:2], "dingo"]}
    for person, own in seen.items():
        link = person.url("entry", entry)
        assert [word for word in words if found(person, q=f"menag {word}")] == own
        assert [word for word in words if link in person.read("search", q=word)] == own
    assert "Dingo" not in cast.ana.read("search", q="capybara")


def test_a_roll_whose_words_were_withdrawn_is_found_by_what_remains(cast):
    cast.ana.does("say", text="d20 Regrettable")
    roll = cast.last
    cast.ana.does("withdraw", roll)

    assert found(cast.ben, q="d20") == [roll.key]
    assert found(cast.ben, q="d20 regrettable") == []


def test_a_night_and_dates_bound_the_history(cast, climb):
    _, during, _ = climb(5), climb(5), climb(1)
    now, today = timezone.now(), timezone.localdate()
    night = cast.campaign.nights.create(
        number=1, began=now, ended=now, first_entry=during.number, last_entry=during.number
    )

    assert found(cast.ben, night=night.key) == [during.key]
    assert during.key in found(cast.ben, since=today, until=today)
    assert found(cast.ben, until="2001-01-01") == []
    assert "Night 1" in cast.ben.read("entry", during)


def test_older_pages_keep_the_filter(cast):
    with write(cast.rm.member) as action:
        keys = [action.note("settings" if n % 2 else "time", f"No. {n}").key for n in range(80)]

    first = found(cast.ana, kind="settings")

    assert f"?kind=settings&before={first[-1]}" in cast.ana.read("history", kind="settings")
    assert first + found(cast.ana, kind="settings", before=first[-1]) == keys[::-2]


@pytest.mark.parametrize("window", [5, 64, 1000])
def test_searching_the_nearest_entries_first_changes_no_page(cast, monkeypatch, window):
    monkeypatch.setattr(filters, "RECENT", window)
    with write(cast.rm.member) as action:
        keys = [action.note("time", "Otter" if n % 2 else "Quiet").key for n in range(140)]

    pages = found(cast.ana, q="otter")
    for _ in range(2):
        pages += found(cast.ana, q="otter", before=pages[-1])
    assert pages == keys[::-2]


def test_a_longer_log_takes_no_more_queries(cast):
    def queries():
        with CaptureQueriesContext(connection) as made:
            cast.ana.read("history", q="e")
        return len(made)

    with write(cast.rm.member) as action:
        action.note("time", "Time passes.")
    few = queries()
    with write(cast.rm.member) as action:
        for _ in range(200):
            action.note("time", "Time passes.")
    assert queries() == few


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ({"since": "01/02/2027"}, "year-month-day"),
        ({"since": "2027-02-01", "until": "2027-01-01"}, "before the first date"),
        ({"night": "nothing"}, "no such thing"),
        ({"character": "\0"}, "no such thing"),
        ({"q": "a\0"}, "Null characters"),
        ({"q": "a " * 11}, "10 words at most"),
        ({"q": "% ?"}, "a word or a number"),
    ],
)
def test_a_bad_filter_is_explained(cast, query, message):
    assert message in cast.ana.read("history", **query)
    assert cast.ana.get("history-export", "csv", **query).status_code == 422


def test_the_first_and_last_dates_there_are_do_no_harm(cast):
    assert found(cast.ana, since="0001-01-01", until="9999-12-31") == found(cast.ana)


def test_no_filter_finds_what_the_card_hides(cast, ambush):
    for query in ({"q": "Stealth"}, {"skill": "Stealth"}, {"character": cast.mage.key}):
        assert ambush.key in found(cast.rm, **query)
        assert ambush.key not in found(cast.ana, **query)
    assert found(cast.ana, q="quince") == [ambush.key]
    assert found(cast.ben, q="quince") == []


def test_a_secret_kind_is_no_choice_for_players(cast):
    with write(cast.rm.member) as action:
        action.note("catalogue", "Marker", audience="secret")

    assert ">Catalogue</option>" in cast.rm.read("history")
    assert "atalogue" not in cast.ana.read("history")


def test_a_withdrawn_message_is_found_by_nobody(cast):
    cast.ana.does("say", text="Regrettable")
    message = cast.last
    cast.ana.does("withdraw", message)

    assert found(cast.rm, q="Regrettable") == []
    assert "Regrettable" not in cast.rm.read("entry", message)
    for extension in ("csv", "json"):
        assert "Regrettable" not in cast.rm.read("history-export", extension)


def test_a_permanent_link_opens_for_those_who_may_see_the_entry(cast, climb):
    public, secret = climb(5), climb(5, by=cast.rm, audience="secret")

    assert public.report.title in cast.ben.read("entry", public)
    assert secret.key in cast.rm.read("entry", public)
    assert secret.key not in cast.ana.read("entry", public)
    assert cast.ana.get("entry", secret).status_code == 404
    assert Cast.talishar("2").rm.get("entry", public).status_code == 404


def test_a_reveal_does_not_link_players_to_its_secret_original(cast, climb):
    secret = climb(5, by=cast.rm, audience="secret")
    cast.rm.does("reveal", secret)

    assert secret.key not in cast.ana.read("entry", cast.last)
    assert secret.key not in cast.ana.read("history-export", "json")


def test_search_folds_accents_and_apostrophes(cast):
    cast.ana.does("say", text="The Épée lies on Widow’s Walk")
    for query in ("epee", "widow's", "WIDOW'S épée"):
        assert found(cast.ben, q=query) == [cast.last.key]
