"""Every route, by every method, as everyone. Each test lists all that it finds wrong."""

import re

from django.urls import reverse

from campaigns import membership
from campaigns.models import Member
from tests.security.routes import ROUTES, served, share_of
from tests.security.world import HTMX, UNKNOWN, Database, undone

NOT_KEYS = {"game", "weapon", "study", "starts", "table_mark", "passage_mark"}


def keys_in(*texts):
    return sorted(set(re.findall(r"{(\w+)}", " ".join(texts))) - NOT_KEYS)


def is_turned_away(response):
    to = response.get("Location") or response.get("HX-Redirect") or ""
    return response.status_code in (401, 403, 404, 405) or to.startswith(f"{reverse('login')}?")


def test_every_route_is_listed():
    listed = {(r.name, len(r.path.split()) + (not r.of_site)) for r in ROUTES}
    assert set(served()) == listed


def test_those_who_may_not_are_turned_away_and_write_nothing(world):
    faults, database = [], Database()
    for route in share_of(world.game):
        url, filled = world.url(route), world.form_of(route) if route.post else None
        for who, client in world.clients.items():
            answers = {}
            if who == "rm" and route.name != "login":  # Django's view takes PUT for POST.
                answers = {verb: client.generic(verb, url) for verb in ("PUT", "DELETE")}
            if who not in route.get:
                answers["GET"] = client.get(url)
            if who not in route.post:
                data = world.data(route, filled) if filled else {}
                answers["POST"] = client.post(url, data, headers=HTMX)
            for method, answer in answers.items():
                # Nor may someone from outside learn that the campaign exists.
                must_be_missing = not route.of_site and who in ("outsider", "host")
                if not is_turned_away(answer) or (must_be_missing and answer.status_code != 404):
                    faults.append(f"{who}: {method} {route} gave {answer.status_code}")
        assert database.is_unchanged(), route
    assert not faults, "\n".join(faults)


def test_those_who_may_are_let_in_and_looking_writes_nothing(world):
    faults, database = [], Database()
    for route in share_of(world.game):
        url, filled = world.url(route), world.form_of(route) if route.post else None
        for who, client in world.clients.items():
            answers = {}
            if who in route.get:
                answers["GET"] = client.get(url)
            if who in route.post:
                with undone(client):
                    answers["POST"] = client.post(url, world.data(route, filled), headers=HTMX)
            for method, answer in answers.items():
                if is_turned_away(answer) or answer.status_code not in (200, 204, 302, 422):
                    faults.append(f"{who}: {method} {route} gave {answer.status_code}")
        assert database.is_unchanged(), route
    assert not faults, "\n".join(faults)


def test_a_key_from_another_campaign_names_nothing(world, elsewhere):
    """Not even for someone who is the RM of both."""
    seat = membership.join(elsewhere.cast.campaign, world.rm.member.user)
    Member.objects.filter(pk=seat.pk).update(is_rm=True)
    faults, database, client = [], Database(), world.rm.client
    for route in (each for each in share_of(world.game) if not each.of_site):
        in_address, in_form = keys_in(route.path, route.query), keys_in(*route.data.values())
        filled = world.form_of(route) if route.post and in_address + in_form else None
        for name in in_address:
            url, answers = world.url(route, **{name: elsewhere.keys[name]}), []
            if route.get:
                answers.append(client.get(url))
            if route.post:
                answers.append(client.post(url, world.data(route, filled), headers=HTMX))
            if {answer.status_code for answer in answers} != {route.unknown}:
                faults.append(f"{route} took another campaign's {name}: {answers}")
        for name in in_form:
            data = world.data(route, filled, **{name: elsewhere.keys[name]})
            if client.post(world.url(route), data, headers=HTMX).status_code != 422:
                faults.append(f"The form of {route} took another campaign's {name}")
        assert database.is_unchanged(), route
    assert not faults, "\n".join(faults)


def test_another_games_routes_are_missing(world):
    keys = {"intent": world.keys["call"], "study": UNKNOWN}
    foreign = [route for route in ROUTES if route.game not in ("", world.game)]
    foreign = [route for route in foreign if not route.only_in]
    database, client = Database(), world.rm.client
    for route in foreign:
        send = client.post if route.post else client.get
        assert send(world.url(route, **keys)).status_code == 404, route
    assert len(foreign) > 20
    assert database.is_unchanged()


def test_a_player_who_was_removed_is_an_outsider(world):
    world.rm.does("member-remove", world.keys["seat"])
    database, client = Database(), world.ana.client
    for route in share_of(world.game):
        if not route.of_site and "ana" in route.get | route.post:
            send = client.post if "ana" in route.post else client.get
            assert send(world.url(route)).status_code == 404, route
    assert database.is_unchanged()
