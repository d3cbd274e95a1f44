import re
from datetime import datetime, timedelta

import pytest
from django.contrib.auth import get_user
from django.core.management import call_command
from django.test import Client

from accounts.actions import reset_link, reset_tokens
from accounts.models import Site, User
from accounts.signals import account_deleting
from common.ordering import InOrder
from rules.refusal import Refusal
from samples.founding import found_campaign
from tests.site.install import PASSWORD

NEW = "a different lantern"
CONFIRMED = {"current_password": PASSWORD}


def test_a_name_can_change_but_not_to_someone_elses(eowyn, site_host, device):
    phone = device(eowyn)
    assert "already has" in phone.post("/accounts/", {"username": "HOST"}).text
    phone.post("/accounts/", {"username": "éowyn d'or"})
    assert get_user(phone).username == "éowyn d'or"


def test_changing_a_password_needs_the_old_one_and_ends_other_devices(eowyn, device, ended):
    phone, laptop = device(eowyn), device(eowyn)
    wrong = phone.post("/accounts/password/", {"current_password": "guess", "password": NEW})
    assert "not your password" in wrong.text
    assert ended == []
    phone.post("/accounts/password/", CONFIRMED | {"password": NEW})
    assert get_user(phone).check_password(NEW)
    assert get_user(laptop).is_anonymous
    assert ended == [eowyn.pk]


def test_the_hosts_reset_link_works_once_and_lifts_a_lockout(eowyn, site_host, device, ended):
    stolen, phone = device(eowyn), Client()
    for _ in range(10):
        phone.post("/accounts/login/", {"username": eowyn.username, "password": "forgotten"})
    link = device(site_host).post(f"/accounts/host/{eowyn.pk}/reset-link/").context["link"]
    phone.post(link, {"password": NEW})
    assert get_user(phone) == eowyn
    assert get_user(stolen).is_anonymous
    assert ended == [eowyn.pk]
    assert Client().post(link, {"password": "yet another one"}).status_code == 404
    again = Client().post("/accounts/login/", {"username": eowyn.username, "password": NEW})
    assert again.status_code == 302


def test_a_reset_link_is_for_one_person_and_three_days(client, eowyn, site_host, monkeypatch):
    link = reset_link(eowyn)
    assert client.get(link).status_code == 200
    assert client.get(link.replace(f"/{eowyn.pk}/", f"/{site_host.pk}/")).status_code == 404
    later = datetime.now() + timedelta(days=3, minutes=1)  # noqa: DTZ005
    monkeypatch.setattr(reset_tokens, "_now", lambda: later)
    assert client.get(link).status_code == 404


def test_a_new_reset_link_ends_the_last(client, eowyn):
    first, second = reset_link(eowyn), reset_link(eowyn)
    assert [client.get(link).status_code for link in (first, second)] == [404, 200]


def test_the_command_prints_a_reset_link(client, eowyn, settings, capsys):
    settings.PUBLIC_URL = "https://games.example.org"
    call_command("reset_link", "éowyn", "d'or")
    path = re.search(r"https://games\.example\.org(\S+)", capsys.readouterr().out)[1]
    assert client.get(path).context["person"] == eowyn


def test_deleting_an_account_needs_its_password(eowyn, device, ended):
    phone = device(eowyn)
    phone.post("/accounts/delete/", {"current_password": "guess"})
    assert User.objects.exists()
    phone.post("/accounts/delete/", CONFIRMED)
    assert not User.objects.exists()
    assert ended == [eowyn.pk]


def test_another_app_can_stop_a_deletion(eowyn, device, ended):
    def refuse(user, **kwargs):
        raise Refusal(f"{user.pk} still runs a campaign.")

    account_deleting.connect(refuse)
    try:
        page = device(eowyn).post("/accounts/delete/", CONFIRMED)
    finally:
        account_deleting.disconnect(refuse)
    assert f"{eowyn.pk} still runs a campaign." in page.text
    assert User.objects.exists()
    assert ended == []


def test_the_last_host_must_hand_over_before_leaving(eowyn, site_host, device):
    laptop = device(site_host)
    assert "needs a host" in laptop.post("/accounts/delete/", CONFIRMED).text
    laptop.post(f"/accounts/host/{eowyn.pk}/make-host/", CONFIRMED)
    laptop.post("/accounts/delete/", CONFIRMED)
    assert User.objects.get(is_host=True) == eowyn


def test_the_host_opens_and_closes_sign_up_and_deletes_accounts(client, eowyn, site_host, device):
    laptop = device(site_host)
    for choice, status in (("open", 200), ("closed", 404)):
        laptop.post("/accounts/host/", {"sign_up": choice})
        assert client.get("/accounts/sign-up/").status_code == status
    laptop.post(f"/accounts/host/{eowyn.pk}/delete/", CONFIRMED)
    assert User.objects.get() == get_user(laptop)


@pytest.mark.parametrize("path", ["", "{}/reset-link/", "{}/make-host/", "{}/delete/"])
def test_the_hosts_pages_are_the_hosts_alone(eowyn, device, path):
    other = User.objects.create_user("Other")
    url = "/accounts/host/" + path.format(other.pk)
    assert device(eowyn).post(url, CONFIRMED | {"sign_up": "open"}).status_code == 404
    assert not User.objects.get(pk=other.pk).is_host
    assert not Site.load().open_sign_up


def test_the_host_deletes_an_only_rm_by_naming_another(cast, site_host, device):
    laptop, url = device(site_host), f"/accounts/host/{cast.rm.member.user_id}/delete/"
    heir = f"heir-{cast.campaign.pk}"
    assert "New RM of The Salt Road" in laptop.get(url).text
    for nobody in ("", site_host.pk):
        assert heir in laptop.post(url, CONFIRMED | {heir: nobody}).context["form"].errors
    laptop.post(url, CONFIRMED | {heir: cast.ben.member.user_id})
    assert not User.objects.named("Rae").exists()
    assert [m.name for m in cast.campaign.members.present().filter(is_rm=True)] == ["Ben"]


def test_a_campaign_with_no_other_member_can_go_to_anyone(eowyn, site_host, device):
    campaign = found_campaign(eowyn, "Alone", "terrisi").campaign
    heir = {f"heir-{campaign.pk}": site_host.pk}
    device(site_host).post(f"/accounts/host/{eowyn.pk}/delete/", CONFIRMED | heir)
    assert campaign.members.present().get(is_rm=True).user == site_host


def test_the_database_sorts_names_as_a_person_would(db):
    names = ["Alice", "bob", "Charlie", "Élodie", "Emma", "Orc 9", "Orc 10", "Øystein", "Zed"]
    User.objects.bulk_create(User(username=name) for name in reversed(names))
    assert [user.username for user in User.objects.order_by(InOrder("username"))] == names
