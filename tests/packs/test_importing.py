"""Importing a pack: clashes, newer versions, copying, and taking it back."""

import pytest

from campaigns import membership
from campaigns.log.changes import as_json
from campaigns.options import SetHouseRules
from characters import catalogue
from characters.catalogue_edits import RemoveItem, SaveItem
from characters.npcs import MakeNpc
from journal.editing import Draft, EditPage
from journal.pages import ShowPage
from play.combat.fights import EndFight, StartFight
from play.trade.shops import CreateShop, EditShop
from scenes.lifecycle import CreateBlankScene, ShowScene
from scenes.tokens import AddTokens
from tests.archive import files as archives
from tests.cast import Person, text_of
from tests.journal.desk import picture
from tests.packs.carrying import (
    bring,
    campaign_of,
    change,
    confirm,
    elsewhere,
    item,
    packed,
    page,
    parts,
    prepare,
    previewed,
    send,
)
from transfer.packs.models import Delivery


def rewrite(person, title, old, new):
    row = campaign_of(person).pages.get(title=title)
    seen, typed = (Draft(title, body=body) for body in (row.body, row.body.replace(old, new)))
    send(person, EditPage(row.key, seen, typed))


def record(person, name):
    return catalogue.record_of("talishar", item(person, name))


def take_back(rm):
    return rm.post("pack-take-back", Delivery.objects.filter(campaign=campaign_of(rm)).first())


def everything(rm):
    return {name: text for name, text in parts(packed(rm, "all")).items() if "manifest" not in name}


@pytest.fixture
def made(cast):
    return prepare(cast.rm)


@pytest.fixture
def other(cast):
    return elsewhere(cast.rm)


def test_an_adventure_is_imported_run_twice_and_updated(cast, made, other):
    player = Person(membership.join(campaign_of(other), cast.ana.member.user))
    assert "2 pages" in bring(other, packed(cast.rm, made.tower, linked="on"))
    there = campaign_of(other)
    tower, plan, scene = (
        there.pages.get(title="The tower"),
        there.encounters.get(),
        there.scenes.get(),
    )
    assert [player.get(*each).status_code for each in (("page", tower), ("scene", scene))] == [
        404
    ] * 2
    assert "The chandler" not in player.read("table") + player.read("history")
    shown = other.read("page", tower)
    for key in (plan.key, there.stores.get().key, made.crypt.key, item(other, "Rotten stair").key):
        assert key in shown
    places = set(made.scene.tokens.exclude(character=None).values_list("x", "y"))
    for _ in range(2):
        send(other, StartFight(plan.key))
        run = campaign_of(other).fight
        assert campaign_of(other).scene == scene.key
        assert set(scene.tokens.filter(fight=run).values_list("x", "y")) == places
        send(other, EndFight(run, "drop", "end"))

    other.does("talishar-wound", made.npc, amount=2, where="physical")
    rewrite(other, "The crypt", "Cold.", "Freezing.")
    change(other, "Bell warden", description="My own words.")
    change(other, "Ear wax", price=4)
    rewrite(cast.rm, "The crypt", "Back to", "Return to")
    change(cast.rm, "Bell warden", physical=18)
    change(cast.rm, "Ear wax", price=9)
    change(cast.rm, "Rotten stair", name="Broken stair")
    cast.rm.does("sheet-name", made.npc, name="Old Hob")
    said = bring(other, packed(cast.rm, made.tower, linked="on", version="2"))

    assert "Price: 4 → 9" in said.partition("Changed both here and in the pack (1)")[2]
    assert (
        there.pages.get(title="The crypt").body == "Freezing.\n\nDark.\n\nReturn to [[The tower]]."
    )
    warden = record(other, "Bell warden")
    assert (warden.physical, warden.description) == (18, "My own words.")
    assert record(other, "Ear wax").price == 4
    assert item(other, "Broken stair").key in other.read("page", tower)
    assert there.characters.get(name="Old Hob").sheet.attributes["physical"].current == 8


@pytest.mark.parametrize(
    ("choice", "prices"),
    [
        ("mine", {"Ear wax": 50}),
        ("theirs", {"Ear wax": 3}),
        ("both", {"Ear wax": 50, "Ear wax (2)": 3}),
    ],
)
def test_a_clash_of_names_offers_mine_theirs_or_both(cast, other, choice, prices):
    send(other, SaveItem("gear", {"name": "Ear wax", "price": 50}))
    wax = send(cast.rm, SaveItem("gear", {"name": "Ear wax", "price": 3}))
    shop = send(cast.rm, CreateShop("The chandler"))
    send(cast.rm, EditShop(shop.key, wares=["gear:ear wax"]))
    file = packed(cast.rm, shop)
    bring(other, file, {wax: choice})
    found = campaign_of(other).items.filter(name__startswith="Ear wax")
    assert {each.name: each.data["price"] for each in found} == prices
    assert list(campaign_of(other).stores.get().goods.stock) == [f"gear:{found.latest('pk').thing}"]
    assert "New (" not in text_of(previewed(other, file))


