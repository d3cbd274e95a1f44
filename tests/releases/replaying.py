"""Plays the commands that version 2 recorded, on its upgraded sheets and with the same seeds."""

from importlib import import_module
from types import SimpleNamespace

from msgspec import convert

from campaigns.game import GAMES
from campaigns.log.changes import Change, as_json
from rules.abilities import using
from rules.dice import Dice
from rules.outcome import Actor, RuleContext
from rules.report import Report
from rules.turns import Fight
from transfer.upgrades import to_version_3


class NotedDice(Dice):
    def __init__(self, seed):
        super().__init__(seed)
        self.rolled = []

    def roll(self, sides):
        self.rolled.append([sides, face := super().roll(sides)])
        return face


def after(rows, changes):
    """Characters' rows, by key, once these changes are made."""
    copies = {key: SimpleNamespace(**row) for key, row in rows.items()}
    for change in convert(changes, list[Change]):
        change.repeat(copies[change.key])
    return {key: vars(copy) for key, copy in copies.items()}


def _amounts(blow):
    hit = blow["hit"]
    return blow["source"], hit["use"]["results"][0]["amount"], hit["landing"].get("bonus", 0)


def _in_force(effects):
    """Without what no rule reads: a ward that stops nothing, and a length that is not counted."""
    for key, borne in effects.items():
        if borne["effect"]["protection"] or not key.startswith("ward:"):
            yield key, borne | {"effect": borne["effect"] | {"length": None}}


class Play:
    """One recorded fight. `states` has version 2's rows before each entry, and after the last."""

    def __init__(self, recorded):
        self.recorded, self.slug = recorded, recorded["game"]
        self.game, self.entries = GAMES[self.slug], recorded["entries"]
        self.house = convert(recorded["house"], self.game.system.house_rules)
        self.states = [{row["key"]: row | {"choices": {}} for row in recorded["characters"]}]
        for entry in self.entries:
            self.states.append(after(self.states[-1], entry["changes"]))
        self.shelves = {kind.slug: {} for kind in self.game.kinds}
        for item in self._upgraded("items"):
            record = convert(item["data"], self.game.kind(item["kind"]).record)
            self.shelves[item["kind"]][record.key] = record
        self.log = list(self._upgraded("entries", self.states[-1]))

    def rows(self, state):
        return {row["key"]: row for row in self._upgraded("characters", state)}

    def cast(self, state):
        shape = self.game.system.sheet
        return {
            key: Actor(key, key.title(), convert(row["data"], shape), row["kind"])
            for key, row in self.rows(state).items()
        }

    def context(self, seed):
        return RuleContext(NotedDice(seed), self.house, effects=self.shelves["effect"])

    def spawned(self):
        """A new copy of the creature that takes the first turn."""
        maker = self._rules("belongings" if self.slug == "terrisi" else "creation")
        sheet = maker.spawn(self.shelves["creature"][self.recorded["beast"]], self.shelves)
        return Actor("beast", "Beast", sheet, "creature")

    def report(self, number):
        return convert(self.log[number]["facts"], Report)

    def run(self, context, cast, command):
        actor, targets = cast[command["who"]], [cast[key] for key in command["on"]]
        means, where = command.get("with"), command.get("where")
        match command["do"], self.slug:
            case "act", _:
                fight = convert(command["fight"], Fight)
                return self.game.tactics.take_action(context, fight, cast, actor.key)[1]
            case "use", _:
                return using.use(self.game.tactics.arts, context, actor, means, targets)
            case "attack", "talishar":
                blow = self._rules("arms").strike(actor.sheet, means)
                return self._rules("combat").attack(context, actor, blow, targets)
            case "attack", _:
                return self.game.tactics.attack(context, actor, means, targets)
            case "cast", "talishar":
                power = self._rules("arms").strike(actor.sheet, f"power:{means}")
                use = self._rules("powers").use
                return use(context, actor, power, targets, task=command["task"])
            case "cast", "talislanta":
                return self._rules("spells").cast(context, actor, means, targets)
            case "cast", "terrisi":
                return self._rules("magic").cast(context, actor, means, targets, where)
            case "decide", "talislanta":
                return self._rules("wounds").rule_on_damage(context, actor, command["points"])
            case "decide", "terrisi" if where:
                return self._rules("combat").place(context, actor, where, command["points"])
        return self._rules("combat").place_by_dice(context, actor)

    def seen(self, cast, outcome=None):
        """The sheets, as far as both versions should agree on them."""
        found = {}
        for key, actor in (cast | (outcome.actors if outcome else {})).items():
            sheet = found[key] = as_json(actor.sheet)
            blows = sheet.pop("blows", ())
            if self.slug == "terrisi":
                sheet["blows"] = sorted(map(_amounts, blows))
            # An effect now waits for the GM with its blow, and the dead take none.
            is_settled = not (blows or sheet.get("suggested_damage") or sheet["dead"])
            sheet["effects"] = dict(_in_force(sheet["effects"])) if is_settled else {}
        return found

    def _rules(self, name):
        return import_module(f"rules.{self.slug}.{name}")

    def _upgraded(self, name, state=None):
        entries = (
            {"key": str(number), "kind": "attack", "audience": "public", "result": None}
            | {"event": {}, "changes": entry["changes"], "facts": entry.get("facts", {"title": ""})}
            for number, entry in enumerate(self.entries)
        )
        tables = {
            "items": self.recorded["items"],
            "characters": list((state or {}).values()),
            "entries": list(entries) if name == "entries" else [],
        }
        return to_version_3.table(lambda table: tables.get(table, ()), self.slug, name)
