"""What waits for the viewer: a turn, a declaration, a called roll, a ruling."""

from itertools import groupby
from typing import NamedTuple, Self

from campaigns import glossary
from campaigns.game import GAMES, Prospect, Question
from campaigns.panels import Panel
from campaigns.rows import Row
from campaigns.viewer import Viewer
from characters.effect_labels import chips
from characters.models import Character
from play import calls
from play.combat.lineup import Lineup
from play.live.panels.challenges import challenge_rows
from play.live.panels.controls import Named
from play.live.panels.turn import turn_row
from play.table import TableState
from play.trade.stash import trade_of
from rules import belongings
from rules.abilities import veiling

OWN = "play/parts.jinja#own"


class Declaration(NamedTuple):
    key: str
    name: str
    declared: str
    actions: dict[str, str]
    is_made: bool


class Asked(NamedTuple):
    key: str
    name: str
    prospect: Prospect


class Batch(NamedTuple):
    key: str
    title: str
    asked: list[Asked]
    ready: bool
    why: str


class PromptsPanel(Panel, kw_only=True):
    template = "play/prompts.jinja"
    is_rm: bool
    referee: str
    may_type_dice: bool
    batches: list[Batch]
    challenges: list[Row]
    questions: list[tuple[Named, Question]]
    shops: list[Named]
    loot: list[Named]  # Each pile, by what is in it.
    own: list[Row] = []  # The player's own characters in the fight.
    fight: str = ""  # The running fight's key, if any.
    round: int = 0
    turn: Row | None = None
    lurking: list[Named] = []  # Hidden, and yet to act this round.
    declarations: list[Declaration] = []

    id = "prompts"

    @classmethod
    def of(cls, viewer: Viewer, table: TableState) -> Self:
        panel = cls.within(
            table.campaign,
            is_rm=viewer.is_rm,
            referee=table.campaign.system.referee,
            may_type_dice=viewer.may_type_dice,
            batches=_batches(viewer, table) if table.calls else [],
            challenges=challenge_rows(viewer, table),
            questions=_questions(table) if viewer.is_rm else [],
            shops=[Named(s.key, s.name) for s in table.stores if s.is_open and not table.lineup],
            loot=_loot(table) if viewer.is_rm and not table.lineup else [],
        )
        if table.lineup:
            panel.follow_fight(viewer, table, table.lineup)
        return panel

    @property
    def is_called(self) -> bool:
        return not self.is_rm and any(batch.ready for batch in self.batches)

    @property
    def queued(self) -> int:
        """How many prompts stand before the turn. Only the first few show, to spare the log."""
        rolls = sum(1 if self.is_rm else len(batch.asked) for batch in self.batches)
        return len(self.questions) + rolls + len(self.loot) + len(self.shops)

    def explained(self, text: str) -> str:
        return glossary.explained(text, self.game)

    def follow_fight(self, viewer: Viewer, table: TableState, lineup: Lineup) -> None:
        fight, able = lineup.fight, table.able
        self.fight, self.round = lineup.encounter.key, fight.round
        self.turn, up = turn_row(viewer, table), table.current
        mine = [each for key, each in lineup.characters.items() if key in viewer.keys]
        for own in mine:
            effects = () if own.condition.gone else chips(viewer, own, table.conditions(own))
            facts = own.key, own.name if mine[1:] else "", own.vitals, effects
            self.own.append(Row(f"own-{own.key}", OWN, *facts))
        if up is None and GAMES[self.game].declares:
            self.declarations = [_declaration(lineup, c) for c in mine if c.key in able]
        if viewer.is_rm and fight.round:
            ready = lineup.lurking() & able
            self.lurking = [
                Named(key, character.name)
                for key, character in lineup.characters.items()
                if key in ready and not fight.combatants[key].acted
            ]


def _declaration(lineup: Lineup, character: Character) -> Declaration:
    game, house = GAMES[character.campaign.game], character.campaign.house
    combatant = lineup.fight.combatants[character.key]
    declared = game.declared(house, veiling.in_the_open(character.sheet), combatant.action)
    actions = game.actions(house, character.sheet)
    return Declaration(character.key, character.name, declared, actions, combatant.declared)


def _batches(viewer: Viewer, table: TableState) -> list[Batch]:
    held = {each.pk: each for each in table.party_and_companions if each.is_held_by(viewer)}
    batches = []
    mine = (call for call in table.calls if call.character_id in held)
    for key, together in groupby(mine, lambda call: call.batch):
        asked = []
        for call in together:
            ask, character = calls.ask_of(call), held[call.character_id]
            prospect = calls.prospect(table, viewer, character, ask, call.waived)
            asked.append(Asked(call.key, character.name, prospect))
        batches.append(Batch(key, ask.title, asked, calls.particulars(call).ready, call.why))
    return batches


def _questions(table: TableState) -> list[tuple[Named, Question]]:
    return [
        (Named(character.key, character.name), question)
        for character in table.characters.values()
        if character.status != Character.Status.RETIRED
        for question in GAMES[table.campaign.game].questions(character.sheet)
    ]


def _loot(table: TableState) -> list[Named]:
    piles = (store for store in table.stores if not store.is_open)
    return [Named(p.key, belongings.contents(trade_of(table.campaign), p.goods)) for p in piles]
