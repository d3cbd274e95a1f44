"""A campaign to be swept, and the names by which an attempt refers to its rows."""

from dataclasses import dataclass
from typing import Any, Literal

from campaigns.models import Campaign, Member
from talishar_site.benchmark.sweep import furnishing, growing
from talishar_site.benchmark.sweep.sizes import Sizes

Role = Literal["RM", "player"]
ROLES: tuple[Role, ...] = ("RM", "player")


@dataclass(frozen=True, eq=False)
class World:
    """Worlds of one game have the same names, so what works in one can be sent in another."""

    campaign: Campaign
    seats: dict[Role, Member]
    named: dict[str, Any]

    @classmethod
    def of(cls, game: str, sizes: Sizes) -> "World":
        stage, early = furnishing.begin(game)
        growing.grow(stage, early, sizes)
        named = early | furnishing.finish(stage, early)
        return cls(stage.campaign, {"RM": stage.rm, "player": stage.players[0]}, named)

    def knows(self, value: Any) -> bool:
        try:
            self.resolve(value)
        except KeyError:
            return False
        return True

    def resolve(self, value: Any) -> Any:
        """With what each name, such as "$hero", stands for here."""
        match value:
            case str() if value.startswith("$"):
                return self.named[value[1:]]
            case list():
                return [self.resolve(each) for each in value]
            case dict():
                return {self.resolve(key): self.resolve(each) for key, each in value.items()}
        return value
