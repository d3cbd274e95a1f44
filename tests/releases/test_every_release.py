"""What each release stored opens whole, reads as it did, and plays on."""

import json
from itertools import chain

import pytest
from django.apps import apps
from msgspec import structs

from campaigns.log import undo
from campaigns.log.cards import cards
from campaigns.log.changes import as_json, changes_by
from campaigns.models import Entry
from campaigns.viewer import Viewer
from characters.catalogue import record_of
from play.calls import ask_of
from rules.clock import WEEK
from tests.archive.files import upload
from tests.cast import Person
from tests.releases.conftest import VERSION_1, VERSION_2
from transfer.archive.importing import import_campaign

every_game = pytest.mark.parametrize("game", ["talishar", "talislanta", "terrisi"])


@pytest.fixture(scope="module", params=[VERSION_1, VERSION_2], ids=["1", "2"])
def release(request):
    return request.param


def cards_then(release, game, reader):
    return json.loads((release / "cards.json").read_text())[game][reader]


def words_on_cards(member):
    viewer = Viewer(member)
    entries = Entry.objects.visible_to(viewer).exclude(kind="withdrawal").order_by("number")
    return {
        card.key: [
            card.report.title,
            card.report.verdict,
            *(getattr(part, "text", None) or part.arithmetic for part in card.report.parts),
        ]
        for card in cards(viewer, list(entries))
    }


def play_on(cast):
    rm = cast.rm
    for page in ("table", "history", "luck", "journal", "nights", "roster", "fights"):
        rm.read(page)
    for character in cast.campaign.characters.existing():
        assert character.name in rm.read("sheet", character)
    rm.does("round-new")
    rm.does("undo", cast.last)
    rm.does("fight-end", cast.fight, blows="drop", effects="end")
    rm.does("clock", preset=10 * WEEK)


@every_game
def test_every_card_reads_as_it_did(resumed, release, game):
    cast = resumed(game)
    assert words_on_cards(cast.rm.member) == cards_then(release, game, "rm")
    assert words_on_cards(cast.ana.member) == cards_then(release, game, "player1")


@every_game
def test_the_database_plays_on(resumed, game):
    cast = resumed(game)
    play_on(cast)
    assert cast.campaign.fight == ""


@every_game
def test_an_archive_reads_as_it_did_and_plays_on(resumed, release, game):
    cast = resumed(game)
    with (release / f"{game}-campaign.zip").open("rb") as file:
        copy = import_campaign(file, cast.rm.member.user)
    cast.rm = Person(copy.members.get(is_rm=True))
    assert words_on_cards(cast.rm.member) == cards_then(release, game, "rm")
    play_on(cast)


@every_game
def test_a_character_file_opens(resumed, release, game):
    cast = resumed(game)
    file = upload((release / f"{game}-character.json").read_bytes())
    cast.rm.does("character-import", file=file)
    copy = cast.named(cast.fighter.name)
    assert copy != cast.fighter
    assert (copy.sheet.skills, copy.sheet.weapons) == (
        cast.fighter.sheet.skills,
        cast.fighter.sheet.weapons,
    )


@every_game
def test_what_is_undone_can_be_redone_once_newer_fields_are_stored(resumed, game):
    cast = resumed(game)
    campaign = cast.campaign
    entries = list(undo.since(campaign.entries.get(number=1)))
    models = [apps.get_model(name) for name in ("characters.Character", "play.Encounter")]
    rows = {row.key: row for model in models for row in model.objects.filter(campaign=campaign)}
    changes = [[c for c in changes_by(entry) if c.key in rows] for entry in entries]
    for change in chain(*reversed(changes)):
        change.revert(rows[change.key])
    for own in changes:
        for row in {rows[change.key] for change in own}:
            row.data = row.filled("data", row.data)
        assert all(change.fits(rows[change.key]) for change in own)
        for change in own:
            change.repeat(rows[change.key])
    moved = next(c for c in chain(*changes) if c.path[0] == "data" and type(c.after) is int)
    assert not structs.replace(moved, before=-7).fits(rows[moved.key])


def assert_every_key_is_stored(campaign):
    """Where a record lacked its key, opening it would add one."""

    def keys(data):
        if isinstance(data, dict):
            yield from [data["key"]] if "key" in data else ()
            data = list(data.values())
        for each in data if isinstance(data, list) else ():
            yield from keys(each)

    opened = [
        *((item.data, record_of(campaign.game, item)) for item in campaign.items.all()),
        *((each.data, each.sheet) for each in campaign.characters.all()),
        *((call.ask, ask_of(call)) for call in campaign.calls.all()),
    ]
    for stored, record in opened:
        assert sorted(keys(stored)) == sorted(keys(as_json(record)))


@every_game
def test_all_that_could_be_undone_still_can(resumed, game):
    cast = resumed(game)
    assert_every_key_is_stored(cast.campaign)
    undone = 0
    while entry := undo.latest(cast.campaign):
        cast.rm.does("undo", entry)
        undone += 1
    assert undone > 10
    assert_every_key_is_stored(cast.campaign)
