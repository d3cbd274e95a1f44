"""Who reads a stat block, from where, and where its taps lead."""

import re
from html import unescape

from django.utils import timezone

from campaigns.game import GAMES
from journal import images
from tests.archive import files
from tests.cast import HTMX, text_of
from tests.journal.desk import write
from tests.monsters.fights import begin, feats, hero_of


def taps(html):
    return [unescape(url) for url in re.findall(r'class="feat" href="([^"]+)"', html)]


def follow(person, url):
    response = person.client.get(url, headers=HTMX, follow=True)
    assert response.status_code == 200
    return text_of(response)


def upload(cast, item):
    cast.rm.does("creature-picture", item, picture=files.upload(files.picture()))
    item.refresh_from_db()
    return item.data["picture"]


def test_everything_in_the_catalogue_opens_for_reading(cast):
    for kind in GAMES[cast.campaign.game].kinds:
        if item := cast.campaign.items.filter(kind=kind.slug).last():
            assert cast.rm.url("item", kind.slug, item) in cast.rm.read("catalogue", kind.slug)
            page = cast.rm.read("item", kind.slug, item)
            assert item.name in page
            assert cast.rm.url("item-edit", kind.slug, item) in page


def test_a_weapon_reads_with_its_skill_its_damage_and_its_price(cast):
    weapon = next(w for w in cast.campaign.items.filter(kind="weapon") if w.data["skill"])
    page = cast.rm.read("item", "weapon", weapon)
    assert f"<dd>{weapon.data['skill']['name']}</dd>" in page
    assert f"{weapon.data['results'][0]['amount']} damage" in page
    assert re.search(r"Price</dt> <dd>\d", page)


def test_a_creature_and_its_copy_say_all_that_it_is(cast, boss):
    copy = begin(cast, boss)
    for page in cast.rm.read("item", "creature", boss), cast.rm.read("stat-block", copy):
        assert boss.data["description"] in page
        assert boss.data["traits"] in page
        assert "2 actions a turn" in page
        assert "1 use a fight" in page
        assert "Regenerating" in page
        assert re.search(r"Weak to</dt> <dd>fire", page)
        assert all(ability["name"] in page for ability in boss.data["abilities"])
    assert cast.rm.url("stat-block", copy) in cast.rm.read("table")
    assert cast.rm.url("stat-block", copy) in cast.rm.read("fight", cast.fight)
    assert cast.rm.url("item", "creature", boss) in cast.rm.read("search", q=boss.name)

    cast.rm.does("play-routine", copy)
    assert ">Spent<" in cast.rm.read("stat-block", copy)


def test_only_its_holder_gets_any_of_it(cast, boss):
    copy = begin(cast, boss)  # The fight has the creature's name, and so is what is embedded.
    page = write(cast.rm, "Lair", f"![[{boss.name}]]", "public")
    assert boss.data["traits"] in cast.rm.read("page", page)
    for seen in cast.ana.read("page", page), cast.ana.read("table"):
        assert boss.data["traits"] not in seen
        assert boss.key not in seen
        assert cast.ana.url("stat-block", copy) not in seen
    assert cast.ana.get("stat-block", copy).status_code == 404

    cast.rm.does("companions", who=copy.key, player=cast.ana.member.key)
    block = cast.ana.read("stat-block", copy)
    assert boss.data["traits"] in block
    assert "Regenerating" not in block  # It is a hidden effect.
    assert cast.ben.get("stat-block", copy).status_code == 404


def test_a_finished_fight_does_not_hide_the_creature_that_it_was_named_after(cast, boss):
    begin(cast, boss)
    cast.rm.does("fight-end", cast.fight)
    page = cast.rm.read("page", write(cast.rm, "Lair", f"[[{boss.name}]]\n\n![[{boss.name}]]"))
    assert f'<a href="{cast.rm.url("item", "creature", boss)}" data-dialog' in page
    assert boss.data["traits"] in page


