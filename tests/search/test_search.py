"""One search for pages, characters, the catalogue and the log."""

import re

import pytest
from django.db import connection

from campaigns.models import Entry
from campaigns.viewer import Viewer
from characters.models import Character, Item
from journal.search import indexes, sources
from journal.search_terms import attempts, words_in
from nights.models import Night
from nights.search import night_has
from tests.cast import text_of
from tests.journal.desk import Editor, write

MARKER = "Xyzzy"


def results(person, query, **more):
    sent = {"q": query, **more}
    return text_of(person.client.get(person.url("search"), sent, headers={"HX-Target": "found"}))


def titles(person, query, **more):
    found = re.findall(r'<span class="name">(.*?)</span>', results(person, query, **more))
    return [re.sub("</?mark>", "", title) for title in found]


def test_one_search_finds_the_ferrymans_page_his_sheet_and_what_he_said(cast):
    write(cast.rm, "The ford", "A ferryman waits. " * 5)
    write(cast.rm, "Ferryman")
    npc = cast.add(cast.rm, "Osk", cast.fighter.sheet, npc=True)
    cast.rm.does("sheet-notes", npc, notes="The ferryman, and a spy.")
    cast.rm.does("say", text="Mind the eels.", speaker="The ferryman")
    cast.ana.does("say", text="d6 against the ferryman")
    rolled = "Ana rolls 1d6: against the ferryman"
    for query in ("ferryman", "FERRY", "feryman", "ferrmyan"):
        assert titles(cast.rm, query) == ["Ferryman", "The ford", "Osk", "The ferryman", rolled]
    assert titles(cast.ana, "ferryman") == ["Ferryman", "The ford", "The ferryman", rolled]
    assert "Mind the <mark>eels</mark>" in results(cast.ana, "eels")
    assert titles(cast.ana, "ferryman", only="log") == ["The ferryman", rolled]


def test_the_closest_name_comes_first_whatever_it_names(cast):
    write(cast.rm, "Cliff", "It needs climbing. Brann fell.")
    assert titles(cast.ben, "climbing")[:2] == ["Climbing", "Cliff"]
    assert titles(cast.ben, "brann")[:2] == ["Brann", "Cliff"]


def test_a_typo_in_the_chat_does_not_hide_the_page(cast):
    write(cast.rm, "Harrowgate")
    cast.ana.does("say", text="Off to Harowgate")
    assert titles(cast.ana, "harowgate") == ["Ana", "Harrowgate"]


def test_with_a_typo_the_page_of_that_name_still_comes_first(cast):
    write(cast.rm, "An inn", "On the road to Harrowgate.")
    write(cast.rm, "Old Harrowgate")
    assert titles(cast.ana, "harowgate") == ["Old Harrowgate", "An inn"]


RESPELLED = {
    "Mirabel": ("Mirabelle", "Mirrabell", "Myrabelle"),
    "Annabelle": ("Anabel",),
    "Brannoc": ("Branock", "Branok"),
    "Philippa": ("Filipa",),
    "Khayrin": ("Kairin",),
    "Al-Rashid": ("alrashid", "Alrasheed"),
    "O'Dwyer": ("odwyer",),
    "Widow’s Walk": ("widowswalk",),
    "Ra's al Ghul": ("rasalghul",),
    "Kelthuzad": ("Kel'Thuzad", "kel thuzad"),
    "Dartagnan": ("d'Artagnan",),
    "Blackwater Keep": ("black-water keep", "blakwatter keep"),
}


def test_a_name_is_found_however_it_is_spelled_and_wherever_it_is(cast):
    npc = cast.add(cast.rm, "Osk", cast.fighter.sheet, npc=True)
    said = f"They know {', '.join(RESPELLED)}."
    cast.rm.does("sheet-notes", npc, notes=said)
    cast.ana.does("say", text=said)
    write(cast.rm, "Rumours", said)
    for query in (query for queries in RESPELLED.values() for query in queries):
        found = results(cast.rm, query)
        assert (query, found.count("<mark>")) == (query, 3)
    assert "Rumours" in cast.ana.read("journal", q="alrashid")


