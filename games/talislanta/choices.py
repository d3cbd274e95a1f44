"""A roll's terms as a command carries them, by key, and the lookup that turns them into an Ask."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from django.utils.functional import cached_property
from msgspec import structs

from campaigns.commands import Key
from campaigns.refusals import find_in
from campaigns.viewer import Viewer
from characters import catalogue
from characters.models import Character
from rules import things
from rules.fields import Record
from rules.talislanta.asks import Ask, Difficulty, Magnitude, TermsT, ask_for
from rules.talislanta.items import ATTRIBUTES, AttributeName, SkillKind
from rules.talislanta.sheet import Skill

SKILL = "skill:"


class ChosenTerms(Record, frozen=True, kw_only=True):
    bonus: Magnitude = 0
    penalty: Magnitude = 0
    stand_in: Key = ""  # One of the roller's skills.
    substitution: Magnitude = 0
    difficulty: Difficulty = 0
    opponent: Key = ""  # A character, who takes the place of the difficulty.
    opposing: Key = ""  # An ability, as `find_ability` takes it.


class Choices:
    """The skills and opponents that a viewer may name in a roll by one of the `rollers`.

    Most rolls name no opponent, so each list is worked out only when it is wanted.
    """

    def __init__(
        self,
        viewer: Viewer,
        rollers: Sequence[Character],
        opponents: Callable[[], Iterable[Character]] = tuple,
    ) -> None:
        self._viewer, self._rollers, self._opponents = viewer, rollers, opponents

    @cached_property
    def known(self) -> dict[str, Skill]:
        return {key: s for c in self._rollers for key, s in things.by_name(c.sheet.skills)}

    @cached_property
    def listed(self) -> Mapping[str, SkillKind]:
        return catalogue.shelves(self._viewer, "skill")["skill"]

    @cached_property
    def skills(self) -> dict[str, SkillKind]:
        return {**self.listed, **self.known}

    @cached_property
    def opponents(self) -> dict[str, Character]:
        return {each.key: each for each in self._opponents()}

    @cached_property
    def opposing(self) -> dict[str, SkillKind]:
        held = (each.sheet for each in self.opponents.values() if each.is_held_by(self._viewer))
        return {key: skill for sheet in held for key, skill in sheet.skills.items()} | self.skills

    def ask(self, ability: str, chosen: ChosenTerms, **rest: Any) -> Ask:
        return self.with_terms(ask_for(find_ability(self.skills, ability), **rest), chosen)

    def adjusted(self, terms: TermsT, chosen: ChosenTerms) -> TermsT:
        return structs.replace(
            terms,
            bonus=chosen.bonus,
            penalty=chosen.penalty,
            stand_in=find_in(self.known, chosen.stand_in).ref if chosen.stand_in else None,
            substitution=chosen.substitution,
        )

    def with_terms(self, ask: Ask, chosen: ChosenTerms) -> Ask:
        ask = structs.replace(self.adjusted(ask, chosen), difficulty=chosen.difficulty, opponent="")
        if not chosen.opponent:
            return ask
        ability: SkillKind | AttributeName = ask.attribute
        if chosen.opposing:
            ability = find_ability(self.opposing, chosen.opposing)
        elif ask.skill:
            ability = SkillKind(key=ask.skill.key, name=ask.skill.name, attribute=ask.attribute)
        return ask.against(find_in(self.opponents, chosen.opponent).key, ability)


def find_ability(skills: Mapping[str, SkillKind], key: str) -> SkillKind | AttributeName:
    """`key` is an attribute's name, or SKILL and the key of one of these skills."""
    return key if key in ATTRIBUTES else find_in(skills, key.removeprefix(SKILL))
