"""Neither a query nor a departure changes what has happened."""

import pytest
from django.db import IntegrityError, connection, transaction

from accounts.models import User
from campaigns.models import Entry
from tests.cast import PASSWORD, Cast

CONFIRMED = {"current_password": PASSWORD}


@pytest.mark.parametrize(
    "sql",
    [
        "UPDATE campaigns_entry SET facts = '{}' WHERE id = %s",
        "UPDATE campaigns_entry SET audience = 'public' WHERE id = %s",
        "DELETE FROM campaigns_entry WHERE id = %s",
    ],
)
def test_the_database_refuses_to_change_or_delete_an_entry(cast, sql):
    cast.rm.does("say", text="1d20", to="secret")
    before, pk = list(Entry.objects.values()), cast.last.pk
    with pytest.raises(IntegrityError, match="never changes"), transaction.atomic():
        _commit(sql, pk)
    assert list(Entry.objects.values()) == before


def test_the_database_refuses_to_empty_the_log(cast):
    before = list(Entry.objects.values())
    connection.check_constraints()
    with pytest.raises(IntegrityError, match="never changes"), transaction.atomic():
        connection.cursor().execute("TRUNCATE campaigns_entry CASCADE")
    assert list(Entry.objects.values()) == before != []


def test_entries_go_with_their_campaign(cast):
    other = Cast("talishar", "2")
    cast.ana.does("talishar-check", cast.fighter, track="physical", audience="public")
    cast.rm.does("undo", cast.last)
    cast.rm.does("campaign-delete", name="The Salt Road")
    connection.check_constraints()
    assert set(Entry.objects.all()) == set(other.campaign.entries.all()) != set()


def test_deleting_an_account_leaves_the_history_whole(cast):
    cast.ana.does("say", text="I go first")
    cast.ana.does("talishar-check", cast.fighter, track="physical", audience="public")
    log = cast.campaign.entries.order_by("number")
    before, sheet = list(log.values()), cast.sheet(cast.fighter)

    cast.ana.client.post("/accounts/delete/", CONFIRMED)
    connection.check_constraints()
    assert not User.objects.named("Ana").exists()
    assert list(log.values())[:-1] == before
    assert cast.sheet(cast.fighter) == sheet
    table = cast.ben.read("table")
    assert all(words in table for words in ("I go first", "Ana ·", "Ana leaves the table."))
    cast.rm.does("talishar-check", cast.fighter, track="physical", audience="public")

    # A newcomer who takes the name inherits nothing.
    newcomer = {"username": "Ana", "password": PASSWORD}
    cast.ana.client.post(f"/join/{cast.campaign.invitation}/", newcomer)
    assert cast.ana.get("table").status_code == 200
    assert cast.ana.get("sheet-xp", cast.fighter).status_code == 404


def test_a_campaigns_only_rm_must_hand_it_over_first(cast):
    assert (
        "the only RM of The Salt Road" in cast.rm.client.post("/accounts/delete/", CONFIRMED).text
    )
    assert cast.rm.get("table").status_code == 200


def _commit(sql, *values):
    with connection.cursor() as cursor:
        cursor.execute(sql, values)
    connection.check_constraints()
