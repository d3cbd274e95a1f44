"""Talislanta's rules, as the shared code sees them."""

from rules.belongings import Stash, Trade
from rules.system import System
from rules.talislanta import action_table, experience, more_actions, wounds
from rules.talislanta.house import PRESETS, House
from rules.talislanta.items import Armour, Gear, Weapon
from rules.talislanta.sheet import Sheet

SYSTEM = System(
    slug="talislanta",
    name="Talislanta",
    blurb="Say what you mean to do, roll one d20, and read it on the Action Table.",
    referee="GM",
    sheet=Sheet,
    house_rules=House,
    presets=PRESETS,
    condition=wounds.condition,
    vitals=wounds.vitals,
    tracks=experience.tracks,
    award=experience.credit,
    pass_time=experience.pass_time,
    initiative=lambda sheet, action: sheet.attributes.SPD,
    initiative_die=action_table.SIDES,
    initiative_each_round=lambda house: house.initiative == "every round",
    round_seconds=wounds.BODY.effect.ROUND,
    body=wounds.BODY,
    trade=Trade(stash=Stash[Weapon, Armour, Gear], gear=Gear),
    further_actions=more_actions.FURTHER_ACTIONS,
)
