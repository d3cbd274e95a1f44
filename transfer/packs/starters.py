"""The starter set as a pack, and clearing away what nobody uses of it."""

from campaigns.commands import Command
from campaigns.game import GAMES
from campaigns.log.events import EntryKind
from campaigns.models import Audience, Campaign
from campaigns.writing import Action
from characters import catalogue, catalogue_edits
from rules.refusal import Refusal
from rules.report import Report
from rules.words import count
from transfer.packs import usage
from transfer.packs.kinds.base import Files
from transfer.packs.kinds.things import ThingPiece, Things
from transfer.packs.pieces import About, Needs, Pack


def starter_pack(slug: str, *, only_essentials: bool = False) -> Pack:
    game, nowhere = GAMES[slug], Campaign(game=slug)
    pieces = [
        ThingPiece.of(catalogue.item_for(nowhere, thing, starter=True), thing)
        for thing in game.starter
    ]
    chosen = [piece for piece in pieces if not only_essentials or piece.place in game.essentials]
    return Pack(About(title="The starter set"), slug, {Things.slug: chosen})


class RemoveUnusedStarters(Command, tag="catalogue.remove_unused_starters"):
    """Whatever the rules need stays, and so does whatever a thing that stays refers to."""

    def run(self, action: Action) -> None:
        things = Things(action.viewer, Files())
        items = {item.key: item for item in things.rows().filter(starter=True)}
        essentials = {things.places.get(place, "") for place in things.game.essentials}
        needs = Needs(things.places)
        needs.needed |= usage.needed(action.viewer, items.keys()) | essentials
        while staying := needs.needed & items.keys():
            for key in staying:
                things.translated(things.packed(items.pop(key)), needs)
        if not items:
            raise Refusal("Every starter thing that is left is in use, or is needed by the rules.")
        catalogue_edits.remove(action, list(items.values()))
        report = Report(f"Removed from the catalogue: {count(len(items), 'unused starter thing')}.")
        action.log(EntryKind.CATALOGUE, report, audience=Audience.SECRET)
