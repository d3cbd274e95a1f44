"""Who is in a fight, in what order and in what state."""

from collections import defaultdict
from collections.abc import Container, Iterable, Sequence
from typing import Any

from django.dispatch import receiver
from msgspec import structs

from campaigns.game import GAMES
from campaigns.log.changes import changes_by
from campaigns.log.events import EntryKind, Left
from campaigns.log.undo import undone
from campaigns.models import Audience, Entry
from campaigns.writing import Action
from characters import catalogue
from characters.models import Character
from characters.signals import retiring
from play.combat import rounds
from play.combat.lineup import Lineup
from play.combat.numbering import renumber
from play.signals import hiding, joining, leaving_the_fight, reinforced
from play.timekeeping import record, turn_moves
from rules import belongings, effects, ticking, turns
from rules.outcome import Actor, Outcome
from rules.refusal import Refusal
from rules.turns import MAX_COMBATANTS, Combatant, Side
from rules.words import listed


def reinforce(
    action: Action,
    lineup: Lineup,
    creature: Any = None,
    number: int = 1,
    others: Sequence[Character] = (),
    *,
    side: Side = "foes",
    hidden: bool = False,
) -> None:
    """Copies of a creature from the catalogue, and any `others`."""
    copies = []
    if creature:
        shelves = catalogue.shelves(action.viewer)
        sheet = GAMES[action.campaign.game].spawn(creature, shelves)
        if trade := action.system.trade:
            sheet = belongings.carrying(trade, sheet, creature, shelves)
        for _ in range(number):
            copy = Character(campaign=action.campaign, name=creature.name, kind="creature")
            copy.sheet = sheet
            copies.append(copy)
        action.add(*copies)
    add(action, lineup, [*others, *copies], side=side, hidden=hidden)


def add(
    action: Action,
    lineup: Lineup,
    characters: Sequence[Character],
    *,
    side: Side = "foes",
    hidden: bool = False,
) -> None:
    """Players' characters join the party's side in the open, whatever the others do.

    But anyone whose token is hidden joins hidden.
    """
    if len(lineup.characters) + len(characters) > MAX_COMBATANTS:
        raise Refusal(f"A fight holds {MAX_COMBATANTS} combatants at most.")
    keys = [each.key for each in characters if each.kind != Character.Kind.CREATURE]
    answers = joining.send(Lineup, action=action, lineup=lineup, keys=keys)
    unseen = {key for _, found in answers for key in found or ()}
    groups: dict[tuple[bool, Side, bool], list[Character]] = defaultdict(list)
    for each in characters:
        is_hero = each.kind == Character.Kind.PLAYER
        hides = each.key in unseen or (hidden and not is_hero)
        groups[is_hero, "party" if is_hero else side, hides].append(each)
    # Creatures are in the first group: its entry is the one that records any just spawned.
    for (_, its_side, hides), group in sorted(groups.items()):
        _arrive(action, lineup, group, Combatant(side=its_side, hidden=hides))


def remove(action: Action, lineup: Lineup, key: str, how: str = "leaves") -> None:
    character, audience = lineup.characters[key], _audience(lineup, key)
    outcome = _leave(action, lineup, key)
    outcome.title = f"{character.name} {how} the fight."
    log: dict[str, Any] = {"fight": lineup.encounter.begun, "audience": audience}
    record(action, lineup, EntryKind.FIGHT, outcome, [character], Left(key), **log)


def flee(action: Action, lineup: Lineup, character: Character) -> None:
    """It takes the turn, so being brought back gives no second one."""
    rounds.insist_turn(action, lineup, character)
    lineup.end_turn(character.key, lineup.able())
    action.read(character, "state")
    remove(action, lineup, character.key, "flees")


def done_fighting(action: Action, lineup: Lineup, keys: Iterable[str]) -> list[Actor[Any]]:
    """Of this fight's combatants, those who are not also in another that is on."""
    campaign = action.campaign
    elsewhere: Container[str] = ()
    if campaign.fight and not lineup.encounter.is_running:
        elsewhere = campaign.encounters.get(key=campaign.fight).fight.combatants
    return [lineup.actor(key) for key in keys if key not in elsewhere]


def _leave(action: Action, lineup: Lineup, key: str) -> Outcome[Any]:
    leaving = done_fighting(action, lineup, [key])
    outcome = GAMES[action.campaign.game].end_fight(leaving)
    if body := action.system.body:
        for actor in leaving:
            ticking.turn_ends(body, outcome, actor)
            effects.end(body, outcome, actor, "fight")
    renumber(action, lineup)
    if lineup.encounter.started:
        leaving_the_fight.send(Lineup, action=action, lineup=lineup, keys=[key])
    lineup.fight = lineup.fight.without(key)
    del lineup.characters[key]
    action.change(lineup.encounter)
    return outcome


@receiver(retiring)
def _retire(action: Action, character: Character, outcome: Outcome[Any], **kwargs: Any) -> None:
    for encounter in action.campaign.encounters.unfinished():
        if character.key in encounter.fight.combatants:
            lineup = Lineup.load(encounter)
            lineup.characters[character.key] = character
            rows, left = dict(lineup.characters), _leave(action, lineup, character.key)
            # An NPC retires in secret, so the next turn's ticks wait for the round's end.
            if character.kind == Character.Kind.PLAYER:
                left.absorb(turn_moves(action, lineup, left))
            for key, actor in left.actors.items():
                rows[key].sheet = actor.sheet
                action.change(rows[key])
            outcome.parts += left.parts


