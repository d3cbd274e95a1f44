"""What a change in the catalogue does to the copies that are in play, in every game."""

import pytest

from campaigns.commands import execute
from campaigns.game import GAMES
from campaigns.log.changes import as_json
from campaigns.models import Campaign
from campaigns.viewer import Viewer
from characters.catalogue import record_of
from characters.catalogue_edits import SaveItem
from characters.creation import BeginDraft
from characters.edits import AddToSheet, EditSheet
from characters.giving import GiveItems
from characters.models import Character
from journal.skill_checks import Checks
from play import calls
from play.effects import LayEffect
from play.table import TableState
from play.trade.stash import HandOver, TakeFromStash, stash_of
from rules.talishar.asks import Ask as TalisharAsk
from rules.talislanta.asks import ask_for
from rules.terrisi.checks import Ask as TerrisiAsk
from tests.cast import HTMX
from tests.characters.test_editor import Opened
from tests.play.games import CASTS

ASKS = {
    "talishar": lambda skill: TalisharAsk(track=f"skill:{skill.key}", skill=skill),
    "talislanta": lambda skill: ask_for(skill, difficulty=0),
    "terrisi": lambda skill: TerrisiAsk(kind="skill", skill=skill.ref),
}


@pytest.fixture(params=CASTS)
def cast(request, db):
    return empty_handed(request.param)


def empty_handed(game):
    """A cast whose `hero`, Ana's, has no gear."""
    cast = CASTS[game]()
    cast.hero = cast.ana.member.characters.get()
    Character.objects.filter(pk=cast.hero.pk).update(data=cast.hero.data | {"gear": {}})
    return cast


def send(person, command):
    return execute(Viewer(person.member), command)


def listed(cast, kind, key):
    return cast.campaign.items.get(kind=kind, data__key=key)


def change(cast, kind, key, *, copies=False, secret=None, **values):
    send(cast.rm, SaveItem(kind, values, listed(cast, kind, key).key, secret, copies))


def give(cast, kind, key, number=1):
    send(cast.rm, GiveItems({listed(cast, kind, key).key: number}, [cast.hero.key]))


def prepare_a_looter(cast):
    """Two of a creature that carries a healing potion."""
    creatures = cast.campaign.items.filter(kind="creature")
    creature = creatures.filter(data__loot__contains=[{"key": "healing potion"}])[0]
    cast.rm.does("fight-new", creature=creature.thing, number=2)
    return creature, cast.campaign.characters.filter(kind="creature").order_by("pk")


def test_a_gift_is_counted_in_single_things(cast):
    arrows = listed(cast, "gear", "arrows").key
    cast.rm.does("give", item=arrows, to=cast.hero.key, **{f"item:{arrows}": 12})
    assert cast.sheet(cast.hero).gear["arrows"].quantity == 12
    assert cast.last.report.title.endswith("receives Arrows × 12.")


def test_people_keep_what_they_carry_when_a_lot_changes_size(cast):
    give(cast, "gear", "arrows", 250)
    send(cast.ana, HandOver(cast.hero.key, "stash", "gear:arrows", 10))
    change(cast, "gear", "arrows", quantity=5, price=3, copies=True)
    held = [each.gear["arrows"] for each in (cast.sheet(cast.hero), stash_of(cast.campaign).goods)]
    assert [(each.quantity, each.price) for each in held] == [(240, 3), (10, 3)]
    assert "Quantity" not in cast.ana.read("table")


@pytest.mark.parametrize("copies", [False, True])
def test_a_new_name_reaches_sheets_the_stash_and_prepared_fights(cast, copies):
    give(cast, "gear", "healing potion", 2)
    send(cast.ana, HandOver(cast.hero.key, "stash", "gear:healing potion"))
    _, creatures = prepare_a_looter(cast)
    Character.objects.filter(pk=cast.hero.pk).update(status="retired")
    was = cast.sheet(cast.hero).gear["healing potion"].terms
    change(
        cast,
        "gear",
        "healing potion",
        name="Cordial",
        results=[{"type": "healing", "amount": 19}],
        copies=copies,
    )
    assert {c.sheet.gear["healing potion"].terms for c in creatures} == {"Heals 19"}
    assert {c.sheet.gear["healing potion"].name for c in creatures} == {"Cordial"}
    holders = [cast.sheet(cast.hero), stash_of(cast.campaign).goods]
    potions = [holder.gear["healing potion"] for holder in holders]
    assert {(each.name, each.terms) for each in potions} == {
        ("Cordial", "Heals 19" if copies else was)
    }


