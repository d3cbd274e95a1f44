"""The party or, in a fight, the turn order."""

from typing import NamedTuple, Self

from campaigns.panels import Panel
from campaigns.viewer import Viewer
from characters.models import Character
from play.table import Table
from rules.system import Vital
from rules.turns import Combatant


class Figure(NamedTuple):
    """Someone as the viewer sees them. Only whoever holds the sheet gets its numbers."""

    key: str
    name: str
    portrait: str
    state: str
    fallen: bool
    held: bool
    draft: bool
    vitals: list[Vital]
    side: str = "party"
    conditions: str = ""
    initiative: int | None = None
    hidden: bool = False
    current: bool = False
    targetable: bool = False


class OrderPanel(Panel, kw_only=True):
    template = "play/order.html"
    is_rm: bool
    fight: str  # Its key, if one is on.
    round: int
    attacker: str  # With whom the viewer would attack.
    fighting: list[Figure]
    others: list[Figure]

    id = "order"

    @classmethod
    def of(cls, viewer: Viewer, table: Table) -> Self:
        lineup, attacker, fighting = table.lineup, "", []
        if lineup:
            seen, current = lineup.seen_by(viewer), lineup.current()
            held = [character.key for character in seen if character.is_held_by(viewer)]
            attacker = current if current in held else ""
            for character in seen:
                key = character.key
                figure = _in_fight(viewer, character, lineup.fight.combatants[key])
                foe = bool(attacker) and lineup.opposes(attacker, key)
                targetable = foe and not character.condition.gone
                fighting.append(figure._replace(current=key == current, targetable=targetable))
        party = table.players_characters(Character.Status.ACTIVE, Character.Status.DRAFT)
        return cls.within(
            table.campaign,
            is_rm=viewer.is_rm,
            fight=lineup.encounter.key if lineup else "",
            round=lineup.fight.round if lineup else 0,
            attacker=attacker,
            fighting=fighting,
            others=[_figure(viewer, c) for c in party if not table.is_fighting(c)],
        )


def _figure(viewer: Viewer, character: Character) -> Figure:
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
        vitals=list(viewer.campaign.system.vitals(character.sheet)) if held and not draft else [],
    )


def _in_fight(viewer: Viewer, character: Character, combatant: Combatant) -> Figure:
    secret_dice = character.actor().dice_hidden and not viewer.is_rm
    return _figure(viewer, character)._replace(
        side=combatant.side,
        conditions=combatant.conditions,
        initiative=None if secret_dice else combatant.initiative,
        hidden=combatant.hidden,
    )
