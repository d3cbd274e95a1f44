"""One of every kind of secret that Ben may not know, each with a marker in it."""

from campaigns.game import GAMES
from talishar_site.benchmark.sweep.forms import Filled
from tests.journal.desk import picture, upload, write

PREFIX = "xqz"


class Secrets:
    def __init__(self, world):
        self.world, self.cast, self.game = world, world.cast, world.game
        self.rm, self.ana = world.rm, world.ana
        self.markers = set()
        self.keys = {}  # Of hidden things, by the name that routes have for that kind of thing.

    def mark(self, name):
        self.markers.add(marker := f"{PREFIX}{name.replace('-', '')}x")
        return marker

    def plant_those_that_leave_no_trace(self):
        self._in_the_log()
        self._in_the_catalogue()
        self._on_sheets()
        self._in_fights()
        self._in_the_journal()
        self._among_counters()

    def let_the_hidden_act(self):
        """Ben sees that something happens, but not who does it or with what."""
        world, rm, lurker = self.world, self.rm, self.lurker
        actions = GAMES[self.game].actions(self.cast.campaign.house, lurker.sheet)
        [weapon] = (action for action, label in actions.items() if PREFIX in label)
        rm.does("round-new")
        attack = {"action": weapon, "targets": world.other.key, "overrule": "yes"}
        world.fills(rm, f"{self.game}-attack", lurker, **attack)
        blow = self.cast.last
        rm.does("round-new")
        rm.does("combatant-move", world.keys["fight"], lurker, to="last")
        for key in self.cast.fight.fight.order[:-1]:
            rm.does("end-turn", key)
        rm.does("round-new")
        rm.does("overrule", blow, words="It glances off.")
        rm.does("undo", self.cast.last)
        rm.does("fight-end", world.keys["fight"], blows="drop", effects="end")
        rm.does("clock", amount=2)
        rm.does("night-end", world.keys["night"], recap=self.recap())
        self.keys.pop("foe")  # Its fight is over.

    def recap(self):
        return Filled(self.rm.get("night-end", self.world.keys["night"]).text).values["recap"][0]

    def _in_the_log(self):
        world, rm, ana = self.world, self.rm, self.ana
        rm.does("say", text=f"d20 # {self.mark('secret-roll')}", to="secret")
        self.keys["check"] = self.cast.last.key
        ana.does("say", text=f"d20 # {self.mark('private-roll')}", to="private")
        self.keys["private_roll"] = self.cast.last.key
        world.ben.does("say", text="d20", to="secret")
        rm.does("say", text=self.mark("whisper"), to=ana.member.key, speaker=self.mark("speaker"))
        self.keys["message"] = self.cast.last.key
        ana.does("say", text=self.mark("aside"), to="private")
        world.fills(rm, "call", who=world.other.key, verb="secret")
        world.fills(ana, f"{self.game}-check", world.hero, audience="private")
        rm.does("overrule", self.cast.last, words=self.mark("ruling"))
        rm.does("undo", self.cast.last)
        if self.game == "talislanta":
            intent = {"verb": "intent", "intent": self.mark("intent"), "audience": "private"}
            world.fills(ana, "talislanta-check", world.hero, **intent)
            self.keys["call"] = self.keys["intent"] = self.cast.campaign.calls.last().key
        if self.game == "terrisi":
            deed = {"who": world.hero.key, "words": self.mark("deed"), "private": "on"}
            world.fills(rm, "terrisi-deed", **deed)

    def _in_the_catalogue(self):
        for kind in GAMES[self.game].kinds:
            more = {"head": "on"}
            if kind.slug == "creature":
                more = {"abilities-0-name": self.mark("claws")}
            if (self.game, kind.slug) == ("talislanta", "spell"):
                more["skill"] = "warding"
            name = self.mark(f"{kind.slug}-item")
            self.world.fills(self.rm, "item-new", kind.slug, name=name, secret="on", **more)
        self.keys["item"] = self.cast.campaign.items.get(kind="gear", secret=True).key

    def _on_sheets(self):
        world, rm, ana = self.world, self.rm, self.ana
        ana.does("sheet-notes", world.hero, notes=self.mark("notes"))
        world.fills(ana, "sheet-edit", world.hero, "gear", name=self.mark("belonging"))
        world.fills(rm, "sheet-edit", world.hero, "skills", name=self.mark("talent"))
        npc = self.cast.add(rm, self.mark("npc"), world.other.sheet, npc=True)
        rm.does("sheet-notes", npc, notes=self.mark("npc-notes"))
        rm.does("portrait", npc, picture=picture())
        self.keys |= {"hero": npc.key, "portrait": self.cast.named(npc.name).portrait}
        rm.does(f"{self.game}-create", name=self.mark("npc-draft"), kind="npc")
        self.keys["draft"] = self.cast.named(self.mark("npc-draft")).key
        # Its own bearer is told nothing of a hidden effect.
        rm.does("effects", who=world.other.key, effect=self.mark("effect-item"), hidden="on")
        rm.does("shops", name=self.mark("shop"), verb="closed")
        # Ben sees this foe, but not its sheet.
        world.fills(rm, "sheet-edit", world.keys["foe"], "gear", name=self.mark("loot"))

    def _among_counters(self):
        world, rm, campaign = self.world, self.rm, self.cast.campaign
        world.fills(rm, "counter-new", name=self.mark("counter"), drift=1, every="hour")
        self.keys["counter"] = campaign.shared_counters.last().key
        rm.does("counter-move", self.keys["counter"], by=1)
        on_page = {"name": self.mark("page-counter"), "seen_by": "holder"}
        world.fills(rm, "page-counter-new", self.keys["page"], **on_page)
        world.fills(rm, "challenge-new", name=self.mark("challenge"), secret="on")
        self.keys["challenge"] = campaign.challenges.last().key
        rm.does("challenge-score", self.keys["challenge"])

    def _in_fights(self):
        rm, fight, creature = self.rm, self.world.keys["fight"], self.mark("creature-item")
        rm.does("fight-new", name=self.mark("ambush"), creature=creature)
        self.keys["fight"] = self.cast.campaign.encounters.last().key
        rm.does("fight-add", fight, creature=creature, hidden="on")
        self.lurker = self.cast.named(creature)
        self.keys["foe"] = self.lurker.key
        self.world.fills(rm, "combatant", fight, self.lurker, conditions=self.mark("condition"))
        rm.does("combatant-move", fight, self.lurker, to="last")

    def _in_the_journal(self):
        rm, ana = self.rm, self.ana
        self.keys["image"] = upload(rm)
        body = f"{self.mark('page-body')} [[The ford]] ![A map](image:{self.keys['image']})"
        self.keys["page"] = write(rm, self.mark("page-title"), body, "secret").key
        letter = write(rm, self.mark("letter"), "[[The ford]]", "private", readers=ana.member.key)
        rm.does("page-show", letter)
        rm.does("page-pin", self.keys["page"])
        rm.does("reminders", text=self.mark("reminder"), amount=400)
        write(ana, self.mark("diary"), f"[[{self.world.other.name}]]", "private")
        self.world.fills(rm, "page-edit", self.world.keys["page"], secret=self.mark("page-part"))
