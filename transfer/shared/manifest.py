"""Reading a file's format, version and game, and checking that this server supports them."""

import codecs
import re
from typing import Annotated, Any, TypeVar

import msgspec

from campaigns.game import GAMES
from rules.refusal import Refusal
from transfer.shared.faults import Damaged
from transfer.upgrades.files import VERSION

MANIFEST = "manifest.json"
CAMPAIGN, CHARACTER, PACK = "talishar-campaign", "talishar-character", "talishar-pack"
ELSEWHERE = {
    CAMPAIGN: "That is a whole campaign. Import it from the list of your campaigns.",
    CHARACTER: "That is one character. Import it on a campaign's Characters page.",
    PACK: "That is a pack. Import it on a campaign's Packs page, under Prepare.",
}
# The character that Postgres cannot store, unless its backslash is itself escaped.
NUL = re.compile(rb"(?<!\\)(?>(?:\\\\)*)\\u0000")

T = TypeVar("T")


class Label(msgspec.Struct, kw_only=True):
    """The fields that every version will keep."""

    format: str
    version: Annotated[int, msgspec.Meta(ge=1)]
    game: str


def foreign(wanted: str) -> Refusal:
    what = wanted.removeprefix("talishar-")
    return Refusal(f"That is not a {what} exported from Talishar.")


def insist_readable(content: bytes, wanted: str) -> Label:
    try:
        label = decode(content, Label, "")
    except Damaged:
        raise foreign(wanted) from None
    if label.format != wanted:
        raise Refusal(ELSEWHERE[label.format]) if label.format in ELSEWHERE else foreign(wanted)
    if label.version > VERSION:
        raise Refusal("That file is from a newer Talishar. Ask the host to upgrade this one.")
    if label.game not in GAMES:
        raise Refusal(f"That file is for “{label.game[:40]}”, a game that this server lacks.")
    return label


def decode(content: bytes, shape: type[T], where: str) -> T:
    if b"\\u0000" in content and NUL.search(content):
        raise Damaged(f"{where} holds a null character")
    try:
        return msgspec.json.decode(content.removeprefix(codecs.BOM_UTF8), type=shape)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise Damaged(f"{where}: {error}") from None
    except RecursionError:
        raise Damaged(f"{where} is nested too deeply") from None


def indented(value: Any) -> bytes:
    return msgspec.json.format(msgspec.json.encode(value)) + b"\n"
