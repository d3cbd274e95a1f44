"""Keeping a sheet within the rules after someone has edited it by hand."""

from msgspec import structs

from rules.outcome import RuleContext
from rules.refusal import Refusal
from rules.terrisi import magic
from rules.terrisi.creation import consented
from rules.terrisi.experience import BAR
from rules.terrisi.house import House
from rules.terrisi.items import LOCATIONS, PLACES
from rules.terrisi.sheet import Sheet


def settle(context: RuleContext[House], before: Sheet, sheet: Sheet) -> Sheet:
    for location in LOCATIONS:
        lost, full = sheet.wounds_lost(location), sheet.full_wounds(location)
        if lost > full and lost != before.wounds_lost(location):
            raise Refusal(f"The {PLACES[location]} has only {full} wounds to lose.")
        # Less Toughness can leave a location with more lost than it now has.
        sheet = sheet.with_wounds_left(location, full - lost)

    chosen = sheet.character_class
    if chosen and sheet.identity != before.identity:
        if chosen.guilded and not sheet.identity.guild:
            raise Refusal(f"A {chosen.title} must name a guild.")
        if sheet.awaits_consent:
            context.object("needs-consent", f"The {chosen.title} needs the GM's consent.")
            sheet = consented(sheet)

    for key in sheet.spells.keys() - before.spells.keys():
        magic.insist_taught(context, sheet, sheet.spells[key])
        if sheet.spells[key].fate:
            context.object(
                "evil-spell", "An evil spell is learned, at its cost in fate, and not written in."
            )

    if sheet.fate != before.fate:
        context.object("fate-by-hand", "Fate moves only by deeds and fate rolls.")
        evil = sheet.fate.evil or not sheet.fate.points
        sheet = sheet.with_fate(evil=evil, offered=sheet.fate.offered and evil)
        if sheet.fate.points:
            sheet = structs.replace(sheet, demon_spawn=False)
    if sheet.fate.evil and sheet.experience.xp > before.experience.xp:
        context.object("evil-gains-nothing", BAR)
    return sheet
