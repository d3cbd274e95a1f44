"""What the real server refuses, and how it answers when the database is down."""

import http.client
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.urls import reverse

from talishar_site.hosting.guards import MB
from tests.servers import ROOT, running_server
from tests.site.install import Visitor

FORM, MULTIPART = "application/x-www-form-urlencoded", "multipart/form-data; boundary=x"


@pytest.mark.parametrize(
    ("path", "kind", "megabytes"),
    [
        ("/accounts/login/", FORM, 2),
        ("/accounts/login/", MULTIPART, 2),
        (reverse("portrait", args=[1, "key"]), MULTIPART, 15),
        (reverse("scene-new", args=[1]), MULTIPART, 50),
        (reverse("catalogue-import", args=[1, "skill"]), MULTIPART, 2),
        (reverse("character-import", args=[1]), MULTIPART, 2),
        (reverse("journal-import", args=[1]), MULTIPART, 200),
        (reverse("campaign-import"), MULTIPART, 1000),
    ],
)
def test_a_large_body_is_refused_unsent_at_the_limit_that_its_form_states(
    server, path, kind, megabytes
):
    connection = http.client.HTTPConnection(server.removeprefix("http://"), timeout=30)
    headers = {"Content-Type": kind, "Content-Length": (megabytes + 1) * MB + 1}
    connection.request("POST", path, headers=headers)
    response = connection.getresponse()
    assert response.status == 413
    assert f"is {megabytes:,} MB".encode() in response.read()
    connection.close()


def test_a_body_of_unstated_length_is_cut_off(server):
    with Visitor(server) as visitor:
        response = visitor.post("/accounts/login/", content=(b"x" * MB for _ in range(3)))
    assert response.status_code == 413


def test_an_upload_within_the_limit_reaches_django(server, transactional_db):
    with Visitor(server) as visitor:
        response = visitor.post(reverse("image-new", args=[1]), files={"picture": bytes(15 * MB)})
    assert "That was not sent" in response.text


@pytest.mark.parametrize("path", ["/accounts/login/", "/nowhere/"])
def test_pages_are_compressed_and_allow_no_inline_script(server, transactional_db, path):
    with Visitor(server) as visitor:
        headers = visitor.get(path).headers
    assert headers["Content-Encoding"] == "gzip"
    assert set(headers["Content-Security-Policy"].split("; ")) == {
        "default-src 'self'",
        "img-src 'self' data:",
        "object-src 'none'",
        "base-uri 'none'",
        "form-action 'self'",
        "frame-ancestors 'none'",
    }


def test_no_template_relies_on_what_the_policy_forbids():
    inline = re.compile(r"""<script(?![^>]* src=)|<style|\s(style|on[a-z]+|hx-on\S*)=["']""")
    templates = list((ROOT / "templates").rglob("*.*"))
    assert templates
    assert [file for file in templates if inline.search(file.read_text())] == []


@pytest.mark.slow
def test_with_the_database_down_people_get_a_plain_message(db, tmp_path):
    env = {"DATABASE_URL": f"postgres:///talishar?host={tmp_path}"}
    with running_server(env=env) as url, Visitor(url) as visitor, ThreadPoolExecutor(3) as pool:
        visitor.cookies["sessionid"] = "a" * 32
        health = pool.submit(visitor.get, "/healthz")
        page = pool.submit(visitor.get, "/accounts/")
        htmx = pool.submit(visitor.get, "/accounts/", headers={"HX-Request": "true"})
        assert [r.result().status_code for r in (health, page, htmx)] == [503, 503, 503]
    assert "Everything that was saved is safe" in page.result().text
    assert htmx.result().text == "The database is not answering. Try again in a moment."
