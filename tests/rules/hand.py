"""The RM's own damage and healing, for tests of one game's wounds."""

from rules.abilities import consequences
from rules.abilities.results import Damage, Healing
from rules.dice import Dice
from rules.outcome import RuleContext


class Hand:
    def __init__(self, arts, hazard):
        self.arts, self.hazard = arts, hazard

    def damage(self, actor, amount, where=""):
        return self._deal(actor, Damage(amount=amount, where=where))

    def heal(self, actor, amount, where=""):
        return self._deal(actor, Healing(amount=amount, where=where))

    def _deal(self, actor, result):
        ability = self.hazard(name="The RM", roll="none", results=(result,))
        return consequences.by_hand(self.arts, RuleContext(Dice(), None), ability, [actor], "")
