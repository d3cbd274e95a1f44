"""Logging an outcome together with the effects that tick as the clock or the turn moves.

Both go into one entry, so that a single undo reverts them.
"""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from django.db.models import Q
from django.dispatch import receiver

from campaigns.log.events import EntryKind, Event
from campaigns.models import Audience, Entry
from campaigns.writing import NOTED, Action
from characters import outcomes
from characters.loading import with_sheets
from characters.models import Character
from characters.signals import editing, time_passed
from play.combat.lineup import Lineup
from play.models import Encounter
from play.signals import refilling
from play.table import TableState
from rules import handover, ticking
from rules.names import in_order
from rules.outcome import Outcome
from rules.report import RM
from rules.turns import Fight

# These only manage a fight. Any other kind that is logged with a lineup is a combatant's move.
BOOKKEEPING = (EntryKind.FIGHT, EntryKind.ROUND, EntryKind.TURN)


def record(
    action: Action,
    kind: EntryKind,
    outcome: Outcome[Any],
    cast: Iterable[Character] = (),
    event: Event = NOTED,
    *,
    lineup: Lineup | None = None,
    **log: Any,
) -> Entry:
    """Store a rule's changes to sheets, and log its outcome. `cast` is who took part.

    Pass the `lineup` of a fight that you have changed. `log` goes on to `Action.log`.
    """
    cast, table = list(cast), TableState.of(action.campaign)
    fight = lineup or table.lineup
    log.setdefault("shown", [c.key for c in cast if not (fight and fight.is_hidden(c.key))])
    if lineup:
        action.change(lineup.encounter)
        if kind not in BOOKKEEPING:
            action.read(lineup.encounter, "status", *(each.key for each in cast))
            action.affect(lineup.encounter, "blows")
    elif table.ends_turn(outcome):
        lineup = table.lineup
    rows = (fight.characters if fight else {}) | {each.key: each for each in cast}
    if outcome.seconds:
        _pass_time(action, outcome, rows)
    if kind == EntryKind.REST and any(each.is_with_party for each in cast):
        refilling.send(Action, action=action, outcome=outcome, when="rest")
    if lineup is None:
        return outcomes.record(action, kind, outcome, cast, event, others=rows, **log)

    next_fight, ticks = _next_turn(action, lineup, outcome)
    # Effects that tick as the turn passes concern everyone, so a hidden entry cannot hold them.
    if (ticks.actors or ticks.parts) and log.get("audience") not in (None, Audience.PUBLIC):
        entry = outcomes.record(action, kind, outcome, cast, event, others=rows, **log)
        action.follow(entry)
        _move_on(action, lineup, next_fight, ticks)
        ticks.title = "The turn passes"
        told = any(part.seen_by != RM for part in ticks.parts)
        audience = Audience.PUBLIC if told else Audience.SECRET
        outcomes.record(action, EntryKind.TURN, ticks, [], others=rows, audience=audience)
        return entry
    _move_on(action, lineup, next_fight, ticks)
    outcome.absorb(ticks)
    # A round's opening has ticks of its own, so a ruling can only undo it whole.
    if kind != EntryKind.ROUND:
        outcome.handover = ticks.handover or outcome.handover
    return outcomes.record(action, kind, outcome, cast, event, others=rows, **log)


@receiver(editing)
def _record_edit(
    action: Action, character: Character, outcome: Outcome[Any], log: dict[str, Any], **kwargs: Any
) -> Entry | None:
    """An edit that fells or wakes a combatant moves the turn, as a wound or a cure does."""
    edited = replace(outcome, actors={character.key: character.actor()})
    if action.campaign.fight and TableState.of(action.campaign).ends_turn(edited):
        return record(action, EntryKind.EDIT, edited, [character], **log)
    return None


def hand_over(action: Action, lineup: Lineup, outcome: Outcome[Any]) -> Outcome[Any]:
    """Pass the turn on. Returns what ticks or ends, on the sheets that `outcome` leaves."""
    fight, ticks = _next_turn(action, lineup, outcome)
    _move_on(action, lineup, fight, ticks)
    return ticks


def _next_turn(action: Action, lineup: Lineup, outcome: Outcome[Any]) -> tuple[Fight, Outcome[Any]]:
    """The fight once the turn has passed, and what ticks on the way. Nothing is changed yet."""
    if not lineup.encounter.is_running:
        return lineup.fight, Outcome("")
    actors = {
        key: actor.having(outcome.latest(actor).sheet) for key, actor in lineup.actors().items()
    }
    return handover.hand_over(
        action.system, lineup.fight, actors, lineup.lurking(), ended=lineup.turn_ended
    )


def _move_on(action: Action, lineup: Lineup, fight: Fight, ticks: Outcome[Any]) -> None:
    """Have the next entry record the handover that `_next_turn` worked out."""
    lineup.turn_ended = False
    if ticks.handover:
        lineup.fight = fight
        action.change(lineup.encounter)
        for visit in ticks.handover.visits:
            action.read(lineup.characters[visit.key], "turn")


def _pass_time(action: Action, outcome: Outcome[Any], rows: dict[str, Character]) -> None:
    """Move the clock for everyone in play, and for the creatures of every unfinished fight."""
    campaign, context = action.campaign, action.context
    begun = campaign.encounters.unfinished().exclude(status=Encounter.Status.PREPARED)
    fights = {encounter.key: encounter.fight for encounter in begun}
    orders = {key: (*fight.order, *fight.away) for key, fight in fights.items()}
    in_play = ~Q(kind=Character.Kind.CREATURE) & Q(status=Character.Status.ACTIVE)
    waiting = Q(key__in=[key for order in orders.values() for key in order])
    others = campaign.characters.existing().filter(in_play | waiting).exclude(key__in=list(rows))
    loaded = with_sheets(campaign, others.order_by("pk"))
    rows |= {other.key: other for other in sorted(loaded, key=lambda other: in_order(other.name))}
    for character in rows.values():
        action.read(character, "dates")
    actors = [outcome.latest(character.actor()) for character in rows.values()]
    # Effects that last for rounds are counted by turns, so a round's seconds must not end them.
    a_round = outcome.seconds <= action.system.round_seconds
    counting = list(rows) if a_round else orders.get(campaign.fight, ())
    for players in (True, False):
        group = [actor for actor in actors if (actor.kind == "player") == players]
        step = ticking.pass_time(action.system, context, group, outcome.seconds, counting)
        outcome.absorb(step if players else step.for_rm_alone())
    campaign.clock = context.clock = context.clock + outcome.seconds
    action.change(campaign)
    time_passed.send(Action, action=action, outcome=outcome)
