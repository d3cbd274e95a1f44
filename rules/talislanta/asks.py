"""A roll before it is made. The player gives the intent, and the GM sets the terms."""

from typing import Annotated, Any, TypeVar

from msgspec import Meta, structs

from rules.degrees import Degree, graded
from rules.fields import Record, Remark, explained
from rules.talislanta.items import AttributeName, SkillKind
from rules.things import Ref
from rules.words import minus

MAX_TERM = 100

Difficulty = Annotated[int, Meta(ge=-MAX_TERM, le=MAX_TERM)]
Magnitude = Annotated[int, Meta(ge=0, le=MAX_TERM)]


class Terms(Record, frozen=True, kw_only=True):
    """The modifiers that the GM may set on any roll, including an attack."""

    bonus: Magnitude = 0
    penalty: Magnitude = 0
    stand_in: Ref | None = None  # A related skill, for someone who lacks the one asked for.
    substitution: Annotated[
        Magnitude, explained("Substitution penalty", "Only for someone who lacks the skill.")
    ] = 0
    opposing_skill: Ref | None = None
    opposing_attribute: Annotated[
        AttributeName | None,
        explained("Opposing attribute", "Doubled, unless it is the opposing skill's."),
    ] = None


NO_TERMS = Terms()
TermsT = TypeVar("TermsT", bound=Terms)


class Ask(Terms, frozen=True, kw_only=True):
    """A request for a roll. It copies the skill's details, so rolling needs no catalogue."""

    skill: Ref | None = None  # With none, the attribute is rolled alone.
    attribute: AttributeName = "INT"
    trained_only: bool = False
    intent: Annotated[Remark, explained("Intent", "What are you trying to do?")] = ""
    difficulty: Annotated[
        Difficulty | None, explained("Difficulty", "Below 0 for something easy.")
    ] = None
    degree: Degree | None = None  # The word that set the difficulty.
    opponent: str = ""  # The key of a character, whose rating then is the difficulty.
    private: bool = False  # Between its player and the GM, from the intent to the roll.
    blind: bool = False  # Only the GM is to see the roll.
    proposed: bool = False  # Its difficulty or opponent is only the player's suggestion.
    attack: bool = False  # Effects on attacks and defence count, and not those on rolls.

    @property
    def subject(self) -> str:
        return str(self.skill or self.attribute)

    @property
    def title(self) -> str:
        if self.opponent:
            return f"{self.subject}, opposed"
        if self.degree or self.difficulty is None:
            return graded(self.subject, self.degree)
        return f"{self.subject} at difficulty {minus(self.difficulty)}"

    @property
    def ready(self) -> bool:
        """Until the GM has given it a difficulty or an opponent, it is only an intent."""
        return not self.proposed and (self.difficulty is not None or bool(self.opponent))

    def against(self, opponent: str, ability: SkillKind | AttributeName) -> "Ask":
        return structs.replace(opposed_with(self, ability), difficulty=None, opponent=opponent)


def ask_for(ability: SkillKind | AttributeName, **rest: Any) -> Ask:
    if isinstance(ability, str):
        return Ask(attribute=ability, **rest)
    return Ask(
        skill=ability.ref, attribute=ability.attribute, trained_only=ability.trained_only, **rest
    )


def opposed_with(terms: TermsT, ability: SkillKind | AttributeName) -> TermsT:
    if isinstance(ability, str):
        return structs.replace(terms, opposing_skill=None, opposing_attribute=ability)
    return structs.replace(terms, opposing_skill=ability.ref, opposing_attribute=ability.attribute)