def npcs_with_arrows(cast):
    give(cast, "gear", "arrows")
    return [cast.add(cast.rm, name, cast.sheet(cast.hero), npc=True) for name in ("Wat", "Hob")]


def logged_since(cast, entry):
    return list(cast.campaign.entries.filter(number__gt=entry.number).order_by("number"))


def test_one_secret_entry_changes_every_npc_and_one_undo_takes_it_back(cast):
    npcs = npcs_with_arrows(cast)
    send(cast.rm, EditSheet(npcs[0].key, "gear", {"price": 7}, "arrows"))
    start, were = cast.last, [cast.sheet(each) for each in npcs]
    change(cast, "gear", "arrows", name="Shafts", price=9, copies=True)
    _, told, together = logged_since(cast, start)
    assert (told.readers, together.audience) == ([cast.hero.key], "secret")
    assert [cast.sheet(each).gear["arrows"].price for each in npcs] == [9, 9]

    cast.rm.does("undo", together)
    assert [cast.sheet(each) for each in npcs] == were
    assert cast.sheet(cast.hero).gear["arrows"].price == 9


def test_npcs_take_a_new_name_with_no_entry_and_keep_it_through_an_undo(cast):
    npcs = npcs_with_arrows(cast)
    was = cast.sheet(npcs[0]).gear["arrows"].price
    send(cast.rm, EditSheet(npcs[0].key, "gear", {"price": 7}, "arrows"))
    edit = cast.last
    assert "Arrows" in cast.rm.read("sheet", npcs[1])
    change(cast, "gear", "arrows", name="Shafts")
    assert [each.cast for each in logged_since(cast, edit)] == [[], [cast.hero.key]]
    assert "Shafts" in cast.rm.read("sheet", npcs[1])

    cast.rm.does("undo", edit)
    held = [cast.sheet(each).gear["arrows"] for each in npcs]
    assert {(each.name, each.price) for each in held} == {("Shafts", was)}


def test_a_copy_keeps_the_name_that_its_holder_gave_it(cast):
    give(cast, "gear", "arrows")
    send(cast.ana, EditSheet(cast.hero.key, "gear", {"name": "Old Faithful"}, "arrows"))
    change(cast, "gear", "arrows", name="Shafts", price=9, copies=True)
    arrows = cast.sheet(cast.hero).gear["arrows"]
    assert (arrows.name, arrows.price) == ("Old Faithful", 9)


def test_a_secret_thing_s_new_name_reaches_a_player_only_when_asked(cast):
    give(cast, "gear", "arrows")
    change(cast, "gear", "arrows", name="Doom shafts", secret=True)
    assert "Doom" not in cast.ana.read("sheet", cast.hero) + cast.ana.read("table")
    change(cast, "gear", "arrows", name="Bane shafts", copies=True)
    assert cast.sheet(cast.hero).gear["arrows"].name == "Bane shafts"


@pytest.mark.parametrize("name", ['Élan "vif"', "a\\b (c)+"])
def test_a_thing_is_followed_whatever_signs_are_in_its_key(cast, name):
    item = send(cast.rm, SaveItem("gear", {"name": name})).value
    give(cast, "gear", item.thing)
    change(cast, "gear", item.thing, name="Plain")
    assert [each.name for each in cast.sheet(cast.hero).gear.values()] == ["Plain"]


