"""Keeping a roll on a sheet, and rolling it. It changes no number, so any holder may."""

from typing import Annotated, Any

from msgspec import Meta, structs

from campaigns.commands import Command, Key
from campaigns.log.events import EntryKind
from campaigns.models import Entry
from campaigns.refusals import FieldRefusal, find_in
from campaigns.viewer import Viewer
from campaigns.writing import Action
from characters import edits
from characters.models import Character
from play.abilities import tactics_of
from play.access import playing
from rules import counters, formulas, things
from rules.fields import Name, key_for
from rules.notation.formula import roll
from rules.notation.parser import MAX_LENGTH
from rules.report import Line
from rules.saved_rolls import SavedRoll, names_on


class KeepRoll(Command, tag="saved-roll.keep"):
    """A blank `key` adds a new one."""

    for_players = True
    character: Key
    name: Annotated[Name, Meta(pattern=r"\S")]
    dice: Annotated[str, Meta(max_length=MAX_LENGTH)]
    key: Key = ""

    def run(self, action: Action) -> None:
        character, kept = rolls_of(action.viewer, self.character)
        was = find_in(kept, self.key) if self.key else None
        key = self.key or things.free_key(key_for(self.name), kept)
        try:
            # Dice that were left alone may name what has since gone from the sheet.
            dice = was.dice if was and str(was.dice) == self.dice else self._read(action, character)
            saved = SavedRoll(key=key, name=self.name, dice=dice)
        except (ValueError, formulas.Mistake) as error:
            raise FieldRefusal("dice", str(error)) from None
        _store(action, character, kept | {key: saved}, saved.name, f"Kept as a roll: {dice}")

    def _read(self, action: Action, character: Character) -> formulas.Formula:
        attributes = list(tactics_of(action.viewer).arts.attributes)
        names = names_on(counters.without_secret(character.sheet), attributes)
        amount = formulas.read(self.dice, names, of_ability=False)
        return formulas.Formula(text=str(amount)) if isinstance(amount, int) else amount


class SavedRollCommand(Command):
    for_players = True
    character: Key
    key: Key


class ForgetRoll(SavedRollCommand, tag="saved-roll.forget"):
    def run(self, action: Action) -> None:
        character, kept = rolls_of(action.viewer, self.character)
        saved = find_in(kept, self.key)
        rest = {key: each for key, each in kept.items() if key != self.key}
        _store(action, character, rest, saved.name, f"Removed the roll {saved.dice}")


class RollSaved(SavedRollCommand, tag="saved-roll.roll"):
    def run(self, action: Action) -> Entry:
        table, character = playing(action.viewer, self.character)
        saved = find_in(rolls_of(action.viewer, self.character)[1], self.key)
        # Its arithmetic is shown, so a secret counter counts as 0.
        request = saved.request(counters.without_secret(character.sheet))
        outcome = roll(request, action.context.own_dice, character.name)
        outcome.title = f"{character.name} rolls {saved.name}: {saved.dice}"
        audience = table.audience_for(character)
        return action.log(EntryKind.DICE, outcome.report(), audience=audience, cast=[character.key])


def rolls_of(viewer: Viewer, key: str) -> tuple[Character, dict[str, SavedRoll]]:
    tactics_of(viewer)  # A game without abilities has no formulas.
    _, character = playing(viewer, key)
    return character, character.sheet.saved_rolls


def _store(action: Action, character: Character, rolls: Any, name: str, line: str) -> None:
    sheet = structs.replace(character.sheet, saved_rolls=rolls)
    edits.revise(action, character, sheet, name, [Line(line)])
