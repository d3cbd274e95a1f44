"""Casting and learning spells."""

from functools import partial
from typing import Any, Literal

from campaigns.commands import Command, Key
from campaigns.game import Prospect
from campaigns.log.events import EntryKind
from campaigns.models import Audience, Entry
from campaigns.refusals import find_in
from campaigns.writing import Action
from characters import catalogue
from characters.models import Character
from games.terrisi.checks import prospect_of
from play.abilities import odds_on
from play.access import Keys
from play.moves import Move, Turn, move_or_turn
from rules.refusal import Refusal
from rules.terrisi import fate, magic
from rules.terrisi.items import Location, Spell
from rules.words import count, percent


class CastSpell(Command, tag="terrisi.cast"):
    """In a fight it takes the caster's turn, and is public whatever its `audience`."""

    for_players = True
    caster: Key
    spell: Key
    audience: Audience
    targets: Keys = ()  # Ignored if the spell does nothing to any. With none, see `magic.cast`.
    where: Literal["", Location] = ""

    def run(self, action: Action) -> Entry:
        move, spell = self._look_up(action)
        outcome = magic.cast(action.context, move.actor, self.spell, move.targets, self.where)
        if outcome.actors or spell.results or isinstance(move, Turn) or spell.roll != "casting":
            return move.log(EntryKind.SPELL, outcome, self.audience)
        # A spell that changes no sheet is a check like any other, and can be revealed later.
        action.read(move.character, "arms")
        return Move(action, self.caster).log_check(outcome, self.audience)

    def odds(self, action: Action) -> dict[str, Any]:
        move, spell = self._look_up(action)
        landings = partial(
            magic.landings, action.context.house, move.actor, spell, location=self.where
        )
        found: dict[str, Any] = {"odds": odds_on(move, spell, 1, landings)}
        if spell.roll == "casting":
            each = [(t.name, _prospect(move, spell, t)) for t in move.others or [move.character]]
            found |= {"prospect": each[0][1], "prospects": each}
        return found

    def _look_up(self, action: Action) -> tuple[Move, Spell]:
        spell = find_in(Move(action, self.caster).actor.sheet.spells, self.spell)
        is_aimed = spell.touches_targets and spell.targets.who != "self"
        move = move_or_turn(action, self.caster, self.targets if is_aimed else ())
        for target in move.targets:
            if target.sheet.gone and target.key != self.caster:
                raise Refusal(f"{target.name} is beyond the reach of spells.")
        return move, spell


def _prospect(move: Move, spell: Spell, target: Character) -> Prospect:
    """It shows the target's Will Power, unless their dice are hidden."""
    pool = magic.casting(move.actor.sheet, spell)
    if not (theirs := magic.resisting_pool(spell, move.actor, target.actor())):
        return prospect_of(pool)
    terms = f"{count(pool.dice, 'die', 'dice')} at {pool.target}+, needing more hits than"
    if target.dice_hidden and not move.action.viewer.is_rm:
        return Prospect(f"{terms} a Will Power that you cannot see.", "")
    terms += f" {target.name}'s {count(theirs.dice, 'die', 'dice')} at {theirs.target}+"
    return Prospect(terms, percent(magic.chance_against(pool, theirs)))


class LearnSpell(Command, tag="terrisi.learn"):
    """Learn a spell from the catalogue. Players may only if they can edit their own numbers."""

    for_players = True
    character: Key
    spell: Key

    def run(self, action: Action) -> Entry:
        move, spell = self._look_up(action)
        return move.log(EntryKind.SPELL, magic.learn(action.context, move.actor, spell))

    def odds(self, action: Action) -> dict[str, Any]:
        move, spell = self._look_up(action)
        return {"spell": spell, "temptation": fate.temptation(move.actor.sheet, spell.fate)}

    def _look_up(self, action: Action) -> tuple[Move, Spell]:
        move = Move(action, self.character)
        if not action.viewer.may_edit_numbers:
            action.viewer.insist_rm()
        return move, find_in(catalogue.shelves(action.viewer, "spell")["spell"], self.spell)


class AllowSpells(Command, tag="terrisi.allow-spells"):
    character: Key

    def run(self, action: Action) -> Entry:
        move = Move(action, self.character)
        return move.log(EntryKind.SPELL, magic.allow_spells(move.actor))
