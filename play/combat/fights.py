"""Preparing, starting, pausing and ending fights."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal

from msgspec import Meta

from campaigns.commands import Command, Key
from campaigns.game import CREATURE, GAMES
from campaigns.log.events import EntryKind, FightBegan, Who
from campaigns.models import Audience
from campaigns.refusals import find
from campaigns.writing import Action
from characters import catalogue, outcomes
from characters.models import Character
from characters.signals import renaming
from play.access import lineup_of, under_way
from play.combat import plans
from play.combat.combatants import Reinforcements, done_fighting
from play.combat.lineup import Lineup
from play.combat.numbering import renumber
from play.combat.summary import summary
from play.models import Encounter
from play.signals import fight_pausing, fight_starting, leaving_the_fight, refilling
from play.trade.stash import offer_loot
from rules import ticking
from rules.outcome import Outcome
from rules.refusal import Refusal
from rules.report import RM, Line, Report
from rules.turns import MAX_COMBATANTS, Combatant, Fight
from rules.words import listed

NAME_LENGTH = 60
LOOSE_ENDS = "loose-ends"


class PrepareFight(Command, tag="fight.prepare"):
    joining: Reinforcements
    name: Annotated[str, Meta(max_length=NAME_LENGTH)] = ""  # By default, the creature's.
    start: bool = False  # It is fought at once, and leaves no plan behind.

    def run(self, action: Action) -> Encounter:
        plans.insist_room(action)
        shelves = catalogue.shelves(action.viewer)
        creature = shelves[CREATURE].get(self.joining.creature)
        encounter = Encounter(name=self.name or (creature.name if creature else "A fight"))
        encounter.fight = Fight()
        action.add(encounter)
        _tell_rm(action, f"“{encounter}” is prepared.")
        lineup = Lineup(encounter, {})
        self.joining.join(action, lineup, shelves)
        if self.start:
            _start(action, lineup)
        return encounter


class RenameFight(Command, tag="fight.rename"):
    fight: Key
    name: Annotated[str, Meta(min_length=1, max_length=NAME_LENGTH)]

    def run(self, action: Action) -> None:
        encounter = lineup_of(action.viewer, self.fight).encounter
        was, encounter.name = encounter.name, self.name
        if self.name != was:
            renaming.send(Encounter, row=encounter, was=was)
            action.change(encounter)
            _tell_rm(action, f"“{was}” is now “{self.name}”.")


class DiscardFight(Command, tag="fight.discard"):
    fight: Key

    def run(self, action: Action) -> None:
        encounter = lineup_of(action.viewer, self.fight).encounter
        if encounter.status != Encounter.Status.PREPARED:
            raise Refusal("That fight has begun. End it instead.")
        encounter.void = True
        action.change(encounter)
        _tell_rm(action, f"“{encounter}” is discarded.")


class StartFight(Command, tag="fight.start"):
    """Run a prepared fight, or resume a paused one. A running fight is left as it is.

    A plan has one run at a time, so it stands for any that is unfinished.
    """

    fight: Key

    def run(self, action: Action) -> None:
        _run(action, under_way(action.viewer, self.fight))


class RunFightAgain(Command, tag="fight.again"):
    """Run the plan of a fight that is over. If it has none, one is made from the log."""

    fight: Key

    def run(self, action: Action) -> None:
        encounters = action.campaign.encounters
        fought = find(encounters.filter(void=False, status=Encounter.Status.ENDED), key=self.fight)
        if (plan := encounters.plans().filter(key=fought.plan).first()) is None:
            plan = plans.recovered(action, fought)
            fought.plan, plan.runs = plan.key, 1
            action.change(fought)
            _tell_rm(action, f"“{plan}” is prepared.")
            action.flush()
        _run(action, under_way(action.viewer, plan.key))


class PauseFight(Command, tag="fight.pause"):
    fight: Key

    def run(self, action: Action) -> None:
        lineup = under_way(action.viewer, self.fight)
        if lineup.encounter.is_running:
            _move_to(action, lineup.encounter, Encounter.Status.PAUSED)
            fight_pausing.send(Lineup, action=action, lineup=lineup, keys=list(lineup.characters))
            action.log(EntryKind.FIGHT, Report("The fight is paused."))


class EndFight(Command, tag="fight.end"):
    """`blows` and `effects` say what becomes of its `loose_ends`, and are needed if it has any."""

    fight: Key
    blows: Literal["land", "drop"] | None = None
    effects: Literal["run", "end"] | None = None

    def run(self, action: Action) -> None:
        lineup = under_way(action.viewer, self.fight)
        if lineup.encounter.status == Encounter.Status.PREPARED:
            raise Refusal("That fight has not begun.")
        reeling, affected = loose_ends(lineup)
        if (reeling and not self.blows) or (affected and not self.effects):
            raise Refusal("Say what becomes of the blows and effects that are left.", LOOSE_ENDS)
        landing = reeling if self.blows == "land" else []
        last = _settle_loose_ends(action, lineup, landing, run_out=self.effects == "run")
        outcome, ended = summary(action, lineup)
        outcome.parts, outcome.actors = [*last.parts, *outcome.parts], last.actors
        offer_loot(action, lineup, outcome)
        refilling.send(Action, action=action, outcome=outcome, when="fight")
        _move_to(action, lineup.encounter, Encounter.Status.ENDED)
        leaving_the_fight.send(Lineup, action=action, lineup=lineup, keys=list(lineup.characters))
        action.read(lineup.encounter, "data", "blows")
        for character in (cast := _everyone(lineup).values()):
            action.read(character, "vitals", "dates")
        log: dict[str, Any] = {"fight": lineup.encounter.key, "shown": lineup.in_view()}
        outcomes.record(action, EntryKind.FIGHT, outcome, cast, ended, **log)


def _tell_rm(action: Action, news: str) -> None:
    action.log(EntryKind.FIGHT, Report(news), audience=Audience.SECRET, fight="")


def add_party(lineup: Lineup) -> None:
    """Add the party and its companions. Until it starts, a prepared fight holds only the others."""
    if lineup.encounter.status == Encounter.Status.PREPARED:
        for character in lineup.encounter.campaign.characters.party_and_companions():
            if character.key in lineup.characters:  # An NPC when the fight was prepared.
                lineup.fight = lineup.fight.changing(character.key, side="party", hidden=False)
            elif not character.condition.gone:
                lineup.characters[character.key] = character
                lineup.fight = lineup.fight.joined(character.key, Combatant(side="party"))
    if len(lineup.characters) > MAX_COMBATANTS:
        raise Refusal(f"With the party, that is over {MAX_COMBATANTS} combatants.")


def _run(action: Action, lineup: Lineup) -> None:
    encounter = lineup.encounter
    if encounter.is_plan:
        absent = [each.name for each in lineup.characters.values() if plans.stays_out(each)]
        _start(action, plans.new_run(action, lineup), absent)
    elif not encounter.is_running:
        _start(action, lineup)


def _start(action: Action, lineup: Lineup, absent: Sequence[str] = ()) -> None:
    encounter = lineup.encounter
    if action.campaign.fight:
        raise Refusal("A fight is on already. End it or pause it first.")
    add_party(lineup)
    resumed = encounter.status == Encounter.Status.PAUSED
    _move_to(action, encounter, Encounter.Status.RUNNING)
    scene = action.campaign.scene
    fight_starting.send(Lineup, action=action, lineup=lineup)
    renumber(action, lineup)
    in_view = lineup.in_view()
    if resumed:
        report = Report("The fight resumes.")
        action.log(EntryKind.FIGHT, report, cast=lineup.characters, shown=in_view)
        return
    encounter.started = action.campaign.length
    against = (key for key in in_view if lineup.fight.combatants[key].side == "foes")
    foes = tuple(Who(key, lineup.characters[key].name) for key in against)
    lines = [Line(f"Against {listed(foe.name for foe in foes)}.")] if foes else []
    if absent:
        lines.append(Line(f"Left out, having died: {listed(absent)}.", "", RM))
    report = Report("A fight begins", parts=tuple(lines))
    began = FightBegan(foes, None if action.campaign.scene == scene else action.campaign.scene)
    action.log(EntryKind.FIGHT, report, began, cast=lineup.characters, shown=in_view)


def loose_ends(lineup: Lineup) -> tuple[list[Character], list[Character]]:
    """The RM's combatants whom a pending blow could fell, and anyone with an effect ticking."""
    game, rows = GAMES[lineup.encounter.campaign.game], _everyone(lineup)
    ending = done_fighting(lineup, rows)
    rms = (a for a in ending if a.kind != "player" and a.key in lineup.characters)
    reeling, standing = [rows[a.key] for a in rms if game.reeling(a.sheet)], lineup.able()
    alive = (a for a in ending if a.kind != "creature" or a.key in standing)
    return reeling, [rows[a.key] for a in alive if ticking.ticking(a.sheet)]


