"""What version 2 left under way carries on."""

from zipfile import ZipFile

import pytest

from campaigns.game import GAMES
from play import rulings
from tests.cast import Person
from tests.releases.conftest import VERSION_2
from tests.releases.test_every_release import every_game
from tests.scenes.maps import Sent
from tests.vaults.carrying import bring, zipped
from transfer.archive.importing import import_campaign
from transfer.upgrades import to_version_3


@pytest.fixture(scope="module")
def release():
    return VERSION_2


@every_game
def test_effects_tick_shops_sell_and_nights_repeat(resumed, game):
    cast = resumed(game)
    assert "Poisoned" in cast.ana.read("sheet", cast.fighter)
    assert "The chandler" in cast.rm.read("shops")
    assert cast.campaign.nights.filter(repeats="weekly").count() > 1
    cast.rm.does("undo", cast.campaign.entries.filter(kind="effect", audience="public").last())
    assert "Poisoned" not in cast.ana.read("sheet", cast.fighter)


@every_game
def test_the_scene_is_still_on_the_table_and_partly_fogged(resumed, game):
    cast = resumed(game)
    scene = cast.campaign.scenes.get(key=cast.campaign.scene)
    tiles = [person.get("scene-tile", scene, 0, 0, 0) for person in (cast.rm, cast.ana)]
    assert [tile.status_code for tile in tiles] == [200, 200]
    assert tiles[0].getvalue() != tiles[1].getvalue()
    words, stroke = Sent(cast.rm).undo
    assert words == "Undo changing the fog"
    cast.rm.does("scene-undo", scene, stroke=stroke)
    assert not Sent(cast.ana).ground["fog"]


@every_game
def test_its_rolls_can_still_be_ruled_on(resumed, game):
    cast = resumed(game)
    entries = cast.campaign.entries.as_they_stand().filter(audience="public").order_by("number")
    attacks = entries.filter(kind="attack")
    assert all(rulings.alternatives(game, attack) for attack in attacks.filter(sequels=None))
    for entry in (entries.filter(kind="check", sequels=None).last(), attacks.last()):
        result, verdict = rulings.alternatives(game, entry)[0].popitem()
        through = [each.key for each in rulings.resting_on(entry, 0, result)][-1:]
        cast.rm.does("overrule", entry, result=result, through=through)
        assert entries.get(pk=entry.pk).amounts_to.verdict.startswith(verdict)


def test_a_hit_that_is_ruled_a_miss_gives_back_what_it_took(resumed):
    cast = resumed("talishar")
    hit = cast.campaign.entries.filter(kind="attack", facts__tone="good").as_they_stand().last()
    target = cast.campaign.characters.get(key=hit.cast[1])
    loss, attribute = hit.report.verdict.lower().split()
    through = [each.key for each in rulings.resting_on(hit, 0, "miss")][-1:]
    cast.rm.does("overrule", hit, result="miss", through=through)
    before, after = (sheet.attributes[attribute] for sheet in (target.sheet, cast.sheet(target)))
    assert after.current == before.current + int(loss)


@every_game
def test_its_empty_list_of_kinds_of_damage_offers_the_usual_ones(resumed, game):
    cast = resumed(game)
    before = set(cast.campaign.items.values_list("kind", "name"))
    assert "Add the usual ones" in cast.rm.read("catalogue", "damage-kind")
    cast.rm.does("effects-usual", only="damage-kind")
    added = set(cast.campaign.items.values_list("kind", "name")) - before
    assert ("damage-kind", "Fire") in added
    assert {kind for kind, _ in added} == {"damage-kind"}


def test_a_call_that_was_overruled_still_waives_whatever_it_meets():
    stored = [{"overruled": True, "ask": {}}, {"overruled": False, "ask": {}}]
    overruled, plain = to_version_3.table(lambda name: stored, "talishar", "calls")
    assert {"in-training", "cannot-act"} <= set(overruled["waived"])
    assert plain == {"waived": [], "challenge": "", "ask": {}}


