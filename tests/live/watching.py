"""Checks that a screen which was sent only what changed equals one that is drawn afresh.

One server ran the command. Another only hears of it, and sometimes of several at once.
"""

import json
from collections import Counter
from contextlib import contextmanager

import pytest
from cachetools import LRUCache

from campaigns import rows, snapshots
from campaigns.writing import Action
from play.live import screens
from tests.live.screens import patched

save = Action.save


class Server:
    def __init__(self, cast, pages, cache):
        self.campaign_id, self.cache, self.heard = cast.rm.member.campaign_id, cache, None
        self.screens = [screens.Screen.asked_for(p.member.user_id, query) for p, query in pages]
        self.drawn = [{} for _ in pages]

    def hear(self, notice):
        self.heard = self.heard.then(notice) if self.heard else notice

    def update(self):
        """What each screen then shows, by panel, or None if it has been closed."""
        with replaced(snapshots, "_snapshots", self.cache):
            updates = screens.updates(self.campaign_id, self.screens, self.heard)
        self.heard, shown = None, []
        for screen, update, drawn in zip(self.screens, updates, self.drawn, strict=True):
            for panel in json.loads(screens.encode(update)).get("panels", []) if update else ():
                was, _ = drawn.get(panel["id"], ("", ""))
                drawn[panel["id"]] = patched(was, panel), panel["version"]
            shown.append(None if update is None else {id: drawn[id] for id in screen.rows})
        return shown


class Watch:
    def __init__(self, cast, scene, monkeypatch, rng):
        self.cast, self.rng, self.faults, self.kinds = cast, rng, [], Counter()
        self.pages = [
            *((person, {}) for person in (cast.rm, cast.ana, cast.ben)),
            (cast.ana, {"sheet": cast.ana.member.characters.get(status="active").key}),
            (cast.rm, {"page": f"preview:{scene}"}),
        ]
        self.servers = [Server(cast, self.pages, c) for c in (snapshots._snapshots, LRUCache(1))]

        def heard(action, *along):
            notice = save(action, *along)
            self.kinds[notice.changed is None] += 1
            for server in self.servers:
                server.hear(notice)
            self.was_a_flash = bool(notice.flash)
            return notice

        monkeypatch.setattr(Action, "save", heard)

    def catch_up(self):
        for server in self.servers:
            server.heard = None
            server.update()

    def check(self, what):
        if self.was_a_flash:  # The hub sends the move itself, and the panels a second later.
            self.catch_up()
        with (
            replaced(snapshots, "_derived", LRUCache(0)),
            replaced(rows, "frame", rows.frame.__wrapped__),
        ):
            afresh = Server(self.cast, self.pages, LRUCache(1)).update()
        for server in self.servers[: self.rng.choice((1, 2, 2))]:
            for page, shown, right in zip(self.pages, server.update(), afresh, strict=True):
                if shown != right:
                    wrong = [id for id in right or () if (shown or {}).get(id) != right[id]]
                    self.faults.append(f"{what}: {wrong} of {page[0].member} {page[1]}")


@contextmanager
def replaced(module, name, value):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(module, name, value)
        yield