def test_a_long_word_is_found_with_any_two_slips(cast):
    write(cast.rm, "The ford", "A necromancer waits.")
    cast.rm.does("scene-new", name="Thessalony", columns=4, rows=4)
    for query in ("nceromanxer", "ecromacer", "nexcromancerr waits"):
        assert titles(cast.ana, query) == ["The ford"]
    assert "The ford" in cast.ana.read("journal", q="nceromanxer")
    assert titles(cast.rm, "Tgessalomy") == ["Thessalony"]
    assert titles(cast.ana, "Tgessalomy") == titles(cast.rm, "nxcrxmxncer") == []


def test_a_hidden_word_does_not_help_a_player_to_spell(cast):
    cast.ana.does("say", text="Is it Thessalony?")
    page = write(cast.rm, "Inn", "%%Thessalony%%", secret="Thessalony")
    cast.add(cast.rm, "Thessalony", cast.fighter.sheet, npc=True)
    assert titles(cast.ana, "Tgessalomy") == []
    assert Editor(cast.rm, page).save(body="Thessalony")
    assert titles(cast.ana, "Tgessalomy") == ["Inn", "Ana"]


def test_nothing_hidden_changes_a_players_results(cast):
    inn, mill = write(cast.rm, "Inn", "goblin ale"), write(cast.rm, "Mill", "goblin goblin ale")
    queries = ("goblin", "ale", MARKER, "xyzy", "")
    before = [results(cast.ana, query) for query in queries]
    assert Editor(cast.rm, inn).save(secret=f"goblin {MARKER} " * 9, body="goblin ale %%goblin%%")
    for _ in range(6):
        write(cast.rm, f"Goblin {MARKER}", audience="secret")
    write(cast.ben, MARKER, mill.body, "private")
    cast.add(cast.rm, MARKER, cast.fighter.sheet, npc=True)
    cast.ben.does("sheet-notes", cast.mage, notes=MARKER)
    cast.ben.does("say", text=f"/w rm goblin {MARKER}")
    cast.rm.does("say", text=f"/gmroll d6 {MARKER}")
    cast.ben.does("say", text=MARKER)
    cast.rm.does("withdraw", cast.last)
    cast.rm.does("reminders", text=f"{MARKER} is due", amount=1)
    cast.rm.does("clock", amount=48)
    assert [results(cast.ana, query) for query in queries] == before
    assert "</mark> is due" in results(cast.rm, f"{MARKER} due")


def test_an_excerpt_from_front_matter_or_a_comment_leaves_out_its_fences(cast):
    write(cast.rm, "Osk", "---\nrace: troll\n---\nHe waits. %%a spy%%")
    assert ">He waits. race: <mark>troll</mark> a spy<" in results(cast.rm, "troll")


def test_a_night_is_found_by_what_its_reader_may_see_of_its_recap(cast):
    cast.rm.does("night-begin")
    night = cast.campaign.nights.get()
    letter = write(cast.rm, "Forged letter", audience="secret")
    cast.rm.does("page-show", letter)
    shown, recap = cast.last, "We met the quokka king. %%A fraud.%%\n\n- [[Forged letter]]"
    cast.rm.does("night-end", night, title="Zanzibar burns", recap=recap)
    for query in ("quokka", "zanzibar king", "quoka", "forged"):
        assert titles(cast.ana, query, only="nights") == ["Night 1: Zanzibar burns"]
    cast.rm.does("withdraw", shown)
    assert titles(cast.ana, "fraud") == titles(cast.ana, "forged", only="nights") == []


def test_a_prepared_fight_is_found_by_the_rm_alone(cast):
    cast.rm.does("fight-new", creature="wolf", name="Ambush at the ford")
    assert titles(cast.rm, "ambush", only="fights") == ["Ambush at the ford"]
    assert titles(cast.ana, "ambush") == titles(cast.ana, "ambush", only="fights") == []


def test_a_player_is_told_what_a_thing_does(cast):
    assert "Heals 6. Red, warm" in results(cast.ana, "healing potion")
    assert "Bows, level 5. 5 damage a success." in results(cast.ana, "longbow")


