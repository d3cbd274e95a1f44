"""A snapshot is never the truth: whatever happens, it equals a fresh load."""

import json
import random
from datetime import timedelta
from operator import itemgetter

import psycopg
import pytest
from cachetools import LRUCache
from django.db import connection
from msgspec import structs

from campaigns import notify, rows, snapshots
from campaigns.models import Campaign, Member
from characters import catalogue
from characters.models import Character, Item
from play import snapshot_parts
from play.live import listen_check, screens
from rules.dice import Dice
from rules.refusal import Refusal
from tests.planting import write
from tests.play.games import CASTS
from tests.play.test_undo_property import MOVES, Moves, make
from tests.selection import talishar_and

PARTS = (
    snapshots.SEATS,
    snapshots.LATEST,
    snapshot_parts.ENCOUNTERS,
    snapshot_parts.CALLS,
    snapshot_parts.STORES,
    snapshot_parts.CHARACTERS,
)


def as_kept(cast):
    """Every row, and what each screen and the catalogue would show."""
    campaign = snapshots.campaign_now(cast.rm.member.campaign_id)
    stored = [
        [
            [getattr(row, name) for name in part.fields]
            for row in part.of(campaign)
            if not getattr(row, "settled", False)
        ]
        for part in PARTS
    ]
    seats = [seat for seat in snapshots.SEATS.of(campaign) if seat.user_id]
    watching = [screens.Screen(seat.user_id, "", "", "", {}, campaign.length) for seat in seats]
    shown = [update and update.panels for update in screens.updates(campaign.pk, watching)]
    shelves = [catalogue.shelves(screens.TableState(campaign).viewer(seat)) for seat in seats]
    return campaign.name, campaign.house_rules, campaign.clock, stored, shown, shelves


def afresh(cast, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(snapshots, "_snapshots", LRUCache(1))
        patch.setattr(snapshots, "_derived", LRUCache(0))
        patch.setattr(rows, "frame", rows.frame.__wrapped__)
        return as_kept(cast)


def outside_the_game(cast):
    ben, lantern = cast.ben.member, cast.campaign.items.get(kind="gear", name="Lantern")
    return [
        lambda: cast.rm.does("settings", name="Renamed", typed_dice="on"),
        lambda: Campaign.objects.update(players_edit_numbers=False),
        lambda: cast.rm.does("member-role", ben, role="rm"),
        lambda: cast.rm.does("item-edit", "gear", lantern, name="Lamp", quantity=1),
        lambda: Member.objects.filter(pk=ben.pk).update(name="Behind our back"),
        lambda: connection.cursor().execute("UPDATE characters_character SET notes = 'By hand'"),
        lambda: cast.rm.does("member-remove", cast.ana.member),
        lambda: cast.rm.post("undo", cast.last),
    ]


@pytest.mark.parametrize("game", talishar_and(CASTS, pytest.mark.drill))
def test_a_kept_table_equals_a_fresh_one_after_anything(db, monkeypatch, game):
    rng = random.Random(3)
    monkeypatch.setattr("campaigns.commands.Dice", lambda: Dice(rng.getrandbits(32)))
    cast = CASTS[game]()
    steps = [lambda move=move: make(cast, *move) for move in MOVES[game](Moves(cast, rng))]
    for change in outside_the_game(cast):
        steps.insert(rng.randrange(len(steps)), change)
    for number, step in enumerate(steps):
        step()
        assert as_kept(cast) == afresh(cast, monkeypatch), number


def test_an_action_that_rolls_back_leaves_nothing_behind(cast, monkeypatch):
    before = as_kept(cast)

    def rename_and_fail():
        with write(cast.rm.member) as action:
            Character.objects.update(name="Never")
            action.note("chat", "Never said")
            action.save()
            with snapshots.pinned(cast.campaign):
                raise Refusal("No.")

    with pytest.raises(Refusal):
        rename_and_fail()
    assert as_kept(cast) == before == afresh(cast, monkeypatch)


def test_a_removed_members_next_request_fails(cast):
    assert cast.ana.get("table").status_code == 200
    Member.objects.filter(pk=cast.ana.member.pk).update(removed=True)
    assert cast.ana.get("table").status_code == cast.ana.post("say", text="Hi").status_code == 404


def test_a_table_too_large_to_keep_still_plays(cast, monkeypatch):
    kept = LRUCache(100, lambda snapshot: snapshot.size)
    monkeypatch.setattr(snapshots, "_snapshots", kept)
    cast.ana.does("say", text="Still here")
    assert "Still here" in cast.ben.read("table")
    assert not kept


def test_a_deleted_row_leaves_the_snapshot_that_a_writer_trusts(cast):
    def seats():
        with snapshots.pinned(campaign := cast.campaign):
            return [seat.name for seat in snapshots.SEATS.of(campaign)]

    guest = Member.objects.create(campaign=cast.campaign, name="Guest")
    assert "Guest" in seats()
    guest.delete()
    assert "Guest" not in seats()


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE campaigns_member SET name = 'New'",
        "SELECT 1; UPDATE campaigns_member SET name = 'New'",
    ],
)
def test_a_writer_reads_its_own_writes_however_it_made_them(
    cast, django_assert_num_queries, statement
):
    with snapshots.pinned(campaign := cast.campaign, writing=True):
        with django_assert_num_queries(0):
            assert "Ana" in {seat.name for seat in snapshots.SEATS.of(campaign)}
        connection.cursor().execute(statement)
        assert {seat.name for seat in snapshots.SEATS.of(campaign)} == {"New"}


def test_changing_one_copy_of_a_row_leaves_the_next_as_it_was_stored(cast):
    campaign = snapshots.campaign_now(cast.rm.member.campaign_id)
    changed = snapshot_parts.CHARACTERS.of(campaign)[0]
    changed.sheet = structs.replace(changed.sheet)
    fresh = snapshot_parts.CHARACTERS.of(campaign)[0]
    assert fresh.logged["data"] is fresh.data


def test_the_writers_process_has_the_revision_that_is_announced_and_asks_nothing(
    transactional_db, django_assert_num_queries, monkeypatch
):
    cast = CASTS["talishar"]()
    with psycopg.connect(autocommit=True, **listen_check.parameters()) as ear:
        ear.execute(f"LISTEN {notify.CHANNEL}")
        cast.ana.does("talishar-check", cast.fighter, track="perception", audience="public")
        [notice] = ear.notifies(timeout=60, stop_after=1)
    campaign_id, heard = itemgetter("campaign", "revision")(json.loads(notice.payload))
    with django_assert_num_queries(0):
        published = snapshots.campaign_now(campaign_id, heard)
    assert (published.length, published.revision) == (cast.last.number, cast.campaign.revision)
    assert as_kept(cast) == afresh(cast, monkeypatch)

    Member.objects.filter(pk=cast.ben.member.pk).update(name="From another server")
    seats = snapshots.SEATS.of(snapshots.campaign_now(campaign_id, cast.campaign.revision))
    assert "From another server" in [seat.name for seat in seats]


def test_two_campaigns_of_one_id_and_no_revisions_share_nothing(cast):
    def derived(created):
        campaign = cast.campaign
        campaign.created, campaign.revisions = created, {}
        campaign.pin = snapshots.Pin(snapshots.Snapshot(campaign, {}, 0))
        return snapshots.derived(campaign, "founded", lambda: [created], Item)

    dates = [cast.campaign.created + timedelta(days) for days in (1, 2)]
    assert [derived(each) for each in dates] == [[each] for each in dates]
