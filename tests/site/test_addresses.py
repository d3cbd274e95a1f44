from types import SimpleNamespace

import pytest
from django.core.exceptions import ImproperlyConfigured

from accounts.links import absolute
from talishar_site import environment
from talishar_site.hosting import addresses
from talishar_site.hosting.guards import is_ours


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (" HTTPS://Games.Example.org/ ", "https://games.example.org"),
        ("https://games.example.org:443", "https://games.example.org"),
        ("http://[::1]:8080", "http://[::1]:8080"),
        ("https://bücher.example", "https://xn--bcher-kva.example"),
    ],
)
def test_the_public_url_is_read_as_a_browser_would_write_it(monkeypatch, typed, meant):
    monkeypatch.setenv("TALISHAR_PUBLIC_URL", typed)
    assert environment.public_url() == meant


@pytest.mark.parametrize(
    "typed", ["ftp://a.example", "https://a.example/games", "https://*.example", "https://a:b"]
)
def test_an_unusable_public_url_is_refused(monkeypatch, typed):
    monkeypatch.setenv("TALISHAR_PUBLIC_URL", typed)
    with pytest.raises(ImproperlyConfigured, match="must look like"):
        environment.public_url()


def test_friends_are_given_the_real_network_first(monkeypatch):
    machine = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "wlan0": "10.0.0.7", "eth0": ("::1",)}
    adapters = [SimpleNamespace(name=n, ips=[SimpleNamespace(ip=ip)]) for n, ip in machine.items()]
    monkeypatch.setattr("ifaddr.get_adapters", lambda: adapters)
    assert addresses.for_friends("0.0.0.0", 80) == ["http://10.0.0.7", "http://172.17.0.1"]
    assert addresses.for_friends("127.0.0.1", 80) == []


@pytest.mark.parametrize(
    ("public", "lan", "host", "link"),
    [
        ("", "", "localhost:8000", "http://localhost:8000/join/"),
        ("", "http://10.0.0.7:8000", "localhost:8000", "http://10.0.0.7:8000/join/"),
        ("", "http://10.0.0.7:8000", "laptop.local:8000", "http://laptop.local:8000/join/"),
        ("https://a.example", "http://10.0.0.7:8000", "localhost", "https://a.example/join/"),
    ],
)
def test_a_link_is_one_that_friends_can_open(rf, settings, public, lan, host, link):
    settings.PUBLIC_URL, settings.LAN_URL = public, lan
    assert absolute(rf.get("/", headers={"Host": host}), "/join/") == link


@pytest.mark.parametrize(
    ("public", "origin", "allowed"),
    [
        ("", "http://laptop:8000", True),
        ("", "http://laptop:9000", False),
        ("", "http://elsewhere.example", False),
        ("", "null", False),
        ("", "", False),
        ("https://a.example", "https://a.example", True),
        ("https://a.example", "http://a.example", False),
        ("https://a.example", "http://laptop:8000", False),
    ],
)
def test_only_our_own_pages_may_open_a_socket(settings, public, origin, allowed):
    settings.PUBLIC_URL = public
    assert is_ours(origin, host="laptop:8000") is allowed