def test_a_waiting_roll_follows_its_skill(cast):
    skills = cast.campaign.items.filter(kind="skill").exclude(data__contains={"trained_only": True})
    skill = record_of(game := cast.campaign.game, skills[0])
    send(cast.rm, calls.CallForRoll(as_json(ASKS[game](skill)), [cast.hero.key]))
    change(cast, "skill", skill.key, name="Knack")
    [call] = TableState(cast.campaign).calls
    assert calls.ask_of(call).title.startswith("Knack")
    assert "Knack" in cast.rm.read("call")


def test_a_call_goes_by_the_catalogue_s_name_and_a_page_by_the_first_name_too(cast):
    key = next(k for k in cast.sheet(cast.hero).skills if cast.campaign.items.filter(data__key=k))
    send(cast.ana, EditSheet(cast.hero.key, "skills", {"name": "My way"}, key))
    send(cast.ben, BeginDraft("Half-made"))
    change(cast, "skill", key, name="Knack")
    assert cast.sheet(cast.hero).skills[key].name == "My way"
    assert "Knack" in cast.rm.read("call")
    checks = Checks(Viewer(cast.rm.member)).written_in(f"A {key} check, or a Knack check.")
    [old, new] = (url for _, _, url in checks)
    assert old == new


def test_a_hidden_effect_is_renamed_without_a_word_to_its_bearer(cast):
    send(cast.rm, LayEffect([cast.hero.key], "poisoned", hidden=True))
    change(cast, "effect", "poisoned", name="Envenomed")
    assert [each.effect.name for each in cast.sheet(cast.hero).effects.values()] == ["Envenomed"]
    assert "Envenomed" not in cast.ana.read("table")


def test_a_prepared_fight_follows_a_renamed_creature(cast):
    creature, copies = prepare_a_looter(cast)
    change(cast, "creature", creature.thing, name="Reaver")
    cast.rm.does("fight-add", cast.campaign.encounters.get(), creature=creature.thing)
    assert [each.name for each in copies] == ["Reaver 1", "Reaver 2", "Reaver 3"]


def test_a_creature_s_own_weapon_is_not_the_catalogue_s_of_that_name(cast):
    weapon = cast.campaign.items.filter(kind="weapon", data__price__gt=0)[0]
    send(
        cast.rm,
        SaveItem(
            "creature",
            {
                "name": "Lurker",
                "abilities": [{"name": weapon.name, "results": [{"type": "damage", "amount": 3}]}],
            },
        ),
    )
    cast.rm.does("fight-new", creature="lurker")
    change(cast, "weapon", weapon.thing, results=[{"type": "damage", "amount": 19}], copies=True)
    assert [each.damage[0].amount for each in cast.named("Lurker").sheet.abilities.values()] == [3]


def test_gear_that_a_player_typed_in_gains_no_numbers_from_the_catalogue(cast):
    Campaign.objects.update(players_edit_numbers=False)
    send(cast.ana, EditSheet(cast.hero.key, "gear", {"name": "Healing potion", "quantity": 50}))
    change(
        cast,
        "gear",
        "healing potion",
        price=9,
        results=[{"type": "healing", "amount": 9}],
        copies=True,
    )
    potions = cast.sheet(cast.hero).gear["healing potion"]
    assert (potions.price, potions.results) == (0, ())


def test_a_race_s_new_name_is_on_its_people_s_sheets(cast):
    sections = [each for each in GAMES[cast.campaign.game].sections if each.named_after]
    for section in sections:
        race = cast.campaign.items.filter(kind="race")[0]
        send(cast.rm, EditSheet(cast.hero.key, section.field, {"race": race.name}))
        change(cast, "race", race.thing, name="Tallfolk")
        assert getattr(cast.sheet(cast.hero), section.field).race == "Tallfolk"


def hurts(amount):
    return [{"type": "damage", "amount": amount}]


