"""What a game's commands share: looking up who acts and on whom, and logging what came of it.

A command's `run` makes a `Move`, passes its `actor` and `targets` to a rule, and logs the outcome.
"""

from collections.abc import Iterable, Sequence
from typing import Annotated, Any

from msgspec import Meta

from campaigns.game import GAMES
from campaigns.log.events import Acted, Decided, EntryKind, Event
from campaigns.models import Audience, Entry
from campaigns.writing import Action
from characters.models import Character
from characters.secrecy import as_previewed
from play.access import keys_of, pick, playing, present_among
from play.checks import log_check
from play.combat import rounds
from play.combat.lineup import Lineup
from play.recording import record
from play.table import TableState
from rules import ticking
from rules.outcome import Actor, Outcome
from rules.refusal import Objection, Refusal

REASON_LENGTH = 150

Modifier = Annotated[int, Meta(ge=-100, le=100)]
Reason = Annotated[str, Meta(max_length=REASON_LENGTH)]


class Move:
    """By a character whom the viewer holds, on any `targets` whom the viewer can see.

    `character` and `others` are the rows. `actor` and `targets` are the same for the rules.
    """

    def __init__(self, action: Action, key: str, targets: Sequence[str] = ()) -> None:
        self.action = action
        self.table, self.character = playing(action.viewer, key)
        if action.is_dry_run:  # Its sender reads what comes of it.
            self.character = as_previewed(action.viewer, self.character)
        self.others = pick(targets, self._in_reach(targets)) if targets else []
        self.actor, self.targets = self.table.actor(self.character), self.table.actors(self.others)
        self.cast = [self.character, *self.others]
        self.event = Acted(key, tuple(keys_of(self.others)))

    @property
    def combatants(self) -> dict[str, Actor[Any]]:
        """Everyone in the fight that is on, whom a blow that has waited may concern."""
        return self.table.lineup.actors() if self.table.lineup else {}

    @property
    def taken(self) -> int | None:
        """The actions so far in their turn, or None if this move is not one of them."""
        return None

    def _in_reach(self, keys: Sequence[str]) -> Iterable[Character]:
        return [*present_among(self.action.viewer, keys), self.character]

    def log(self, kind: EntryKind, outcome: Outcome[Any], audience: str = "") -> Entry:
        """With no `audience`, it is public if the players can see anyone in it."""
        return self.log_as(kind, outcome, self.event, audience)

    def log_as(
        self, kind: EntryKind, outcome: Outcome[Any], event: Event, audience: str = ""
    ) -> Entry:
        """`log`, with an event that says more than who acted."""
        readers = [self.action.member.key, self.character.key]
        log: dict[str, Any] = {"audience": audience or self._audience(), "readers": readers}
        return record(self.action, kind, outcome, self.cast, event, **log)

    def log_check(self, outcome: Outcome[Any], audience: str = Audience.PUBLIC) -> Entry:
        """A roll that can be hidden now and revealed later."""
        return log_check(self.action, outcome, self.cast, audience)

    def log_decision(self, kind: EntryKind, outcome: Outcome[Any]) -> Entry:
        """The RM settles what a result left open. A ruling on that result takes this back."""
        self.action.read(self.character, "vitals")
        event, lineup = Decided(self.character.key), self.table.lineup
        body = self.action.system.body
        if body and lineup and lineup.fight.is_under_way(self.character.key):
            outcome.absorb(ticking.catch_up(body, self.actor, outcome.latest(self.actor)))
        return record(self.action, kind, outcome, self.cast, event, audience=self._audience())

    def _audience(self) -> str:
        each = [self.table.audience_for(character) for character in self.cast]
        return Audience.PUBLIC if Audience.PUBLIC in each else each[0]


def out_of_turn(lineup: Lineup, key: str) -> Objection | None:
    """Why this combatant must wait, if they must."""
    if not lineup.fight.round:
        return Objection("The first round has not begun.", "not-begun")
    if key in lineup.lurking():
        if lineup.fight.combatants[key].acted:
            return Objection("Someone unseen has acted already this round.", "not-your-turn")
    elif lineup.current() != key:
        return Objection(f"It is not {lineup.actor(key).name}'s turn.", "not-your-turn")
    return None


