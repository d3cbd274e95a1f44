from contextlib import closing
from pathlib import Path

import pytest
from django.apps import apps
from django.core.management import CommandError, call_command
from django.db import connection
from django.db.models import Sum

from campaigns.game import GAMES
from campaigns.models import Campaign, Entry, Receipt
from nights.models import Feed
from notices.models import Bookmark
from samples.making import make_sample
from scenes.models import Cue, Stroke
from tests.archive.files import (
    exported,
    fixture,
    imported,
    open_every_page,
    packed,
    picture,
    send,
    upload,
)
from tests.cast import Person, text_of
from tests.packs import carrying as packs
from transfer.archive.tables import TABLES
from transfer.vaults.models import Version

FORMATS = Path(__file__).parents[2] / "docs" / "formats.md"


@pytest.fixture
def lived_in(cast):
    """The RM of a campaign that is mid-fight and mid-training, with a row in every table."""
    campaign = make_sample("talishar", cast.rm.member.user)
    rm = Person(campaign.members.get(is_rm=True))
    mage = campaign.characters.get(name="Ilvane")
    rm.does("talishar-train", mage, track="skill:magic", overrule="")
    rm.does("talishar-course", mage, price=0, overrule="")
    rm.does("call", track="perception", who=campaign.characters.get(name="Oro").key)
    rm.does("portrait", mage, picture=upload(picture()))
    rm.does("say", text="d20")
    rm.does("undo", campaign.entries.latest("number"))
    rm.does(
        "page-new", title="The ford", kind="place", state="open", body="Deep.", audience="public"
    )
    rm.does("page-show", campaign.pages.latest("pk"))
    rm.get("journal-export")
    packs.bring(rm, packs.packed(rm, "all:hazard"))
    rm.does("reminders", text="The tide turns.", amount=400)
    date = f"{campaign.created.year + 1}-01-15T19:00"
    rm.does("night-add", query="zone=Europe/London", date=date, repeats="monthly")
    campaign.refresh_from_db()
    assert campaign.fight
    assert campaign.characters.get(pk=mage.pk).sheet.course.ends
    return rm


def test_an_export_of_an_import_is_the_same(cast, lived_in):
    first = exported(lived_in)
    assert all(first["manifest.json"]["rows"].values())

    rm = imported(lived_in, first)

    assert rm.member.campaign_id != lived_in.member.campaign_id
    assert exported(rm) == first
    assert rm.get("image", first["images.jsonl"][-1]["key"]).status_code == 200
    open_every_page(rm, cast.ana.member.user)


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.slow
def test_a_version_1_export_still_imports(cast, game):
    """Never remake these files. A new game gets its own from `demo` and `export_campaign`."""
    parts = fixture(game)

    rm = imported(cast.ben, parts)

    campaign = rm.member.campaign
    assert (campaign.game, rm.member.name, rm.member.is_rm) == (game, "Ben", True)
    assert campaign.length == campaign.entries.count() == len(parts["entries.jsonl"])
    for character in campaign.characters.party():
        held = sum(track.xp for track in campaign.system.tracks(character.sheet).values())
        assert character.xp_log.aggregate(xp=Sum("amount"))["xp"] == held
    open_every_page(rm, cast.ana.member.user)


def test_every_model_of_a_campaign_is_in_the_archive():
    labels = ("campaigns", "characters", "play", "scenes", "journal", "nights", "packs")
    configs = map(apps.get_app_config, labels)
    models = {model for config in configs for model in config.get_models(include_auto_created=True)}

    # A feed is one account's secret address here. Strokes and cues are only there to be undone.
    assert models - {Receipt, Feed, Stroke, Cue} | {Bookmark, Version} == {
        table.model for table in TABLES
    }


@pytest.mark.parametrize("table", TABLES, ids=lambda table: table.name)
def test_every_field_is_documented(table):
    [row] = [line for line in FORMATS.read_text().splitlines() if f"| `{table.file}`" in line]
    assert [field.name for field in table.fields if f"`{field.name}`" not in row] == []


