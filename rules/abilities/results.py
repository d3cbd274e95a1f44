"""What an ability can do. Each class's name, in lower case, is stored as its `type`."""

from typing import Annotated, Literal

from msgspec import Meta

from rules.counters import COUNTER
from rules.effects import EFFECT, Effect
from rules.fields import RARE, Record, Remark, explained, only_if, rare_unless
from rules.formulas import Amount, in_words, uses_dealt
from rules.resistances import KINDS
from rules.things import Ref, Refs, points_at
from rules.words import listed

When = Literal["success", "failure", "through", "always"]
WHEN: dict[When, str] = {
    "success": "On success",
    "failure": "On failure",
    "through": "If damage gets through",
    "always": "Always",
}
# A roll's own words for its success and its failure.
_OUTCOMES: dict[str, dict[When, str]] = {
    "attack": {"success": "On a hit", "failure": "On a miss"},
    "save": {"success": "If they succeed", "failure": "If they fail"},
    "none": {"success": "When it is used"},
}
TO = {"target": "The target", "user": "The user"}

# One of the ability's `PLACES`, or the usual one.
Place = Annotated[str, Meta(max_length=20), explained("Where"), RARE]


def occasions_for(roll: str) -> dict[When, str]:
    return WHEN | _OUTCOMES.get(roll, {})


class Result(Record, frozen=True, kw_only=True, omit_defaults=True, tag=str.lower):
    """Success and failure are the roll's. So in a save, it is the target who fails."""

    when: Annotated[When, explained("When", "", WHEN)] = "success"
    to: Annotated[Literal["target", "user"], explained("To", "", TO)] = "target"

    @property
    def formula(self) -> Amount | None:
        """Its one amount, if it has any."""
        amount: Amount | None = getattr(self, "amount", None)
        return amount

    @property
    def follows_damage(self) -> bool:
        return self.when == "through" or uses_dealt(self.formula)

    def said(self, place: str = "") -> str:
        """In words. `place` is the name of its `where`."""
        raise NotImplementedError

    def said_of(self, subject: str, place: str = "") -> str:
        """As a clause about whoever gets it: 'its user heals 3'."""
        return f"{subject} {self.said(place)}"


class Damage(Result, frozen=True, kw_only=True):
    amount: Annotated[Amount, explained("Damage")]
    kind: Annotated[Ref | None, explained("Kind"), KINDS] = None
    where: Place = ""
    armoured: Annotated[
        bool,
        explained("Protection counts, as it does against attacks"),
        only_if(roll=("casting", "save", "none")),
    ] = False
    half: Annotated[
        bool,
        explained("Half as much on the other result"),
        only_if(roll=("attack", "casting", "save")),
        rare_unless(roll=("save",)),
    ] = False

    def said(self, place: str = "") -> str:
        kind = f"{self.kind.name.lower()} " if self.kind else ""
        what = f"{kind}damage{place and ' to '}{place}"
        if uses_dealt(self.amount):
            return f"{what} equal to {in_words(self.amount)}"
        return f"{self.amount} {what}"

    def said_of(self, subject: str, place: str = "") -> str:
        return f"{subject} takes {self.said(place)}"


class Healing(Result, frozen=True, kw_only=True):
    amount: Annotated[Amount, explained("Healing")]
    where: Place = ""

    def said(self, place: str = "") -> str:
        if place and uses_dealt(self.amount):
            return f"heals {place} by {in_words(self.amount)}"
        return f"heals {in_words(self.amount)} {place}".strip()


class Ward(Result, frozen=True, kw_only=True):
    """Protection until the fight ends. It is an effect that is named after the ability."""

    amount: Annotated[Amount, explained("Protection")]

    def said(self, place: str = "") -> str:
        return f"protection {in_words(self.amount)} for the fight"

    def said_of(self, subject: str, place: str = "") -> str:
        return f"{subject} gains {self.said()}"


class Inflict(Result, frozen=True, kw_only=True):
    """Gives an effect, good or bad. An `amount` is in its own unit of time, or else in rounds."""

    effect: Annotated[Ref, explained("Effect"), points_at(EFFECT)]
    amount: Annotated[Amount | None, explained("For how long", "If not its usual time.")] = None

    def said(self, place: str = "", effect: Effect | None = None) -> str:
        return f"gives {self._given(effect)}"

    def said_of(self, subject: str, place: str = "", effect: Effect | None = None) -> str:
        return f"{subject} is given {self._given(effect)}"

    def _given(self, effect: Effect | None) -> str:
        """Only the `effect` itself knows its unit of time."""
        if self.amount is None:
            return str(self.effect)
        if effect is None:
            return f"{self.effect} (length {in_words(self.amount)})"
        return f"{self.effect} for {self.duration(effect)}"

    def duration(self, effect: Effect) -> str:
        if self.amount is None:
            return effect.duration
        unit = effect.lasting(1).lasts
        if uses_dealt(self.amount):
            return f"as many {unit} as {in_words(self.amount)}"
        return f"{self.amount} {unit[:-1] if self.amount == 1 else unit}"


class Cure(Result, frozen=True, kw_only=True):
    """Ends effects, good or bad."""

    effects: Annotated[Refs, explained("Effects"), points_at(EFFECT)]

    def said(self, place: str = "") -> str:
        return f"ends {listed(self.effects)}"

    def said_of(self, subject: str, place: str = "") -> str:
        return f"{subject} is rid of {listed(self.effects)}"


class Count(Result, frozen=True, kw_only=True):
    """Moves a counter on a sheet. Whoever lacks it gets the catalogue's."""

    counter: Annotated[Ref, explained("Counter"), points_at(COUNTER)]
    amount: Annotated[Amount, explained("By")] = 1
    lowers: Annotated[bool, explained("It lowers the counter")] = False

    def said(self, place: str = "") -> str:
        return f"{'lowers' if self.lowers else 'raises'} {self.counter} by {in_words(self.amount)}"

    def said_of(self, subject: str, place: str = "") -> str:
        moves = "falls" if self.lowers else "rises"
        return f"{subject}'s {self.counter} {moves} by {in_words(self.amount)}"


class Words(Result, frozen=True, kw_only=True):
    text: Annotated[Remark, explained("Words", "For the card.")]

    def said(self, place: str = "") -> str:
        return f"“{self.text.removesuffix('.')}”"

    def said_of(self, subject: str, place: str = "") -> str:
        return self.said()


AnyResult = Damage | Healing | Ward | Inflict | Cure | Count | Words
