"""An open page without the browser: it keeps a log and panels as updates.js and log.js do."""

import html
import json
import re
from time import monotonic
from urllib.parse import urlencode, urlsplit

import httpx
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

PATIENCE = 30
HEARTBEAT = "{}"
CARD = re.compile(r'<article id="entry-(\w+)".*?</article>', re.DOTALL)
SLOT = re.compile(r'<template data-row="([^"]+)"></template>')


class Screen:
    def __init__(self, url, session, *, tls=None):
        """Load the page at `url`. Nothing reaches it until it connects or polls."""
        self.origin = "{0.scheme}://{0.netloc}".format(urlsplit(url))
        self.url, self.session, self.tls = url, session, tls
        self.socket, self.received = None, []
        page = self._get(url).raise_for_status().text
        self.live = html.unescape(re.search(r'data-live="(.*?)"', page)[1])
        self.cursor = re.search(r'data-cursor="(\w*)"', page)[1]
        self.log = [(found[1], found[0]) for found in CARD.finditer(page)]
        tags = re.findall(r"<[^<>]* data-version=[^<>]*>", page)
        self.panels = {_attribute(tag, "id"): _attribute(tag, "data-version") for tag in tags}
        self.drawn = {id: _inside(_element(page, id)) for id in self.panels}

    @property
    def keys(self):
        return [key for key, _ in self.log]

    @property
    def address(self):
        has = {"after": self.cursor, "have": ",".join(self.panels.values())}
        return f"{self.origin}{self.live}&{urlencode(has)}"

    def connect(self, **options):
        """Open a socket, and take in what was missed."""
        self.close()
        self.socket = connect(
            self.address.replace("http", "ws", 1),
            additional_headers={"Cookie": f"sessionid={self.session}"},
            **{"origin": self.origin, "ssl": self.tls, "open_timeout": PATIENCE} | options,
            proxy=None,
            max_size=None,
            close_timeout=0,
        ).__enter__()
        self._apply(self.socket.recv(PATIENCE))
        return self

    def refusal(self, **options):
        with pytest.raises(InvalidStatus) as refused:
            self.connect(**options)
        return refused.value.response

    def read(self, seconds=PATIENCE):
        """The next news. A heartbeat can come at any moment of any test, so it is passed over."""
        deadline = monotonic() + seconds
        while (text := self.socket.recv(max(0, deadline - monotonic()))) == HEARTBEAT:
            pass
        return self._apply(text)

    def poll(self):
        return self._apply(self._get(self.address).raise_for_status().text)

    def read_until(self, key):
        while self.cursor != key:
            self.read()

    def read_until_closed(self):
        try:
            while True:
                self.read()
        except ConnectionClosed as closed:
            return closed

    def matches_a_reload(self):
        fresh = Screen(self.url, self.session, tls=self.tls)
        fresh.poll()  # A scene's data is not in the page itself.
        assert self.log[-len(fresh.log) :] == fresh.log
        assert self.panels == fresh.panels
        assert self.drawn == fresh.drawn
        return True

    def close(self):
        if self.socket:
            self.socket.close()

    def _get(self, url):
        headers = {"Cookie": f"sessionid={self.session}"}
        verify = self.tls or False  # Loading the system's certificates is slow.
        return httpx.get(url, headers=headers, verify=verify, trust_env=False, timeout=PATIENCE)

    def _apply(self, text):
        """Unlike a browser, this shows a card twice if it is sent twice."""
        update = json.loads(text)
        self.received.append(update)
        if update.get("reset"):
            self.log = []
        for card in update.get("cards", []):
            found = CARD.search(card["html"])
            if card.get("revised"):
                self.log = [(key, found[0] if key == found[1] else was) for key, was in self.log]
            else:
                self.log.append((found[1], found[0]))
        self.panels |= {panel["id"]: panel["version"] for panel in update.get("panels", [])}
        for panel in update.get("panels", []):
            self.drawn[panel["id"]] = patched(self.drawn.get(panel["id"], ""), panel)
        self.cursor = update.get("cursor", self.cursor)
        return update


def patched(drawn, panel):
    """A panel's content after an update."""

    def completed(html):
        return SLOT.sub(lambda slot: _element(drawn, slot[1]), html)

    if "html" in panel:
        return completed(panel["html"])
    for row in panel["rows"]:
        drawn = drawn.replace(_element(drawn, _attribute(row, "id")), completed(row))
    return drawn


def _element(text, id):
    opening, depth = re.search(rf'<(\w+)[^<>]* id="{re.escape(id)}"', text), 0
    for tag in re.compile(rf"<(/?){opening[1]}\b[^<>]*>").finditer(text, opening.start()):
        depth += -1 if tag[1] else 1
        if not depth:
            return text[opening.start() : tag.end()]
    raise AssertionError(f"{id} is never closed.")


def _inside(element):
    return element[element.index(">") + 1 : element.rindex("<")]


def _attribute(tag, name):
    return re.search(rf' {name}="(.*?)"', tag)[1]
