"""A small fight in any game, with weapons that give effects and dice that do as they are told."""

from itertools import chain, repeat
from unittest import mock

from msgspec import structs

from campaigns.commands import execute
from campaigns.log import undo
from campaigns.models import Campaign
from campaigns.viewer import Viewer
from games.talishar.combat import Attack as TalisharAttack
from games.talislanta.combat import Attack as TalislantaAttack
from games.terrisi.combat import Attack as TerrisiAttack
from play.combat.lineup import Lineup
from rules.dice import Dice
from rules.outcome import EVERY_OBJECTION, Outcome, RuleContext
from tests.play.games import CASTS
from tests.rules.things import blow

FOES = {"talishar": "goblin", "talislanta": "toll robber", "terrisi": "bandit"}
# The house rules under which a blow does not wait for the GM.
AT_ONCE = {"talishar": {}, "talislanta": {"damage": "at once"}, "terrisi": {"wounding": "dice"}}
HIT = {"talishar": (6, 1), "talislanta": (20,), "terrisi": (6,)}
MISS = (1,)
AS_A_MISS = {"talishar": "miss", "talislanta": "FAILURE", "terrisi": "hits-0"}
AS_A_HIT = {"talishar": "hit", "talislanta": "FULL", "terrisi": "hits-1"}
DAMAGE = {"talishar": 3, "talislanta": 6, "terrisi": 2}
CHEST = 2  # As the face of every other die, it also fails a defence.


class Told(Dice):
    """These faces, and then the last for ever."""

    def __init__(self, *faces):
        self.faces = chain(faces, repeat(faces[-1]))

    def roll(self, sides):
        return min(sides, next(self.faces))


class Brawl:
    """Round 1 in this `order`, of the heroes `a` (Ana's) and `b` and the foes `x` and `y`."""

    def __init__(self, game, order="xayb", *, at_once=True):
        self.game, self.cast = game, CASTS[game]()
        cast, self.rm = self.cast, self.cast.rm
        Campaign.objects.update(house_rules=AT_ONCE[game] if at_once else {})
        self.rm.does("fight-new", creature=FOES[game], number=2, verb="start")
        self.rm.does("round-new")
        self.encounter = encounter = cast.fight
        heroes = [each.member.characters.get() for each in (cast.ana, cast.ben)]
        foes = cast.campaign.characters.filter(kind="creature")
        self.keys = {name: row.key for name, row in zip("abxy", [*heroes, *foes], strict=True)}
        keys = tuple(self.keys[name] for name in order)
        encounter.fight = structs.replace(encounter.fight, order=keys, counted=keys[:1])
        encounter.save()
        for name in order:
            self.arm(name)

    def row(self, name):
        return self.cast.campaign.characters.get(key=self.keys[name])

    def edit(self, name, **fields):
        """Outside the log."""
        row = self.row(name)
        row.sheet = structs.replace(row.sheet, **fields)
        row.save()

    def arm(self, name, gives=""):
        """Leaves them one attack. Whoever has none borrows a foe's."""
        sheet = self.row(name).sheet
        shelf = "weapons" if sheet.weapons else "abilities"
        first = next(iter((getattr(sheet, shelf) or self.row("x").sheet.abilities).values()))
        weapon = structs.replace(first, results=blow(DAMAGE[self.game], gives.title()))
        self.edit(name, **{shelf: {weapon.key: weapon}})

    def weaken(self, name, left):
        row, outcome = self.row(name), Outcome("")
        self.cast.campaign.system.body.shift(outcome, row.actor(), left - self.health(name), "")
        row.sheet = outcome.latest(row.actor()).sheet
        row.save()

    def health(self, name):
        """Physical, hit points, or wounds in the chest."""
        return self.row(name).vitals[self.game == "terrisi"].current

    def effects(self, name):
        return {key: each.end for key, each in self.row(name).sheet.effects.items()}

    @property
    def turn(self):
        key = Lineup.load(self.cast.fight).current()
        return next((name for name in self.keys if self.keys[name] == key), None)

    def send(self, command, own=MISS, others=CHEST):
        """`own` are the actor's faces, and `others` is the face of every other die."""
        with mock.patch.object(RuleContext, "own_dice", Told(*own)):
            viewer = Viewer(self.cast.campaign.members.get(is_rm=True))
            return execute(viewer, command, waive=EVERY_OBJECTION, dice=Told(others)).value

    def attack(self, name, targets, shots=None):
        key, keys = self.keys[name], [self.keys[each] for each in targets]
        action = next(iter(self.row(name).sheet.offered))
        if self.game == "terrisi":
            return TerrisiAttack(key, action, keys, shots or len(keys))
        if self.game == "talishar":
            return TalisharAttack(key, action, keys)
        return TalislantaAttack(key, action, keys)

    def hits(self, name, targets):
        return self.send(self.attack(name, targets), HIT[self.game])

    def misses(self, name, targets):
        return self.send(self.attack(name, targets), MISS)

    def wound(self, name, amount):
        self.rm.does(f"{self.game}-wound", self.keys[name], amount=amount)
        return self.cast.last

    def lay(self, name, effect, **how):
        self.rm.does("effects", who=self.keys[name], effect=effect, **how)
        return self.cast.last

    def passes(self, number=1):
        """The names of those who passed. Each round keeps the order of the first."""
        passed = ""
        for _ in range(number):
            if not self.turn:
                self.new_round()
            passed += self.turn
            self.rm.does("end-turn", self.keys[self.turn])
        return passed

    def new_round(self):
        system = self.cast.campaign.system
        with mock.patch.dict(vars(system), initiative_each_round=lambda house: False):
            self.rm.does("round-new")

    def rule(self, entry, result, others=CHEST):
        """As the dialog does. Returns what it showed would be undone."""
        chain = self.rm.get("overrule", entry, result=result, preview="").context["chain"]
        with mock.patch("campaigns.commands.Dice", return_value=Told(others)):
            self.rm.does("overrule", entry, result=result, through=[e.key for e in chain[-1:]])
        return chain

    def undo(self, entry):
        chain = self.rm.get("undo", entry).context["chain"]
        self.rm.does("undo", entry, through=chain[-1].key)
        return chain

    def undo_since(self, number):
        while (entry := undo.latest(self.cast.campaign)).number > number:
            self.rm.does("undo", entry)

    def state(self):
        """Every sheet, the fight and the clock."""
        campaign = self.cast.campaign
        sheets = {row.name: row.sheet for row in campaign.characters.existing()}
        fight = campaign.encounters.get(pk=self.encounter.pk).fight
        return sheets, structs.replace(fight, counted=tuple(sorted(fight.counted))), campaign.clock
