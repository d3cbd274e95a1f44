from collections.abc import Callable
from typing import Any, Self

import msgspec

from campaigns.game import GAMES
from campaigns.panels import Panel, piece
from campaigns.viewer import Viewer
from characters import edit_rights
from characters.effect_labels import Chip, chips
from characters.models import Character
from rules import effects
from rules.belongings import SHELVES, Lot
from rules.clock import day_of
from rules.system import Condition


class SheetPanel(Panel, kw_only=True):
    """A whole sheet, for someone who holds it. A game's subclass adds derived values."""

    template = "games/{game}/sheet.jinja"
    key: str
    name: str
    kind: str
    status: str
    portrait: str
    notes: str
    sheet: Any
    effects: tuple[Chip, ...]
    house: Any
    day: int
    is_rm: bool
    may_edit_numbers: bool

    @classmethod
    def of(cls, viewer: Viewer, character: Character) -> Self:
        campaign = viewer.campaign
        return cls.within(
            campaign,
            key=character.key,
            name=character.name,
            kind=character.kind,
            status=character.status,
            portrait=character.portrait,
            notes=character.notes,
            sheet=character.sheet if viewer.is_rm else effects.in_the_open(character.sheet),
            effects=chips(viewer, character),
            house=campaign.house,
            day=day_of(campaign.clock),
            is_rm=viewer.is_rm,
            may_edit_numbers=viewer.may_edit_numbers,
        )

    @property
    def id(self) -> str:
        return f"sheet-{self.key}"

    def kept(self, *facts: object, caller: Callable[[], str]) -> str:
        """Caches a `{% call %}` block. `facts` must include every value that the block shows."""
        whose = self.campaign_id, self.game, self.key, self.status
        seen_as = self.is_rm, self.may_edit_numbers
        return piece(msgspec.json.encode([whose, seen_as, facts]), caller)

    @property
    def trades(self) -> bool:
        return GAMES[self.game].system.trade is not None and self.status != "draft"

    def is_plain(self, field: str, thing: Any) -> bool:
        """Whether the thing has no numbers, so that its holder may always edit it."""
        section = GAMES[self.game].section(field)
        return section is not None and edit_rights.is_plain(section, thing)

    @staticmethod
    def place_of(field: str, key: str) -> str:
        """How trade commands name this thing, or blank if it cannot be given away."""
        return next((f"{kind}:{key}" for kind, shelf in SHELVES.items() if shelf == field), "")

    @staticmethod
    def remarks(thing: Any) -> str:
        """What a weapon, a piece of armour or some gear does, and its description."""
        shot = getattr(thing, "ammunition", "") and f"Shoots {thing.ammunition}"
        does = (f"{each}." for each in (Lot("", "", thing).does, shot) if each)
        return " ".join([*does, getattr(thing, "description", "")]).strip()

    @staticmethod
    def is_used_up(gear: Any) -> bool:
        """Whether to offer Use: the gear has an effect, or there are several, as with torches."""
        lot = Lot("gear", "", gear)
        return not lot.cursed and lot.quantity > 0 and (bool(lot.does) or lot.quantity > 1)

    @property
    def condition(self) -> Condition:
        return GAMES[self.game].system.condition(self.sheet)

    @property
    def referee(self) -> str:
        return GAMES[self.game].system.referee
