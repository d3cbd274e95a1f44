import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse

from accounts.models import User
from campaigns.game import GAMES
from campaigns.models import Campaign
from tests.cast import PASSWORD, Person
from tests.journal.desk import Taps


@pytest.mark.slow
def test_the_demo_makes_a_lived_in_campaign_of_each_game(db, capsys):
    call_command("demo", password=PASSWORD)
    printed = capsys.readouterr().out
    assert sorted(Campaign.objects.values_list("game", flat=True)) == sorted(GAMES)
    assert not User.objects.filter(is_host=True)
    for campaign in Campaign.objects.all():
        assert campaign.get_absolute_url() in printed
        assert campaign.characters.party().count() == 4
        for member in campaign.members.all():
            assert 'class="die' in Person(member).read("table")
        rm, tonight = campaign.members.get(is_rm=True), campaign.pages.get(pinned=True)
        taps = Taps(Person(rm), tonight)
        assert taps.words("die") == ["d6", "d4"]
        fight = campaign.encounters.plans().get(runs=0)
        trap = campaign.items.get(kind="hazard")
        deeds = {"The yard", "Climbing check", "Lantern", trap.name, fight.name}
        assert set(taps.words("deed")) == deeds


def test_the_demo_does_not_take_over_an_account(db):
    User.objects.create_user("RM", "their-own-password")
    with pytest.raises(CommandError, match="already an account"):
        call_command("demo", password=PASSWORD)


def test_only_the_host_has_the_sample_button(cast):
    press = {"path": reverse("sample"), "data": {"game": "talishar"}, "follow": True}
    assert cast.rm.client.post(**press).status_code == 403
    User.objects.filter(username="Rae").update(is_host=True)
    assert b"Brannoch" in cast.rm.client.post(**press).content
    assert User.objects.count() == 3
