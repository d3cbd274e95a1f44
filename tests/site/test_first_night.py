"""From an empty folder to a friend's first roll. CI also runs this against the installed wheel."""

import re
from urllib.parse import urlsplit

import pytest

from tests.site.install import PASSWORD, Install, Visitor


@pytest.mark.slow
def test_a_host_invites_a_friend_who_signs_in_and_rolls(tmp_path):
    with Install(tmp_path).serving("--host", "0.0.0.0") as server, Visitor(server.url) as host:
        host.submit(server.setup_link, username="Rae", password=PASSWORD)
        page = host.submit("/campaigns/new/", name="The Salt Road", game="talishar")
        table = page.url.path
        files = set(re.findall(r'"(/static/[^"]+)"', page.text))
        assert any("live." in file for file in files)
        assert {host.get(file).status_code for file in files} == {200}

        # A machine on no network has only loopback to offer.
        offered = re.search(r"Friends on your network can open (\S+)/", server.said)
        address = offered[1] if offered else server.url
        invitation = re.search(r"http://[^\s\"<]+/join/[\w-]+/", host.get(f"{table}members/").text)
        assert invitation[0].startswith(f"{address}/")
        with Visitor(address) as phone:
            joined = phone.submit(urlsplit(invitation[0]).path, username="Ana", password=PASSWORD)
            assert joined.url.path == table

        with Visitor(address) as friend:
            assert friend.sign_in("Ana")
            with host.screen(table) as his, friend.screen(table) as hers:
                assert friend.act(f"{table}say/", to="", text="2d6+3").status_code == 204
                for screen in (his, hers):
                    [card] = screen.read()["cards"]
                    assert 5 <= int(card["summary"].removeprefix("Ana rolls 2d6+3: ")) <= 15
        assert host.get("/rules/").status_code == 200
