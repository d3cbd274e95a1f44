"""A prepared fight is a plan. Each run is a copy of it, so neither changes the other.

Creatures are copied with it. An NPC is one person, who is in the plan and in its runs alike.
"""

from collections.abc import Mapping

from campaigns.writing import Action
from characters.models import Character
from play.combat import runs
from play.combat.lineup import Lineup
from play.models import Encounter
from play.signals import fight_copied
from rules.fields import NAME_LENGTH
from rules.names import name_for_copy
from rules.refusal import Refusal
from rules.turns import Fight

MAX_UNFINISHED = 200


def insist_room(action: Action) -> None:
    if action.campaign.encounters.unfinished().count() >= MAX_UNFINISHED:
        raise Refusal(f"{MAX_UNFINISHED} fights are waiting already. Delete one first.")


def stays_out(character: Character) -> bool:
    """An NPC who has died stays in the plan, and misses its runs unless they are brought back."""
    return character.kind != Character.Kind.CREATURE and character.condition.gone


def new_run(action: Action, plan: Lineup) -> Lineup:
    """It has yet to start. The next entry records it."""
    plan.encounter.runs += 1
    action.change(plan.encounter)
    cast = {key: _twin(each) for key, each in plan.characters.items() if not stays_out(each)}
    return _copy(action, plan, Encounter(name=plan.encounter.name, plan=plan.encounter.key), cast)


def duplicate(action: Action, plan: Encounter) -> Encounter:
    """The next entry records it."""
    insist_room(action)
    names = action.campaign.encounters.plans().values_list("name", flat=True)
    source, name = Lineup.load(plan), name_for_copy(plan.name, names, NAME_LENGTH)
    cast = {key: _twin(each) for key, each in source.characters.items()}
    return _copy(action, source, Encounter(name=name), cast).encounter


def recovered(action: Action, fought: Encounter) -> Encounter:
    """A plan made from a fight that is over. The next entry records it."""
    insist_room(action)
    source = runs.as_it_began(fought)
    cast = {
        key: _twin(each)
        for key, each in source.characters.items()
        if not (each.is_with_party or each.void) and each.status == Character.Status.ACTIVE
    }
    return _copy(action, source, Encounter(name=fought.name), cast).encounter


def _twin(character: Character) -> Character:
    return character.twin() if character.kind == Character.Kind.CREATURE else character


def _copy(
    action: Action, source: Lineup, encounter: Encounter, cast: Mapping[str, Character]
) -> Lineup:
    """`cast` has who stands for each of the source's combatants, by that one's key."""
    # Creatures are numbered in the order of their rows, so the copies keep that order.
    oldest_first = sorted(cast, key=lambda key: source.characters[key].pk)
    action.add(*(cast[key] for key in oldest_first if cast[key].pk is None))
    fight = source.fight
    combatants = {cast[key].key: fight.combatants[key] for key in fight.order if key in cast}
    encounter.fight = Fight(order=tuple(combatants), combatants=combatants)
    action.add(encounter)
    fight_copied.send(Lineup, action=action, source=source.encounter, copy=encounter, cast=cast)
    return Lineup(encounter, {each.key: each for each in cast.values()})
