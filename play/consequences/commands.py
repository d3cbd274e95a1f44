"""Hurting and healing by hand, and springing a hazard from the catalogue."""

from typing import Any

from campaigns.commands import Command, Key
from campaigns.game import HAZARD
from campaigns.log.events import EntryKind
from campaigns.models import Entry
from campaigns.refusals import find_in
from campaigns.viewer import Viewer
from campaigns.writing import Action
from characters import catalogue
from characters.models import Character
from play.abilities import tactics_of
from play.access import Keys, SomeKeys, pick, playing, present_among
from play.consequences.harm import Harm
from play.consequences.rolls import Rolled, rest_on
from play.consequences.victims import Victims
from play.table import TableState
from rules.abilities import consequences, using
from rules.abilities.model import Ability
from rules.abilities.results import Damage, Healing
from rules.refusal import Refusal
from rules.report import Line


class ApplyHarm(Command, tag="harm.apply"):
    """Its dice are rolled once for all. With a `roll`, it goes if that is undone."""

    who: SomeKeys
    harm: Harm
    roll: Key = ""  # The key of the entry that it follows from.

    def run(self, action: Action) -> Entry:
        viewer, arts = action.viewer, tactics_of(action.viewer).arts
        victims = Victims(action, self._characters(viewer))
        hazard, source = self.harm.as_hazard(viewer), f"the {action.system.referee}"
        if self.roll:
            rolls = Rolled.of(viewer, self.roll).concerning(self.who)
            rest_on(action, rolls)
            for ruling in Entry.objects.filter(about__in=rolls, kind=EntryKind.RULING).standing():
                action.follow(ruling)
        outcome = consequences.by_hand(arts, action.context, hazard, victims.actors, source)
        kind = EntryKind.WOUND if hazard.does(Damage, Healing) else EntryKind.EFFECT
        return victims.log(kind, hazard, outcome)

    def _characters(self, viewer: Viewer) -> list[Character]:
        """Anyone with a sheet, even if they have retired or wait in a fight that is paused."""
        near = {each.key: each for each in present_among(viewer, self.who)}
        return [near.get(key) or playing(viewer, key)[1] for key in dict.fromkeys(self.who)]


class SpringHazard(Command, tag="hazard.spring"):
    """Everyone rolls at once. Its name and description are the RM's alone until now."""

    hazard: Key  # Of its item in the catalogue.
    who: Keys = ()  # By default the party, without its companions.

    def run(self, action: Action) -> Entry:
        viewer, hazard = action.viewer, hazard_of(action.viewer, self.hazard)
        chosen = pick(self.who, present_among(viewer, self.who))
        if not (chosen := chosen or TableState.of(action.campaign).party):
            raise Refusal("Nobody has a character yet.")
        victims, arts = Victims(action, chosen), tactics_of(viewer).arts
        outcome = using.resolve(arts, action.context, None, hazard, victims.actors)
        outcome.title = f"{hazard.name} is sprung on {victims.names}"
        outcome.parts[:0] = [Line(hazard.description)] if hazard.description else []
        return victims.log(EntryKind.HAZARD, hazard, outcome)


def hazard_of(viewer: Viewer, key: str) -> Ability:
    hazards: dict[str, Any] = {each.key: each for each in catalogue.listed(viewer.campaign, HAZARD)}
    hazard: Ability = find_in(hazards, key).record
    return hazard
