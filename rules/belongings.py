"""Keeping, giving and splitting things and coins, alike in every game.

A holder is a sheet or the party's `Stash`. Both have `weapons`, `armour`, `gear` and a `purse`.
A place names one row of a holder or of the catalogue, such as "gear:rope".
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Generic, NamedTuple, TypeVar

from msgspec import Meta, structs

from rules import things
from rules.fields import RARE, Record, explained, key_for
from rules.names import fold
from rules.outcome import Actor, Outcome
from rules.refusal import Refusal
from rules.words import count, listed

MAX_QUANTITY = 9999
MAX_UNSTACKED = 99  # At a time, since each takes a row of the sheet.
MAX_COINS = 999_999_999
# Each list in the catalogue, and the field in which a holder keeps things from it.
SHELVES = {"weapon": "weapons", "armour": "armour", "gear": "gear"}

Coins = Annotated[int, Meta(ge=0, le=MAX_COINS)]
Quantity = Annotated[
    int,
    Meta(ge=0, le=MAX_QUANTITY),
    explained("Quantity", "Single things. In the catalogue, how many the price is for."),
]
Price = Annotated[Coins, explained("Price", "In coins. Shops go by it.")]
Loot = Annotated[
    things.Refs,
    explained("Carries", "Weapons, armour or gear, which are offered as loot."),
    things.points_at(*SHELVES, loose=True),
    RARE,
]

WeaponT = TypeVar("WeaponT")
ArmourT = TypeVar("ArmourT")
GearT = TypeVar("GearT")


class Purse(Record, frozen=True):
    coins: Coins = 0  # Of the smallest kind.


class Stash(Record, Generic[WeaponT, ArmourT, GearT], frozen=True, tag="stash"):
    weapons: dict[str, WeaponT] = {}
    armour: dict[str, ArmourT] = {}
    gear: dict[str, GearT] = {}
    purse: Purse = Purse()


@dataclass(frozen=True, kw_only=True)
class Trade:
    """A game's things and money. Every sum is in its smallest coin."""

    stash: Any  # `Stash`, parametrised with the game's item classes.
    gear: type[things.Thing]
    coin: str = "coins"  # The field of a sheet's purse.
    most: int = MAX_COINS
    worth: Mapping[str, int] | None = None  # Of each coin, if there are several.
    spelled: Callable[[int], str] = lambda coins: f"{coins:,} {'coin' if coins == 1 else 'coins'}"
    cost: Callable[[Any], int] = lambda ware: ware.price

    def coins(self, holder: Any) -> int:
        coins: int = getattr(holder.purse, self._field(holder))
        return coins

    def paid(self, holder: Any, coins: int, who: str) -> Any:
        """The holder with `coins` added. A negative sum is a payment."""
        has = self.coins(holder) + coins
        if has < 0:
            raise Refusal(f"{who} is {self.spelled(-has)} short.")
        if has > self.most:
            raise Refusal(f"A purse holds {self.spelled(self.most)} at most.")
        purse = structs.replace(holder.purse, **{self._field(holder): has})
        return structs.replace(holder, purse=purse)

    def _field(self, holder: Any) -> str:
        return "coins" if isinstance(holder, Stash) else self.coin


class Lot(NamedTuple):
    """One row of a holder's things."""

    kind: str
    key: str
    thing: Any

    @property
    def place(self) -> str:
        return f"{self.kind}:{self.key}"

    @property
    def original(self) -> str:
        """The place of the catalogue item that this was copied from."""
        return f"{self.kind}:{self.thing.key}"

    @property
    def name(self) -> str:
        return str(self.thing.name)

    @property
    def quantity(self) -> int:
        return int(getattr(self.thing, "quantity", 1))

    @property
    def cursed(self) -> bool:
        return bool(getattr(self.thing, "curse", None))

    @property
    def does(self) -> str:
        """What it does, as sentences."""
        return self.does_with({})

    def does_with(self, effects: Mapping[str, Any]) -> str:
        """With the catalogue's effects, by key, it can say for how long they are given."""
        thing = self.thing
        said = [getattr(thing, name, "") for name in ("terms", "limits", "resistances", "worn")]
        if effects and hasattr(thing, "terms_with"):
            said[0] = thing.terms_with(effects)
        return " ".join(f"{_capitalised(str(each))}." for each in said if each)

    @property
    def brief(self) -> str:
        """What someone would want to know before buying it: 'Bows, level 3. 3 damage.'"""
        numbers = {name: getattr(self.thing, name, 0) for name in ("level", "protection")}
        figures = [f"{name} {number}" for name, number in numbers.items() if number]
        terms = ", ".join(map(str, filter(None, [getattr(self.thing, "skill", None), *figures])))
        said = [terms and f"{_capitalised(terms)}.", self.does, self.thing.description]
        return " ".join(filter(None, said))

    def part(self, number: int) -> "Lot":
        if self.kind != "gear":
            return self
        return self._replace(thing=structs.replace(self.thing, quantity=number))

    def __str__(self) -> str:
        return tally(self.name, self.quantity)


