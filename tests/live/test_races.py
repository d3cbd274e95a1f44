"""What happens while a socket is still opening. A locked table holds it at the chosen step."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import psycopg
from django.contrib.sessions.models import Session

from accounts.signals import access_ended
from campaigns.models import Campaign
from talishar_site.hosting.postgres import client
from tests.planting import write
from tests.servers import wait_until


@contextmanager
def held_at(table, opening):
    waiting = "SELECT FROM pg_locks WHERE relation = %s::regclass AND NOT granted"
    with ThreadPoolExecutor(1) as pool, psycopg.connect(**client.parameters()) as db:
        db.execute(f"LOCK TABLE {table}")
        outcome = pool.submit(opening)
        wait_until(lambda: db.execute(waiting, [table]).rowcount, f"the server to read {table}")
        yield outcome


def test_an_entry_made_during_the_catching_up_is_not_missed(cast, load):
    screen = load(cast.ana)
    # The journal is read after the table's snapshot, if it has changed.
    Campaign.objects.update(edition="changed")
    with held_at("journal_page", screen.connect), write(cast.rm.member) as action:
        entry = action.note("chat", "Just too late")
    screen.read_until(entry.key)
    assert "cards" not in screen.received[0]
    assert screen.matches_a_reload()


def test_signing_out_just_after_the_session_is_read_still_counts(cast, load):
    witness, screen = load(cast.ana).connect(), load(cast.ana)
    with held_at("accounts_user", screen.refusal) as refusal:
        Session.objects.all().delete()
        access_ended.send(None, user_id=cast.ana.member.user_id)
        witness.read_until_closed()
    assert refusal.result().status_code == 403
