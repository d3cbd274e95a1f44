"""A map of 8,000 pixels: sending it, moving a token on it, revealing a room, and a first view."""

import asyncio
import json
import re
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import product
from statistics import median
from time import perf_counter
from typing import Any

import pyvips
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from uvloop import run

from campaigns.commands import execute
from campaigns.models import Member
from campaigns.viewer import Viewer
from scenes.lifecycle import ShowScene
from scenes.models import Scene, Token
from scenes.pyramid import Tile
from scenes.tokens import SetFightScene
from scenes.tools import PaintFog
from talishar_site.benchmark import rolls, servers
from talishar_site.benchmark.browser import PATIENCE_SECONDS, Browser, Failure, multipart
from talishar_site.benchmark.group import Group, TimedMove
from talishar_site.benchmark.plan import Figures, Plan
from talishar_site.benchmark.seeding import Seat, Seeded
from talishar_site.benchmark.servers import Server

SQUARES, ROOM_SQUARES = 56, 6  # Across the map, and across a room.
ROOMS = 12
CONNECTIONS = 6  # That a browser opens to one server.
DATA = re.compile(r">(.*)</script>", re.DOTALL)


class Onlooker(Browser):
    """A client that also follows token moves and fog, as static/js/scenes does."""

    def __init__(self, server: Server, table: Seeded, seat: Seat) -> None:
        super().__init__(server, table, seat)
        self.moved: asyncio.Queue[float] = asyncio.Queue()
        self.fog_changed = asyncio.Event()

    @property
    def fog(self) -> dict[str, str]:
        return dict(json.loads(DATA.findall(self.panels["scene-ground"].html or "")[0])["fog"])

    def tile(self, scene: Scene, name: str, version: str = "") -> int:
        url = reverse("scene-tile", args=[scene.campaign_id, scene.key, *Tile.named(name)])
        return self.fetch(f"{url}?fogged={version}").size

    def _apply(self, message: Any) -> None:
        if message.startswith('{"flash"'):
            self.moved.put_nowait(perf_counter())
            return
        was = self.panels.get("scene-ground")
        super()._apply(message)
        if was and self.panels["scene-ground"] != was:
            self.fog_changed.set()


def scenes(plan: Plan) -> Figures:
    [table] = plan.seed(1)
    plan.say("Sending a map, revealing it and moving on it")
    picture = _battle_map(plan.side)
    with servers.talishar() as server, servers.floor() as floor:
        screens = [Onlooker(server, table, seat) for seat in table.seats]
        seconds = _send(screens[0], picture)
        rm = Viewer(Member.objects.get(campaign=table.campaign_id, is_rm=True))
        scene: Scene = execute(rm, ShowScene(rm.campaign.scenes.get().key)).value
        execute(rm, SetFightScene(rm.campaign.fight, scene.key))
        # One of the five players has a second screen.
        players = [Onlooker(server, table, seat) for seat in (*table.seats[1:], table.seats[1])]
        reveals = run(_reveal_rooms(screens[0], players, scene))
        execute(rm, PaintFog(scene.key, revealing=True, shape="all"))
        own = scene.tokens.get(character__key=table.seats[1].character)
        moves, floors = run(_move(screens, Group(floor, table), own, plan.repeats))
        size = _first_view(screens[1], scene)
    return {
        "move_vs_floor": median(moves) / median(floors),
        "move_ms": 1000 * median(moves),
        "reveal_ms": 1000 * median(reveals),
        "scene_kb": size / 1000,
        "map_s": seconds,
        "map_mb": len(picture) / 10**6,
    }


