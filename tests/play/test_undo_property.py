"""In every game, any action followed by undo leaves everything as it was.

Each game has a list of moves, in an order in which all are allowed. They are played in that order
and then shuffled, so that they meet states which nobody planned. Dice, numbers and keys are seeded.
"""

import random
from contextlib import suppress

import pytest
from django.core.exceptions import ObjectDoesNotExist
from django.db.models import Sum

from campaigns.game import GAMES
from characters.models import XpEntry
from rules.dice import Dice
from tests.play.games import CASTS, routes_of
from tests.selection import talishar_and

SEEDS = (1, pytest.param(2, marks=pytest.mark.drill))
# One only leads to the catalogue's form, which is outside the game, and the other only shows.
NOT_ACTIONS = {"talishar-creature", "terrisi-body", "terrisi-buy"}


class Moves:
    """The GM makes every move, overruling what the rules would object to."""

    def __init__(self, cast, rng):
        self.cast, self.rng = cast, rng
        self.hero, self.friend = cast.campaign.characters.party()
        self.party = [self.hero.key, self.friend.key]

    def some(self, most):
        return self.rng.randint(1, most)

    def call(self):
        return self.cast.campaign.calls.waiting().latest("id")

    def foe(self):
        return self.cast.campaign.characters.existing().filter(kind="creature").latest("id")

    def store(self, *statuses):
        return self.cast.campaign.stores.filter(void=False, status__in=statuses).latest("id")

    def counter(self):
        return self.cast.campaign.shared_counters.filter(void=False).latest("id")

    def challenge(self):
        return self.cast.campaign.challenges.filter(void=False).latest("id")

    def draft(self):
        return self.cast.campaign.characters.existing().filter(status="draft").latest("id")

    def last_check(self, audience):
        checks = self.cast.campaign.entries.standing().filter(kind="check", audience=audience)
        return checks.latest("number")


def move(name, /, *arguments, **data):
    """An argument that is a function is looked up when the move is made."""
    return name, arguments, data


def in_a_fight(m, creature, *moves):
    return [
        move("fight-new", creature=creature, number=m.some(2), verb="start"),
        move("effects", who=m.foe, effect="poisoned", length=m.some(2), hidden="on"),
        move("effects", who=m.party, effect="bleeding"),
        move("round-new"),
        *moves,
        move("combatant-move", lambda: m.cast.fight, m.foe, to="last"),
        move("fight-add", lambda: m.cast.fight, creature=creature, hidden="on"),
        move("round-new"),
        move("combatant-move", lambda: m.cast.fight, m.hero, to="last"),
        move("combatant-move", lambda: m.cast.fight, m.friend, to="last"),
        move("round-creatures"),
        move("combatant-remove", lambda: m.cast.fight, m.foe),
        move("fight-end", lambda: m.cast.fight, effects="end", blows="drop"),
    ]


def checks(m, route, **what):
    return [
        move(
            "counter-new", name="The tide", drift=1, every="hour", seen_by="everyone", reminds="on"
        ),
        move("counter-move", m.counter, by=m.some(3)),
        move("sheet-add", m.friend, "counters", item="luck"),
        move("sheet-counter", m.friend, query="place=counters:luck", by=-1),
        move("challenge-new"),
        move("challenge-score", m.challenge),
        move(route, m.hero, **what),
        move("overrule", lambda: m.last_check("public"), words="And so it goes."),
        move(route, m.friend, audience="secret", **what),
        move("reveal", lambda: m.last_check("secret")),
        move("call", who=m.party, **what),
        move("call-answer", m.call),
        move("call-cancel", m.call),
        move("apply", lambda: m.last_check("public"), who=m.party, amount="1d2", kind="fire"),
        move("call", who=m.party, **what, **{"then-damage": "1d2", "then-half": "on"}),
        move("hazard-spring", lambda: m.cast.campaign.items.filter(kind="hazard").earliest("id")),
        move("harm", who=m.party, amount=99, verb="heal all"),
        move("sheet-add", m.hero, "gear", item="rope"),
        move("sheet-retire", m.friend),
        move("sheet-retire", m.friend, **{"return": ""}),
    ]


def effects_and_trade(m, looted, *fell):
    """`fell` are the moves that bring down a creature, which is then `looted`."""
    potion = "thing=gear:healing potion"

    def shop():
        return m.store("open", "closed")

    return [
        move("effects", who=m.party, effect="fevered"),
        move("clock", amount=m.some(2)),
        move("effect-lift", m.hero, lifted="fevered"),
        move("fight-new", creature=looted, number=2, verb="start"),
        move("effects", who=m.hero.key, effect="poisoned", length=2),
        move("effects", who=m.friend.key, effect="stunned"),
        move("round-new"),
        move("flee", m.friend),
        *fell,
        move("fight-end", lambda: m.cast.fight, effects="run", blows="land"),
        move("loot", lambda: m.store("loot")),
        move("stash-take", to=m.hero.key, coins=1, copper=1),
        move("stash", who=m.party),
        move("shops", name="The tinker", markup=-100, kinds="gear"),
        move("shop-edit", shop, name="The tinker", markup=-99, wares="gear:antidote", count=1),
        move("shop", shop, verb="buy:gear:healing potion"),
        move("shop", shop, verb="buy:gear:antidote"),
        move("hand-over", m.hero, query=potion, to="stash"),
        move("stash-take", query=potion, to=m.friend.key),
        move("use", m.friend, query=potion, target=m.hero.key),
        move("shop-edit", shop, name="The tinker", markup=0),
        move("shop", shop, verb="sell:gear:antidote"),
        move("shop-door", shop, status="closed"),
        move("clock", amount=24),
    ]