def _settle_loose_ends(
    action: Action, lineup: Lineup, landing: list[Character], *, run_out: bool
) -> Outcome[Any]:
    """Settle the loose ends on the sheets now, because the summary and the loot read them."""
    game, outcome = GAMES[action.campaign.game], Outcome[Any]("")
    for character in landing:
        assert game.tactics is not None
        now = lineup.actors() | outcome.actors
        landed = game.tactics.land(action.context, now[character.key], now)
        outcome.parts += landed.parts
        outcome.actors |= landed.actors
    ending = done_fighting(lineup, rows := _everyone(lineup))
    if body := action.system.body:
        actors = [outcome.latest(actor) for actor in ending]
        outcome.absorb(ticking.fight_ends(body, actors, run_out=run_out))
    for key, actor in outcome.actors.items():
        rows[key].sheet = actor.sheet
    return outcome


def _everyone(lineup: Lineup) -> dict[str, Character]:
    """Whom the fight's end concerns: its combatants, and those who left and will be met again."""
    lasting = {key: c for key, c in lineup.away.items() if c.kind != Character.Kind.CREATURE}
    return lineup.characters | lasting


def _move_to(action: Action, encounter: Encounter, status: str) -> None:
    if encounter.is_running or status == Encounter.Status.RUNNING:
        action.campaign.fight = "" if encounter.is_running else encounter.key
    encounter.status = status
    action.change(encounter, action.campaign)