def test_imported_history_is_marked_and_is_a_record_but_play_goes_on(cast, faces):
    faces(6)
    cast.rm.does("talishar-check", cast.fighter, track="skill:climbing", audience="secret")
    secret = cast.last

    rm = imported(cast.rm, exported(cast.rm))

    assert "Imported" in rm.read("entry", secret)
    assert "cannot be undone" in rm.is_refused("undo", secret)
    rm.does("reveal", secret)
    campaign = rm.member.campaign
    reveal = campaign.entries.latest("number")
    assert (reveal.number, reveal.imported) == (secret.number + 1, False)
    assert campaign.characters.get(name="Brann").sheet.skills["climbing"].xp == 10
    assert cast.sheet(cast.fighter).skills["climbing"].xp == 0


def test_the_file_holds_no_invitation_and_no_withdrawn_words(cast):
    cast.ana.does("say", text="Regrettable")
    cast.ana.does("withdraw", cast.last)

    parts = exported(cast.rm)

    assert "Regrettable" not in str(parts)
    assert cast.campaign.invitation not in str(parts)
    assert imported(cast.rm, parts).member.campaign.invitation != cast.campaign.invitation


def test_one_person_runs_one_import_at_a_time(cast):
    content = packed(exported(cast.rm))
    with closing(connection.copy()) as other, other.cursor() as cursor:
        lock = f"import {cast.rm.member.user_id}"
        cursor.execute("SELECT pg_advisory_lock(hashtext(%s))", [lock])

        assert "import under way" in text_of(send(cast.rm, content))
        assert send(cast.ben, content).status_code == 302


def test_only_an_rm_exports(cast):
    assert cast.ana.get("campaign-export").status_code == 403


def test_a_file_cannot_reach_accounts_or_other_campaigns(cast):
    parts, ours = exported(cast.rm), cast.campaign
    before = exported(cast.rm)
    for rows in (parts["campaign.jsonl"], parts["members.jsonl"], parts["entries.jsonl"]):
        for row in rows:
            row |= {"id": ours.pk, "campaign": ours.pk, "campaign_id": ours.pk, "imported": False}
            row |= {"user": cast.ana.member.user_id, "invitation": "mine", "undoable": True}

    campaign = imported(cast.ben, parts).member.campaign

    assert [member.user.username for member in campaign.members.exclude(user=None)] == ["Ben"]
    assert not Entry.objects.filter(campaign=campaign).exclude(imported=True, undoable=False)
    assert exported(cast.rm) == before


def test_a_file_that_was_unpacked_and_zipped_again_imports(cast):
    parts = exported(cast.rm)
    again = {f"the-salt-road/{name}": part for name, part in parts.items()}

    assert exported(imported(cast.rm, again | {"__MACOSX/._manifest.json": b"x"})) == parts


def test_the_commands_move_a_campaign(cast, tmp_path, capsys):
    file = tmp_path / "salt road.zip"
    call_command("export_campaign", cast.campaign.pk, file)
    capsys.readouterr()

    call_command("import_campaign", file, owner="ben")

    new = Campaign.objects.latest("pk")
    assert capsys.readouterr().out == f"/campaigns/{new.pk}/\n"
    assert new.members.get(is_rm=True).user == cast.ben.member.user


def test_the_commands_explain_what_is_wrong(cast, tmp_path):
    file, ours = tmp_path / "other.zip", cast.campaign.pk
    file.write_bytes(packed({"readme.txt": b"Hello"}))
    for message, command in {
        "no campaign 0": ["export_campaign", 0, tmp_path / "new.zip"],
        "add --replace": ["export_campaign", ours, file],
        "Cannot write": ["export_campaign", ours, tmp_path / "missing" / "new.zip"],
        "no account called Zed": ["import_campaign", file, "--owner=Zed"],
        "No such file": ["import_campaign", tmp_path / "new.zip", "--owner=Ben"],
        "not a campaign": ["import_campaign", file, "--owner=Ben"],
    }.items():
        with pytest.raises(CommandError, match=message):
            call_command(*command)
