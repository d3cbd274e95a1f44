from collections.abc import Iterator
from functools import lru_cache
from typing import Any, ClassVar, NamedTuple, Self
from urllib.parse import quote

from msgspec import structs

from campaigns.game import GAMES
from campaigns.panels import Panel
from campaigns.rows import Row
from campaigns.viewer import Viewer
from characters import edit_rights
from characters.dials import Dial, dials
from characters.effect_labels import Chip, chips
from characters.models import Character
from characters.secrecy import sheet_seen
from characters.stat_blocks import feat_of, responses_of, routine_of
from rules.abilities.working import worked_sheet
from rules.belongings import SHELVES, Lot
from rules.sheets import is_active
from rules.things import by_name

FEAT = "characters/parts.jinja#ability"
CONDITION = "characters/parts.jinja#condition"

_in_id = lru_cache(maxsize=1024)(quote)


class Holder(NamedTuple):
    """What a row of a sheet knows of the sheet, and of who is looking."""

    campaign_id: int
    key: str
    is_rm: bool
    may_edit_numbers: bool

    def row(self, name: str, macro: str, *facts: Any) -> Row:
        """The macro is given the row's id, this holder, and the `facts`."""
        id = f"sheet-{self.key}-{_in_id(name)}"
        return Row(id, macro, id, self, *facts)


def _abilities(viewer: Viewer, holder: Holder, sheet: Any) -> Iterator[tuple[str, Row]]:
    """The effects that they give are left out, since looking those up would slow every roll."""
    for key, _ in by_name(getattr(sheet, "abilities", {})):
        yield key, holder.row(f"ability-{key}", FEAT, feat_of(viewer, sheet, f"ability:{key}", {}))


class SheetPanel(Panel, kw_only=True):
    """A whole sheet, for someone who holds it. A game's subclass adds derived values."""

    template = "games/{game}/sheet.jinja"
    # The fields of the sheet that rolls change. They are drawn as rows, and are None in `sheet`.
    in_rows: ClassVar[tuple[str, ...]] = ()
    key: str
    name: str
    kind: str
    status: str
    portrait: str
    notes: str
    rm_notes: str | None  # On a companion, and only for an RM.
    sheet: Any
    dials: dict[str, Dial]
    dates: dict[str, str]  # Of its game's `deadlines`.
    condition: Row
    effects: tuple[Chip, ...]
    abilities: list[tuple[str, Row]]  # By key.
    is_rm: bool
    may_edit_numbers: bool

    @classmethod
    def of(cls, viewer: Viewer, character: Character) -> Self:
        campaign = viewer.campaign
        sheet = worked_sheet(sheet_seen(viewer, character.sheet))
        holder = Holder(campaign.pk, character.key, viewer.is_rm, viewer.may_edit_numbers)
        deadlines = GAMES[campaign.game].deadlines(sheet)
        return cls.within(
            campaign,
            key=character.key,
            name=character.name,
            kind=character.kind,
            status=character.status,
            portrait=character.portrait,
            notes=character.shared_notes,
            rm_notes=character.notes if viewer.is_rm and character.is_companion else None,
            sheet=structs.replace(sheet, **dict.fromkeys(cls.in_rows)),
            dials=dials(viewer, character),
            dates={key: campaign.almanac.date(each.moment) for key, each in deadlines.items()},
            condition=holder.row("condition", CONDITION, campaign.system.condition(sheet)),
            effects=chips(viewer, character),
            abilities=list(_abilities(viewer, holder, sheet)),
            is_rm=viewer.is_rm,
            may_edit_numbers=viewer.may_edit_numbers,
            **cls.particulars(holder, sheet, campaign.house),
        )

    @classmethod
    def particulars(cls, holder: Holder, sheet: Any, house: Any) -> dict[str, Any]:
        """The fields that a subclass adds: its rows, and what else needs the whole sheet."""
        return {}

    @property
    def id(self) -> str:
        return f"sheet-{self.key}"

    @property
    def trades(self) -> bool:
        return GAMES[self.game].system.trade is not None and self.status != "draft"

    @property
    def has_homebrew(self) -> bool:
        """Whether its game has abilities and traits."""
        return GAMES[self.game].figures is not None

    @property
    def traits(self) -> list[str]:
        """What its nature adds, as sentences."""
        nature = self.sheet.nature
        said = [routine_of(self.sheet), *(f"{s.label} {s.value}" for s in responses_of(nature))]
        return list(filter(None, [*(f"{each}." for each in said if each), nature.traits]))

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
        """What a weapon, a spell, a piece of armour or some gear does, and its description."""
        return f"{Lot('', '', thing).does} {getattr(thing, 'description', '')}".strip()

    @staticmethod
    def is_used_up(gear: Any) -> bool:
        """Whether to offer Use: the gear has an effect, or there are several, as with torches."""
        lot = Lot("gear", "", gear)
        is_usable = is_active(gear) or lot.quantity > 1
        return not lot.cursed and lot.quantity > 0 and is_usable

    @property
    def referee(self) -> str:
        return GAMES[self.game].system.referee
