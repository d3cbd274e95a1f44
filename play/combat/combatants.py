"""Who is in a fight, in what order and in what state."""

from collections import defaultdict
from collections.abc import Container, Iterable, Sequence
from typing import Annotated, Any, Literal

from django.dispatch import receiver
from msgspec import Meta, Struct, structs

from campaigns.commands import Command, Key
from campaigns.game import CREATURE, GAMES, Shelves
from campaigns.log.changes import changes_by
from campaigns.log.events import EntryKind, Event, Left
from campaigns.log.undo import undone
from campaigns.models import Audience, Entry
from campaigns.refusals import find_in
from campaigns.viewer import Viewer
from campaigns.writing import NOTED, Action
from characters import catalogue
from characters.loading import with_sheets
from characters.models import Character
from characters.models.character import PARTY_KINDS
from characters.npcs import creature_sheet
from characters.signals import retiring
from play.access import Keys, combatant_of, keys_of, lineup_of, pick
from play.combat import rounds
from play.combat.lineup import Lineup
from play.combat.numbering import renumber
from play.moves import Turn
from play.recording import hand_over, record
from play.signals import hiding, joining, leaving_the_fight, reinforced
from rules import effects, ticking, turns
from rules.names import in_order
from rules.outcome import Actor, Outcome
from rules.refusal import Refusal
from rules.turns import MAX_COMBATANTS, Combatant, Side
from rules.words import listed

CONDITIONS_LENGTH = 60


class Reinforcements(Struct, forbid_unknown_fields=True):
    """Copies of a creature from the catalogue, and any `others`."""

    creature: Key = ""
    number: Annotated[int, Meta(ge=1, le=MAX_COMBATANTS)] = 1
    others: Keys = ()
    side: Side = "foes"
    hidden: bool = False

    def join(self, action: Action, lineup: Lineup, shelves: Shelves) -> None:
        others = pick(self.others, able_to_join(action.viewer, lineup)) if self.others else []
        copies = self._spawn(action, shelves) if self.creature else []
        _add(action, lineup, [*others, *copies], self.side, self.creature, hidden=self.hidden)

    def _spawn(self, action: Action, shelves: Shelves) -> list[Character]:
        creature = find_in(shelves[CREATURE], self.creature)
        sheet = creature_sheet(action.campaign, creature, shelves)
        copies = [
            Character(campaign=action.campaign, name=creature.name, kind="creature")
            for _ in range(self.number)
        ]
        for copy in copies:
            copy.sheet, copy.portrait = sheet, getattr(creature, "picture", "")
        action.add(*copies)
        return copies


class Reinforce(Command, tag="fight.reinforce"):
    fight: Key
    joining: Reinforcements

    def run(self, action: Action) -> None:
        lineup = lineup_of(action.viewer, self.fight)
        if not (self.joining.creature or self.joining.others):
            raise Refusal("Choose a creature or a character.")
        self.joining.join(action, lineup, catalogue.shelves(action.viewer))


class EditCombatant(Command, tag="combatant.edit"):
    """Omitted fields are left unchanged. Only an RM may change `side` or `hidden`."""

    for_players = True
    fight: Key
    who: Key
    action: Key = ""  # What they declare.
    conditions: Annotated[str, Meta(max_length=CONDITIONS_LENGTH)] | None = None
    side: Side | None = None
    hidden: bool | None = None

    def run(self, action: Action) -> None:
        lineup, character = combatant_of(action.viewer, self.fight, self.who)
        if self.side or self.hidden is not None:
            action.viewer.insist_rm()
        was = lineup.fight.combatants[self.who]
        # Hiding comes first, so that the rest is not announced.
        if self.hidden not in (None, was.hidden):
            set_hidden(action, lineup, self.who, hidden=not was.hidden)
        if self.action:
            _declare(action, lineup, character, self.action)
        if self.conditions is not None and self.conditions != was.conditions:
            set_conditions(action, lineup, self.who, self.conditions)
        if self.side not in (None, was.side):
            lineup.fight = lineup.fight.changing(self.who, side=self.side, targets=())
            _announce(action, lineup, self.who, f"sides with the {self.side}")


