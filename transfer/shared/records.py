"""What must hold of an imported record, sheet or picture beyond its type. See `BadData`."""

from functools import cache
from io import BytesIO
from typing import Any, get_origin

from msgspec import ValidationError, convert, inspect

from campaigns.game import GAMES, Game
from campaigns.viewer import Viewer
from characters.models import Character
from characters.models.character import MAX_IN_SECTION
from journal.images import LONGEST_SIDE, is_shrunk
from journal.models.image import PDF, PDF_MARK
from rules.abilities.plan import Hit, Use
from rules.abilities.results import Ward
from transfer.shared.faults import BadData

# The limit for a number that the rules leave unbounded. Some are used as loop counts.
MODEST = 100_000
LONGEST_TEXT = 2000
LONGEST_NAME = 190  # Of a key on a sheet, which must also fit the XP log's column.
# Undoing, and returning to play, can take a campaign past a limit, but not this many times over.
SLACK = 5

_type_info = cache(inspect.type_info)


def within_reason(record: Any) -> None:
    shape: type = type(record)
    _walk(record, _type_info(shape), "")


def check_sheet(game: Game[Any, Any], name: str, sheet: Any) -> None:
    within_reason(sheet)
    if flaw := game.flaw(sheet):
        raise BadData(f"{name}'s sheet does not fit the game's rules: {flaw}")
    for hit in waiting_hits(sheet):
        _check_ward(game, hit.use)


def waiting_hits(sheet: Any) -> list[Hit]:
    return [blow.hit for blow in getattr(sheet, "blows", ()) if blow.hit]


def _check_ward(game: Game[Any, Any], use: Use) -> None:
    """A ward's fields are plain data, which nothing else reads until the blow lands."""
    if game.system.body and any(isinstance(result, Ward) for result in use.results):
        if use.ward.keys() != {"name", "key"}:
            raise BadData("a blow that waits has a ward that is not a name and a key")
        try:
            convert(use.ward, game.system.body.effect)
        except ValidationError as error:
            raise BadData(f"a blow that waits has a bad ward: {error}") from None


def check_picture(webp: bytes) -> None:
    if not is_shrunk(BytesIO(webp)):
        raise BadData(f"a picture is not WebP of {LONGEST_SIDE} pixels a side or less")


def check_file(content: bytes, ending: str) -> None:
    if ending != PDF:
        check_picture(content)
    elif not content.startswith(PDF_MARK):
        raise BadData("a file is not the PDF that it is named as")


def smoke_test_sheet(viewer: Viewer, character: Character, *, draw: bool = True) -> None:
    campaign, sheet = viewer.campaign, character.sheet
    system, game, house = campaign.system, GAMES[campaign.game], campaign.house
    for ask in (system.condition, system.vitals, system.tracks, game.questions):
        ask(sheet)
    for action in game.actions(house, sheet):
        system.initiative(sheet, action)
    if draw and character.status != Character.Status.DRAFT:
        str(game.panel(viewer, character).html)


def _is_a(value: Any, cls: type) -> bool:
    return isinstance(value, get_origin(cls) or cls)


def _walk(value: Any, kind: inspect.Type, name: str) -> None:
    match kind, value:
        case inspect.Metadata(type=inner), _:
            _walk(value, inner, name)
        case inspect.UnionType(types=options), _:
            for option in options:
                _walk(value, option, name)
        case inspect.StructType(cls=cls, fields=fields), _ if _is_a(value, cls):
            for field in fields:
                _walk(getattr(value, field.name), field.type, field.name)
        case inspect.DictType(value_type=inner, max_length=most), dict():
            most = most or SLACK * MAX_IN_SECTION
            if len(value) > most or any(len(key) > LONGEST_NAME for key in value):
                raise BadData(f"“{name}” holds too much")
            for each in value.values():
                _walk(each, inner, name)
        case inspect.VarTupleType(item_type=inner), tuple():
            if len(value) > SLACK * MAX_IN_SECTION:
                raise BadData(f"“{name}” holds too much")
            for each in value:
                _walk(each, inner, name)
        case inspect.IntType(le=None), int() if abs(value) > MODEST:
            raise BadData(f"“{name}” is too large")
        case inspect.StrType(), str() if len(value) > LONGEST_TEXT:
            raise BadData(f"“{name}” is too long")