def _battle_map(side: int) -> bytes:
    """Grain of every size, so that no zoom compresses better than a painted map does."""
    part = side // 4
    bands = []
    for band, mean in enumerate((120, 130, 90)):
        layers = [
            pyvips.Image.gaussnoise(*[part // grain + 1] * 2, mean=0, sigma=11, seed=seed)
            .resize(grain, kernel="linear")
            .crop(0, 0, part, part)
            for grain, seed in ((1, 1), (3, 2), (8, 3), (24, 4), (64, 5 + band))
        ]
        bands.append(pyvips.Image.sum(layers) + mean)
    patch = bands[0].bandjoin(bands[1:]).cast("uchar").copy_memory()
    return bytes(patch.replicate(4, 4).copy(interpretation="srgb").jpegsave_buffer(Q=88))


def _send(rm: Browser, picture: bytes) -> float:
    upload = SimpleUploadedFile(f"barrow {SQUARES}x{SQUARES}.jpg", picture)
    return rm.fetch(rm.url("scene-new"), multipart(name="The barrow", picture=upload)).seconds


async def _reveal_rooms(rm: Browser, players: list[Onlooker], scene: Scene) -> list[float]:
    """Half of them look at the picture's own pixels, and half from one level further out."""
    times, cell, loop = [], scene.grid.cell, asyncio.get_running_loop()

    async def catch_up(player: Onlooker, z: int, had: dict[str, str]) -> None:
        await player.fog_changed.wait()
        player.fog_changed.clear()
        new = [each for each in player.fog.items() - had.items() if Tile.named(each[0]).z == z]
        if not new:
            raise Failure("A reveal changed no tile.")
        fetches = [partial(player.tile, scene, name, version) for name, version in new]
        await asyncio.gather(*(loop.run_in_executor(pool, fetch) for fetch in fetches))

    with ThreadPoolExecutor(CONNECTIONS * len(players)) as pool:
        await asyncio.gather(*(each.connect() for each in (rm, *players)))
        for room in range(ROOMS):
            x, y = (round((1 + (ROOM_SQUARES + 1) * n) * cell) for n in divmod(room, 4))
            side = str(round(ROOM_SQUARES * cell))
            waits = [
                catch_up(player, max(0, scene.pyramid.depth - n % 2), player.fog)
                for n, player in enumerate(players)
            ]
            form = {"x": str(x), "y": str(y), "width": side, "height": side}
            async with asyncio.timeout(PATIENCE_SECONDS):
                sent = await rm.post(rm.url("scene-reveal", scene.key), form)
                await asyncio.gather(*waits)
            times.append(perf_counter() - sent)
        await asyncio.gather(*(each.hang_up() for each in (rm, *players)))
    return times


async def _move(
    screens: list[Onlooker], bare: Group, token: Token, repeats: int
) -> tuple[list[float], list[float]]:
    """Time token moves, alternating with the floor server. The first moves only warm up."""
    by = screens[1]
    url, moves, floors = by.url("token-move", token.scene.key, token.key), [], []
    await asyncio.gather(*(screen.connect() for screen in screens))
    async with bare, asyncio.timeout(PATIENCE_SECONDS):
        for step in range(4 * repeats):
            form = {"x": str(round(step % SQUARES * token.scene.grid.cell)), "y": "0", "once": ""}
            sent = await by.post(url, form)
            moves.append(max([await screen.moved.get() for screen in screens]) - sent)
            await asyncio.sleep(rolls.PAUSE_SECONDS)
            floors.append(await bare.make(TimedMove("move", bare.rm, url, form)))
            await asyncio.sleep(rolls.PAUSE_SECONDS)
    await asyncio.gather(*(screen.hang_up() for screen in screens))
    return moves[repeats:], floors[repeats:]


def _first_view(phone: Onlooker, scene: Scene) -> int:
    """The table, the map's code and data, and the whole map at 1,024 pixels, with none in fog."""
    z = min(1, scene.pyramid.depth)
    wanted = [Tile(z, x, y) for x, y in product((0, 1), repeat=2)]
    tiles = sum(phone.tile(scene, str(tile)) for tile in wanted if scene.pyramid.has(tile))
    return rolls.first_visit_bytes(phone) + phone.fetch(phone.url("updates")).size + tiles