class MoveCombatant(Command, tag="combatant.move"):
    fight: Key
    who: Key
    to: Literal["earlier", "later", "last"]

    def run(self, action: Action) -> None:
        lineup, _ = combatant_of(action.viewer, self.fight, self.who)
        order = lineup.fight.order
        places = {"earlier": -1, "later": 1, "last": len(order)}[self.to]
        lineup.fight = lineup.fight.placed(self.who, order.index(self.who) + places)
        if lineup.fight.order != order:
            way = "later" if places > 0 else "earlier"
            _announce(action, lineup, self.who, f"moves {way} in the order")


class RemoveCombatant(Command, tag="combatant.remove"):
    fight: Key
    who: Key

    def run(self, action: Action) -> None:
        _remove(action, *combatant_of(action.viewer, self.fight, self.who), "leaves")


class Flee(Command, tag="combatant.flee"):
    """Fleeing uses up the turn, so a combatant who is brought back gets no second one."""

    for_players = True
    character: Key

    def run(self, action: Action) -> None:
        turn = Turn(action, self.character)
        turn.lineup.end_turn(self.character)
        action.read(turn.character, "state")
        _remove(action, turn.lineup, turn.character, "flees")


def able_to_join(viewer: Viewer, lineup: Lineup | None) -> list[Character]:
    """The party and companions only once the fight has begun, since its start brings them in."""
    begun = lineup is not None and lineup.encounter.started
    kinds = [Character.Kind.NPC, *PARTY_KINDS] if begun else [Character.Kind.NPC]
    active = viewer.campaign.characters.existing().filter(status=Character.Status.ACTIVE)
    others = active.filter(kind__in=kinds).exclude(key__in=lineup.characters if lineup else ())
    loaded = with_sheets(viewer.campaign, others.order_by("pk"))
    return sorted(loaded, key=lambda other: in_order(other.name))


def _add(
    action: Action,
    lineup: Lineup,
    characters: Sequence[Character],
    side: Side,
    creature: str,
    *,
    hidden: bool,
) -> None:
    """The party and companions join on its side and in the open, whatever the others do.

    But anyone whose token is hidden joins hidden.
    """
    if len(lineup.characters) + len(characters) > MAX_COMBATANTS:
        raise Refusal(f"A fight holds {MAX_COMBATANTS} combatants at most.")
    keys = [each.key for each in characters if each.kind != Character.Kind.CREATURE]
    answers = joining.send(Lineup, action=action, lineup=lineup, keys=keys)
    unseen = {key for _, found in answers for key in found or ()}
    groups: dict[tuple[bool, Side, bool], list[Character]] = defaultdict(list)
    for each in characters:
        is_hero = each.is_with_party
        hides = each.key in unseen or (hidden and not is_hero)
        groups[is_hero, "party" if is_hero else side, hides].append(each)
    # Creatures are in the first group: its entry is the one that records any just spawned.
    for (_, its_side, hides), group in sorted(groups.items()):
        _arrive(action, lineup, group, Combatant(side=its_side, hidden=hides), creature)


def _remove(action: Action, lineup: Lineup, character: Character, how: str) -> None:
    audience = _audience(lineup, character.key)
    outcome = _leave(action, lineup, character.key)
    outcome.title = f"{character.name} {how} the fight."
    _log(action, lineup, outcome, [character], audience, Left(character.key))


def done_fighting(lineup: Lineup, keys: Iterable[str]) -> list[Actor[Any]]:
    """These combatants, except any who are also in another fight that is running."""
    campaign = lineup.encounter.campaign
    elsewhere: Container[str] = ()
    if campaign.fight and not lineup.encounter.is_running:
        elsewhere = campaign.encounters.get(key=campaign.fight).fight.combatants
    return [lineup.actor(key) for key in keys if key not in elsewhere]


def _leave(action: Action, lineup: Lineup, key: str) -> Outcome[Any]:
    leaving = done_fighting(lineup, [key]) if lineup.encounter.begun else []
    outcome = Outcome[Any]("")
    if body := action.system.body:
        for actor in leaving:
            ticking.turn_ends(body, outcome, actor)
            effects.end(body, outcome, actor, "fight")
    renumber(action, lineup)
    if lineup.encounter.started:
        leaving_the_fight.send(Lineup, action=action, lineup=lineup, keys=[key])
    lineup.fight = lineup.fight.without(key, begun=bool(lineup.encounter.started))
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
            # An NPC retires in secret, so effects due on the next turn wait for the round's end.
            if character.is_with_party:
                left.absorb(hand_over(action, lineup, left))
            for key, actor in left.actors.items():
                rows[key].sheet = actor.sheet
                action.change(rows[key])
            outcome.parts += left.parts