def move(action: Action, lineup: Lineup, key: str, places: int) -> None:
    order = lineup.fight.order
    lineup.fight = lineup.fight.placed(key, order.index(key) + places)
    if lineup.fight.order != order:
        _log(action, lineup, key, f"moves {'later' if places > 0 else 'earlier'} in the order")


def declare(action: Action, lineup: Lineup, key: str, declared: str) -> None:
    character = lineup.characters[key]
    label = GAMES[action.campaign.game].actions(action.context.house, character.sheet).get(declared)
    if label is None:
        raise Refusal(f"That is no longer on {character.name}'s sheet.")
    waits = lineup.current() and not lineup.fight.combatants[key].acted
    if (
        waits
        and not action.viewer.is_rm
        and rounds.held_to(lineup, character) not in ("", declared)
    ):
        raise Refusal(f"Initiative is rolled, so only the {action.system.referee} can change that.")
    lineup.fight = lineup.fight.changing(key, action=declared, declared=True, level=None)
    secret = character.kind != Character.Kind.PLAYER
    _log(action, lineup, key, f"declares: {label}", secret=secret)


def mark(action: Action, lineup: Lineup, key: str, conditions: str) -> None:
    was = lineup.fight.combatants[key].conditions
    lineup.fight = lineup.fight.changing(key, conditions=conditions)
    _log(action, lineup, key, f"is {conditions}" if conditions else f"is no longer {was}")


def set_side(action: Action, lineup: Lineup, key: str, side: Side) -> None:
    lineup.fight = lineup.fight.changing(key, side=side, targets=())
    _log(action, lineup, key, f"sides with the {side}")


def set_hidden(action: Action, lineup: Lineup, *keys: str, hidden: bool) -> None:
    renumber(action, lineup)
    for key in keys:
        lineup.fight = lineup.fight.changing(key, hidden=hidden)
    renamed = renumber(action, lineup).values()
    hiding.send(Lineup, action=action, lineup=lineup, keys=list(keys))
    one, many = ("is hidden", "are hidden") if hidden else ("comes into view", "come into view")
    cast = [lineup.characters[key] for key in keys]
    outcome: Outcome[Any] = Outcome(f"{listed(c.name for c in cast)} {many if keys[1:] else one}.")
    outcome.parts += renamed
    action.change(lineup.encounter)
    log: dict[str, Any] = {"fight": lineup.encounter.begun, "audience": _audience(lineup, keys[0])}
    record(action, lineup, EntryKind.FIGHT, outcome, cast, **log)


def hidden_by(entry: Entry) -> dict[tuple[str, str], bool]:
    """Whom `set_hidden` hid or showed in this entry, by the keys of the fight and the combatant."""
    found = {}
    for change in changes_by(entry):
        match change.path:
            case ("status",):
                return {}  # A fight's start hides only those who were hidden already.
            case ("data", "combatants", key, "hidden"):
                found[change.key, key] = change.after is True
    return found


@receiver(undone)
def _hide_again(action: Action, entries: list[Entry], **kwargs: Any) -> None:
    """An undo that only takes a hiding along with it shows nobody."""
    latest = {who: hidden for entry in entries[1:] for who, hidden in hidden_by(entry).items()}
    if not any(latest.values()):
        return
    action.save()
    for encounter in action.campaign.encounters.unfinished():
        shown = (key for key, each in encounter.fight.combatants.items() if not each.hidden)
        if keys := [key for key in shown if latest.get((encounter.key, key))]:
            set_hidden(action, Lineup.load(encounter), *keys, hidden=True)


def _arrive(
    action: Action, lineup: Lineup, characters: Sequence[Character], combatant: Combatant
) -> None:
    for character in characters:
        copy_of = character.name if character.kind == Character.Kind.CREATURE else ""
        lineup.characters[character.key] = character
        lineup.fight = lineup.fight.joined(
            character.key, structs.replace(combatant, copy_of=copy_of)
        )
    renamed = renumber(action, lineup)
    reinforced.send(Lineup, action=action, lineup=lineup, keys=[c.key for c in characters])
    verb = "joins" if len(characters) == 1 else "join"
    outcome: Outcome[Any] = Outcome(f"{listed(c.name for c in characters)} {verb} the fight.")
    for character in characters:
        lineup.fight, arrival = turns.arrive(
            action.system, action.context, lineup.fight, lineup.actors(), character.key
        )
        outcome.absorb(arrival)
        renamed.pop(character.key, None)
    outcome.parts += renamed.values()
    action.change(lineup.encounter)
    audience = _audience(lineup, characters[0].key)
    record(
        action,
        lineup,
        EntryKind.FIGHT,
        outcome,
        characters,
        fight=lineup.encounter.begun,
        audience=audience,
    )


def _audience(lineup: Lineup, key: str) -> str:
    seen = lineup.encounter.is_running and not lineup.is_hidden(key)
    return Audience.PUBLIC if seen else Audience.SECRET


def _log(action: Action, lineup: Lineup, key: str, news: str, *, secret: bool = False) -> None:
    action.change(lineup.encounter)
    audience = Audience.SECRET if secret else _audience(lineup, key)
    character = lineup.characters[key]
    outcome: Outcome[Any] = Outcome(f"{character.name} {news}.")
    record(action, lineup, EntryKind.FIGHT, outcome, [character], audience=audience)
