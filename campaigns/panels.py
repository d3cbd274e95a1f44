"""Pieces of a page that are kept up to date while it is open."""

from collections.abc import Callable
from functools import lru_cache
from hashlib import sha256
from threading import Lock
from typing import Any, ClassVar, Protocol, Self

import msgspec
from cachetools import LRUCache, cached
from django.utils.functional import cached_property
from django.utils.safestring import SafeString

from common import jinja, sections

MOST_KEPT = 2**20  # Characters of pieces, in each process.


class CampaignLike(Protocol):
    """Importing `Campaign` would be circular: models import games, which import panels."""

    @property
    def pk(self) -> int: ...

    @property
    def game(self) -> str: ...


class Panel(msgspec.Struct, kw_only=True, dict=True, eq=False):
    """Its fields are all that its template is given, so they hold only what the viewer may see.

    Equal fields give equal HTML. A panel is therefore rendered once for everyone who sees it
    alike, and is sent only to screens that show another version.
    """

    template: ClassVar[str]
    campaign_id: int
    game: str

    @classmethod
    def within(cls, campaign: CampaignLike, **fields: Any) -> Self:
        return cls(campaign_id=campaign.pk, game=campaign.game, **fields)

    @property
    def id(self) -> str:
        raise NotImplementedError

    @cached_property
    def version(self) -> str:
        fields = msgspec.json.encode([self.template, self.id, self], order="deterministic")
        return sha256(fields).hexdigest()[:24]

    @property
    def html(self) -> SafeString:
        return _render(self)

    @property
    def divided(self) -> sections.Divided:
        return _divide(self)

    def __hash__(self) -> int:
        return hash(self.version)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Panel) and self.version == other.version


@lru_cache(maxsize=256)
def _render(panel: Panel) -> SafeString:
    return jinja.draw(panel.template.format(game=panel.game), panel=panel)


@lru_cache(maxsize=16)
def _divide(panel: Panel) -> sections.Divided:
    return sections.divided(panel.html)


@cached(LRUCache(MOST_KEPT, len), key=lambda facts, draw: facts, lock=Lock())
def piece(facts: bytes, draw: Callable[[], str]) -> str:
    """Cache the HTML of part of a panel, under the `facts` that it shows."""
    return draw()
