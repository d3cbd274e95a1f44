"""The starter set as a pack, and finding what nobody uses of it."""

from campaigns.game import GAMES
from campaigns.models import Campaign
from characters import catalogue
from transfer.packs import usage
from transfer.packs.kinds.base import Files
from transfer.packs.kinds.things import ThingPiece, Things
from transfer.packs.pieces import About, Needs, Pack
from transfer.shared.seats import seated_rm


def starter_pack(slug: str, *, only_essentials: bool = False) -> Pack:
    game, nowhere = GAMES[slug], Campaign(game=slug)
    pieces = [
        ThingPiece.of(catalogue.item_for(nowhere, thing, starter=True), thing)
        for thing in game.starter
    ]
    chosen = [piece for piece in pieces if not only_essentials or piece.place in game.essentials]
    return Pack(About(title="The starter set"), slug, {Things.slug: chosen})


def unused(rm_id: int) -> list[str]:
    """The keys of the starter things that can go. It reads every sheet, so run it as a heavy job.

    Whatever the rules need stays, and so does whatever a thing that stays refers to.
    """
    things = Things(rm := seated_rm(rm_id), Files())
    items = {item.key: item for item in things.rows().filter(starter=True)}
    essentials = {things.places.get(place, "") for place in things.game.essentials}
    needs = Needs(things.places)
    needs.needed |= usage.needed(rm, items.keys()) | essentials
    while staying := needs.needed & items.keys():
        for key in staying:
            things.translated(things.packed(items.pop(key)), needs)
    return list(items)
