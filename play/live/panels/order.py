"""The panel that lists the party or, in a fight, the turn order."""

from typing import NamedTuple, Self, cast

from campaigns.game import GAMES
from campaigns.notify import CLOCK, LINEUP
from campaigns.panels import Panel, Patch
from campaigns.rows import Row
from campaigns.viewer import Viewer
from characters.dials import Dial, public_dials
from characters.effect_labels import Chip, chips
from characters.models import Character
from play.table import TableState
from rules.system import Vital

FIGURE, UP = "play/figure.jinja#row", "play/figure.jinja#up"


class Figure(NamedTuple):
    """A character's row in the list. Only a viewer who holds the sheet gets its numbers."""

    key: str
    name: str
    portrait: str
    state: str
    fallen: bool
    held: bool
    draft: bool
    vitals: tuple[Vital, ...]
    has_stat_block: bool
    side: str = "party"
    effects: tuple[Chip, ...] = ()
    dials: tuple[Dial, ...] = ()
    initiative: int | None = None
    hidden: bool = False
    fight: str = ""  # The running fight's key, if they are in it.


class Basics(NamedTuple):
    """What every row needs to know of the table."""

    campaign_id: int
    game: str
    is_rm: bool
    has_begun: bool
    has_effects: bool


class OrderPanel(Panel, kw_only=True):
    template = "play/order.jinja"
    fight: str  # The running fight's key, if any.
    round: int
    up: Row | None
    fighting: list[Row]
    others: list[Row]

    id = "order"

    @classmethod
    def of(cls, viewer: Viewer, table: TableState) -> Self:
        lineup = table.lineup
        party = table.players_characters(Character.Status.ACTIVE, Character.Status.DRAFT)
        party += table.companions
        return cls.within(
            table.campaign,
            fight=lineup.encounter.key if lineup else "",
            round=lineup.fight.round if lineup else 0,
            up=_up(viewer, table) if lineup else None,
            fighting=[_row(viewer, table, c) for c in lineup.seen_by(viewer)] if lineup else [],
            others=[_row(viewer, table, c) for c in party if not table.is_fighting(c)],
        )

    @classmethod
    def after(cls, viewer: Viewer, table: TableState, changed: frozenset[str]) -> Panel | Patch:
        if CLOCK in changed or LINEUP in changed:
            return cls.of(viewer, table)
        touched = (table.characters[key] for key in sorted(changed) if key in table.characters)
        rows = [_row(viewer, table, c) for c in touched if is_listed(viewer, table, c)]
        return Patch(cls.id, [*rows, _up(viewer, table)] if table.lineup else rows)

    @property
    def has_stash(self) -> bool:
        return GAMES[self.game].system.trade is not None


def is_listed(viewer: Viewer, table: TableState, character: Character) -> bool:
    """Whether the viewer's panel has a row for them. If not, even their key may be a secret."""
    if table.is_fighting(character):
        return character.is_held_by(viewer) or not table.is_hidden(character)
    return character.is_with_party and character.status != Character.Status.RETIRED


def _row(viewer: Viewer, table: TableState, character: Character) -> Row:
    """Shared with the other viewers who see the same."""
    seen_as = character.key, character.is_held_by(viewer), viewer.is_rm
    if seen_as not in table.shared:
        campaign, figure = table.campaign, figure_of(viewer, table, character)
        has_begun = bool(table.lineup and table.lineup.fight.round)
        has_effects = campaign.system.body is not None
        basics = Basics(campaign.pk, campaign.game, viewer.is_rm, has_begun, has_effects)
        table.shared[seen_as] = Row(f"figure-{figure.key}", FIGURE, figure, basics)
    return cast(Row, table.shared[seen_as])


def figure_of(viewer: Viewer, table: TableState, character: Character) -> Figure:
    held, draft = character.is_held_by(viewer), character.status == Character.Status.DRAFT
    condition = character.condition
    figure = Figure(
        key=character.key,
        name=character.name,
        portrait=character.portrait,
        state="being made" if draft else condition.word,
        fallen=not (draft or condition.able),
        held=held,
        draft=draft,
        dials=() if condition.gone else public_dials(character),
        vitals=character.vitals if held and not draft else (),
        has_stat_block=held and character.has_stat_block,
        effects=() if condition.gone else chips(viewer, character, table.conditions(character)),
    )
    if not table.is_fighting(character):
        return figure
    lineup = table.fighting()
    combatant = lineup.fight.combatants[character.key]
    return figure._replace(
        side=combatant.side,
        initiative=None if character.dice_hidden and not viewer.is_rm else combatant.initiative,
        hidden=combatant.hidden,
        fight=lineup.encounter.key,
    )


def _up(viewer: Viewer, table: TableState) -> Row:
    """Whose turn it is, and whom the viewer can attack with them. The browser marks those rows."""
    lineup, up = table.fighting(), table.characters.get(table.current or "")
    if not (up and is_listed(viewer, table, up)):
        return Row("up", UP)
    seen = lineup.seen_by(viewer) if up.is_held_by(viewer) else []
    keys = [c.key for c in seen if lineup.opposes(up.key, c.key) and not c.condition.gone]
    return Row("up", UP, up.key, keys, table.campaign.pk, table.campaign.game)
