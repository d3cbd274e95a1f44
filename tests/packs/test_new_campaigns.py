"""What a new campaign starts with, and clearing away the starter set."""

import pytest

from campaigns.game import GAMES
from characters.catalogue_edits import SaveItem
from play.combat.combatants import Reinforcements
from play.combat.fights import PrepareFight, StartFight
from tests.archive.files import newest_seat
from tests.packs.carrying import (
    campaign_of,
    change,
    page,
    send,
)


def started(person, game, start):
    made = person.client.post("/campaigns/new/", {"name": "New", "game": game, "start": start})
    assert made.status_code == 302
    return newest_seat(person)


@pytest.mark.parametrize("game", GAMES)
def test_one_with_only_what_the_rules_need_can_make_a_character_and_a_creature(cast, game):
    rm = started(cast.ana, game, "essentials")
    items = campaign_of(rm).items.all()
    assert {(each.kind, each.thing) for each in items} == set(GAMES[game].essentials)
    draft = rm.client.post(rm.url(f"{game}-create"), {"name": "Wren", "kind": "npc"}, follow=True)
    assert (draft.status_code, campaign_of(rm).characters.get().name) == (200, "Wren")
    send(rm, SaveItem("creature", {"name": "Mite"}))
    assert send(rm, PrepareFight(Reinforcements("mite"), start=True)).is_running


@pytest.mark.parametrize(
    "game", [pytest.param(game, marks=[pytest.mark.drill] * (game != "terrisi")) for game in GAMES]
)
def test_the_sample_adventure_is_ready_to_run_and_has_never_been_played(cast, game):
    rm = started(cast.ana, game, "adventure")
    campaign = campaign_of(rm)
    assert campaign.members.count() == 1
    assert not campaign.characters.exclude(kind="creature").exists()
    assert not campaign.entries.of_play().exists()
    assert not campaign.pages.exclude(audience="secret").exists()
    for each in campaign.pages.all():
        assert 'class="unwritten' not in rm.read("page", each)
    send(rm, StartFight(campaign.encounters.get(name=GAMES[game].sample.fights[1].name).key))
    assert campaign_of(rm).scene == campaign.scenes.get(name="The yard").key


def test_unused_starter_things_go_at_once_and_come_back_with_one_undo(cast):
    change(cast.rm, "Ogre", physical=30)
    page(cast.rm, "Woods", "A [[Wolf]].")
    send(cast.rm, PrepareFight(Reinforcements("goblin shaman")))
    before = set(cast.campaign.items.values_list("name", flat=True))
    cast.rm.does("starters-remove")
    left = set(cast.campaign.items.values_list("name", flat=True))
    held = {each.name for each in cast.named("Brann").sheet.weapons.values()}
    assert left >= {"Ogre", "Wolf", "Goblin shaman", "Mind spike", "Psionic Defense", *held}
    assert not left & {"Goblin", "Slings", "Sword kit"}
    removal = cast.last
    assert "is in use" in cast.rm.is_refused("starters-remove")
    cast.rm.does("undo", removal)
    assert set(cast.campaign.items.values_list("name", flat=True)) == before