def hides_old_tom(rm, player):
    tom = rm.member.campaign.pages.get(title="Old Tom")
    assert "mends nets" in player.read("page", tom)
    for words in ("lich king", "traitor", "phylactery", "abbot"):
        assert "Old Tom" in rm.read("journal", q=words)
        assert "Old Tom" not in player.read("journal", q=words) + player.read("search", q=words)
    assert "traitor" not in player.read("journal") + player.read("page", tom)
    rows = rm.member.campaign.links.filter(source=tom.key).exclude(target="")
    parts = {"the quay": "body", "the crypt": "veiled", "tom.png": "veiled"}
    assert parts.items() <= set(rows.values_list("name", "part"))


def test_what_its_reader_showed_and_ours_hides_is_hidden(resumed):
    cast = resumed("talishar")
    hides_old_tom(cast.rm, cast.ana)


def test_it_is_hidden_in_an_imported_archive_too(resumed):
    cast = resumed("talishar")
    with (VERSION_2 / "talishar-campaign.zip").open("rb") as file:
        campaign = import_campaign(file, cast.rm.member.user)
    campaign.members.filter(key=cast.ana.member.key).update(user=cast.ana.member.user)
    hides_old_tom(*(Person(campaign.members.get(key=p.member.key)) for p in (cast.rm, cast.ana)))


def files_of(name):
    with ZipFile(VERSION_2 / name) as archive:
        return {path: archive.read(path) for path in archive.namelist()}


def texts(cast):
    return list(
        cast.campaign.pages.order_by("pk").values_list("title", "body", "secret", "deleted")
    )


@pytest.mark.parametrize("name", ["vault.zip", "talishar-journal.zip"])
def test_its_vault_and_its_export_change_nothing_and_then_merge(resumed, name):
    cast, vault, tom = resumed("talishar"), files_of(name), "People/Old Tom.md"
    before = texts(cast)
    assert "clash" not in bring(cast.rm, zipped(vault))
    assert texts(cast) == before
    bring(cast.rm, zipped(vault | {tom: vault[tom].replace(b"nets", b"sails")}))
    read = cast.ana.read("page", cast.campaign.pages.get(title="Old Tom"))
    assert "He mends sails" in read
    assert "He is the lich" not in read


def test_a_file_that_was_edited_since_is_a_clash_unless_its_page_never_was(resumed):
    cast, vault = resumed("talishar"), files_of("vault.zip")
    vault = {
        path: text.replace(b"nets", b"sails").replace(b"door", b"lid")
        for path, text in vault.items()
    }
    assert "1 page with a clash" in bring(cast.rm, zipped(vault))
    assert "nets" in cast.campaign.pages.get(title="Old Tom").body
    assert cast.campaign.pages.get(title="The crypt").secret == "The lid is trapped."


@pytest.mark.parametrize("game", GAMES)
def test_its_fights_can_be_run_again_and_its_scenes_reset(resumed, game):
    cast = resumed(game)
    rm, fights = cast.rm, cast.campaign.encounters
    plan, fought = fights.plans().first(), fights.filter(status="ended").first()
    assert "The fight ends" in rm.read("fight", fought)
    for route, fight in (("fight-start", plan), ("fight-start", plan), ("fight-again", fought)):
        rm.does("fight-end", cast.fight, blows="drop", effects="end")
        rm.does(route, fight)
        assert cast.fight.name == fight.name
        foes = cast.campaign.characters.filter(key__in=cast.fight.fight.order, kind="creature")
        assert {vital.current == vital.full for foe in foes for vital in foe.vitals} == {True}
    rm.does("fight-end", cast.fight, blows="drop", effects="end")
    rm.does("scene-reset", scene := cast.campaign.scene)
    assert cast.campaign.scenes.get(key=scene).masks == {}
