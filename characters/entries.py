"""A catalogue item as the RM reads it: a creature's stat block, or a short entry for the rest."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from django.urls import reverse
from django.utils.safestring import SafeString
from msgspec import inspect

from campaigns.game import CREATURE, GAMES, Game, Stat
from campaigns.viewer import Viewer
from characters import stat_blocks
from characters.models import Item
from common import jinja
from rules.abilities.model import Ability
from rules.belongings import SHELVES, Lot
from rules.creatures import Shelves
from rules.effects import EFFECT, Effect
from rules.fields import Record
from rules.refusal import Refusal
from rules.things import Ref
from rules.words import listed, minus

TEMPLATE = "characters/stat_block.jinja"
# These fields are in an entry's heading, its sentences or its price.
SAID_ALREADY = {
    *Ability.__struct_fields__,
    "resistances",
    "worn",
    "free",
    "refills",
    "price",
    "coin",
} - {"roll"}


class Entry(NamedTuple):
    name: str
    description: str
    facts: list[Stat]
    says: str
    gives: list[stat_blocks.Given]


def drawn(viewer: Viewer, item: Item, shelves: Shelves, *, linked: bool = False) -> SafeString:
    """If it is `linked`, its name leads to its own view."""
    campaign, game = viewer.campaign, GAMES[viewer.campaign.game]
    record = shelves[item.kind][item.thing]
    url = reverse("item", args=[campaign.pk, item.kind, item.key]) if linked else ""
    entry = Entry(item.name, getattr(record, "description", ""), [], "", [])
    if item.kind == CREATURE and game.figures:
        try:
            block = stat_blocks.of_creature(viewer, record, shelves)
        except Refusal as refusal:  # It names something that has left the catalogue.
            entry = entry._replace(says=str(refusal))
        else:
            block = block._replace(use_url=reverse("creature-act", args=[campaign.pk, item.key]))
            return jinja.macro(f"{TEMPLATE}#stat_block", block, url)
    elif isinstance(record, Effect):
        terms = record.terms or "words alone"
        entry = entry._replace(says=f"{record.duration.capitalize()}: {terms}.")
    else:
        entry = entry._replace(
            facts=list(_facts(game, item.kind, record)),
            says=Lot(item.kind, item.key, record).does_with(shelves[EFFECT]),
            gives=stat_blocks.given_by(record, shelves[EFFECT])
            if isinstance(record, Ability)
            else [],
        )
    return jinja.macro(f"{TEMPLATE}#entry", entry, url)


def _facts(game: Game[Any, Any], kind: str, record: Any) -> Iterator[Stat]:
    """The fields that its list shows, and any other that is not as usual. Zeros are left out."""
    listing = game.kind(kind)
    assert listing is not None
    for name, label, value, is_usual in _fields(record):
        if name not in SAID_ALREADY and (name in listing.columns or not is_usual):
            yield Stat(label, value)
    if kind in SHELVES and (trade := game.system.trade) and (price := trade.cost(record)):
        yield Stat("Price", trade.spelled(price))


def _fields(record: Record) -> Iterator[tuple[str, str, str, bool]]:
    """Each name and label, the value in words, and whether that is the default."""
    info = inspect.type_info(type(record))
    assert isinstance(info, inspect.StructType)
    for field in info.fields:
        value, extra = getattr(record, field.name), getattr(field.type, "extra", None) or {}
        if value and not extra.get("internal"):
            title = (getattr(field.type, "extra_json_schema", None) or {}).get("title")
            label = title or field.name[:1].upper() + field.name[1:].replace("_", " ")
            options = extra.get("options") or {}
            said = options[value] if options and value in options else _said(value)
            yield field.name, label, said, value == field.default


def _said(value: Any) -> str:
    match value:
        case bool():
            return "yes"
        case int():
            return minus(value)
        case tuple():
            return listed(map(_said, value))
        case Record() if not isinstance(value, Ref):
            return " ".join(said for _, _, said, _ in _fields(value))
    return str(value)
