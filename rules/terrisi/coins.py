"""Gold, silver and copper crowns. Every sum is kept in copper, so change is always exact."""

from typing import Annotated, Literal

from msgspec import Meta, structs

from rules.fields import Record
from rules.words import listed

Coin = Literal["gold", "silver", "copper"]

SILVER = 10
GOLD = 30 * SILVER
WORTH: dict[Coin, int] = {"gold": GOLD, "silver": SILVER, "copper": 1}

MAX_GOLD = 1_000_000
MAX_COPPER = MAX_GOLD * GOLD

Amount = Annotated[int, Meta(ge=0, le=MAX_GOLD)]


class Coins(Record, frozen=True, kw_only=True):
    """A sum as people say it."""

    gold: Amount = 0
    silver: Amount = 0
    copper: Amount = 0

    @classmethod
    def change_for(cls, copper: int) -> "Coins":
        """In the fewest coins."""
        gold, copper = divmod(copper, GOLD)
        silver, copper = divmod(copper, SILVER)
        return cls(gold=gold, silver=silver, copper=copper)

    @property
    def worth(self) -> int:
        return self.gold * GOLD + self.silver * SILVER + self.copper

    def __str__(self) -> str:
        piles = structs.asdict(self).items()
        return listed(f"{number:,} {coin}" for coin, number in piles if number) or "nothing"