def _declare(action: Action, lineup: Lineup, character: Character, declared: str) -> None:
    key = character.key
    label = GAMES[action.campaign.game].actions(action.context.house, character.sheet).get(declared)
    if label is None:
        raise Refusal(f"That is no longer on {character.name}'s sheet.")
    waits = lineup.current() and not lineup.fight.combatants[key].acted
    is_change = rounds.held_to(lineup, character) not in ("", declared)
    if waits and is_change and not action.viewer.is_rm:
        raise Refusal(f"Initiative is rolled, so only the {action.system.referee} can change that.")
    lineup.fight = lineup.fight.changing(key, action=declared, declared=True, level=None)
    secret = not character.is_with_party
    _announce(action, lineup, key, f"declares: {label}", secret=secret)


def set_conditions(action: Action, lineup: Lineup, key: str, conditions: str) -> None:
    was = lineup.fight.combatants[key].conditions
    lineup.fight = lineup.fight.changing(key, conditions=conditions)
    _announce(action, lineup, key, f"is {conditions}" if conditions else f"is no longer {was}")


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
    _log(action, lineup, outcome, cast, _audience(lineup, keys[0]))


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
    """Hide again anyone whose hiding was undone only because it followed the entry undone."""
    latest = {who: hidden for entry in entries[1:] for who, hidden in hidden_by(entry).items()}
    if not any(latest.values()):
        return
    action.flush()
    for encounter in action.campaign.encounters.unfinished():
        shown = (key for key, each in encounter.fight.combatants.items() if not each.hidden)
        if keys := [key for key in shown if latest.get((encounter.key, key))]:
            set_hidden(action, Lineup.load(encounter), *keys, hidden=True)


def _arrive(
    action: Action,
    lineup: Lineup,
    characters: Sequence[Character],
    combatant: Combatant,
    creature: str,
) -> None:
    away = lineup.fight.away
    for character in characters:
        is_copy = character.kind == Character.Kind.CREATURE
        origin = {"copy_of": character.name, "creature": creature} if is_copy else {}
        lineup.characters[character.key] = character
        lineup.fight = lineup.fight.joined(character.key, structs.replace(combatant, **origin))
    renamed = renumber(action, lineup)
    reinforced.send(Lineup, action=action, lineup=lineup, keys=[c.key for c in characters])
    verb = "joins" if len(characters) == 1 else "join"
    outcome: Outcome[Any] = Outcome(f"{listed(c.name for c in characters)} {verb} the fight.")
    for character in characters:
        lineup.fight, arrival = turns.arrive(
            action.system,
            action.context,
            lineup.fight,
            lineup.actors(),
            character.key,
            is_back=character.key in away,
        )
        outcome.absorb(arrival)
        renamed.pop(character.key, None)
    outcome.parts += renamed.values()
    _log(action, lineup, outcome, characters, _audience(lineup, characters[0].key))


def _audience(lineup: Lineup, key: str) -> str:
    seen = lineup.encounter.is_running and not lineup.is_hidden(key)
    return Audience.PUBLIC if seen else Audience.SECRET


def _announce(action: Action, lineup: Lineup, key: str, news: str, *, secret: bool = False) -> None:
    audience = Audience.SECRET if secret else _audience(lineup, key)
    character = lineup.characters[key]
    _log(action, lineup, Outcome(f"{character.name} {news}."), [character], audience)


def _log(
    action: Action,
    lineup: Lineup,
    outcome: Outcome[Any],
    cast: Sequence[Character],
    audience: str,
    event: Event = NOTED,
) -> None:
    log = {"audience": audience, "fight": lineup.encounter.begun, "shown": keys_of(cast)}
    record(action, EntryKind.FIGHT, outcome, cast, event, lineup=lineup, **log)
