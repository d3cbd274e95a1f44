"""Terrisi's rules, as the shared code sees them."""

from rules.system import System
from rules.terrisi import experience, money, wounds
from rules.terrisi.house import PRESETS, House
from rules.terrisi.sheet import Sheet

SYSTEM = System(
    slug="terrisi",
    name="Terrisi",
    blurb="Eight attributes, wounds limb by limb, and a fate that evil deeds wear away.",
    referee="GM",
    sheet=Sheet,
    house_rules=House,
    presets=PRESETS,
    condition=wounds.condition,
    vitals=wounds.vitals,
    tracks=experience.tracks,
    award=experience.award,
    pass_time=wounds.pass_time,
    initiative=lambda sheet, action: sheet.attributes.dexterity,
    initiative_die=None,
    initiative_each_round=lambda house: False,
    body=wounds.BODY,
    trade=money.TRADE,
    first_preset="Even fights",
)
