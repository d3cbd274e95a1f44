from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from django.db import connection

from tests.cast import Cast, Person


def at_once(*requests):
    ready = Barrier(len(requests))

    def send(request):
        ready.wait()
        try:
            request()
        finally:
            connection.close()

    with ThreadPoolExecutor(len(requests)) as threads:
        list(threads.map(send, requests))


def test_simultaneous_hits_both_count(transactional_db):
    cast = Cast.talishar()
    tabs = [Person(cast.rm.member) for _ in range(2)]
    wound = {"where": "physical"}
    at_once(
        lambda: tabs[0].does("talishar-wound", cast.fighter, amount=4, **wound),
        lambda: tabs[1].does("talishar-wound", cast.fighter, amount=6, **wound),
    )
    assert cast.sheet(cast.fighter).attributes["physical"].current == 2


def test_one_form_arriving_four_times_at_once_rolls_once(transactional_db):
    cast = Cast.talishar()
    tabs = [Person(cast.ana.member) for _ in range(4)]
    at_once(*(lambda tab=tab: tab.does("say", text="d20", once="same") for tab in tabs))
    assert cast.campaign.entries.filter(kind="dice").count() == 1