def test_a_key_that_is_taken_is_changed_everywhere_even_in_formulas(cast, other):
    for rm in (cast.rm, other):
        send(rm, SaveItem("skill", {"name": "Ringing"}))
    change(other, "Ringing", name="Juggling")
    peal = {"name": "Peal", "skill": "ringing"}
    ability = send(cast.rm, SaveItem("ability", peal))
    formula = {"text": "1 + @skills0", "skills": [{"name": "Ringing", "key": "ringing"}]}
    ability.data["results"] = [{"type": "damage", "amount": formula}]
    ability.save()
    npc = send(cast.rm, MakeNpc("Hob", "creature", "goblin"))
    cast.rm.does("sheet-add", npc, "skills", item="ringing")
    bring(other, packed(cast.rm, ability, npc))
    key, peal = item(other, "Ringing").thing, record(other, "Peal")
    assert key != item(other, "Juggling").thing == "ringing"
    assert (peal.skill.key, peal.results[0].amount.skills[0].key) == (key, key)
    assert campaign_of(other).characters.get().sheet.skills[key].name == "Ringing"


@pytest.mark.drill
def test_keeping_both_copies_of_everything_links_the_new_ones_together(cast, made):
    file = packed(cast.rm, made.tower, linked="on")
    for title in ("The tower", "The crypt"):
        rewrite(cast.rm, title, "[[The", "the old [[The")
    bring(cast.rm, file, {"clashes": "both"})
    tower, crypt = (cast.campaign.pages.get(title=f"The {name} (2)") for name in ("tower", "crypt"))
    assert crypt.key in cast.rm.read("page", tower)
    assert tower.key in cast.rm.read("page", crypt)


@pytest.mark.drill
def test_an_update_keeps_ticks_and_comments_and_brings_back_nothing_deleted(cast, made, other):
    player = Person(membership.join(campaign_of(other), cast.ana.member.user))
    bring(other, packed(cast.rm, made.tower))
    tower = campaign_of(other).pages.filter(title="The tower")
    tower.update(audience="public", shared=True)
    rewrite(player, "The tower", "- [ ] Climb it", "- [x] Climb it\n\n%%Bring rope%%")
    send(other, RemoveItem(item(other, "Rotten stair").key))
    rewrite(cast.rm, "The tower", "![A bell]", "Tall.\n\n![A bell]")
    said = bring(other, packed(cast.rm, made.tower))
    assert "Players would newly read</p> <p>Tall." in said
    assert "You deleted these (1)" in said
    assert all(each in tower.get().body for each in ("Tall.", "[x] Climb", "%%Bring rope%%"))
    assert not campaign_of(other).items.filter(name="Rotten stair").exists()


def test_copying_to_ones_own_campaign_needs_no_file(cast, made, other):
    assert other.url("pack-import") in cast.rm.read("pack-copy", keys=made.fight.key)
    copy = {"source": cast.campaign.pk, "keys": made.fight.key}
    assert confirm(other, other.post("pack-import", **copy)).status_code == 302
    assert campaign_of(other).encounters.get().name == "In the belfry"
    assert elsewhere(cast.ana).post("pack-import", **copy).status_code == 404


@pytest.mark.drill
def test_house_rules_replace_only_those_that_nobody_has_changed(cast, other):
    rules = [as_json(each) for each in cast.campaign.system.presets.values()]
    send(cast.rm, SetHouseRules(rules[1]))
    bring(other, packed(cast.rm, "houserules"))
    assert as_json(campaign_of(other).house) == rules[1] != rules[0]
    bring(cast.rm, packed(elsewhere(cast.rm), "houserules"))
    assert as_json(cast.campaign.house) == rules[1]


def test_an_import_is_taken_back_with_what_it_replaced(cast, made, other):
    change(cast.rm, "Goblin", physical=3)
    other.does("scene-new", name="The belfry", picture=picture((90, 90)))
    page(other, "The crypt", "My own crypt.")
    before, file = everything(other), packed(cast.rm, "all")
    bring(other, file, {"clashes": "theirs"})
    assert record(other, "Goblin").physical == 3
    assert campaign_of(other).scenes.existing().get().width == 700
    assert take_back(other).status_code == 302
    assert everything(other) == before
    bring(other, file)
    assert campaign_of(other).encounters.plans().count() == 1


def test_what_replaces_a_namesake_that_players_know_is_hidden_again(cast, other):
    for rm, label in ((cast.rm, "The trapdoor"), (other, "A rug")):
        scene = send(rm, CreateBlankScene("Hall", 5, 5))
        send(rm, AddTokens(scene.key, 99, 99, label=label))
        send(rm, ShowScene(scene.key))
        page(rm, "Hall", label, audience="public")
    bring(other, packed(cast.rm, "all:scenes", "all:pages"), {"clashes": "theirs"})
    there = campaign_of(other)
    assert list(there.pages.values_list("body", "audience")) == [("The trapdoor", "secret")]
    assert (there.scene, scene.tokens.get().label) == ("", "The trapdoor")
    assert not there.scenes.get().known


def test_one_that_is_used_or_changed_stays(cast, made, other):
    bring(other, packed(cast.rm, made.tower))
    send(other, ShowPage(made.tower.key))
    send(other, StartFight(made.fight.key))
    said = text_of(take_back(other))
    assert "Make a pack" in said
    assert all(name in said for name in ("in use", "The tower", "In the belfry", "The belfry"))
    change(other, "Ear wax", price=4)
    assert "changed since: Ear wax" in text_of(take_back(other))


@pytest.mark.drill
def test_what_was_imported_is_remembered_through_an_archive(cast, made, other):
    bring(other, packed(cast.rm, made.crypt))
    rewrite(other, "The crypt", "Cold.", "Freezing.")
    archives.send(other, other.get("campaign-export").getvalue())
    moved = archives.newest_seat(other)
    rewrite(cast.rm, "The crypt", "Back to", "Up to")
    bring(moved, packed(cast.rm, made.crypt))
    assert campaign_of(moved).pages.get().body == "Freezing.\n\nDark.\n\nUp to [[The tower]]."
