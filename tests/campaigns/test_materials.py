"""Duplicating what the RM has prepared, and deleting or hiding many with one Undo."""

import json

import pytest
from PIL import Image

from campaigns.game import GAMES
from campaigns.materials import MATERIALS
from campaigns.viewer import Viewer
from journal.models import Page
from rules.names import name_for_copy
from tests.cast import HTMX
from tests.journal.desk import write
from tests.play.games import CASTS
from tests.scenes.maps import Sent, change, lit, make, put, reveal, tiles_of


def keys(rows):
    return " ".join(row.key for row in rows)


def rows_of(cast, kind):
    return MATERIALS[kind].rows(Viewer(cast.rm.member))


def duplicate(cast, kind, row, by=None):
    (by or cast.rm).does("duplicate", kind, keys=row.key)
    return rows_of(cast, kind).latest("pk")


def press_undo(person, response):
    url = json.loads(response["HX-Trigger"])["done"]["undo"]
    assert person.client.post(url, headers=HTMX).status_code == 204


def three(cast, kind):
    rm = cast.rm
    for name in ("One", "Two", "Three"):
        match kind:
            case "item":
                rm.does("item-new", "skill", name=name)
            case "npc":
                cast.add(rm, name, cast.sheet(cast.fighter), npc=True)
            case "fight":
                rm.does("fight-new", name=name, creature="goblin")
            case "shop":
                rm.does("shops", name=name, markup=0)
            case "scene":
                lit(rm, name=name)
            case "page":
                write(rm, name)
    return list(rows_of(cast, kind).order_by("-pk")[:3])


def test_a_copys_name_is_free_and_fits():
    assert name_for_copy("Goblin (copy)", ["goblin (COPY)"], 60) == "Goblin (copy 2)"
    assert name_for_copy("W" * 12, [], 12) == "WWWWW (copy)"


@pytest.mark.parametrize("kind", MATERIALS)
def test_many_are_duplicated_and_deleted_with_one_undo(cast, kind):
    rm, (third, second, first) = cast.rm, three(cast, kind)
    assert cast.ana.post("delete-many", kind, keys=first.key).status_code == 403
    rm.does("duplicate", kind, keys=keys([first, second]))
    rm.does("duplicate", kind, keys=first.key)
    names = {str(row) for row in rows_of(cast, kind)}
    assert names >= {"One (copy)", "One (copy 2)", "Two (copy)"}
    sent = Sent(cast.ana).text + cast.ana.read("journal") + cast.ana.read("history")
    assert ("(copy" in sent) == (kind == "item")  # A thing's copy is as secret as the thing.

    before, seen = list(rows_of(cast, kind).values("key")), Sent(cast.ana).panels
    response = rm.does("delete-many", kind, keys=keys([second, third]) + " nosuchkey")
    assert {str(row) for row in rows_of(cast, kind)} == names - {"Two", "Three"}
    press_undo(rm, response)
    assert list(rows_of(cast, kind).values("key")) == before
    assert Sent(cast.ana).panels.keys() == seen.keys()


@pytest.mark.parametrize("kind", [slug for slug, each in MATERIALS.items() if each.hides])
def test_many_are_hidden_with_one_undo(cast, kind):
    def in_view():
        return {str(row) for row in rows_of(cast, kind) if MATERIALS[kind].is_hideable(row)}

    rows = three(cast, kind)[:2]
    before, table = in_view(), cast.campaign.scene
    response = cast.rm.does("hide-many", kind, keys=keys(rows))
    assert (before - in_view(), cast.campaign.scene) == ({"Two", "Three"}, "")
    assert "nothing of yours" in cast.rm.is_refused("hide-many", kind, keys=keys(rows))
    press_undo(cast.rm, response)
    assert (in_view(), cast.campaign.scene) == (before, table)


@pytest.mark.parametrize("game", GAMES)
def test_a_thing_of_every_list_is_duplicated_under_a_new_key(db, game):
    cast = CASTS[game]()
    for item in cast.campaign.items.order_by("kind", "pk").distinct("kind"):
        copy = duplicate(cast, "item", item)
        assert copy.thing != item.thing
        assert copy.data == item.data | {"name": f"{item.name} (copy)", "key": copy.thing}
        assert (copy.secret, copy.starter) == (item.secret, False)