class Turn(Move):
    """A move in the fight that is on. It objects if it is not their turn, or they cannot act.

    `means` is the weapon or power, which must be what they declared for the round.
    """

    def __init__(
        self, action: Action, key: str, targets: Sequence[str] = (), means: str = ""
    ) -> None:
        super().__init__(action, key, targets)
        self.lineup, self.means = self.table.fighting(), means
        if key not in self.lineup.characters:
            raise Refusal(f"{self.character.name} is not in this fight.", "not-fighting")
        context, game, name = action.context, GAMES[action.campaign.game], self.actor.name
        if objection := out_of_turn(self.lineup, key):
            context.object(objection.code, str(objection))
        rounds.insist_free(game, context, self.actor)
        if means and (declared := rounds.held_to(self.lineup, self.character)) not in ("", means):
            label = game.actions(context.house, self.actor.sheet)[declared]
            what = label if self.character.is_with_party else "something else"
            context.object("declared-otherwise", f"{name} declared {what} for this round.")

    @property
    def taken(self) -> int | None:
        lineup, key = self.lineup, self.character.key
        is_theirs = key == lineup.current() or key in lineup.lurking()
        return lineup.fight.combatants[key].taken if is_theirs else None

    def _in_reach(self, keys: Sequence[str]) -> Iterable[Character]:
        return [*self.table.fighting().seen_by(self.action.viewer), self.character]

    def log(self, kind: EntryKind, outcome: Outcome[Any], audience: str = "") -> Entry:
        """A turn is always public. Logging takes an action, unless they acted out of turn."""
        lineup, further = self.lineup, self.action.system.further_actions
        if self.taken is not None:
            earned = further is not None and further.is_earned(outcome.basis)
            lineup.take_action(self.character.key, self.actor.sheet, earns_another=earned)
        return record(self.action, kind, outcome, self.cast, self.event, lineup=lineup)


class AttackTurn(Turn):
    """A turn against others who are alive. It is remembered, so that one tap can repeat it."""

    def _in_reach(self, keys: Sequence[str]) -> Iterable[Character]:
        if not self.table.is_fighting(self.character):
            raise Refusal(f"{self.character.name} is not in this fight.", "not-fighting")
        return self.table.fighting().targets_for(self.action.viewer, self.character.key)

    def log_attack(self, outcome: Outcome[Any], level: int | None = None) -> Entry:
        """`level` is that of a power which was used below its own."""
        lineup, key, targets = self.lineup, self.character.key, self.event.targets
        if not any(lineup.opposes(key, target) for target in targets):
            outcome.side = "neither"  # So that a hit on a friend is not coloured as a success.
        lineup.fight = lineup.fight.changing(key, action=self.means, targets=targets, level=level)
        return self.log(EntryKind.ATTACK, outcome)


def move_or_turn(action: Action, key: str, targets: Sequence[str] = (), means: str = "") -> Move:
    """For what can be done at any time, but takes the turn of someone who is fighting."""
    lineup = TableState.of(action.campaign).lineup
    if lineup and key in lineup.characters:
        return Turn(action, key, targets, means)
    return Move(action, key, targets)


class Group:
    """Several characters who are given something at once: of the party, unless `among` others."""

    def __init__(
        self, action: Action, keys: Sequence[str], among: Sequence[Character] = ()
    ) -> None:
        table = TableState.of(action.campaign)
        self.action, self.cast = action, pick(keys, among or table.party_and_companions)
        self.actors = table.actors(self.cast)

    def log(self, kind: EntryKind, outcome: Outcome[Any], **log: Any) -> Entry:
        return record(self.action, kind, outcome, self.cast, **log)


def resting(action: Action, keys: Sequence[str]) -> Group:
    """Anyone present can rest, but it objects during a fight."""
    group = Group(action, keys, present_among(action.viewer, keys))
    action.read(action.campaign, "fight")
    if action.campaign.fight:
        action.context.object(
            "in-a-fight", "Nobody can rest during a fight. End it or pause it first."
        )
    return group
