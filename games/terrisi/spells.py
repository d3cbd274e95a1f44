"""Casting and learning spells."""

from typing import Any, Literal

from campaigns.commands import Command, Key
from campaigns.game import Prospect
from campaigns.log.events import EntryKind
from campaigns.models import Audience, Entry
from campaigns.refusals import find_in
from campaigns.writing import Action
from characters import catalogue
from games.terrisi.checks import prospect_of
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
    target: Key = ""  # Ignored if the spell changes no sheet. With none, see `magic.cast`.
    where: Literal["", Location] = ""

    def run(self, action: Action) -> Entry:
        move, spell = self._look_up(action)
        target = move.targets[0] if self.target else None
        outcome = magic.cast(action.context, move.actor, self.spell, target, self.where)
        if spell.terms or isinstance(move, Turn):
            return move.log(EntryKind.SPELL, outcome, self.audience)
        # A spell that changes no sheet is a check like any other, and can be revealed later.
        action.read(move.character, "arms")
        return Move(action, self.caster).log_check(outcome, self.audience)

    def odds(self, action: Action) -> dict[str, Any]:
        """The odds show the target's Will Power, unless the target's dice are hidden."""
        move, spell = self._look_up(action)
        pool, [target] = magic.casting(move.actor.sheet, spell), move.others
        if not (theirs := magic.resisting_pool(spell, move.actor, move.targets[0])):
            return {"prospect": prospect_of(pool)}
        terms = f"{count(pool.dice, 'die', 'dice')} at {pool.target}+, needing more hits than"
        if target.dice_hidden and not action.viewer.is_rm:
            return {"prospect": Prospect(f"{terms} a Will Power that you cannot see.", "")}
        terms += f" {target.name}'s {count(theirs.dice, 'die', 'dice')} at {theirs.target}+"
        return {"prospect": Prospect(terms, percent(magic.chance_against(pool, theirs)))}

    def _look_up(self, action: Action) -> tuple[Move, Spell]:
        spell = find_in(Move(action, self.caster).actor.sheet.spells, self.spell)
        move = move_or_turn(action, self.caster, [(spell.terms and self.target) or self.caster])
        if (target := move.targets[0]).sheet.gone and target.key != self.caster:
            raise Refusal(f"{target.name} is beyond the reach of spells.")
        return move, spell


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
