"""Talishar's rules, as the shared code sees them."""

from rules.system import System
from rules.talishar import arms, creation, training, traits, wounds
from rules.talishar.house import PRESETS, House
from rules.talishar.sheet import Sheet

SYSTEM = System(
    slug="talishar",
    name="Talishar",
    blurb="Three attributes, pools of d6, and skills that grow as you use them.",
    referee="RM",
    sheet=Sheet,
    house_rules=House,
    presets=PRESETS,
    condition=wounds.condition,
    vitals=wounds.vitals,
    tracks=traits.tracks,
    award=traits.award,
    pass_time=training.pass_time,
    initiative=arms.initiative,
    initiative_die=20,
    initiative_each_round=lambda house: house.initiative == "every round",
    body=wounds.BODY,
    trade=creation.TRADE,
)