def talishar(m):
    sword = next(f"weapon:{key}" for key in m.hero.sheet.weapons)
    power = next(f"power:{k}" for k, p in m.friend.sheet.powers.items() if p.roll == "attack")
    scores = {"physical": 9, "mental": 9, "perception": 9}
    return [
        *checks(m, "talishar-check", track="physical"),
        move("talishar-xp", amount=40 + m.some(400), track="skill:defense", who=m.party),
        move("talishar-xp", amount=m.some(1500), track="physical", who=m.party),
        move("talishar-coins", coins=m.some(90), who=m.party, split="on"),
        move("talishar-power", m.friend, action=power),
        move("sheet-add", m.friend, "powers", item="blessing"),
        move("talishar-power", m.friend, action="power:blessing", targets=m.party, level=1),
        *effects_and_trade(m, "goblin", move("talishar-wound", m.foe, where="physical", amount=40)),
        move("talishar-train", m.hero, track="skill:swords"),
        move("talishar-course", m.hero, price=0),
        move("talishar-abandon", m.hero),
        move("talishar-wound", m.hero, where="physical", amount=40),
        move("talishar-fate", m.hero, ruling="unconscious"),
        move("talishar-wound", m.hero, where="physical", amount=40, verb="heal"),
        *in_a_fight(m, "ogre", move("talishar-attack", m.hero, action=sword, targets=m.foe)),
        move("talishar-rest", who=m.party),
        move("clock", amount=m.some(500)),
        move("talishar-create", name="Newt", kind="npc", faces="9 9 9 1"),
        move("talishar-reroll", m.draft, faces="8 8 8 1"),
        move("talishar-draft", m.draft, finish="yes", **{"level-climbing": 1}),
        move("talishar-paper", name="Tam", kind="player", **scores),
    ]


def talislanta(m):
    blow = move("talislanta-attack", m.hero, action="weapon:sabre", targets=m.foe, bonus=30)
    return [
        *checks(m, "talislanta-check", ability="skill:stealth", difficulty=m.some(9)),
        move("talislanta-check", m.friend, ability="DEX", intent="Duck", verb="intent"),
        move("talislanta-terms", m.call, opponent=m.hero.key, opposing="STR"),
        move("call-answer", m.call),
        move("talislanta-xp", amount=40 + m.some(20), reason="Well played", who=m.party),
        move("talislanta-coins", coins=m.some(90), who=m.party),
        move("talislanta-improve", m.hero, query="skill=long blades"),
        move("talislanta-learn", m.hero, skill="riding"),
        move("talislanta-learn", m.friend, skill="locks"),
        move("talislanta-abandon", m.friend, query="skill=locks"),
        *effects_and_trade(m, "toll robber", move("talislanta-wound", m.foe, amount=40)),
        move("sheet-add", m.friend, "spells", item="hearth touch"),
        move("talislanta-cast", m.friend, query="spell=hearth touch", target=m.hero.key),
        move("talislanta-wound", m.hero, amount=m.some(30)),
        move("talislanta-ruling", m.hero, ruling="dead"),
        move("talislanta-ruling", m.hero, ruling="revived"),
        move("talislanta-rest", who=m.party, points=10 + m.some(20)),
        *in_a_fight(
            m,
            "kiln giant",
            *(blow, move("talislanta-ruling", m.foe, ruling="accept")),
            *(blow, move("talislanta-damage", m.foe, points=m.some(9))),
        ),
        move("clock", amount=700 + m.some(500)),
        move("talislanta-create", name="Newt", kind="npc"),
        move("talislanta-draft", m.draft, finish="yes", paths="border scout", STR=m.some(5)),
        move("talislanta-paper", name="Tam", kind="player", hit_points=m.some(30), xp=m.some(9)),
    ]