def test_a_prepared_fight_follows_its_creature_and_keeps_what_was_changed_by_hand(cast):
    bite = {"name": "Bite", "key": "bite", "results": hurts(3)}
    send(cast.rm, SaveItem("creature", {"name": "Lurker", "abilities": [bite]}))
    cast.rm.does("fight-new", creature="lurker", number=2)
    plain, altered = cast.named("Lurker 1"), cast.named("Lurker 2")
    send(cast.rm, EditSheet(altered.key, "nature", {"traits": "Limps"}))
    abilities = [bite | {"results": hurts(7)}, {"name": "Claw", "results": hurts(2)}]
    change(cast, "creature", "lurker", name="Reaver", traits="Sly", actions=2, abilities=abilities)
    for copy, traits in ((plain, "Sly"), (altered, "Limps")):
        sheet = cast.sheet(copy)
        assert (sheet.nature.traits, sheet.nature.actions) == (traits, 2)
        assert [each.damage[0].amount for each in sheet.abilities.values()] == [7, 2]
    assert cast.named("Reaver 2") == altered

    cast.rm.does("fight-start", cast.campaign.encounters.get())
    change(cast, "creature", "lurker", actions=3)
    assert cast.sheet(plain).nature.actions == 3
    fight = cast.fight.fight
    fighting = cast.campaign.characters.filter(key__in=fight.order, kind="creature")
    assert [copy.sheet.nature.actions for copy in fighting] == [2, 2]
    assert {fight.combatants[copy.key].creature for copy in fighting} == {"lurker"}


def give_a_zap(cast):
    zap = {"name": "Zap", "roll": "none", "results": hurts(3), "counter": {"most": 5}}
    item = send(cast.rm, SaveItem("ability", zap)).value
    give(cast, "ability", "zap")
    send(
        cast.rm,
        EditSheet(cast.hero.key, "abilities", {"name": "Pop", "counter": {"value": 2}}, "zap"),
    )
    change(cast, "ability", "zap", results=hurts(8))
    return item


def zaps(cast):
    held = cast.sheet(cast.hero).abilities.values()
    return [(each.name, each.counter.value, each.damage[0].amount) for each in held]


def test_a_ticked_save_carries_the_changes_that_a_sheet_missed(cast):
    item = give_a_zap(cast)
    editor = Opened(cast.rm, "item-edit", "ability", item.key)
    assert f"{cast.hero.name} has an older" in editor.text
    saved = cast.rm.client.post(editor.url, editor.values | {"copies": "on"}, headers=HTMX)
    assert "1 sheet updated" in saved["HX-Trigger"]
    assert zaps(cast) == [("Pop", 2, 8)]
    assert "3 → 8" in cast.ana.read("table")
    assert "an older" not in Opened(cast.rm, "item-edit", "ability", item.key).text


def test_giving_an_ability_again_updates_it(cast):
    give_a_zap(cast)
    give(cast, "ability", "zap")
    assert zaps(cast) == [("Pop", 2, 8)]


@pytest.mark.parametrize("seen_by", ["holder", "rm"])
def test_a_thing_brings_the_counter_that_it_spends(db, seen_by):
    cast = empty_handed("talislanta")
    hero, other = cast.hero, cast.ben.member.characters.get()
    for name in ("Verve", "Gloom", "Spite"):
        send(cast.rm, SaveItem("counter", {"name": name, "seen_by": seen_by}))
        rod = {"name": f"Rod {name[0]}", "results": hurts(1), "cost": {"counter": name.lower()}}
        send(cast.rm, SaveItem("gear", rod))
    give(cast, "gear", "rod v")
    send(cast.ana, AddToSheet(hero.key, "gear", "rod g"))
    give(cast, "gear", "arrows")
    change(cast, "gear", "arrows", results=hurts(1), cost={"counter": "spite"}, copies=True)
    assert {"verve", "gloom", "spite"} <= cast.sheet(hero).counters.keys()
    send(cast.ana, HandOver(hero.key, "stash", "gear:rod v"))
    send(cast.ben, TakeFromStash(other.key, "gear:rod v"))
    assert "verve" in cast.sheet(other).counters
    assert cast.rm.read("table").count("gets Verve (3 of 3), which Rod V spends") == 2
    told = cast.ana.read("table") + cast.ben.read("table")
    assert [name in told for name in ("Verve", "Gloom", "Spite")] == [seen_by != "rm"] * 3
