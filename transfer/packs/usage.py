"""Which rows a campaign relies on, so that none of them is taken away."""

from collections.abc import Collection

from django.db.models import Q

from campaigns.game import CREATURE
from campaigns.viewer import Viewer
from characters.loading import with_sheets
from characters.models import Character
from play.models import Store
from rules import belongings
from rules.shops import Shop
from scenes.models import Token
from transfer.packs.kinds.base import Files
from transfer.packs.kinds.sheets import Sheets
from transfer.packs.kinds.things import Things, with_references
from transfer.packs.pieces import Needs


def needed(rm: Viewer, apart_from: Collection[str]) -> set[str]:
    """The keys of the rows that are held, sold, placed or linked to by any but these rows."""
    campaign, things, sheets = rm.campaign, Things(rm, Files()), Sheets(rm.campaign)
    needs = Needs(things.places)
    for piece in things.read(things.present.keys() - apart_from):
        things.translated(piece, needs)
    fights = list(campaign.encounters.unfinished().exclude(key__in=apart_from))
    fighters = {key: each for fight in fights for key, each in fight.fight.combatants.items()}
    for key, fighter in fighters.items():
        needs.row(key)
        needs.thing_key(CREATURE, fighter.creature)
    present = ~Q(kind=Character.Kind.CREATURE) | Q(key__in=fighters)
    characters = campaign.characters.existing().filter(present).exclude(key__in=apart_from)
    for character in with_sheets(campaign, characters.order_by()):
        sheets.rekeyed(character.sheet, needs)
        needs.row(character.portrait)
        for section in (each for each in things.game.sections if each.named_after):
            label = getattr(getattr(character.sheet, section.field), section.named_after)
            needs.row(things.named(section.named_after, label))
    for store in campaign.stores.filter(void=False).exclude(key__in=apart_from):
        for place in _places(store, needs):
            kind, _, key = place.partition(":")
            needs.thing_key(kind, key)
    scenes = campaign.scenes.existing().exclude(key__in=apart_from)
    tokens = Token.objects.filter(scene__in=scenes, removed=False).exclude(fight__in=apart_from)
    links = campaign.links.exclude(source__in=apart_from)
    targets = {*links.values_list("target", flat=True), *tokens.values_list("leads_to", flat=True)}
    staged = campaign.scenes.filter(fights__overlap=[fight.key for fight in fights])
    counters = campaign.shared_counters.filter(void=False).exclude(key__in=apart_from)
    return {
        *needs.needed,
        *(target.partition(":")[2] for target in targets),
        *tokens.exclude(character=None).values_list("character__key", flat=True),
        *staged.values_list("key", flat=True),
        *counters.values_list("page", flat=True),
    }


def _places(store: Store, needs: Needs) -> list[str]:
    if isinstance(goods := store.goods, Shop):
        return list(goods.stock)
    return [lot.original for lot in belongings.lots(with_references(goods, needs)).values()]
