"""The references in a Markdown text."""

import re

from campaigns.models.tracked import KEY_LENGTH
from transfer.packs.pieces import Keys

BY_KEY = re.compile(rf"\b([a-z]{{1,20}}):([a-z0-9]{{{KEY_LENGTH}}})\b")
PAGE = "page"


def target(target_id: str, keys: Keys, *, is_needed: bool = False) -> str:
    """A link's `kind:key`, or a blank if it leads nowhere. A page can do without other pages."""
    kind, _, key = target_id.partition(":")
    key = keys.linked(key) if kind == PAGE and not is_needed else keys.row(key)
    return key and f"{kind}:{key}"


def translated(text: str, keys: Keys) -> str:
    """With the links that spell out a key, as a picture's does, passed through `keys`."""
    return BY_KEY.sub(lambda found: target(found[0], keys) or found[0], text)
