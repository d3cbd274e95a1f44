"""Six people at one table, who play by what their screens show."""

import asyncio
import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import NamedTuple, Self

from talishar_site.benchmark.browser import PATIENCE_SECONDS, Browser
from talishar_site.benchmark.seeding import Seeded, logged_since
from talishar_site.benchmark.servers import Server

ATTACK = re.compile(r'characters/(\w+)/attack/\?targets=(\w+)"')


class TimedMove(NamedTuple):
    kind: str
    by: Browser
    url: str
    form: dict[str, str]


class Group:
    def __init__(self, server: Server, table: Seeded) -> None:
        self.table = table
        self.screens = [Browser(server, table, seat) for seat in table.seats]
        self.rm, self.player = self.screens[:2]
        self._checked = False

    async def __aenter__(self) -> Self:
        await asyncio.gather(*(screen.connect() for screen in self.screens))
        return self

    async def __aexit__(self, *error: object) -> None:
        await asyncio.gather(*(screen.hang_up() for screen in self.screens))

    def check(self, by: Browser, character: str) -> TimedMove:
        form = {"track": "perception", "audience": "public"}
        return TimedMove("check", by, by.url("talishar-check", character), form)

    def next_move(self) -> TimedMove | None:
        """Whoever's turn it is makes a check, and then attacks. None once the fight is decided."""
        prompts = self.rm.turn
        if not (choices := ATTACK.findall(prompts)):
            url = self.rm.url("round-new")
            goes_on = url in prompts and self.rm.url("fight-end", self.table.fight) not in prompts
            return TimedMove("round", self.rm, url, {}) if goes_on else None
        attacker, target = choices[len(self.rm.cards) % len(choices)]
        by = next((screen for screen in self.screens if screen.character == attacker), self.rm)
        self._checked = by is not self.rm and not self._checked
        if self._checked:
            return self.check(by, attacker)
        form = {"action": self.table.attacks[attacker], "targets": target}
        return TimedMove("attack", by, by.url("talishar-attack", attacker), form)

    async def make(self, move: TimedMove) -> float:
        """Seconds from the POST until the last screen has its card, which comes with the panels."""
        async with asyncio.timeout(PATIENCE_SECONDS):
            sent = await move.by.post(move.url, move.form)
            return max([await screen.arrivals.get() for screen in self.screens]) - sent

    def lost(self) -> int:
        """Cards that any screen lacks, has twice or has out of order, by the database's log."""
        log = logged_since(self.table)
        return sum(differences(log, screen.cards) for screen in self.screens)


def differences(log: Sequence[str], shown: Sequence[str]) -> int:
    edits = SequenceMatcher(None, log, shown, autojunk=False).get_opcodes()
    return sum(max(j - i, m - k) for edit, i, j, k, m in edits if edit != "equal")