def tally(name: str, number: int) -> str:
    """'Rope', 'Torch × 3'."""
    return name if number == 1 else f"{name} × {number}"


def lots(holder: Any) -> dict[str, Lot]:
    """The holder's things, by place."""
    found = (
        Lot(kind, key, thing)
        for kind, shelf in SHELVES.items()
        for key, thing in things.by_name(getattr(holder, shelf, {}))
    )
    return {lot.place: lot for lot in found if lot.quantity}


def counted(thing: Any, number: int) -> list[Any]:
    """That many single things, as the rows that they take: one stack, or else one for each."""
    if hasattr(thing, "quantity"):
        return [structs.replace(thing, quantity=number)]
    if number > MAX_UNSTACKED:
        raise Refusal(f"{thing.name} does not stack, so {MAX_UNSTACKED} at a time is the most.")
    return [thing] * number


def add(holder: things.RecordT, shelf: str, thing: Any) -> things.RecordT:
    """Add a thing to the field `shelf`. Gear stacks, and only arms can be held twice over.

    A spell or the like takes the place of an older version of itself.
    """
    held = dict(getattr(holder, shelf))
    stacks = [key for key in held if shelf == "gear" and _stacks_with(held[key], thing)]
    if stacks:
        stack = held[stacks[0]]
        held[stacks[0]] = structs.replace(stack, quantity=stack.quantity + thing.quantity)
    elif shelf == "counters":  # Formulas and costs find one by its key, so there is only one.
        held.setdefault(thing.key, thing)
    elif shelf not in SHELVES.values() and (own := [k for k in held if held[k].key == thing.key]):
        held[own[0]] = _renewed(held[own[0]], thing)
    else:
        held[things.free_key(thing.key, held)] = thing
    if shelf == "gear" and any(stack.quantity > MAX_QUANTITY for stack in held.values()):
        raise Refusal(f"A sheet holds {MAX_QUANTITY:,} of one thing at most.")
    return structs.replace(holder, **{shelf: held})


def _renewed(own: Any, thing: Any) -> Any:
    """It keeps a name that its holder gave it, the charges that are left, and their secrecy."""
    if key_for(own.name) != own.key:
        thing = structs.replace(thing, name=own.name)
    if (had := getattr(own, "counter", None)) and (charges := thing.counter):
        charges = structs.replace(charges, seen_by=had.seen_by) if had.is_secret else charges
        thing = structs.replace(thing, counter=charges.at(had.value))
    return thing


def _stacks_with(stack: Any, gear: Any) -> bool:
    respelled = structs.replace(stack, key=gear.key, name=gear.name, quantity=gear.quantity)
    is_alike = (fold(stack.key), fold(stack.name)) == (fold(gear.key), fold(gear.name))
    return is_alike and respelled == gear


def put(holder: Any, lot: Lot) -> Any:
    return add(holder, SHELVES[lot.kind], lot.thing)


def take(holder: Any, place: str, number: int | None, who: str) -> tuple[Any, Lot]:
    """Remove `number` of a thing, or all if None. Returns the new holder and the lot taken."""
    if (lot := lots(holder).get(place)) is None:
        raise Refusal(f"{who} no longer has that.")
    number = lot.quantity if number is None else number
    if not 1 <= number <= lot.quantity:
        raise Refusal(f"{who} has only {lot.name} × {lot.quantity}.")
    held = dict(getattr(holder, SHELVES[lot.kind]))
    if number < lot.quantity:
        held[lot.key] = lot.part(lot.quantity - number).thing
    else:
        del held[lot.key]
    return structs.replace(holder, **{SHELVES[lot.kind]: held}), lot.part(number)


