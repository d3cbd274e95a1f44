"""deploy/nginx.conf under the real nginx, with TLS, on loopback."""

import shutil
import ssl
import subprocess

import pytest
from axes.models import AccessAttempt

from tests.cast import PASSWORD, Cast
from tests.servers import ROOT, free_port, require, running_server, status, wait_until
from tests.site.install import Visitor

CERTIFY = (
    "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost"
    " -addext subjectAltName=DNS:localhost -keyout privkey.pem -out fullchain.pem"
)
MAIN = """
daemon off; master_process off; pid nginx.pid; events {}
http {
    access_log off;
    client_body_temp_path body; proxy_temp_path proxy;
    fastcgi_temp_path fastcgi; uwsgi_temp_path uwsgi; scgi_temp_path scgi;
    include talishar.conf;
}
"""


@pytest.fixture(scope="module")
def site(django_db_setup, tmp_path_factory):
    """The public URL, and what it takes to trust its certificate."""
    nginx = shutil.which("nginx") or shutil.which("/usr/sbin/nginx")
    require(nginx and shutil.which("openssl"), "This needs nginx and openssl.")
    folder, plain, secure = tmp_path_factory.mktemp("nginx"), free_port(), free_port()
    subprocess.run(CERTIFY.split(), cwd=folder, check=True, capture_output=True)
    public = f"https://localhost:{secure}"
    with running_server(env={"TALISHAR_PUBLIC_URL": public}) as upstream:
        conf = (ROOT / "deploy/nginx.conf").read_text()
        for theirs, ours in {
            "/etc/letsencrypt/live/games.example.org": str(folder),
            "listen 80": f"listen 127.0.0.1:{plain}",
            "listen 443": f"listen 127.0.0.1:{secure}",
            "http://127.0.0.1:8000": upstream,
        }.items():
            assert theirs in conf
            conf = conf.replace(theirs, ours)
        (folder / "talishar.conf").write_text(conf)
        (folder / "nginx.conf").write_text(MAIN)
        with subprocess.Popen([nginx, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as proxy:
            try:
                wait_until(lambda: status(f"http://127.0.0.1:{plain}/") == 301, "nginx")
                yield public, ssl.create_default_context(cafile=folder / "fullchain.pem")
            finally:
                proxy.terminate()


def test_forms_links_cookies_and_sockets_work_through_the_proxy(site, transactional_db):
    (public, tls), cast = site, Cast.talishar()
    with Visitor(public, verify=tls) as rm:
        assert rm.sign_in("Rae", PASSWORD)
        assert {(c.name, c.secure) for c in rm.cookies.jar} == {
            ("sessionid", True),
            ("csrftoken", True),
        }
        members = rm.get(cast.rm.url("members"))
        assert f"{public}/join/{cast.campaign.invitation}/" in members.text
        assert "max-age" in members.headers["Strict-Transport-Security"]
        with rm.screen(cast.rm.url("table"), tls=tls) as screen:
            assert rm.act(cast.rm.url("say"), to="", text="2d6").status_code == 204
            assert screen.read()["cursor"] == cast.last.key
            assert screen.refusal(origin=public.replace("https", "http")).status_code == 403


def test_a_visitor_cannot_choose_the_address_that_limits_count(site, transactional_db):
    public, tls = site
    with Visitor(public, verify=tls, headers={"X-Forwarded-For": "203.0.113.9"}) as visitor:
        assert not visitor.sign_in("Nobody")
    assert AccessAttempt.objects.get().ip_address == "127.0.0.1"
