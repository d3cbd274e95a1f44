"""Shops, with the stock that they had before anyone bought or sold. They arrive closed."""

from collections.abc import Collection, Iterator, Sequence

from django.db.models import QuerySet
from msgspec import structs

from campaigns.writing import Action
from play.models import Store
from play.trade.shops import MAX_SHOPS
from rules.fields import Name
from rules.shops import Shop
from transfer.packs.kinds import unplayed
from transfer.packs.kinds.base import Change, Kind, rename, track
from transfer.packs.pieces import Keys, Piece


class ShopPiece(Piece, kw_only=True):
    name: Name
    goods: Shop


class Shops(Kind[ShopPiece]):
    slug, noun, piece, model, most = "shops", "shop", ShopPiece, Store, MAX_SHOPS

    def rows(self) -> QuerySet[Store]:
        return self.campaign.stores.shops()

    def read(self, keys: Collection[str]) -> Iterator[ShopPiece]:
        # A deal has a customer in its cast, and the RM's own changes have nobody.
        rows = self.rows().filter(key__in=keys)
        for row in unplayed.rewound(self.campaign, rows, lambda cast, changes: bool(cast)):
            yield ShopPiece(key=row.key, name=row.name, goods=row.goods)

    def translated(self, piece: ShopPiece, keys: Keys) -> ShopPiece:
        wares = ((place.partition(":"), left) for place, left in piece.goods.stock.items())
        stock = {f"{kind}:{keys.thing_key(kind, key)}": left for (kind, _, key), left in wares}
        return structs.replace(piece, goods=Shop(piece.goods.markup, stock))

    def write(self, action: Action, changes: Sequence[Change[ShopPiece]]) -> None:
        rows = self.stored(action, changes)
        for change in changes:
            shop = rows[change.piece.key]
            rename(shop, change.piece.name)
            if change.is_stranger or not change.was:
                shop.status = Store.Status.CLOSED
            shop.goods = change.carried("goods", change.was and shop.goods, Shop)
        track(action, rows.values())