def terrisi(m):
    sword = {"action": "weapon:longsword", "targets": m.foe, "faces": "6 6 6"}
    blow = move("terrisi-attack", m.hero, **sword)
    scores = dict.fromkeys(m.hero.sheet.attributes.__struct_fields__, m.some(13))

    def deed(kind, points, **more):
        return move("terrisi-deed", who=m.friend.key, deed=kind, points=points, **more)

    return [
        *checks(m, "terrisi-check", what="skill:climbing", modifier=m.some(40)),
        move("terrisi-xp", amount=m.some(90), who=m.party),
        move("terrisi-coins", gold=m.some(9), who=m.party),
        move("terrisi-pay", m.hero, copper=m.some(99), payee=m.friend.key),
        move("terrisi-cast", m.friend, query="spell=kindle"),
        move("terrisi-allow-spells", m.hero),
        move("terrisi-learn", m.friend, spell="wither"),
        move("terrisi-cast", m.friend, query="spell=wither", target=m.hero.key, where="left_leg"),
        *effects_and_trade(m, "bandit", move("terrisi-wound", m.foe, where="head", amount=9)),
        move("sheet-add", m.friend, "gear", item="black mirror"),
        move("terrisi-curse", m.friend, query="item=black mirror"),
        deed("good", m.some(30)),
        deed("evil", m.some(5), faces="0 0"),
        move("terrisi-fate-offer", m.friend),
        move("terrisi-fate-roll", m.friend),
        move("terrisi-wound", m.hero, where="head", amount=9),
        move("terrisi-ruling", m.hero, ruling="spared"),
        move("terrisi-rest", who=m.party, wounds=m.some(5)),
        *in_a_fight(
            m,
            "dune stalker",
            *(blow, move("terrisi-hit", m.foe, location="left_arm")),
            *(blow, move("terrisi-hit-dice", m.foe)),
        ),
        deed("evil", 50),
        move("terrisi-ruling", m.friend, ruling="demon"),
        move("terrisi-create", name="Newt", kind="npc"),
        move("terrisi-draft", m.draft, "race", race="dalthwin", verb="next"),
        move("terrisi-draft", m.draft, "class", verb="next", **{"class": "dalthwin/lord"}),
        move("terrisi-draft-ruling", m.draft, ruling="allow"),
        move("terrisi-draft", m.draft, "cash", verb="roll"),
        move("terrisi-draft", m.draft, "cash", verb="finish"),
        move("terrisi-paper", name="Tam", kind="npc", character_class="dalthwin/lord", **scores),
    ]


MOVES = {"talishar": talishar, "talislanta": talislanta, "terrisi": terrisi}


def everything(campaign):
    xp = XpEntry.objects.filter(character__campaign=campaign).values_list("character", "track")
    return {
        "campaign": campaign.state(),
        "xp": {row[:2]: row[2] for row in xp.annotate(total=Sum("amount")) if row[2]},
        **{
            row.key: row.state()
            for rows in (campaign.characters, campaign.encounters, campaign.calls)
            for row in rows.filter(void=False)
        },
        "counters": [
            row.state()
            for rows in (campaign.shared_counters, campaign.challenges, campaign.reminders)
            for row in rows.filter(void=False)
        ],
        # An empty stash is as good as none.
        "stores": {
            store.key: store.state()
            for store in campaign.stores.filter(void=False)
            if store.goods != campaign.system.trade.stash()
        },
    }


def make(cast, name, arguments, data):
    """Whether it did anything. A move whose subject is missing just now cannot be made."""
    length = cast.campaign.length
    with suppress(ObjectDoesNotExist):
        arguments = [each() if callable(each) else each for each in arguments]
        data = {key: each().key if callable(each) else each for key, each in data.items()}
        response = cast.rm.post(name, *arguments, overrule="", **data)
        assert response.status_code in (200, 204, 302, 404, 422)
    return cast.campaign.length > length


def undo_back_to(cast, length):
    standing = cast.campaign.entries.standing().filter(number__gt=length, undoable=True)
    for entry in standing.order_by("-number"):
        cast.rm.does("undo", entry)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("game", talishar_and(GAMES, pytest.mark.slow))
def test_any_action_then_undo_changes_nothing(db, monkeypatch, game, seed):
    rng = random.Random(seed)
    monkeypatch.setattr(
        "campaigns.models.tracked.get_random_string",
        lambda length, letters: "".join(rng.choices(letters, k=length)),
    )
    monkeypatch.setattr("campaigns.commands.Dice", lambda: Dice(rng.getrandbits(32)))
    cast = CASTS[game]()
    moves = MOVES[game](Moves(cast, rng))
    routes = {name for name, _ in routes_of(game)}
    assert routes - {name for name, _, _ in moves} <= NOT_ACTIONS

    start, at_first = cast.campaign.length, everything(cast.campaign)
    for step, each in enumerate(moves + rng.sample(moves, len(moves) // 2)):
        length, before = cast.campaign.length, everything(cast.campaign)
        made = make(cast, *each)
        # Whoever is last already cannot be moved there.
        assert made or step >= len(moves) or each[0] == "combatant-move", f"{each} was refused"
        undo_back_to(cast, length)
        assert everything(cast.campaign) == before, each
        if made:
            make(cast, *each)
    assert everything(cast.campaign) != at_first
    undo_back_to(cast, start)
    assert everything(cast.campaign) == at_first
