from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.contrib.auth import get_user
from django.db import IntegrityError
from django.test import Client
from django.utils import timezone

from accounts import setup
from accounts.forms import SignUpForm
from accounts.models import Site, User
from rules.refusal import Refusal
from tests.site.install import PASSWORD

pytestmark = pytest.mark.django_db


def sign_in(client, name, password=PASSWORD, **extra):
    return client.post("/accounts/login/", {"username": name, "password": password}, **extra)


def test_the_printed_link_makes_one_host(client):
    link = setup.new_link()
    client.post(link, {"username": "First", "password": PASSWORD})
    assert get_user(client).is_host
    assert Client().post(link, {"username": "Second", "password": PASSWORD}).status_code == 404
    assert User.objects.count() == 1
    assert setup.new_link() is None


def test_a_mistake_does_not_use_up_the_link(client):
    link = setup.new_link()
    assert "too short" in client.post(link, {"username": "First", "password": "abc"}).text
    assert client.get(link).status_code == 200


def test_a_visitor_cannot_claim_the_site(client):
    token = setup.new_link().split("/")[-2]
    assert token not in client.get("/accounts/login/").text
    for path in ("/accounts/setup/guess/", "/accounts/sign-up/"):
        assert client.post(path, {"username": "Me", "password": PASSWORD}).status_code == 404
    assert not User.objects.exists()


@pytest.mark.parametrize("typed", ["éowyn d'or", "ÉOWYN  D’OR ", "E\u0301owyn\u00a0d'Or"])
def test_a_name_is_the_same_however_it_is_typed(client, eowyn, typed):
    sign_in(client, typed)
    assert get_user(client) == eowyn
    assert "already has" in str(SignUpForm({"username": typed, "password": PASSWORD}).errors)


def test_the_database_refuses_a_name_in_another_case(eowyn):
    with pytest.raises(IntegrityError):
        User.objects.create_user("éOWYN D'OR")


@pytest.mark.parametrize("name", ["", "  ", "---", "a\x00b", "r\u200bm", "\u202emr", "x" * 41])
def test_unusable_names_are_refused(client, name):
    assert "username" in SignUpForm({"username": name, "password": PASSWORD}).errors
    assert sign_in(client, name).status_code == 200


def test_a_double_tap_makes_one_account_and_a_rival_is_told():
    passwords = (PASSWORD, PASSWORD, "someone else's words")
    first, again, rival = (SignUpForm({"username": "李 明", "password": p}) for p in passwords)
    assert all(form.is_valid() for form in (first, again, rival))
    assert first.save() == again.save()
    with pytest.raises(Refusal, match="already has"):
        rival.save()


def test_open_sign_up_makes_ordinary_accounts_up_to_a_limit(client):
    Site(open_sign_up=True).save()
    client.post("/accounts/sign-up/", {"username": "New", "password": PASSWORD, "is_host": "on"})
    assert get_user(client).is_host is False
    User.objects.bulk_create(User(username=f"bot {n}") for n in range(99))
    late = Client().post("/accounts/sign-up/", {"username": "Late", "password": PASSWORD})
    assert "Too many people" in late.text


def test_ten_wrong_passwords_lock_one_name_at_one_address_for_a_while(client, eowyn, site_host):
    for attempt in range(10):
        sign_in(client, "éowyn d'or" if attempt % 2 else "ÉOWYN D'OR", "wrong")
    assert sign_in(client, eowyn.username).status_code == 429
    assert sign_in(Client(), "Host").status_code == 302
    assert sign_in(Client(), eowyn.username, REMOTE_ADDR="127.0.0.2").status_code == 302
    AccessAttempt.objects.update(attempt_time=timezone.now() - timedelta(minutes=16))
    assert sign_in(client, eowyn.username).status_code == 302


def test_one_address_cannot_try_names_without_end(client, eowyn):
    AccessAttempt.objects.bulk_create(
        AccessAttempt(username=f"name {n}", ip_address="127.0.0.1", failures_since_start=1)
        for n in range(100)
    )
    assert "Too many failed attempts" in sign_in(client, eowyn.username).text
    assert get_user(client).is_anonymous


def test_signing_in_leads_only_to_this_site(client, eowyn):
    data = {"username": eowyn.username, "password": PASSWORD, "next": "https://else.example/"}
    assert client.post("/accounts/login/", data).url == "/"


def test_htmx_is_told_of_an_expired_sign_in_and_not_redirected(client):
    assert client.get("/accounts/").url == "/accounts/login/?next=/accounts/"
    assert client.post("/accounts/", headers={"HX-Request": "true"}).status_code == 401


def test_signing_out_ends_one_device(eowyn, device, ended):
    phone, laptop = device(eowyn), device(eowyn)
    assert phone.get("/accounts/logout/").status_code == 405
    phone.post("/accounts/logout/")
    assert get_user(phone).is_anonymous
    assert get_user(laptop) == eowyn
    assert ended == [eowyn.pk]
