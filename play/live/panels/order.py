"""The panel that lists the party or, in a fight, the turn order."""

from collections.abc import Iterator
from typing import Any, NamedTuple, Self

from campaigns.game import GAMES
from campaigns.panels import Panel
from campaigns.viewer import Viewer
from characters.effect_labels import Chip, chips
from characters.models import Character
from play.table import TableState
from rules.system import Vital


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
    side: str = "party"
    effects: tuple[Chip, ...] = ()
    initiative: int | None = None
    hidden: bool = False
    current: bool = False
    fight: str = ""  # The running fight's key, if they are in it.
    attacker: str = ""  # The key of the viewer's character who can attack them now, if any.

    @property
    def likeness(self) -> "Figure":
        """Without the fields that change at every turn, so that its panel is not resent."""
        return self._replace(current=False, attacker="")


class Basics(NamedTuple):
    """The panel's fields that every row needs. They seldom change, so rows stay cached."""

    campaign_id: int
    game: str
    is_rm: bool
    has_begun: bool
    has_effects: bool


class OrderPanel(Panel, kw_only=True):
    template = "play/order.jinja"
    is_rm: bool
    fight: str  # The running fight's key, if any.
    round: int
    fighting: list[Figure]
    others: list[Figure]

    id = "order"

    @classmethod
    def of(cls, viewer: Viewer, table: TableState) -> Self:
        lineup = table.lineup
        party = table.players_characters(Character.Status.ACTIVE, Character.Status.DRAFT)
        return cls.within(
            table.campaign,
            is_rm=viewer.is_rm,
            fight=lineup.encounter.key if lineup else "",
            round=lineup.fight.round if lineup else 0,
            fighting=list(_fighting(viewer, table)) if lineup else [],
            others=[figure_of(viewer, c) for c in party if not table.is_fighting(c)],
        )

    @property
    def has_stash(self) -> bool:
        return GAMES[self.game].system.trade is not None

    @property
    def basics(self) -> Basics:
        has_effects = GAMES[self.game].system.body is not None
        return Basics(self.campaign_id, self.game, self.is_rm, self.round > 0, has_effects)


def figure_of(
    viewer: Viewer, character: Character, conditions: str = "", **in_fight: Any
) -> Figure:
    held, draft = character.is_held_by(viewer), character.status == Character.Status.DRAFT
    condition = character.condition
    return Figure(
        key=character.key,
        name=character.name,
        portrait=character.portrait,
        state="being made" if draft else condition.word,
        fallen=not (draft or condition.able),
        held=held,
        draft=draft,
        vitals=character.vitals if held and not draft else (),
        effects=() if condition.gone else chips(viewer, character, conditions),
        **in_fight,
    )


def fighter(viewer: Viewer, table: TableState, character: Character) -> Figure:
    """A combatant's row, cached for all the viewers who see the same."""
    seen_as = character.key, character.is_held_by(viewer), viewer.is_rm
    if seen_as not in table.figures:
        lineup = table.fighting()
        combatant = lineup.fight.combatants[character.key]
        secret_dice = character.dice_hidden and not viewer.is_rm
        table.figures[seen_as] = figure_of(
            viewer,
            character,
            combatant.conditions,
            side=combatant.side,
            initiative=None if secret_dice else combatant.initiative,
            hidden=combatant.hidden,
            current=character.key == table.current,
            fight=lineup.encounter.key,
        )
    figure: Figure = table.figures[seen_as]
    return figure


def _fighting(viewer: Viewer, table: TableState) -> Iterator[Figure]:
    lineup, current = table.fighting(), table.current
    attacker = current if current and lineup.characters[current].is_held_by(viewer) else ""
    for character in lineup.seen_by(viewer):
        figure = fighter(viewer, table, character)
        if attacker and lineup.opposes(attacker, character.key) and not character.condition.gone:
            figure = figure._replace(attacker=attacker)
        yield figure
