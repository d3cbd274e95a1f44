"""What the sheets of all games that have abilities share."""

from typing import Annotated, Any

from msgspec import Meta

from rules import formulas, things
from rules.abilities.model import Ability
from rules.counters import Counter
from rules.effects import adjustment
from rules.fields import RARE, Record, Remark, explained
from rules.resistances import Resistances
from rules.saved_rolls import SavedRoll

MAX_ACTIONS = 5
MAX_WITH_EFFECTS = 10

# An action is one of these two, or else a prefix, a colon and a key, such as "weapon:spear".
UNARMED, OTHER = "unarmed", "other"
# Each prefix, and the field of the sheet that its keys belong to.
SHELVES = {
    "weapon": "weapons",
    "ability": "abilities",
    "power": "powers",
    "spell": "spells",
    "gear": "gear",
}
SPELLS = ("power:", "spell:")

Actions = Annotated[int, Meta(ge=1, le=MAX_ACTIONS), explained("Actions", "In each turn.")]
Routine = Annotated[
    tuple[Annotated[str, Meta(max_length=200)], ...],
    Meta(max_length=MAX_ACTIONS),
    explained("Routine", "What it does with each action, in order."),
]
Traits = Annotated[
    str, Meta(max_length=2000), explained("Traits", "In words, for you to remember and rule on.")
]
WeaponsOnly = Annotated[bool, explained("It casts spells only if its routine names them"), RARE]


class Nature(Record, frozen=True, kw_only=True, omit_defaults=True):
    """What someone is, rather than what they know or carry. A creature or a race gives it."""

    actions: Actions = 1
    routine: Routine = ()  # Of actions.
    resistances: Resistances = Resistances()
    traits: Traits = ""
    description: Remark = ""
    weapons_only: WeaponsOnly = False


class Sheet(Record, frozen=True, kw_only=True):
    """A subclass also has `effects`, `weapons`, `abilities`, `armour`, `gear` and `skills`."""

    nature: Nature = Nature()
    counters: dict[str, Counter] = {}
    saved_rolls: dict[str, SavedRoll] = {}

    def score(self, attribute: str) -> int:
        """An attribute's full value. Raises `LookupError` if the game has no such attribute."""
        raise NotImplementedError

    def rank(self, skill: str) -> int:
        """What a skill counts for in a formula."""
        raise NotImplementedError

    def level_of(self, ability: Any) -> int:
        """What `level` is, unless its user chooses another."""
        raise NotImplementedError

    @property
    def unarmed(self) -> Ability:
        raise NotImplementedError

    def number(self, source: formulas.Source, key: str) -> int:
        try:
            if source == "counters":
                return self.counters[key].value
            return self.score(key) if source == "attributes" else self.rank(key)
        except LookupError:
            return 0

    @property
    def offered(self) -> dict[str, Any]:
        """Every ability, by action. Gear counts only if it does something."""
        found: dict[str, Any] = {}
        for prefix, shelf in SHELVES.items():
            held = getattr(self, shelf, {})
            if prefix == "gear":
                held = {key: g for key, g in held.items() if g.quantity and is_active(g)}
            found |= {f"{prefix}:{key}": thing for key, thing in things.by_name(held)}
            if prefix == "ability":
                found[UNARMED] = self.unarmed
        return found

    def ability(self, action: str) -> Any:
        """What an action uses, or None if that is no longer on the sheet."""
        if action == UNARMED:
            return self.unarmed
        prefix, _, key = action.partition(":")
        thing = getattr(self, SHELVES.get(prefix, ""), {}).get(key)
        return thing if getattr(thing, "quantity", 1) else None

    @property
    def formula_inputs(self) -> list[int]:
        """The numbers that its abilities' formulas read."""
        return [
            self.number(source, ref.key)
            for shelf in SHELVES.values()
            for ability in getattr(self, shelf, {}).values()
            for amount in (ability.amounts if ability.results else ())
            if isinstance(amount, formulas.Formula)
            for source, ref in amount.references
        ]


def is_active(ability: Ability) -> bool:
    return bool(ability.results or ability.counter or ability.roll != "none")


def shelf_of(action: str) -> tuple[str, str]:
    """The field and the key under which an action's ability is kept."""
    prefix, _, key = action.partition(":")
    return SHELVES[prefix], key


def actions_a_turn(sheet: Any) -> int:
    own = sheet.nature.actions if isinstance(sheet, Sheet) else 1
    return max(1, min(MAX_WITH_EFFECTS, own + adjustment(sheet, "actions").total))
