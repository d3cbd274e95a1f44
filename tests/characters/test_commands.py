"""What the pages never offer, sent as commands with no form in between."""

import pytest

from campaigns.commands import execute
from campaigns.viewer import Viewer
from characters.catalogue_edits import SaveItem
from characters.edits import AddToSheet, EditSheet, RemoveFromSheet, RenameCharacter, WriteNotes
from characters.giving import GiveItems
from characters.lifecycle import AssignCharacter, RetireCharacter
from characters.spreadsheets.plan import ImportSpreadsheet
from characters.spreadsheets.reading import Grid, Row
from rules.refusal import Refusal
from transfer.archive.characters import ImportCharacter, export_character


def send(person, command):
    return execute(Viewer(person.member), command).value


def refusal(person, command):
    with pytest.raises(Refusal) as raised:
        send(person, command)
    return raised.value


def test_a_secret_item_is_refused_like_an_unknown_one(cast):
    ana, hero = cast.ana, cast.fighter.key
    item = send(cast.rm, SaveItem("gear", {"name": "Crown"}, secret=True))
    send(cast.rm, SaveItem("gear", {"quantity": 2}, item.key))
    for key in ("crown", "sceptre"):
        assert refusal(ana, AddToSheet(hero, "gear", key)).code == "not-found"
    send(cast.rm, AddToSheet(hero, "gear", "crown"))
    assert cast.sheet(cast.fighter).gear["crown"].quantity == 2


def test_a_creature_stays_secret(cast):
    creature = cast.campaign.items.filter(kind="creature").first()
    assert send(cast.rm, SaveItem("creature", {}, creature.key, secret=False)).secret


@pytest.mark.parametrize(
    "values",
    [{}, {"name": " "}, {"name": "A\0"}, {"name": "A", "key": "b"}, {"name": "A", "quantity": []}],
)
def test_a_record_takes_only_what_its_form_would(cast, values):
    assert refusal(cast.ana, EditSheet(cast.fighter.key, "gear", values)).code == "invalid"
    assert refusal(cast.rm, SaveItem("gear", values)).code == "invalid"


def test_numbers_stay_the_rms_when_players_may_not_edit_them(cast):
    ana, hero = cast.ana, cast.fighter.key
    send(cast.rm, EditSheet(hero, "gear", {"name": "Crown", "price": 900}))
    cast.rm.does("settings", name="The Salt Road")
    for command in (
        EditSheet(hero, "purse", {"coins": 999}),
        AddToSheet(hero, "weapons", "longsword"),
        RemoveFromSheet(hero, "weapons", "short sword"),
        ImportCharacter(export_character(cast.fighter)),
    ):
        assert refusal(ana, command).code == "forbidden"
    for command in (
        EditSheet(hero, "gear", {"name": "Sceptre", "price": 900}),
        EditSheet(hero, "gear", {"price": 0}, "crown"),
        RemoveFromSheet(hero, "gear", "crown"),
        AddToSheet(hero, "gear", "antidote"),
    ):
        assert "has numbers of its own" in str(refusal(ana, command))


def test_only_the_rm_imports_an_npc(cast):
    command = ImportCharacter(export_character(cast.fighter), npc=True)
    assert refusal(cast.ana, command).code == "forbidden"
    assert send(cast.rm, command).kind == "npc"


def test_a_borrower_neither_keeps_nor_retires_a_character(cast):
    hero, ben = cast.fighter.key, cast.ben.member.key
    send(cast.ana, AssignCharacter(hero, borrower=ben))
    assert refusal(cast.ben, AssignCharacter(hero, player=ben)).code == "forbidden"
    assert refusal(cast.ben, RetireCharacter(hero)).code == "forbidden"
    assert refusal(cast.ana, AssignCharacter(hero, player="nobody")).code == "not-found"


def test_text_that_its_sender_has_not_seen_is_not_replaced(cast):
    hero = cast.fighter.key
    send(cast.rm, WriteNotes(hero, "Weary", seen=""))
    send(cast.rm, WriteNotes(hero, "Cursed", seen="Weary"))
    assert refusal(cast.ana, WriteNotes(hero, "Blessed", seen="Weary")).code == "conflict"
    assert refusal(cast.ana, RenameCharacter(hero, "Tam", seen="Bran")).code == "conflict"


def test_only_givable_things_are_given_and_only_so_many(cast):
    to, items = [cast.fighter.key], cast.campaign.items
    creature, gear = (items.filter(kind=kind).first().key for kind in ("creature", "gear"))
    assert refusal(cast.rm, GiveItems({creature: 1}, to)).code == "not-found"
    assert refusal(cast.rm, GiveItems({gear: 10_000}, to)).code == "invalid"


def test_a_spreadsheet_with_a_problem_imports_nothing(cast):
    grid = Grid(["Name", "Price"], [Row(2, ["Crown", "9"]), Row(3, ["Sceptre", "lots"])])
    assert "Row 3" in str(refusal(cast.rm, ImportSpreadsheet("gear", grid)))
    assert not cast.campaign.items.filter(name="Crown").exists()
