"""What is sent, and what is read, when a list is long."""

import re

from django.db import transaction

from campaigns.commands import execute
from campaigns.viewer import Viewer
from characters import catalogue
from characters.catalogue_edits import SaveItem
from characters.loading import with_sheets
from characters.models import Character
from common.list_filters import PER_PAGE
from journal.models import Page
from play.effects import LayEffect
from scenes.models import Scene
from scenes.views.scenes import MOST_OFFERED
from tests.characters.shelves import multiply
from tests.counting import loaded, queries, statements
from tests.scenes.maps import lit


def add_npcs(cast, count):
    npc = {"campaign": cast.campaign, "kind": "npc", "data": cast.fighter.data}
    return Character.objects.bulk_create(Character(name=f"Abbot {n}", **npc) for n in range(count))


def test_a_list_in_the_catalogue_comes_in_pages_and_its_filter_reaches_them_all(cast):
    multiply(cast.campaign, 10)
    names = list(cast.campaign.items.filter(kind="gear").values_list("name", flat=True))

    def listed(**query):
        listing = cast.rm.get("catalogue", "gear", **query).context["listing"]
        return [row.item.name for row in listing.rows]

    assert listed() + listed(page=2) == names[: 2 * PER_PAGE]
    assert len(listed()) == PER_PAGE
    assert 'href="?page=2"' in cast.rm.read("catalogue", "gear")
    assert names[-1] in listed(q=names[-1])


def test_the_party_is_on_the_first_page_of_any_roster(cast):
    add_npcs(cast, PER_PAGE)
    first, second = (cast.rm.get("roster", page=n).context["groups"] for n in (1, 2))
    assert {title: len(rows) for title, rows in first.items()} == {"The party": 2, "NPCs": 98}
    assert [each.name for each, _ in second["NPCs"]] == ["Abbot 98", "Abbot 99"]


def test_the_newest_scenes_are_offered_with_the_one_on_the_table(cast):
    shown, size = lit(cast.rm), {"width": 70, "height": 70}
    count = MOST_OFFERED + 5
    Scene.objects.bulk_create(Scene(campaign=cast.campaign, name=n, **size) for n in range(count))
    dialog = cast.rm.get("scene-choose")
    assert len(dialog.context["scenes"]) == MOST_OFFERED + 1
    assert shown in dialog.context["scenes"]
    assert "5 older scenes" in dialog.text


def test_any_page_can_be_pinned_though_few_are_sent(cast):
    scene, own = lit(cast.rm), {"campaign": cast.campaign, "author": cast.rm.member}
    pages = Page.objects.bulk_create(Page(title=f"Room {n}", **own) for n in range(200))
    assert len(re.findall(r"Room \d", cast.rm.read("pin-new", scene))) < 30
    cast.rm.does("pin-new", scene, leads_to=f"page:{pages[-1].key}")


def test_placing_a_fight_takes_no_more_queries_for_more_creatures(cast):
    scene = lit(cast.rm)

    def placing(number):
        cast.rm.does("fight-new", creature="goblin", number=number)
        fight = cast.campaign.encounters.latest("pk")
        return queries(cast.rm.does, "fight-scene", fight, scene=scene.key)

    assert placing(2) == placing(9)
    assert scene.tokens.count() == 11


def test_a_shop_reads_the_catalogue_again_only_once_it_has_changed(cast):
    cast.rm.does("shops", name="The tinker", kinds="gear")
    shop = cast.campaign.stores.get()
    cast.ana.read("shop", shop)
    assert "characters_item" not in str(statements(cast.ana.read, "shop", shop))
    cast.rm.does("item-edit", "gear", cast.campaign.items.get(name="Rope"), name="Cord")
    assert "Buy Cord" in cast.ana.read("shop", shop, q="cord")


def test_a_command_loads_only_the_npcs_whom_it_names(cast):
    first, *_ = add_npcs(cast, 5)
    rows = loaded(Character, execute, Viewer(cast.rm.member), LayEffect([first.key], "blessed"))
    assert [each for each in rows if each.kind == "npc"] == [first]


def test_editing_a_skill_takes_no_more_queries_for_more_sheets_and_fights(cast):
    skill = cast.campaign.items.get(name="Defense")

    def editing(name):
        cast.rm.does("fight-new", creature="goblin")
        add_npcs(cast, 2)
        edit = SaveItem("skill", {"name": name}, skill.key, copies=True)
        return queries(execute, Viewer(cast.rm.member), edit)

    assert editing("Dodging") == editing("Parrying")


def test_a_sheet_is_read_again_only_once_it_has_changed(cast):
    campaign, [npc] = cast.campaign, add_npcs(cast, 1)
    npcs = campaign.characters.filter(kind="npc")
    with_sheets(campaign, npcs)
    assert '"data"' not in str(statements(lambda: with_sheets(campaign, npcs)[0].sheet))
    with transaction.atomic():
        execute(Viewer(cast.rm.member), LayEffect([npc.key], "blessed"))
        assert with_sheets(campaign, npcs)[0].borne
        transaction.set_rollback(True)
    assert not with_sheets(campaign, npcs)[0].borne


def test_a_write_does_not_make_the_catalogue_be_read_again_unless_it_changed(cast):
    viewer = Viewer(cast.rm.member)
    catalogue.shelves(viewer)
    cast.rm.does("clock", amount=2)
    assert "characters_item" not in str(statements(catalogue.shelves, viewer))
    cast.campaign.items.filter(name="Rope").update(void=True)
    assert "rope" not in catalogue.shelves(viewer)["gear"]
