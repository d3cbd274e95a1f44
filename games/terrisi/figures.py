"""Terrisi's numbers in a stat block."""

from campaigns.game import Figures, Power, Stat
from rules.terrisi import arms
from rules.terrisi.attributes import ATTRIBUTES, SHORT
from rules.terrisi.house import House
from rules.terrisi.items import LOCATIONS, PLACES
from rules.terrisi.sheet import Sheet
from rules.things import by_name
from rules.words import count


def scores(sheet: Sheet) -> list[Stat]:
    return [Stat(SHORT[n], str(sheet.attributes.of(n)), ("what", n)) for n in ATTRIBUTES]


def defences(house: House, sheet: Sheet) -> list[Stat]:
    chest, other = sheet.full_wounds("chest"), sheet.full_wounds("head")
    found = [Stat("Wounds", f"chest {chest}, head and each limb {other}")]
    if hurt := [place for place in LOCATIONS if sheet.wounds_lost(place)]:
        found.append(Stat("Left", ", ".join(f"{PLACES[p]} {sheet.wounds_left(p)}" for p in hurt)))
    found.append(Stat("Hit on", f"{sheet.attributes.target_number}+"))
    stops = {PLACES[place]: sheet.protection(place) for place in LOCATIONS}
    if len(set(stops.values())) > 1:
        found.append(Stat("Armour", ", ".join(f"{place} {n}" for place, n in stops.items() if n)))
    elif stops["chest"]:
        found.append(Stat("Armour", f"stops {stops['chest']} everywhere"))
    return found


def skills(sheet: Sheet) -> list[Stat]:
    return [Stat(s.name, f"{s.percent}%", ("what", f"skill:{k}")) for k, s in by_name(sheet.skills)]


def roll(house: House, sheet: Sheet, action: str) -> str:
    ability = sheet.ability(action)
    if ability.roll == "attack":
        return f"Attack, {arms.strike(house, sheet, action).terms}"
    if ability.roll == "casting":
        return f"Casting, {count(sheet.attributes.wisdom, 'die', 'dice')} at {ability.target}+"
    return ""


def spell(action: str, name: str) -> Power:
    return Power(action, name, "terrisi-cast", "spell", action.partition(":")[2])


FIGURES = Figures(scores, defences, skills, roll, spell)
