from campaigns.game import (
    CREATURE,
    CatalogueList,
    Creation,
    Game,
    Prospect,
    Sample,
    Section,
    register,
)
from characters.panels import SheetPanel
from rules.outcome import Outcome
from rules.words import percent
from tests.games.tiny import forms, rules, sample
from tests.games.tiny.rules import Creature, Gear, Grit, Sheet

GAME = Game(
    system=rules.SYSTEM,
    urls="tests.games.tiny.urls",
    sample=Sample("The Cellar", sample.play),
    kinds=[
        CatalogueList("gear", "Gear", Gear, (), True),
        CatalogueList(CREATURE, "Creatures", Creature, ("grit",)),
    ],
    starter=[Gear(name="Candle"), Creature(name="Rat", grit=3)],
    sections=[Section("grit", "Grit", Grit), Section("gear", "Gear", Gear, "gear")],
    creation=Creation(Sheet, forms.TinyPaper, {"": forms.TinyDraft}),
    panel=SheetPanel.of,
    settle=lambda context, before, after: after,
    receive=lambda sheet, gear, shelves: rules.receive(sheet, gear),
    spawn=lambda creature, shelves: Sheet(grit=Grit(current=creature.grit, full=creature.grit)),
    ask=rules.Ask,
    call_form=forms.TinyCallForm,
    prospect=lambda context, actor, ask, opponent: Prospect(ask.title, percent(rules.chance(ask))),
    answer=lambda context, actor, ask, opponent: rules.check(context, actor, ask),
    actions=lambda house, sheet: forms.ACTIONS,
    repeatable=lambda house, sheet, action, level: 1,
    take_action=rules.take_turn,
    alternatives=lambda report: {},
    overrule=lambda report, actors, result, context: Outcome(""),
)
register(GAME)
