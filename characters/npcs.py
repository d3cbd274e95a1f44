"""NPCs made in one step, from a creature in the catalogue or from a ready character."""

from typing import Annotated, Any, Literal

from msgspec import Meta

from campaigns.commands import Command, Key
from campaigns.game import CREATURE, GAMES, Shelves
from campaigns.models import Campaign
from campaigns.refusals import NotFound, find_in
from campaigns.writing import Action
from characters import catalogue, lifecycle
from characters.models import Character
from rules import belongings
from rules.counters import COUNTER
from rules.dice import MiddlingDice
from rules.fields import Name
from rules.outcome import EVERY_OBJECTION, Actor, RuleContext
from rules.supplies import supplied


class MakeNpc(Command, tag="npc.make"):
    name: Annotated[Name, Meta(pattern=r"\S")]
    source: Literal["creature", "ready"]
    like: Key

    def run(self, action: Action) -> Character:
        campaign, shelves = action.campaign, catalogue.shelves(action.viewer)
        creature = find_in(shelves[CREATURE], self.like) if self.source == CREATURE else None
        if creature:
            sheet = creature_sheet(campaign, creature, shelves)
        else:
            sheet = self._ready_sheet(campaign, shelves)
        npc = lifecycle.begin(action, self.name.strip(), sheet, npc=True)
        lifecycle.finish(action, npc, sheet)
        if picture := getattr(creature, "picture", ""):
            npc.portrait = picture
            npc.save(update_fields=["portrait"])
        return npc

    def _ready_sheet(self, campaign: Campaign, shelves: Shelves) -> Any:
        """With average rolls, since the RM has no time to look over the dice and roll again."""
        creation = GAMES[campaign.game].creation
        if not (creation.ready and self.like in creation.ready.names(shelves)):
            raise NotFound
        context = RuleContext(MiddlingDice(), campaign.house, waived=EVERY_OBJECTION)
        draft = Actor("", self.name, creation.blank(), "npc")
        if roll := creation.opening_roll(campaign.house):
            draft = roll(context, draft).latest(draft)
        return creation.ready.sheet(context, draft, self.like, shelves)


def creature_sheet(campaign: Campaign, creature: Any, shelves: Shelves) -> Any:
    """The sheet of one copy of a creature, with what it carries."""
    sheet = GAMES[campaign.game].spawn(creature, shelves)
    if trade := campaign.system.trade:
        sheet = belongings.carrying(trade, sheet, creature, shelves)
    return supplied(None, sheet, shelves.get(COUNTER, {}))[0]