def test_a_corrected_message_is_found_by_its_last_words(cast):
    cast.ana.does("say", text="Aardvark")
    message = cast.last
    for text in ("Baboon", "Capybara"):
        cast.ana.does("message-edit", message, text=text)
    assert titles(cast.ben, "aardvark") == titles(cast.ben, "baboon") == []
    assert cast.ben.url("entry", message) in results(cast.ben, "capybara")


def test_names_are_found_as_people_type_them_in_the_history_too(cast):
    cast.ana.does("say", text="Élodie is on Widow’s Walk")
    for query in ("elodie", "widow's", "ÉLODIE walk"):
        assert titles(cast.ben, query) == ["Ana"]
        assert "Élodie is on" in cast.ben.read("history", q=query)


def test_postgres_splits_words_as_python_does(db):
    for text in (
        "Widow’s WALK, 2d6+3 a_b [x] `y` {z} \\ ^ ~ \t\n",
        "Élodie ÆON Œuf Straße ŁÓDŹ Ørn İz ﬁne ＡＢ so\u00adft “q” — ×2 o\u02bck",  # noqa: RUF001
        "ЁЛКА Київ ΟΔΌΣ οδός 我在北京。カ ไทย",
        "é" * 3000,
    ):
        with connection.cursor() as cursor:
            cursor.execute("SELECT tsvector_to_array(search_words(%s))", [text])
            assert set(cursor.fetchone()[0]) == set(words_in(text))


@pytest.mark.parametrize("query", ["'", "\\", "a:* & !b", "x" * 201, "\u0301", "%s", "\0"])
def test_a_query_is_only_words(cast, query):
    assert cast.rm.get("search", q=query, only=query).status_code == 200


def test_each_condition_is_spelled_as_its_index_is(cast):
    _, sought = attempts("basilisk")
    with connection.cursor() as cursor:
        cursor.execute("SET LOCAL enable_seqscan = off")
    plans = [
        model._base_manager.filter(condition).order_by().explain()
        for model, condition in (
            (Entry, indexes.entry_has(Viewer(cast.rm.member), sought)),
            (Character, indexes.character_has(sought)),
            (Item, indexes.item_has(sought)),
            (Night, night_has(sought)),
        )
    ]
    used = set(re.findall(r"Index Scan on (\w+)", " ".join(plans)))
    assert used == {
        "search_report",
        "search_character",
        "search_item",
        "search_night",
    }


@pytest.mark.parametrize("window", [1, 2, 5])
def test_reading_the_recent_log_first_changes_no_result(cast, monkeypatch, window):
    for number in range(6):
        cast.ana.does("say", text=f"Otter {number}" if number % 3 else "Quiet")
        cast.ana.does("say", text=f"1d6 otter {number}")
    whole = [results(cast.ana, "otter", **more) for more in ({}, {"only": "log"})]
    assert whole[1].count("<mark>") >= 10
    monkeypatch.setattr(sources, "RECENT", window)
    assert [results(cast.ana, "otter", **more) for more in ({}, {"only": "log"})] == whole


@pytest.mark.parametrize("window", [1, 7])
def test_two_letters_find_the_newest_talk_however_little_of_it_is_recent(cast, monkeypatch, window):
    for number in range(9):
        cast.ana.does("say", text=f"Otter {number}")
    whole = results(cast.ana, "ot")
    assert re.findall(r"Otter</mark> (\d)", whole) == list("87654")
    monkeypatch.setattr(sources, "RECENT_TALK", window)
    monkeypatch.setattr(sources, "SPARE", 0)
    assert results(cast.ana, "ot") == whole


def test_a_near_spelling_finds_old_talk_but_no_old_roll(cast, monkeypatch):
    for text in ("The otter is back", "1d6 otter hunting", "Quiet"):
        cast.ana.does("say", text=text)
    monkeypatch.setattr(sources, "RECENT", 1)
    assert "hunting" in results(cast.ana, "otter")
    found = results(cast.ana, "ottre")
    assert "is back" in found
    assert "hunting" not in found
