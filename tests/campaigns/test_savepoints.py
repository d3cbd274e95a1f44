"""A refused action leaves nothing behind, though its transaction goes on to show the form."""

import pytest
from django.db import IntegrityError, connection, transaction
from django.test.utils import CaptureQueriesContext

from accounts.models import User
from campaigns import notify
from common.savepoints import taken_back_on
from rules.refusal import Refusal


def make(name):
    User.objects.create(username=name)


def in_a_savepoint_of_its_own():
    with transaction.atomic():
        make("inner")


def until_postgres_objects():
    make("twice")
    with pytest.raises(IntegrityError):
        make("twice")


def refused(work):
    with pytest.raises(Refusal), taken_back_on(Refusal):  # noqa: PT012
        work()
        raise Refusal("No.")


@pytest.mark.parametrize(
    "work", [lambda: make("plain"), in_a_savepoint_of_its_own, until_postgres_objects]
)
def test_only_what_was_written_in_the_block_is_taken_back(db, work):
    make("before")
    refused(work)
    make("after")

    assert set(User.objects.values_list("username", flat=True)) == {"before", "after"}


def test_what_it_would_have_done_on_commit_is_forgotten(db, django_capture_on_commit_callbacks):
    with django_capture_on_commit_callbacks() as waiting:
        transaction.on_commit(list)
        refused(lambda: transaction.on_commit(dict))

    assert waiting == [list]


@pytest.mark.parametrize(
    ("work", "statements"),
    [
        (User.objects.count, ["SELECT"]),
        (lambda: notify.access_ended(1), ["SAVEPOINT", "SELECT", "ROLLBACK"]),
    ],
)
def test_reading_takes_no_savepoint_but_announcing_does(db, work, statements):
    with CaptureQueriesContext(connection) as made:
        refused(work)

    assert [query["sql"].split()[0] for query in made] == statements


def test_a_second_fight_that_cannot_start_leaves_no_creatures_and_keeps_its_form(cast):
    cast.rm.does("fight-new", creature="goblin", verb="start")
    told = cast.rm.is_refused("fight-new", name="The den", creature="wolf", verb="start")

    assert "A fight is on already" in told
    assert 'value="The den"' in told
    assert cast.campaign.encounters.count() == 1
    assert not cast.campaign.characters.filter(name="Wolf")
