import pytest
from django.test import Client

pytestmark = pytest.mark.django_db
HTMX = {"HX-Request": "true"}


def test_a_missing_page_is_a_page_for_a_browser_and_a_line_for_htmx(client):
    assert "<h1>Not found</h1>" in client.get("/nowhere/").text
    line = client.get("/nowhere/", headers=HTMX)
    assert (line.status_code, line["Content-Type"]) == (404, "text/plain; charset=utf-8")


def test_a_stale_form_says_how_to_keep_what_was_typed():
    response = Client(enforce_csrf_checks=True).post("/accounts/login/", headers=HTMX)
    assert response.status_code == 403
    assert "Copy anything you typed" in response.text


def test_a_foreign_host_is_refused(client, settings):
    settings.ALLOWED_HOSTS = ["games.example.org"]
    response = client.get("/accounts/login/")
    assert response.status_code == 400
    assert "public URL" in response.text


def test_a_fault_of_ours_is_not_called_an_outage_and_shows_no_details(monkeypatch):
    monkeypatch.setattr("django.contrib.auth.views.LoginView.get", lambda *args: 1 / 0)
    response = Client(raise_request_exception=False).get("/accounts/login/")
    assert response.status_code == 500
    assert "Something went wrong" in response.text
    assert "division" not in response.text


def test_a_missing_page_leads_a_member_back_to_the_table(skirmish):
    back = f'href="{skirmish.campaign.get_absolute_url()}">Back to the table'
    over = skirmish.rm.get("fight", "nothing")
    assert (over.status_code, back in over.text) == (404, True)
    assert back in skirmish.ana.get("page", "nothing").text

    skirmish.rm.does("member-remove", skirmish.ana.member)
    assert "Back to the table" not in skirmish.ana.get("page", "nothing").text
