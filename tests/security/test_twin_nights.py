"""One seeded night, played with its secret actions and without. Ben cannot tell which he is in.

Everything that he is sent must be the same in both, but for keys and times. What cannot be the
same is listed in docs/security.md, and is left out of the night.
"""

import json
import re
from difflib import unified_diff
from itertools import count
from zlib import crc32

import pytest
from django.db import transaction
from django.urls import reverse

from campaigns.game import GAMES
from play.live import screens
from rules import turns
from rules.dice import Dice
from tests.conftest import ScriptedDice
from tests.journal.desk import write
from tests.play.games import CASTS
from tests.selection import talishar_and

CHECKS = {
    "talishar": {"track": "physical"},
    "talislanta": {"ability": "DEX"},
    "terrisi": {"what": "skill:climbing"},
}
OPPOSED = {"talishar": ("rival", {}), "talislanta": ("opponent", {"opposing": "STR"})}
FOES = {"talishar": "goblin", "talislanta": "toll robber", "terrisi": "bandit"}
THING = {"name": "The gem", "quantity": 1, "price": 0, "coin": "gold"}
PAGES = (
    "table",
    "roster",
    "history",
    "luck",
    "journal",
    "nights",
    "members",
    "game-calendar",
    "timeline",
)

KEY = re.compile(r"zz\d{8}")
NOISE = re.compile(
    r"\d{4}-\d\d-\d\d[T ][\d:.]+(Z|[+-]\d\d:\d\d)?|\b\d\d?:\d\d\b"  # Times.
    r'|\b[A-Za-z0-9]{64}\b|name="once" value="[^"]*"|data-account="[^"]*"'  # Tokens.
    r"|data-(section|same)=[-\w]+"
    r'|version(="|": ")[^"]*'  # Hashes of what is compared in full.
    r"|(?<=/campaigns/)\d+"
)


class Night:
    def __init__(self, game, monkeypatch, *, secrets):
        numbers, self.steps = count(), count()
        monkeypatch.setattr(
            "campaigns.models.tracked.get_random_string", lambda *_: f"zz{next(numbers):08}"
        )
        self.game, self.monkeypatch, self.secrets = game, monkeypatch, secrets
        self.cast = cast = CASTS[game]()
        self.hero, self.his = (
            cast.campaign.characters.get(player=each.member) for each in (cast.ana, cast.ben)
        )
        user = cast.ben.member.user_id
        self.screens = [screens.Screen.asked_for(user, q) for q in ({}, {"sheet": self.his.key})]
        self.received, self.seed = [], 0
        self.give_each_their_own_initiative_dice()

    def give_each_their_own_initiative_dice(self):
        """With one stream of dice for all, a hidden combatant's roll would shift the rest."""
        initiative, roll_off = turns._roll_initiative, turns._roll_off

        def rolling(system, context, combatant, actor):
            context.dice = Dice(crc32(f"{self.seed} {actor.true_name}".encode()))
            return initiative(system, context, combatant, actor)

        def rolling_off(context, tied, outcome):
            in_view = sorted(actor.true_name for actor in tied if not actor.hidden)
            faces = (1 if a.hidden else 20 - in_view.index(a.true_name) for a in tied)
            context.dice = ScriptedDice()
            context.dice.add([face + n * (face == 1) for n, face in enumerate(faces)])
            return roll_off(context, tied, outcome)

        self.monkeypatch.setattr(turns, "_roll_initiative", rolling)
        self.monkeypatch.setattr(turns, "_roll_off", rolling_off)

    def openly(self, person, route, /, *arguments, **data):
        """Each open step has its own dice, so that no secret roll can shift them."""
        seed = self.seed = next(self.steps)
        self.monkeypatch.setattr("campaigns.commands.Dice", lambda: Dice(seed))
        answer = person.does(route, *arguments, **data)
        if person is self.cast.ben:
            self.received.append(answer.get("HX-Trigger", ""))
        self.listen()

    def secretly(self, *steps):
        self.monkeypatch.setattr("campaigns.commands.Dice", lambda: Dice(99))
        for step in steps if self.secrets else ():
            step()
            self.listen()

    def listen(self):
        for update in screens.updates(self.cast.campaign.pk, self.screens):
            if update:
                sent = json.dumps(json.loads(screens.encode(update)), indent=0)
                self.received.append(sent.replace("\\n", "\n").replace('\\"', '"'))

    def look_round(self):
        ben = self.cast.ben
        urls = [ben.url(page) for page in PAGES] + [reverse("home"), ben.url("sheet-xp", self.his)]
        urls += [f"{ben.url('search')}?q={words}" for words in ("", "gem", "vespre", "rolls")]
        urls += [ben.url("history-export", kind) for kind in ("csv", "json")]
        urls += [ben.url(f"{self.game}-check", self.his), ben.url("character-export", self.his)]
        urls += [ben.url("night", night) for night in self.cast.campaign.nights.all()]
        for url in urls:
            answer = ben.client.get(url)
            assert answer.status_code == 200, url
            self.received.append(answer.getvalue().decode())

    def transcript(self):
        """With keys numbered in the order in which he met them."""
        met = {}
        text = "\n".join(self.received)
        text = KEY.sub(lambda key: f"key{met.setdefault(key[0], len(met))}", text)
        return NOISE.sub("", text).splitlines()


