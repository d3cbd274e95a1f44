"""A name is a label: whatever points at a thing still does once it is called something else."""

import json

import pytest

from campaigns.models import Campaign
from rules.clock import DAY, WEEK
from rules.talishar import arms
from rules.things import Ref
from tests.archive.files import upload
from tests.cast import Cast
from tests.characters.shelves import as_sent
from tests.play.games import CASTS


def item(cast, kind, name):
    return cast.campaign.items.get(kind=kind, name=name)


def change_item(cast, kind, called, **changes):
    found = item(cast, kind, called)
    cast.rm.does("item-edit", kind, found, **as_sent(found.data | changes))


def change_row(cast, who, field, called, **changes):
    rows = cast.campaign.characters.get(pk=who.pk).data[field].values()
    row = next(row for row in rows if row["name"] == called)
    query = f"item={called.lower()}"
    cast.rm.does("sheet-edit", who, field, query=query, **as_sent(row | changes))


def sword(cast):
    return arms.strike(cast.sheet(cast.fighter), "weapon:short sword")


RENAMES = {
    "on the sheet": lambda cast: change_row(cast, cast.fighter, "skills", "Swords", name="Blades"),
    "with its copies": lambda cast: change_item(cast, "skill", "Swords", name="Blades", copies=1),
}


@pytest.mark.parametrize("how", RENAMES)
def test_a_weapon_a_course_and_held_xp_follow_a_renamed_skill(cast, faces, how):
    before = sword(cast)
    faces(6, 6, 6)
    cast.rm.does("talishar-check", cast.fighter, track="skill:swords", audience="secret")
    secret = cast.last
    cast.ana.does("talishar-train", cast.fighter, track="skill:swords")
    cast.rm.does("talishar-course", cast.fighter, price=0)

    RENAMES[how](cast)
    assert (sword(cast).skill, sword(cast).dice) == ("Blades", before.dice)
    assert cast.sheet(cast.fighter).weapons["short sword"].skill.name == "Blades"
    assert "Training Blades to 4" in cast.ana.read("sheet", cast.fighter)
    cast.rm.does("reveal", secret)
    assert cast.sheet(cast.fighter).skills["swords"].xp == 10
    faces(*[6] * 12)
    cast.rm.does("clock", preset=4 * WEEK)
    levels = {skill.name: skill.level for skill in cast.sheet(cast.fighter).skills.values()}
    assert levels == {"Blades": 4, "Defense": 2, "Climbing": 1}


def test_a_new_thing_may_take_an_old_name_and_each_is_still_reached(cast, faces):
    change_item(cast, "skill", "Swords", name="Blades", copies=1)
    cast.rm.does("item-new", "skill", name="Swords", attribute="mental", role="other")
    cast.ana.does("sheet-add", cast.fighter, "skills", item="swords~2")
    assert (sword(cast).skill, sword(cast).skill_level) == ("Blades", 3)
    for sent, name, dice in (("swords", "Blades", 3), ("swords~2", "Swords", 1)):
        faces(*[1] * dice)
        cast.ana.does("talishar-check", cast.fighter, track=f"skill:{sent}")
        assert cast.last.report.title == f"Brann rolls {name}"
    assert "no longer among" in cast.ana.is_refused(
        "talishar-check", cast.fighter, track="skill:blades"
    )


def test_mending_a_typo_makes_a_skill_the_listed_one(cast):
    typed = {"attribute": "physical", "role": "ranged", "level": 2, "xp": 0}
    cast.ana.does("sheet-edit", cast.fighter, "skills", name="Bowz", **typed)
    cast.ana.does("sheet-add", cast.fighter, "weapons", item="short bow")
    change_row(cast, cast.fighter, "skills", "Bowz", name="Bows")
    assert arms.strike(cast.sheet(cast.fighter), "weapon:short bow").skill_level == 2


def test_creatures_and_kits_follow_a_rename(cast):
    [power, *_] = item(cast, "creature", "Goblin shaman").data["powers"]
    change_item(cast, "power", power["name"], name="Hex")
    change_item(cast, "weapon", "Short sword", name="Gladius")
    assert power | {"name": "Hex"} in item(cast, "creature", "Goblin shaman").data["powers"]
    cast.rm.does("fight-new", creature="goblin shaman")
    assert "Hex" in [each.name for each in cast.named("Goblin shaman").sheet.powers.values()]
    cast.rm.does("give", item=item(cast, "kit", "Sword kit").key, to=cast.mage.key)
    assert "Gladius" in [each.name for each in cast.sheet(cast.mage).weapons.values()]


def test_what_is_in_use_is_not_removed_and_the_rm_is_told_who_uses_it(cast):
    told = cast.rm.is_refused(
        "item-edit", "weapon", item(cast, "weapon", "Short sword"), verb="remove"
    )
    assert "used by Sword kit" in told


