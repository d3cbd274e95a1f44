"""A called roll that carries results. Nobody waits to answer it: all roll at once."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Any, Literal

from msgspec import Meta

from campaigns.commands import Command, Key
from campaigns.game import GAMES
from campaigns.log.events import Acted, EntryKind
from campaigns.models import Entry
from campaigns.viewer import Viewer
from campaigns.writing import Action
from characters.models import Character
from play import calls
from play.abilities import tactics_of
from play.access import SomeKeys, keys_of, pick
from play.consequences.harm import Harm
from play.consequences.rolls import rest_on
from play.consequences.victims import Victims
from play.counters.challenges import challenge_for
from play.models import WHY_LENGTH
from play.table import TableState
from rules.abilities import consequences, using
from rules.abilities.model import Ability
from rules.abilities.using import Arts
from rules.effects import SOMETHING
from rules.refusal import Refusal
from rules.report import Line


class CallWithResults(Command, tag="call.with-results"):
    """If it is `secret`, the rolls are hidden as any secret call's are, but their results show."""

    ask: dict[str, Any]
    who: SomeKeys
    harm: Harm
    when: Literal["failure", "success"] = "failure"
    why: Annotated[str, Meta(max_length=WHY_LENGTH)] = ""
    secret: bool = False
    challenge: Key | None = None  # See `challenge_for`.

    def run(self, action: Action) -> Entry | None:
        viewer, table = action.viewer, TableState.of(action.campaign)
        ask, hazard = calls.read_ask(viewer, self.ask), self.harm.as_hazard(viewer, self.when)
        arts = arts_for(viewer, ask)
        victims = Victims(action, rollers(viewer, ask, pick(self.who, table.party_and_companions)))
        if self.secret:
            return self._in_secret(action, arts, ask, hazard, victims.cast)
        outcome = using.resolve(
            arts, action.context, None, hazard, victims.actors, ask=ask, cause=SOMETHING
        )
        outcome.title = f"The {action.system.referee} calls for {ask.title}"
        outcome.parts[:0] = [Line(self.why)] if self.why else []
        first, *others = keys_of(victims.cast)
        event = Acted(first, tuple(others), challenge_for(action, self.challenge) or None, True)
        return victims.log(EntryKind.HAZARD, hazard, outcome, event=event)

    def _in_secret(
        self, action: Action, arts: Arts[Any, Any], ask: Any, hazard: Ability, who: list[Character]
    ) -> Entry | None:
        """If nothing befalls anyone, the players learn nothing at all."""
        able = [each for each in who if _can_roll(action, arts, ask, each)]
        challenge = challenge_for(action, self.challenge)
        rolls = calls.roll_in_secret(action, ask, able, self.why, challenge)
        passed = {each.cast[0] for each in rolls if each.report.tone != "bad"}
        failed = {each.key for each in who} - passed
        is_for_all = any(damage.half for damage in hazard.damage)
        keys = failed | passed if is_for_all else failed if self.when == "failure" else passed
        if not keys:
            if not rolls:
                raise Refusal("None of them can roll.")
            return None
        victims = Victims(action, [each for each in who if each.key in keys])
        outcome = consequences.impose(
            arts, action.context, hazard, victims.actors, cause=SOMETHING, failed=failed
        )
        outcome.title = f"Something befalls {victims.names}"
        rest_on(action, (each for each in rolls if each.cast[0] in keys))
        return victims.log(EntryKind.HAZARD, hazard, outcome)


def arts_for(viewer: Viewer, ask: Any) -> Arts[Any, Any]:
    """The game's, but with checks that are rolled against the ask's opponent if it has one."""
    game, arts = GAMES[viewer.campaign.game], tactics_of(viewer).arts
    about = game.particulars(ask)
    if about.confidential:
        raise Refusal("That roll is between its player and you, and results would give it away.")
    if not about.opponent:
        return arts
    opponent = calls.opponent_of(TableState.of(viewer.campaign), ask)
    return replace(
        arts,
        answer=lambda context, actor, ask: game.answer(context, actor, ask, opponent),
        chance=lambda context, actor, ask: _chance(viewer, actor.key, ask),
    )


def rollers(viewer: Viewer, ask: Any, chosen: Sequence[Character]) -> list[Character]:
    """An opponent who is one of the party does not roll against themselves."""
    opponent = GAMES[viewer.campaign.game].particulars(ask).opponent
    if not (others := [each for each in chosen if each.key != opponent]):
        raise Refusal("An opposed roll takes two characters.")
    return others


def _chance(viewer: Viewer, key: str, ask: Any) -> float:
    table = TableState.of(viewer.campaign)
    prospect = calls.prospect(table, viewer, table.characters[key], ask)
    if prospect.odds is None:
        raise Refusal(prospect.terms)
    return prospect.odds


def _can_roll(action: Action, arts: Arts[Any, Any], ask: Any, character: Character) -> bool:
    try:
        arts.chance(using.for_a_save(action.context), character.actor(), ask)
    except Refusal:
        return False
    return True