def test_a_tap_uses_a_copy_in_the_fight_or_offers_to_add_one(cast, boss):
    urls = taps(cast.rm.get("item", "creature", boss).text)
    assert len(urls) == 3  # Its two abilities, and the charged thing that it carries.
    for url in urls:
        assert f"{cast.rm.url('fight-new')}?creature=" in follow(cast.rm, url)

    cast.rm.does("fight-new", creature=boss.thing)
    waiting, fight = cast.named(boss.name), cast.campaign.encounters.get()
    tap = taps(cast.rm.get("stat-block", waiting).text)[0]
    assert cast.rm.url("fight-start", fight) in follow(cast.rm, tap)

    copy = begin(cast, boss)
    cast.rm.does("item-edit", "creature", boss, name="Old Tom")
    dialogs = [follow(cast.rm, url) for url in urls]
    assert sum(f"{copy.name} attacks" in each for each in dialogs) == 1
    assert sum(f"{copy.name} uses" in each for each in dialogs) == 2


def test_an_area_starts_on_one_foe_and_offers_all_with_the_odds_on_each(cast, boss):
    copy, area = begin(cast, boss), feats(boss)[0]
    page, party = cast.rm.read("use", copy, thing=area), list(cast.campaign.characters.party())
    assert len(re.findall(r'name="target" value="(\w+)"[^>]* checked', page)) == 1
    keys = re.search(r'data-all-foes="([^"]+)"', page)[1].split()
    assert set(keys) == {each.key for each in party}
    page = cast.rm.read("use", copy, thing=area, target=keys)
    assert all(re.search(rf"<b>{each.name}</b> <span>fails \d", page) for each in party)


def test_a_sheet_has_abilities_and_traits_once_there_are_any(cast, boss):
    plain = cast.rm.read("sheet", hero_of(cast))
    assert "<h3>Abilities" not in plain
    assert "<h3>Traits" not in plain
    assert "Add an ability" in plain
    assert "Add traits" in plain
    sheet = cast.rm.read("sheet", begin(cast, boss))
    assert "<h3>Abilities" in sheet
    assert "Weak to fire" in sheet
    assert boss.data["traits"] in sheet


def test_copies_share_the_picture_and_players_fetch_it_once_they_see_one(cast, boss):
    cast.rm.does("fight-new", creature=boss.thing, number=2, hidden="on", verb="start")
    key = upload(cast, boss)
    cast.rm.does("fight-add", cast.fight, creature=boss.thing, hidden="on")
    copies = cast.campaign.characters.filter(kind="creature")
    assert [each.portrait for each in copies] == [key] * 3
    assert cast.rm.url("image", key) in cast.rm.read("item", "creature", boss)
    assert cast.ana.get("image", key).status_code == 404

    cast.rm.does("combatant", cast.fight, copies[0], hidden="")
    assert cast.ana.url("image", key) in cast.ana.read("table")
    assert cast.ana.get("image", key).status_code == 200

    cast.rm.does("creature-picture", boss, verb="remove")
    assert not copies.exclude(portrait="").exists()


def test_a_picture_outlasts_an_edit_a_sweep_and_an_archive(cast, boss):
    key = upload(cast, boss)
    cast.rm.does("item-edit", "creature", boss, name="Old Tom")
    cast.campaign.images.update(uploaded=timezone.now() - 2 * images.GRACE)
    images.make_room(cast.campaign, 0)
    twin = files.imported(cast.rm, files.exported(cast.rm)).member.campaign
    assert twin.items.get(name="Old Tom").data["picture"] == key
    assert twin.images.get(key=key).read()


def test_an_npc_that_is_made_from_it_has_its_picture(cast, boss):
    key = upload(cast, boss)
    cast.rm.does("npc-new", name="Odo", like=f"creature:{boss.thing}")
    assert cast.named("Odo").portrait == key
    assert cast.ana.get("image", key).status_code == 404
    assert upload(cast, boss) == cast.named("Odo").portrait != key