def test_a_skill_that_does_not_exist_is_refused_with_the_nearest(cast):
    file = upload(b"Name,Skill\nFalchion,Sword\nRapier,SWORDS\n")
    preview = cast.rm.post("catalogue-import", "weapon", file=file).text
    assert "There is no skill called “Sword”. Did you mean Swords?" in preview
    assert "“SWORDS”" not in preview


def test_an_editor_opened_before_a_rename_saves_the_skill_that_was_picked(cast):
    dirk = as_sent(item(cast, "weapon", "Dagger").data) | {"name": "Dirk", "skill": "swords"}
    change_item(cast, "skill", "Swords", name="Blades", copies=1)
    cast.rm.does("item-new", "skill", name="Swords", attribute="mental", role="other")
    cast.rm.does("item-new", "weapon", **dirk)
    cast.ana.does("sheet-edit", cast.fighter, "weapons", **dirk)
    assert item(cast, "weapon", "Dirk").data["skill"] == {"key": "swords", "name": "Blades"}
    assert cast.sheet(cast.fighter).weapons["dirk"].skill == Ref(key="swords", name="Blades")
    by_name = dirk | {"name": "Kris", "skill": "Blades"}
    assert "no longer among" in cast.rm.is_refused("item-new", "weapon", **by_name)


def test_a_player_cannot_pick_a_secret_thing_but_keeps_one_that_is_there(cast):
    change_item(cast, "skill", "Bows", secret="on")
    bow = {"name": "Sling", "skill": "bows"}
    assert "Bows" not in cast.ana.read("sheet-edit", cast.fighter, "weapons")
    assert "no longer among" in cast.ana.is_refused("sheet-edit", cast.fighter, "weapons", **bow)
    cast.rm.does("sheet-edit", cast.fighter, "weapons", **bow)
    cast.ana.does("sheet-edit", cast.fighter, "weapons", query="item=sling", name="Old sling")
    assert cast.sheet(cast.fighter).weapons["sling"].skill.key == "bows"


def test_two_edits_of_one_list_of_references_clash_and_name_what_is_there(cast):
    shaman = item(cast, "creature", "Goblin shaman")
    opened = cast.rm._prefilled(cast.rm.url("item-edit", "creature", shaman))
    first, second, *_ = (each.data for each in cast.campaign.items.filter(kind="power"))
    change_item(
        cast,
        "creature",
        "Goblin shaman",
        powers=[{"key": e["key"], "name": e["name"]} for e in (first, second)],
    )
    cast.rm.does("item-edit", "creature", shaman, **opened | {"name": "Hag"})
    assert [ref["key"] for ref in item(cast, "creature", "Hag").data["powers"]] == [
        first["key"],
        second["key"],
    ]
    told = cast.rm.is_refused("item-edit", "creature", shaman, **opened | {"powers": []})
    assert f"Someone changed this to “{first['name']} and {second['name']}”" in told


@pytest.mark.parametrize("game", ["talishar", "talislanta", "terrisi"])
def test_a_gift_goes_beside_an_edited_copy_and_beside_a_twin(db, game):
    cast = CASTS[game]()
    who = cast.add(cast.rm, "Wat", cast.campaign.characters.party()[0].sheet, npc=True)
    cast.rm.does("item-new", "armour", **as_sent(
        cast.campaign.items.filter(kind="armour")[0].data | {"name": "Cape", "protection": 1}
    ))  # fmt: skip
    give = {"item": item(cast, "armour", "Cape").key, "to": who.key}
    cast.rm.does("give", **give)
    change_row(cast, who, "armour", "Cape", protection=7)
    cast.rm.does("give", **give)
    cast.rm.does("give", **give)
    capes = [each for each in cast.sheet(who).armour.values() if each.name == "Cape"]
    assert sorted(cape.protection for cape in capes) == [1, 1, 7]


def test_a_character_keeps_its_skills_and_the_time_left_in_another_campaign(cast):
    change_item(cast, "skill", "Swords", name="Blades", copies=1)
    Campaign.objects.update(clock=400 * DAY)
    cast.ana.does("talishar-train", cast.fighter, track="skill:swords")
    cast.rm.does("talishar-course", cast.fighter, price=0)
    cast.rm.does("clock", preset=WEEK)
    file = cast.ana.get("character-export", cast.fighter).content

    other = Cast.talishar("2")
    other.rm.does("item-new", "skill", name="Blades", attribute="physical", role="melee")
    other.ana.does("character-import", file=upload(file))
    sheet = other.named("Brann").sheet
    assert (sheet.course.track, sheet.course.ends) == (
        "skill:blades",
        other.campaign.clock + 3 * WEEK,
    )
    assert arms.strike(sheet, "weapon:short sword").track == "skill:blades"

    undated = {k: v for k, v in json.loads(file).items() if k != "clock"} | {"version": 1}
    undated["sheet"] |= {"weapons": {}, "gear": {}}  # Version 1 wrote these otherwise.
    other.ana.does("character-import", file=upload(json.dumps(undated).encode()))
    assert other.named("Brann").sheet.course.ends == other.campaign.clock + 4 * WEEK
