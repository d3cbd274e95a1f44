"""Terrisi's rules, as the shared code sees them."""

from rules.belongings import Stash, Trade
from rules.system import System
from rules.terrisi import experience, wounds
from rules.terrisi.coins import MAX_COPPER, WORTH, Coins
from rules.terrisi.house import PRESETS, House
from rules.terrisi.items import Armour, Gear, Weapon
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
    trade=Trade(
        stash=Stash[Weapon, Armour, Gear],
        gear=Gear,
        coin="copper",
        most=MAX_COPPER,
        worth={str(coin): worth for coin, worth in WORTH.items()},
        spelled=lambda copper: str(Coins.change_for(copper)),
        cost=lambda ware: ware.cost,
    ),
    first_preset="Even fights",
)
