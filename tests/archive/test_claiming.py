import pytest
from django.test import Client
from django.urls import reverse

from accounts.models import User
from campaigns.models import Member
from tests.archive.files import exported, imported, newest_seat
from tests.cast import PASSWORD, text_of


@pytest.fixture
def rm(cast):
    """In a copy of the campaign, in which Ana has had a whisper and Ben was a co-RM."""
    cast.rm.does("say", text="Quince", to=cast.ana.member.key)
    cast.rm.does("member-role", cast.ben.member, role="rm")
    return imported(cast.rm, exported(cast.rm))


@pytest.fixture
def link(rm):
    return reverse("join", args=[rm.member.campaign.invitation])


def test_a_player_claims_their_seat_with_its_characters_and_whispers(cast, link):
    assert "Ana, who plays Brann" in text_of(cast.ana.client.get(link))

    cast.ana.client.post(link, {"seat": cast.ana.member.key})

    ana = newest_seat(cast.ana)
    assert "Brann" in ana.read("sheet", cast.fighter)
    assert "Quince" in ana.read("history")
    assert "Ana, who plays" not in text_of(Client().get(link))


def test_someone_new_takes_no_seat_and_reads_no_whisper(cast, rm, link):
    assert "required" in text_of(cast.ben.client.post(link))

    cast.ben.client.post(link, {"seat": "new"})

    assert "Quince" not in newest_seat(cast.ben).read("history")
    assert rm.member.campaign.members.unclaimed().count() == 2


def test_a_claim_never_makes_an_rm(cast, link):
    cast.ana.client.post(link, {"seat": cast.ben.member.key})

    assert not newest_seat(cast.ana).member.is_rm


def test_a_seat_that_is_taken_cannot_be_claimed(cast, link):
    cast.ana.client.post(link, {"seat": cast.ana.member.key})

    for seat in (cast.ana.member.key, cast.rm.member.key):
        response = Client().post(link, {"seat": seat, "username": "Zed", "password": PASSWORD})
        assert "just taken that seat" in text_of(response)
    assert not User.objects.named("Zed")


def test_the_rm_sees_a_wrong_claim_and_frees_the_seat(cast, rm, link):
    seat = cast.ana.member.key
    cast.ben.client.post(link, {"seat": seat})
    ben = newest_seat(cast.ben)
    assert "Ben joins the table, in the seat that was Ana's" in rm.read("table")
    assert ben.post("member-free", seat).status_code == 403

    rm.does("member-free", seat)

    assert ben.get("table").status_code == 404
    cast.ana.client.post(link, {"seat": seat})
    assert Member.objects.get(pk=ben.member.pk).name == "Ana"


def test_a_player_who_joined_as_new_can_leave_and_claim(cast, link):
    cast.ana.client.post(link, {"seat": "new"})
    newcomer = newest_seat(cast.ana)
    newcomer.does("member-remove", newcomer.member)

    cast.ana.client.post(link, {"seat": cast.ana.member.key})

    assert newest_seat(cast.ana).member.key == cast.ana.member.key