def give(
    trade: Trade,
    giver: Actor[Any],
    taker: Actor[Any],
    place: str = "",
    number: int | None = None,
    coins: int = 0,
) -> Outcome[Any]:
    """The giver or the taker may be the stash, wrapped in an `Actor`."""
    if giver.key == taker.key:
        raise Refusal("Choose someone else to give it to.")
    if not place and coins < 1:
        raise Refusal("Choose a thing, or name a sum.")
    ours, theirs, given = giver.sheet, taker.sheet, []
    if place:
        ours, lot = take(ours, place, number, _capitalised(giver.name))
        if lot.cursed and not isinstance(ours, Stash):
            raise Refusal(f"{lot.name} is cursed, and will not be parted with.")
        theirs = put(theirs, lot)
        given.append(str(lot))
    if coins > 0:
        ours = trade.paid(ours, -coins, _capitalised(giver.name))
        theirs = trade.paid(theirs, coins, taker.name)
        given.append(trade.spelled(coins))
    if isinstance(ours, Stash):
        title = f"{taker.name} takes {listed(given)} from {giver.name}"
    elif isinstance(theirs, Stash):
        title = f"{giver.name} puts {listed(given)} in {taker.name}"
    else:
        title = f"{giver.name} gives {listed(given)} to {taker.name}"
    outcome: Outcome[Any] = Outcome(title)
    outcome.update(giver, ours)
    outcome.update(taker, theirs)
    return outcome


def split(trade: Trade, stash: Actor[Any], among: Sequence[Actor[Any]]) -> Outcome[Any]:
    """Equal shares of the stash's coins. The remainder stays."""
    if not among:
        raise Refusal("Choose who shares it.")
    each, odd = divmod(trade.coins(stash.sheet), len(among))
    if not each:
        raise Refusal(f"There is too little to share among {count(len(among), 'character')}.")
    names = listed(actor.name for actor in among)
    outcome: Outcome[Any] = Outcome(f"The coins are split: {trade.spelled(each)} each")
    outcome.note(f"For {names}." + (f" The stash keeps {trade.spelled(odd)}." if odd else ""))
    outcome.update(stash, trade.paid(stash.sheet, -each * len(among), stash.name))
    for actor in among:
        pay(trade, outcome, actor, each)
    return outcome


def pay(trade: Trade, outcome: Outcome[Any], actor: Actor[Any], coins: int) -> None:
    """Give the actor coins, or take them if the sum is negative."""
    actor = outcome.latest(actor)
    sheet = outcome.update(actor, trade.paid(actor.sheet, coins, actor.name)).sheet
    outcome.confide(actor, f"{actor.true_name} now has {trade.spelled(trade.coins(sheet))}.")


def carrying(
    trade: Trade, sheet: Any, creature: Any, shelves: Mapping[str, Mapping[str, Any]]
) -> Any:
    """A creature's sheet, with its loot. What the catalogue does not define is plain gear."""
    for ref in creature.loot:
        kind = next((kind for kind in SHELVES if ref.key in shelves[kind]), "gear")
        thing = shelves[kind].get(ref.key) or trade.gear(key=ref.key, name=ref.name)
        sheet = put(sheet, Lot(kind, ref.key, thing))
    return trade.paid(sheet, creature.coins, creature.name)


def pooled(trade: Trade, pile: Any, holder: Any) -> Any:
    """Add the holder's things to the pile, except unpriced arms such as teeth and hide."""
    for lot in lots(holder).values():
        if lot.kind == "gear" or trade.cost(lot.thing) or isinstance(holder, Stash):
            pile = put(pile, lot)
    return trade.paid(pile, min(trade.coins(holder), trade.most - trade.coins(pile)), "")


def contents(trade: Trade, holder: Any) -> str:
    """'12 coins, Rope and Torch × 3'."""
    coins = [trade.spelled(trade.coins(holder))] if trade.coins(holder) else []
    return listed([*coins, *map(str, lots(holder).values())])


def _capitalised(name: str) -> str:
    return name[:1].upper() + name[1:]
