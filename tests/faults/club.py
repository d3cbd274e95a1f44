"""A crowded table on a real install, with people who act and screens that watch."""

import random
import time
from threading import Event, Thread
from uuid import uuid4

import httpx
from websockets.exceptions import WebSocketException

from accounts.models import User
from campaigns import membership
from tests.cast import Cast, Person
from tests.live.screens import Screen
from tests.planting import write
from tests.site.install import Visitor

SEATS = 20


def seat_everyone():
    """Run inside the install. The RM comes first."""
    cast = Cast.talishar()
    people, characters = [cast.rm, cast.ana, cast.ben], [cast.fighter, cast.fighter, cast.mage]
    for n in range(len(people), SEATS):
        people.append(Person(membership.join(cast.campaign, User.objects.create_user(f"P{n}"))))
        characters.append(cast.add(people[-1], f"Hero {n}", cast.fighter.sheet))
    with write(cast.rm.member) as action:
        action.note("chat", "Play begins.")
    return [
        {
            "table": person.url("table"),
            "session": person.client.cookies["sessionid"].value,
            "own": person.url("talishar-check", character).removesuffix("check/"),
            "is_rm": person is cast.rm,
        }
        for person, character in zip(people, characters, strict=True)
    ]


def play(url, seat, times, acknowledged, retried):
    """Act `times` times. With no answer, send the same form again, as a person would."""
    chance = random.Random(seat["session"])
    with Visitor(url, cookies={"sessionid": seat["session"]}) as tab:
        for turn in range(times):
            path, fields = _action(seat, turn, chance)
            once = uuid4().hex
            while (status := _send(tab, path, once=once, **fields)) != 204:
                assert status in (None, 503), status
                retried.append(once)
                time.sleep(0.3)
            acknowledged.append(once)


def _action(seat, turn, chance):
    if seat["is_rm"]:
        verb = "heal" if turn % 2 else "damage"
        return f"{seat['own']}wound/", {"amount": 1, "verb": verb}
    if chance.random() < 0.2:
        return f"{seat['table']}say/", {"to": "", "text": "3d6!"}
    track = chance.choice(["mental", "perception", "skill:swords", "skill:climbing"])
    return f"{seat['own']}check/", {"track": track, "audience": "public"}


def _send(tab, path, **fields):
    try:
        return tab.act(path, **fields).status_code
    except httpx.TransportError:
        return None


class Watcher(Thread):
    """Keeps one screen up to date, reconnecting as often as it must."""

    def __init__(self, url, seat):
        super().__init__(daemon=True)
        self.screen = Screen(url + seat["table"], seat["session"]).connect()
        self.reconnections, self.leaving = 0, Event()
        self.start()

    def run(self):
        while not self.leaving.is_set():
            try:
                self.screen.read(0.5)
            except TimeoutError:
                continue
            except (WebSocketException, OSError):
                self._reconnect()
        self.screen.close()

    def _reconnect(self):
        while not self.leaving.wait(0.3):
            try:
                self.screen.connect()
            except (WebSocketException, OSError):
                continue
            self.reconnections += 1
            return