def explore(night):
    cast, check, what = night.cast, f"{night.game}-check", CHECKS[night.game]
    rm, ana, ben = cast.rm, cast.ana, cast.ben
    night.openly(rm, "night-begin")
    night.secretly(
        lambda: cast.add(rm, "Vesper", night.hero.sheet, npc=True),
        lambda: rm.does(check, cast.named("Vesper"), **what),
        lambda: rm.does("item-new", "gear", secret="on", **THING),
        lambda: write(rm, "The plot", f"[[{night.his.name}]] is next.", "secret"),
        lambda: rm.does("page-pin", cast.campaign.pages.get()),
        lambda: rm.does("page-dice", cast.campaign.pages.get(), dice="2d6"),
        lambda: rm.does("reminders", text="The gem is missed.", amount=1, unit=3600),
        lambda: rm.does("fight-new", name="Ambush", creature=FOES[night.game]),
    )
    night.openly(ben, check, night.his, **what)
    night.secretly(
        lambda: rm.does("call", who=[night.hero.key, night.his.key], verb="secret", **what),
        lambda: rm.does("undo", cast.last),
        lambda: rm.does("say", text="He lies.", to=ana.member.key),
        lambda: ana.does("say", text="/w rm I take the gem"),
        lambda: ana.does("withdraw", cast.last),
        lambda: ana.does("say", text="/gmroll 1d20"),
        lambda: ana.does("sheet-notes", night.hero, notes="I have the gem."),
        lambda: ana.does("sheet-edit", night.hero, "gear", **THING),
    )
    night.openly(ana, "say", text="Nothing to see here. 2d6")
    if night.game in OPPOSED:
        field, more = OPPOSED[night.game]
        against = {field: night.his.key, **more, **what}
        night.secretly(lambda: ana.does(check, night.hero, audience="private", **against))
    night.openly(rm, "call", who=night.his.key, **what)
    night.openly(ben, "call-answer", cast.campaign.calls.waiting().get())
    night.openly(rm, "clock", amount=2)


def fight(night):
    cast, rm, foe = night.cast, night.cast.rm, FOES[night.game]
    night.openly(rm, "fight-new", creature=foe, number=2, verb="start")
    night.secretly(lambda: rm.does("fight-add", cast.fight, creature=foe, number=2, hidden="on"))
    night.openly(rm, "fight-add", cast.fight, creature=foe)
    for _ in range(2):
        night.openly(rm, "round-new")
        combatants = cast.fight.fight.combatants
        hidden = [key for key in combatants if combatants[key].hidden]
        for key in cast.fight.fight.order:
            if key not in hidden:
                night.openly(rm, "end-turn", key)
        night.look_round()
    night.secretly(
        lambda: rm.does(f"{night.game}-check", hidden[0], **CHECKS[night.game]),
        lambda: rm.does("combatant-remove", cast.fight, hidden[0]),
    )
    night.openly(rm, "fight-end", cast.fight, blows="drop", effects="end")
    night.openly(rm, "night-end", cast.campaign.nights.get(), recap="It was quiet.")
    night.look_round()


@pytest.mark.parametrize("game", talishar_and(GAMES, pytest.mark.slow))
@pytest.mark.slow
def test_a_night_is_the_same_to_a_player_with_its_secrets_and_without(db, monkeypatch, game):
    transcripts, lengths = [], []
    for secrets in (False, True):
        with transaction.atomic(), monkeypatch.context() as patch:
            night = Night(game, patch, secrets=secrets)
            explore(night)
            fight(night)
            transcripts.append(night.transcript())
            lengths.append(night.cast.campaign.length)
            transaction.set_rollback(True)

    assert lengths[1] >= lengths[0] + 15
    assert any("The fight ends" in line for line in transcripts[0])
    differences = list(unified_diff(*transcripts, "without", "with", n=1, lineterm=""))
    assert not differences, "\n".join(differences[:40])