def test_a_thing_goes_only_with_all_that_use_it(cast):
    skill = cast.campaign.items.get(kind="skill", name="Swords")
    assert "Swords is used by" in cast.rm.is_refused("delete-many", "item", keys=skill.key)
    items = cast.campaign.items.exclude(kind="damage-kind")  # The sheets use those.
    everything = list(items.all())
    response = cast.rm.does("delete-many", "item", keys=keys(everything))
    assert not items.exists()
    press_undo(cast.rm, response)
    assert list(items.all()) == everything


def test_a_deleted_npc_leaves_the_plans_but_not_a_fight_that_is_on(cast):
    npcs = three(cast, "npc")
    cast.rm.does("fight-new", others=[each.key for each in npcs])
    plan = cast.campaign.encounters.get()
    response = cast.rm.does("delete-many", "npc", keys=keys(npcs[:2]))
    assert cast.campaign.encounters.get().fight.order == (npcs[2].key,)
    press_undo(cast.rm, response)
    assert cast.campaign.encounters.get().fight == plan.fight
    cast.rm.does("fight-start", plan)
    assert "Take them out" in cast.rm.is_refused("delete-many", "npc", keys=npcs[0].key)
    assert "no longer there" in cast.rm.is_refused("delete-many", "npc", keys=cast.fighter.key)


def test_a_player_duplicates_only_what_they_can_read(cast):
    rm, hidden = cast.rm, write(cast.rm, "The vault", audience="secret")
    text = "A well. %%It is poisoned.%% [[The vault|A door]]"
    page = write(rm, "Yard", text, secret="The key is below.")
    write(rm, "Yard (copy)", audience="secret")
    for name, seen_by in (("Alarm", "everyone"), ("Doom", "rm")):
        change(rm, "page-counter-new", page, name=name, seen_by=seen_by)
    counters = cast.campaign.shared_counters

    theirs = duplicate(cast, "page", page, by=cast.ana)
    assert (theirs.title, theirs.secret) == ("Yard (copy)", "")
    assert "A well." in theirs.body
    assert not any(word in theirs.body for word in ("poisoned", "vault"))
    assert [str(each) for each in counters.filter(page=theirs.key)] == ["Alarm"]
    assert not Page.objects.visible_to(Viewer(cast.ben.member)).filter(pk=theirs.pk)
    assert "no longer there" in cast.ana.is_refused("duplicate", "page", keys=hidden.key)
    assert cast.ana.post("duplicate", "scene", keys=lit(rm).key).status_code == 403

    ours = duplicate(cast, "page", page)
    assert (ours.body, ours.secret, ours.audience) == (text, page.secret, "secret")
    assert counters.filter(page=ours.key).count() == 2
    assert hidden.get_absolute_url() in rm.read("page", ours)


def test_a_scenes_copy_has_all_that_is_on_it_and_outlives_it(
    cast, django_capture_on_commit_callbacks
):
    rm, scene = cast.rm, make(cast.rm, Image.new("RGB", (600, 400), "red"))
    reveal(rm, scene, 0, 0, 200, 200)
    put(rm, scene, 50, 50, label="A cart", hidden="on")
    put(rm, scene, 150, 50, leads_to=f"page:{write(rm, 'The well').key}")
    rm.does("fight-new", name="Ambush", creature="goblin")
    rm.does("fight-scene", plan := cast.campaign.encounters.get(), scene=scene.key)
    scene.refresh_from_db()

    def places(of):
        return Sent(rm, page=f"scene:{of.key}").places

    before, copy = places(scene), duplicate(cast, "scene", scene)
    assert places(scene) == places(copy) == before
    assert before.keys() == {"A cart", "The well", "Goblin"}
    assert (copy.masks, copy.picture, copy.known) == (scene.masks, scene.picture, False)
    assert cast.campaign.scenes.of_fight(plan.key) == scene
    with django_capture_on_commit_callbacks(execute=True):
        rm.does("scene-delete", scene)
        rm.does("scene-destroy", scene)
    assert {each.status_code for each in tiles_of(rm, copy).values()} == {200}
    rm.does("fight-start", cast.campaign.encounters.get(name="Ambush (copy)"))
    assert Sent(rm).places["Goblin"] == before["Goblin"]
    assert cast.campaign.scene == copy.key
