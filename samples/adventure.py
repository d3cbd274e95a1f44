"""The sample adventure as a pack, ready to run with one's own players. Nobody has played it."""

from collections.abc import Iterator, Sequence
from typing import Any

from campaigns.game import CREATURE, GAMES, HAZARD, SampleFight
from campaigns.log.changes import as_json
from campaigns.models import new_key
from campaigns.viewer import Viewer
from characters import catalogue
from characters.npcs import creature_sheet
from play.trade.wares import wares_of
from rules.fields import key_for
from rules.shops import Shop
from samples import counters, journal, maps
from scenes.grid import Grid
from transfer.packs.kinds.base import Files
from transfer.packs.kinds.counters import CounterPiece, Counters
from transfer.packs.kinds.fights import Copy, Fighter, FightPiece, Fights
from transfer.packs.kinds.pages import PagePiece, Pages
from transfer.packs.kinds.pictures import PicturePiece, Pictures
from transfer.packs.kinds.scenes import Marker, ScenePiece, Scenes, Spot
from transfer.packs.kinds.shops import ShopPiece, Shops
from transfer.packs.pieces import About, Pack

CELLAR = [(19.5, 4.5), (20.5, 3.5), (20.5, 5.5)]  # In the yard's cells.

OPENING = """\
{errand} Run it in this order.

1. Show [[Who lights the tower?]] and [[The way ahead]], and let the party stock up at [[{shop}]].
2. At the ford they meet [[The ferrywoman]], and then trouble: [[{road}]].
3. Call for a roll or two as they follow the road on [[The country]].
4. [[{yard}]] is what waits outside [[The old tower]], whose page runs the rest of the night.
"""


def adventure(rm: Viewer) -> Pack:
    """For a campaign that has the starter set, whose creatures and wares it uses."""
    game, files = GAMES[rm.campaign.game], Files()
    sample, shelves = game.sample, catalogue.shelves(rm)
    sketch = PicturePiece(key=new_key(), file=files.add(journal.sketch))
    pages = list(_pages(rm, f"image:{sketch.key}", next(iter(shelves[HAZARD].values())).name))
    width, height = maps.at(maps.COLUMNS, maps.ROWS)
    yard = ScenePiece(key=new_key(), name="The yard", width=width, height=height)
    yard.file, yard.grid = files.add(maps.painted_yard), Grid(cell=maps.CELL)
    road, outside, cellar = sample.fights
    fights = [
        _fight(rm, road),
        _fight(rm, outside, yard.key, maps.FOES),
        _fight(rm, cellar, yard.key, CELLAR),
    ]
    wares = wares_of(rm.campaign, secret=False).values()
    trade = game.system.trade
    sold = (lot.place for lot in wares if trade and trade.cost(lot.thing) and not lot.cursed)
    shop = ShopPiece(key=new_key(), name=sample.shop, goods=Shop(5, dict.fromkeys(sold)))
    clocks = [
        CounterPiece(key=new_key(), name=each.name, counter=each)
        for each in (counters.FOOD, counters.PLAN)
    ]
    pieces: dict[str, list[Any]] = {
        Pictures.slug: [sketch],
        Pages.slug: pages,
        Scenes.slug: [yard, _country(sketch, yard, pages)],
        Fights.slug: fights,
        Shops.slug: [shop],
        Counters.slug: clocks,
    }
    about = About(title=sample.name, author="Talishar", licence="MIT")
    return Pack(about, rm.campaign.game, pieces, files.readers)


def _pages(rm: Viewer, sketch: str, hazard: str) -> Iterator[PagePiece]:
    sample = GAMES[rm.campaign.game].sample
    road, yard, cellar = (fight.name for fight in sample.fights)
    opening = OPENING.format(errand=sample.errand, shop=sample.shop, road=road, yard=yard)
    yield PagePiece(key=new_key(), name="Start here", body=opening)
    for path, kind, body, secret in (
        journal.way_ahead(sketch),
        journal.ferrywoman("one of the party"),
        journal.quest(sample, "the party", is_begun=False),
        journal.STAIR,
        journal.tower(sample, cellar, hazard),
    ):
        folder, _, title = path.rpartition("/")
        yield PagePiece(
            key=new_key(), name=title, folder=folder, kind=kind.value, body=body, secret=secret
        )


def _country(sketch: PicturePiece, yard: ScenePiece, pages: list[PagePiece]) -> ScenePiece:
    places = (f"page:{page.key}" for page in pages if page.kind == "place")
    pins = zip([f"scene:{yard.key}", *places], maps.PINS, strict=True)
    return ScenePiece(
        key=new_key(),
        name="The country",
        width=journal.SKETCH_SIZE[0],
        height=journal.SKETCH_SIZE[1],
        file=sketch.file,
        grid=maps.MILES,
        tokens={new_key(): Marker(x=x, y=y, leads_to=target) for target, (x, y) in pins},
    )


def _fight(
    rm: Viewer, plan: SampleFight, scene: str = "", cells: Sequence[tuple[float, float]] = ()
) -> FightPiece:
    shelves, fighters, spots = catalogue.shelves(rm), dict[str, Fighter](), iter(cells)
    for name, number in (plan.foes | ({plan.hidden: 1} if plan.hidden else {})).items():
        creature = shelves[CREATURE][key_for(name)]
        sheet = as_json(creature_sheet(rm.campaign, creature, shelves))
        for label in [f"{name} {n + 1}" for n in range(number)] if number > 1 else [name]:
            copy = Copy(name=label, creature=creature.key, copy_of=name, sheet=sheet)
            fighters[label] = Fighter(order=len(fighters), copy=copy, hidden=name == plan.hidden)
            if scene:
                x, y = maps.at(*next(spots))
                fighters[label].spot = Spot(x=x, y=y)
    return FightPiece(key=new_key(), name=plan.name, scene=scene, fighters=fighters)
