"""A fight from its preparation to its summary."""

from typing import Any

from campaigns.game import GAMES
from campaigns.log.events import EntryKind, FightBegan, Who
from campaigns.models import Audience
from campaigns.writing import Action
from characters.models import Character
from characters.outcomes import record
from characters.signals import renaming
from play.combat.combatants import done_fighting
from play.combat.lineup import Lineup
from play.combat.numbering import renumber
from play.combat.summary import summary
from play.models import Encounter
from play.signals import fight_pausing, fight_starting, leaving_the_fight
from play.trade.stash import offer_loot
from rules import ticking
from rules.outcome import Outcome
from rules.refusal import Refusal
from rules.report import Line, Report
from rules.turns import MAX_COMBATANTS, Combatant, Fight
from rules.words import listed

MAX_UNFINISHED = 50


def prepare(action: Action, name: str) -> Lineup:
    if action.campaign.encounters.unfinished().count() >= MAX_UNFINISHED:
        raise Refusal(f"{MAX_UNFINISHED} fights are waiting already. Discard one first.")
    encounter = Encounter(name=name)
    encounter.fight = Fight()
    action.add(encounter)
    action.log(
        EntryKind.FIGHT, Report(f"“{name}” is prepared."), audience=Audience.SECRET, fight=""
    )
    return Lineup(encounter, {})


def rename(action: Action, encounter: Encounter, name: str) -> None:
    was, encounter.name = encounter.name, name
    if name != was:
        renaming.send(Encounter, row=encounter, was=was)
        action.change(encounter)
        report = Report(f"“{was}” is now “{name}”.")
        action.log(EntryKind.FIGHT, report, audience=Audience.SECRET, fight="")


def discard(action: Action, lineup: Lineup) -> None:
    if lineup.encounter.status != Encounter.Status.PREPARED:
        raise Refusal("That fight has begun. End it instead.")
    lineup.encounter.void = True
    action.change(lineup.encounter)
    report = Report(f"“{lineup.encounter}” is discarded.")
    action.log(EntryKind.FIGHT, report, audience=Audience.SECRET, fight="")


def muster(lineup: Lineup) -> None:
    """Bring in the party as it stands. A fight that is prepared holds only the others."""
    if lineup.encounter.status == Encounter.Status.PREPARED:
        for character in lineup.encounter.campaign.characters.party():
            if character.key not in lineup.characters and not character.condition.gone:
                lineup.characters[character.key] = character
                lineup.fight = lineup.fight.joined(character.key, Combatant(side="party"))
    if len(lineup.characters) > MAX_COMBATANTS:
        raise Refusal(f"With the party, that is over {MAX_COMBATANTS} combatants.")


def start(action: Action, lineup: Lineup) -> None:
    """Begin a prepared fight, or take up a paused one."""
    encounter = lineup.encounter
    if action.campaign.fight:
        raise Refusal("A fight is on already. End it or pause it first.")
    muster(lineup)
    resumed = encounter.status == Encounter.Status.PAUSED
    _move_to(action, encounter, Encounter.Status.RUNNING)
    fight_starting.send(Lineup, action=action, lineup=lineup)
    renumber(action, lineup)
    in_view = lineup.in_view()
    if resumed:
        action.log(
            EntryKind.FIGHT, Report("The fight resumes."), cast=lineup.characters, shown=in_view
        )
        return
    encounter.started = action.campaign.length
    against = (key for key in in_view if lineup.fight.combatants[key].side == "foes")
    foes = tuple(Who(key, lineup.characters[key].name) for key in against)
    lines = (Line(f"Against {listed(foe.name for foe in foes)}."),) if foes else ()
    report = Report("A fight begins", parts=lines)
    action.log(EntryKind.FIGHT, report, FightBegan(foes), cast=lineup.characters, shown=in_view)


def pause(action: Action, lineup: Lineup) -> None:
    if lineup.encounter.is_running:
        _move_to(action, lineup.encounter, Encounter.Status.PAUSED)
        fight_pausing.send(Lineup, action=action, lineup=lineup, keys=list(lineup.characters))
        action.log(EntryKind.FIGHT, Report("The fight is paused."))


def loose_ends(action: Action, lineup: Lineup) -> tuple[list[Character], list[Character]]:
    """The RM's own on whom a blow waits that could fell them, and those with ticks to come."""
    game, rows = GAMES[action.campaign.game], lineup.characters
    ending = done_fighting(action, lineup, lineup.fight.order)
    reeling = [rows[a.key] for a in ending if a.kind != "player" and game.reeling(a.sheet)]
    alive = (a for a in ending if a.kind != "creature" or rows[a.key].condition.able)
    return reeling, [rows[a.key] for a in alive if ticking.ticking(a.sheet)]


def end(action: Action, lineup: Lineup, *, land: bool = False, run_out: bool = False) -> None:
    """Of the `loose_ends`, blows `land` or are dropped, and effects `run_out` or are ended."""
    if lineup.encounter.status == Encounter.Status.PREPARED:
        raise Refusal("That fight has not begun.")
    last = _last_moments(action, lineup, land=land, run_out=run_out)
    outcome, ended = summary(action, lineup)
    outcome.parts, outcome.actors = [*last.parts, *outcome.parts], last.actors
    offer_loot(action, lineup, outcome)
    _move_to(action, lineup.encounter, Encounter.Status.ENDED)
    leaving_the_fight.send(Lineup, action=action, lineup=lineup, keys=list(lineup.characters))
    action.read(lineup.encounter, "data", "blows")
    for character in lineup.characters.values():
        action.read(character, "vitals")
    cast, shown = lineup.characters.values(), lineup.in_view()
    record(action, EntryKind.FIGHT, outcome, cast, ended, fight=lineup.encounter.key, shown=shown)


def _last_moments(action: Action, lineup: Lineup, *, land: bool, run_out: bool) -> Outcome[Any]:
    """It goes onto the sheets at once, for the summary and the loot to go by."""
    game, outcome = GAMES[action.campaign.game], Outcome[Any]("")
    for character in loose_ends(action, lineup)[0] if land else ():
        landed = game.land(action.context, lineup.actor(character.key))
        outcome.parts += landed.parts
        outcome.actors |= landed.actors
    ending = done_fighting(action, lineup, lineup.fight.order)
    outcome.absorb(game.end_fight([outcome.latest(actor) for actor in ending]))
    if body := action.system.body:
        actors = [outcome.latest(actor) for actor in ending]
        outcome.absorb(ticking.fight_ends(body, actors, run_out=run_out))
    for key, actor in outcome.actors.items():
        lineup.characters[key].sheet = actor.sheet
    return outcome


def _move_to(action: Action, encounter: Encounter, status: str) -> None:
    if encounter.is_running or status == Encounter.Status.RUNNING:
        action.campaign.fight = "" if encounter.is_running else encounter.key
    encounter.status = status
    action.change(encounter, action.campaign)
