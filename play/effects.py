"""Laying and lifting effects."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any

from msgspec import Meta, structs

from campaigns.commands import Command, Key
from campaigns.game import GAMES
from campaigns.log.events import EntryKind
from campaigns.models import Audience, Entry
from campaigns.refusals import NotFound
from campaigns.viewer import Viewer
from campaigns.writing import Action
from characters import catalogue
from characters.models import Character
from play.access import SomeKeys, pick, playing, present_among
from play.combat import combatants
from play.recording import record
from play.table import TableState
from rules import effects, things
from rules.abilities.model import Ability
from rules.abilities.results import Cure, Healing, Inflict
from rules.counters import COUNTER
from rules.effects import EFFECT, Body, Effect
from rules.names import fold
from rules.outcome import Outcome
from rules.refusal import Refusal
from rules.words import listed


def body_of(viewer: Viewer) -> Body[Any]:
    if (body := viewer.campaign.system.body) is None:
        raise NotFound
    return body


def can_bear_effects(present: Iterable[Character]) -> list[Character]:
    return [each for each in present if not each.condition.gone]


class LayEffect(Command, tag="effect.lay"):
    """Apply an `effect` from the catalogue, or a custom effect that has only a name (`words`)."""

    who: SomeKeys
    effect: Key = ""
    words: Annotated[str, Meta(max_length=60)] = ""
    lasts: effects.Lasts | None = None
    length: Annotated[int, Meta(ge=1, le=effects.MAX_LENGTH)] | None = None
    hidden: bool = False

    def chosen(self, viewer: Viewer) -> Effect | None:
        """The effect, lasting for as long as was asked."""
        effect: Effect | None = catalogue.shelves(viewer, EFFECT)[EFFECT].get(self.effect)
        if self.words:
            custom = body_of(viewer).effect(name=self.words, lasts="removed")
            # The suffix keeps a custom effect from replacing a catalogue effect of the same name.
            effect = structs.replace(custom, key=f"{custom.key}~words")
        if effect is None:
            return None
        usual = "rounds" if self.length and effect.lasts in effects.OPEN_ENDED else effect.lasts
        return structs.replace(
            effect, lasts=self.lasts or usual, length=self.length or effect.length
        )

    def run(self, action: Action) -> Entry:
        table, source = TableState.of(action.campaign), f"the {action.system.referee}"
        body_of(action.viewer)
        present = present_among(action.viewer, self.who)
        bearers, hidden = pick(self.who, can_bear_effects(present)), self.hidden
        if (effect := self.chosen(action.viewer)) is None:
            raise NotFound
        if self.length and effect.lasts in effects.OPEN_ENDED:
            raise Refusal(f"“{effects.LASTS[effect.lasts]}” takes no number. Clear one of them.")
        seen = [c for c in bearers if not hidden and table.audience_for(c) == Audience.PUBLIC]
        named = listed(each.name for each in seen or bearers)
        outcome: Outcome[Any] = Outcome(f"{effect.name} is given to {named}")
        for each in bearers:
            bearer = structs.replace(table.actor(each), hidden=bool(seen) and each not in seen)
            effects.lay(
                outcome, bearer, effect, action.context.clock, source, hidden=hidden, told=True
            )
        if effect.lasts in effects.SECONDS or effect.every in effects.SECONDS:
            action.read(action.campaign, "clock")
        audience, shown = Audience.PUBLIC if seen else Audience.SECRET, [c.key for c in seen]
        return record(action, EntryKind.EFFECT, outcome, bearers, audience=audience, shown=shown)


class LiftEffect(Command, tag="effect.lift"):
    """Remove an effect from a sheet, or a condition from a combatant."""

    character: Key
    lifted: Key

    def run(self, action: Action) -> None:
        table, bearer = playing(action.viewer, self.character)
        body_of(action.viewer)
        marks = effects.marked(table.conditions(bearer))
        if marks.pop(self.lifted, None):
            rest = ", ".join(each.effect.name for each in marks.values())
            combatants.set_conditions(action, table.fighting(), bearer.key, rest)
            return
        if (lifted := bearer.borne.get(self.lifted)) is None:
            raise Refusal(f"{bearer.name} no longer has that effect.")
        outcome: Outcome[Any] = Outcome(f"{lifted.effect.name} ends for {bearer.name}.")
        outcome.update(table.actor(bearer), effects.without(bearer.sheet, self.lifted))
        audience = Audience.SECRET if lifted.hidden else table.audience_for(bearer)
        record(action, EntryKind.EFFECT, outcome, [bearer], audience=audience)


class StockUsualEffects(Command, tag="effect.stock-usual"):
    """Add the game's starter effects and kinds of damage, and the things that heal, where missing.

    Any other list that is empty is filled too.
    """

    only: Key = ""  # One list in the catalogue, if the others are to stay as they are.

    def run(self, action: Action) -> None:
        game, shelves = GAMES[action.campaign.game], catalogue.shelves(action.viewer)
        empty, usual = {kind for kind, shelf in shelves.items() if not shelf}, []
        keys = {kind: set(shelf) for kind, shelf in shelves.items()}
        names = {kind: things.keys_by_name(shelf) for kind, shelf in shelves.items()}
        first = (EFFECT, COUNTER)  # The other things refer to them.
        for thing in sorted(game.starter, key=lambda each: game.kind_of(each).slug not in first):
            kind, key = game.kind_of(thing).slug, thing.key
            helps = isinstance(thing, Ability) and thing.does(Healing, Inflict, Cure)
            wanted = kind in empty or helps or getattr(thing, "healing", False)
            new = key not in keys[kind] and fold(thing.name) not in names[kind]
            if self.only in ("", kind) and wanted and new and _references_exist(thing, keys):
                keys[kind].add(key)
                usual.append(thing)
        if not usual:
            raise Refusal("The catalogue has them all.")
        if sum(map(len, keys.values())) > catalogue.MAX_ITEMS:
            raise Refusal(f"A catalogue holds {catalogue.MAX_ITEMS:,} items at most.")
        catalogue.stock(action.campaign, usual)
        added = listed(each.name for each in usual)
        what = asked.plural.lower() if (asked := game.kind(self.only)) else "effects"
        title = f"The usual {what} are added."
        action.note(EntryKind.CATALOGUE, title, added, audience=Audience.SECRET)


def _references_exist(thing: Any, keys: Mapping[str, set[str]]) -> bool:
    return all(
        pointer.loose or any(ref.key in keys[kind] for kind in pointer.kinds)
        for pointer, ref in things.references(thing)
    )
