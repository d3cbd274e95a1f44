"""Whose address the limits count."""

from ipaddress import ip_address

import pytest
import yaml
from axes.models import AccessAttempt

from talishar_site.hosting.proxies import Forwarded
from tests.servers import ROOT
from tests.site.install import Visitor


@pytest.mark.parametrize(
    ("header", "counted"), [("203.0.113.9", "203.0.113.9"), ("unknown", "127.0.0.1")]
)
def test_a_proxy_on_this_machine_is_believed(server, transactional_db, header, counted):
    with Visitor(server, headers={"X-Forwarded-For": header}) as visitor:
        assert visitor.submit("/accounts/login/", username="A", password="b").status_code == 200
    assert AccessAttempt.objects.get().ip_address == counted


def seen_as(peer, header):
    async def inner(scope, receive, send):
        pass

    scope = {
        "type": "http",
        "client": (peer, 1),
        "headers": [(b"x-forwarded-for", header.encode())],
    }
    with pytest.raises(StopIteration):
        Forwarded(inner)(scope, None, None).send(None)
    return scope["client"][0]


@pytest.mark.parametrize(
    ("peer", "header", "counted"),
    [
        ("::ffff:127.0.0.1", "203.0.113.9", "203.0.113.9"),
        ("::1", "[2001:db8::1]:443", "2001:db8::1"),
        ("::1", "::ffff:203.0.113.9", "203.0.113.9"),
        ("127.0.0.1", "198.51.100.1, 203.0.113.9", "203.0.113.9"),
        ("127.0.0.1", "198.51.100.1, _hidden", "127.0.0.1"),
        ("::ffff:192.0.2.7", "203.0.113.9", "192.0.2.7"),
        ("fe80::1%eth0", "203.0.113.9", "fe80::1"),
    ],
)
def test_addresses_are_plain_and_only_a_proxy_may_name_another(peer, header, counted):
    assert seen_as(peer, header) == counted


def test_the_compose_file_trusts_only_its_gateway(monkeypatch):
    compose = yaml.safe_load((ROOT / "deploy/compose.yaml").read_text())
    setting = compose["services"]["talishar"]["environment"]["FORWARDED_ALLOW_IPS"]
    monkeypatch.setenv("FORWARDED_ALLOW_IPS", setting.partition(":-")[2].rstrip("}"))
    gateway = compose["networks"]["default"]["ipam"]["config"][0]["gateway"]
    neighbour = str(ip_address(gateway) + 1)
    assert seen_as(gateway, "198.51.100.1, 203.0.113.9") == "203.0.113.9"
    assert seen_as(neighbour, "203.0.113.9") == neighbour
