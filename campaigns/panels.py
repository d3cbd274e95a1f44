"""Pieces of a page that are kept up to date while it is open."""

from typing import Any, ClassVar, NamedTuple, Protocol, Self

import msgspec
from django.utils.safestring import SafeString

from campaigns.rows import Row, version_of


class CampaignLike(Protocol):
    """Importing `Campaign` would be circular: models import games, which import panels."""

    @property
    def pk(self) -> int: ...

    @property
    def game(self) -> str: ...


class Panel(msgspec.Struct, kw_only=True, dict=True, eq=False):
    """Its fields are all that its template is given, so they hold only what the viewer may see."""

    template: ClassVar[str]
    campaign_id: int
    game: str

    @classmethod
    def within(cls, campaign: CampaignLike, **fields: Any) -> Self:
        return cls(campaign_id=campaign.pk, game=campaign.game, **fields)

    @property
    def id(self) -> str:
        raise NotImplementedError

    @property
    def row(self) -> Row:
        return Row(self.id, self.template.format(game=self.game), self)

    @property
    def version(self) -> str:
        return version_of(self.row.versions())

    @property
    def html(self) -> SafeString:
        return SafeString(self.row.html({}))


class Patch(NamedTuple):
    """Stands for a panel in which a command can have changed nothing but these rows."""

    id: str
    rows: list[Row]
