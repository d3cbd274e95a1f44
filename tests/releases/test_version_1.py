"""What version 1 left under way carries on."""

from io import BytesIO

import pytest

from tests.archive.files import packed, unpacked
from tests.cast import Person
from tests.journal.desk import Editor, links_in, write
from tests.releases.conftest import VERSION_1
from tests.releases.test_every_release import every_game, play_on
from transfer.archive.importing import import_campaign
from transfer.shared.faults import Damaged


@pytest.fixture(scope="module")
def release():
    return VERSION_1


def test_a_line_for_the_rm_alone_is_found_in_the_database_and_in_an_archive(resumed):
    cast = resumed("talishar")
    with (VERSION_1 / "talishar-campaign.zip").open("rb") as file:
        copy = import_campaign(file, cast.rm.member.user)
    for rm in (cast.rm, Person(copy.members.get(is_rm=True))):
        assert "<mark>shaman</mark>, with Mind spike" in rm.read(
            "search", q="shaman mind", only="log"
        )
    assert "<mark>" not in cast.ana.read("search", q="shaman mind", only="log")


@every_game
def test_the_last_blow_can_still_be_undone(resumed, game):
    cast = resumed(game)
    blow = cast.campaign.entries.filter(kind="attack").latest("number")
    target = cast.campaign.characters.get(key=blow.cast[1])
    cast.rm.does("undo", blow)
    assert cast.sheet(target) != target.sheet


def test_courses_end_and_held_xp_is_given(resumed):
    cast = resumed("talishar")
    xp = cast.fighter.sheet.skills["swords"].xp
    secret = cast.campaign.entries.get(audience="secret", facts__held__0__track="skill:swords")
    cast.rm.does("reveal", secret)
    assert cast.sheet(cast.fighter).skills["swords"].xp == xp + 10
    assert "waits" not in cast.ana.read("entry", cast.last)
    play_on(cast)
    assert cast.sheet(cast.fighter).course is None
    assert "finishes training Swords" in cast.ana.read("entry", cast.last)


def test_an_attack_takes_a_ruling_in_words_and_an_overruled_check_no_other(resumed):
    cast = resumed("talishar")
    attack = cast.campaign.entries.filter(kind="attack", sequels=None).last()
    cast.rm.does("overrule", attack, words="The blade snaps.")
    assert "The blade snaps." in cast.ana.read("entry", attack)
    ruling = cast.campaign.entries.filter(kind="ruling", result__isnull=False).standing().first()
    assert cast.campaign.entries.as_they_stand().get(pk=ruling.about_id).amounts_to.ruled


def test_rolls_have_tracks_and_pages_a_first_revision(resumed):
    cast = resumed("talishar")
    with (VERSION_1 / "talishar-campaign.zip").open("rb") as file:
        copy = import_campaign(file, cast.rm.member.user)
    for rm in (cast.rm, Person(copy.members.get(is_rm=True))):
        campaign = rm.member.campaign
        rolls = [roll for entry in campaign.entries.all() for roll in entry.report.rolls]
        assert {roll.track for roll in rolls if roll.subject == "Swords"} == {"skill:swords"}
        page = campaign.pages.get(title="The drowned stair")
        assert "Steps lead down" in rm.read("page-revisions", page)
        assert Editor(rm, page).save(body="New")
        assert [each.body[:10] for each in page.revisions.all()] == ["New", "Steps lead"]


@pytest.mark.parametrize("damage", [{"facts": []}, {"changes": [{}]}, {"about": {}}])
def test_an_archive_that_cannot_be_upgraded_is_refused_as_damaged(resumed, damage):
    owner = resumed("talishar").rm.member.user
    files = unpacked((VERSION_1 / "talishar-campaign.zip").read_bytes())
    files["entries.jsonl"][3] |= damage
    with pytest.raises(Damaged, match=r"entries\.jsonl is not as version 1 wrote it"):
        import_campaign(BytesIO(packed(files)), owner)


def test_a_study_ends(resumed):
    cast = resumed("talislanta")
    play_on(cast)
    assert cast.named("Sull").sheet.skills["beast handling"].level == 1


def test_links_hold_through_a_rename(resumed):
    cast = resumed("talishar")
    with (VERSION_1 / "talishar-campaign.zip").open("rb") as file:
        copy = import_campaign(file, cast.rm.member.user)
    for rm in (cast.rm, Person(copy.members.get(is_rm=True))):
        campaign = rm.member.campaign
        way, night = campaign.pages.get(title="The way ahead"), campaign.nights.first()
        assert Editor(rm, way).save(title="The road")
        write(rm, "The way ahead")
        assert links_in(rm, night, "night")[0] == ("The way ahead", way.get_absolute_url())
        assert "Who lights the tower?" in rm.read("page", way)
        assert "The ferrywoman" in rm.read("journal", q="cheat")
