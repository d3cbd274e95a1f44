"""Reading takes no lock, so a campaign can be deleted between any two of a page's queries."""

from itertools import count

import pytest
from django.db import connection, transaction

from campaigns.models import Campaign


class Interruption:
    """Deletes a campaign just before the query with this number."""

    def __init__(self, campaign, number):
        self.doomed, self.to_go = Campaign.objects.get(pk=campaign.pk), number

    def __call__(self, execute, *query):
        self.to_go -= 1
        if self.to_go == 0:
            self.doomed.delete()
        return execute(*query)


@pytest.mark.parametrize("route", ["table", "updates", "sheet"])
def test_the_answer_is_the_page_or_that_it_has_gone(skirmish, route):
    rm = skirmish.rm
    url = rm.url(route, skirmish.fighter) if route == "sheet" else rm.url(route)
    answers = set()
    for number in count(2):
        with transaction.atomic():
            with connection.execute_wrapper(late := Interruption(skirmish.campaign, number)):
                answers.add(rm.client.get(url).status_code)
            transaction.set_rollback(True)
        if late.to_go > 0 or number > 12:
            break
    assert answers <= {200, 404}
    assert 404 in answers
