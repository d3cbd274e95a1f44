"""Traps, called rolls with results, applying a card, and damage by hand, in every game."""

import pytest

from campaigns.commands import execute
from campaigns.log import cards
from campaigns.viewer import Viewer
from characters import catalogue
from play import rulings
from play.counters import scores
from play.counters.challenges import StartChallenge
from rules.abilities.results import Damage, Inflict
from rules.challenges import Terms
from rules.resistances import DamageKind, Resistances
from rules.sheets import Nature
from rules.things import Ref
from tests.play.brawl import Brawl, Told
from tests.play.games import CASTS
from tests.spreadsheets.test_lists import confirm, preview

pytestmark = pytest.mark.django_db

ACID = Ref(name="Acid")
# A call that a 1 on every die fails, and that the highest face passes.
CALLS = {
    "talishar": {"track": "perception", "degree": "fair"},
    "talislanta": {"ability": "PER", "degree": "fair"},
    "terrisi": {"what": "dexterity", "degree": "fair"},
}


class Scripted(Told):
    """The dice of one check, which passes if the next in the `script` is true."""

    def __init__(self, script):
        self.script, self.faces = script, None

    def roll(self, sides):
        if self.faces is None:
            super().__init__(*([sides] * 30 + [2] if self.script.pop(0) else [1]))
        return super().roll(sides)


class Table(Brawl):
    """A brawl in which each check passes or fails as the `script` says."""

    def __init__(self, game, monkeypatch):
        super().__init__(game)
        self.full = {name: self.health(name) for name in self.keys}
        catalogue.stock(self.cast.campaign, [DamageKind(name="Acid")])
        self.script = []
        own_dice = property(lambda context: Scripted(self.script))
        monkeypatch.setattr("rules.outcome.RuleContext.own_dice", own_dice)
        monkeypatch.setattr("campaigns.commands.Dice", lambda: Told(1, 2, 4))

    def lost(self, names="ab"):
        return [self.full[name] - self.health(name) for name in names]

    def who(self, names):
        return [self.keys[name] for name in names]

    def call(self, *passes, **data):
        self.script = list(passes)
        results = {f"then-{name}": value for name, value in data.pop("then", {}).items()}
        self.rm.does("call", **CALLS[self.game] | {"who": self.who("ab")} | data | results)
        return self.cast.last

    def hazard(self, **fields):
        campaign = self.cast.campaign
        results = (
            Damage(when="failure", amount=1),
            Inflict(when="failure", effect=Ref(name="Prone")),
        )
        record = catalogue.list_of(campaign, "hazard").record
        trap = record(name="Xebec snare", description="Quoin and wire.", results=results, **fields)
        (item := catalogue.item_for(campaign, trap)).save()
        return item

    def hide(self, name):
        encounter = self.cast.fight
        encounter.fight = encounter.fight.changing(self.keys[name], hidden=True)
        encounter.save()

    def rule(self, entry, label, name=None, **more):
        """The ruling whose label starts so, for that character alone if one is named."""
        found = rulings.open_to_ruling(Viewer(self.rm.member), entry.key)
        [result, *_] = (
            result
            for result, said in rulings.alternatives(self.game, found)[0].items()
            if said.lower().removeprefix("full ").startswith(label)
            and result.partition("@")[2] == self.keys.get(name, "")
        )
        return self.rm.post("overrule", entry, result=result, **more)

    def seen(self, entry, person):
        viewer = Viewer(person.member)
        return cards.cards(viewer, [entry])[0].report if entry.visible_to(viewer) else None

    def ticked(self, entry):
        form = self.rm.get("apply", entry).context["form"]
        return [name for name in self.keys if self.keys[name] in form["who"].value()]


@pytest.fixture(params=CASTS)
def table(request, monkeypatch):
    return Table(request.param, monkeypatch)


@pytest.fixture
def talishar(monkeypatch):
    return Table("talishar", monkeypatch)


def test_a_call_with_results_is_one_card_that_is_ruled_on_and_undone_whole(table):
    before, results = table.cast.last.number, {"damage": "1d2+1", "effect": "prone"}
    asked = {f"then-{name}": value for name, value in results.items()}
    odds = table.rm.read("call", preview="", who=table.who("ab"), **CALLS[table.game], **asked)
    assert odds.count("damage on average") == odds.count("Prone ") == 2
    card = table.call(False, True, then=results)
    assert (card.number, card.report.verdict) == (before + 1, "1 of 2 fails")
    assert not table.cast.campaign.calls.exists()
    assert (table.lost(), [list(table.effects(name)) for name in "ab"]) == ([2, 0], [["prone"], []])
    assert table.ticked(card) == ["a"]

    table.rule(card, "success", "a")
    table.rule(card, "failure", "b")
    assert (table.lost(), [list(table.effects(name)) for name in "ab"]) == ([0, 2], [[], ["prone"]])
    assert table.ticked(card) == ["b"]
    table.rm.does("undo", card, through=table.cast.last.key)
    assert (table.lost(), table.effects("b")) == ([0, 0], {})


def test_those_who_succeed_can_take_half_or_be_healed(table):
    table.call(False, True, then={"damage": "2", "half": "on"})
    assert table.lost() == [2, 1]
    table.call(True, False, then={"healing": "1", "when": "success"})
    assert table.lost() == [1, 1]


def test_a_secret_call_hides_its_rolls_and_shows_only_what_befalls(table):
    before = table.cast.last.number
    table.call(True, True, then={"damage": "2"}, verb="secret", why="Gas")
    new = table.cast.campaign.entries.filter(number__gt=before)
    assert len(new) == 2
    assert not new.visible_to(Viewer(table.cast.ana.member))

    card = table.call(False, True, then={"damage": "2"}, verb="secret", why="Gas")
    report = table.seen(card, table.cast.ben)
    assert report.title == f"Something befalls {table.row('a').name}"
    assert not list(report.rolls)
    assert "Gas" not in repr(report)
    assert table.lost() == [2, 0]
    roll = table.cast.campaign.entries.get(number=card.number - 2)
    assert table.ticked(roll) == ["a"]
    table.rm.does("undo", roll, through=card.key)
    assert table.lost() == [0, 0]


def test_each_roll_of_a_call_with_results_counts_in_a_challenge_as_it_stands(talishar):
    table, start = talishar, StartChallenge(Terms(name="The chase", successes=5, failures=3))
    key = execute(Viewer(table.rm.member), start).value.key

    def score():
        return scores.tally(table.cast.campaign.challenges.get(key=key), with_hidden=True)[:2]

    card = table.call(False, True, then={"damage": "1"})
    assert score() == (1, 1)
    table.rule(card, "success", "a")
    assert score() == (2, 0)
    table.call(False, True, then={"damage": "1"}, verb="secret")
    assert score() == (3, 1)


def test_a_new_hazard_is_secret_unless_the_rm_says_otherwise(cast):
    assert cast.campaign.items.get(kind="hazard").secret
    sheet = "Name,Damage,Secret\nRockfall,2d6,\nOpen well,1d6,no\n"
    assert confirm(cast, preview(cast, sheet, "hazard"), "hazard").status_code == 204
    made = cast.campaign.items.filter(kind="hazard", starter=False)
    assert dict(made.values_list("name", "secret")) == {"Rockfall": True, "Open well": False}
    assert cast.rm.get("item-new", "hazard").context["options"]["secret"].value()


@pytest.mark.parametrize("verb", ["", "secret"])
def test_whoever_cannot_roll_fails(table, verb):
    table.lay("a", "stunned")
    table.call(True, then={"damage": "1"}, verb=verb)
    assert table.lost() == [1, 0]


def test_bad_results_are_pointed_at_and_kept(talishar):
    data = CALLS["talishar"] | {"who": talishar.who("ab")}
    for typed in ("2d", "level", "0", "dealt + 1"):
        page = talishar.rm.is_refused("call", **data, **{"then-damage": typed})
        assert f'value="{typed}"' in page
        assert "errorlist" in page


def test_a_fate_roll_carries_no_results(monkeypatch):
    table = Table("terrisi", monkeypatch)
    page = table.rm.is_refused("call", what="fate", who=table.who("a"), **{"then-damage": "1"})
    assert "give it away" in page


def test_an_opposed_call_carries_results_and_spares_its_opponent(monkeypatch):
    table = Table("talislanta", monkeypatch)
    opposed = {"opponent": table.keys["b"], "opposing": "PER", "degree": ""}
    card = table.call(False, then={"damage": "3"}, **opposed)
    assert table.lost() == [3, 0]
    assert f"against {table.row('b').name}" in repr(card.report)


def test_a_hazard_is_the_rms_until_it_is_sprung_on_the_party(table):
    item = table.hazard()
    assert item.secret
    assert table.cast.ana.get("hazard", item).status_code == 403
    assert "Xebec snare" in table.rm.read("hazards")
    assert table.rm.read("hazard", item).count("to pass") == 2
    table.script = [True, False]
    table.rm.does("hazard-spring", item)
    report = table.seen(table.cast.last, table.cast.ana)
    assert report.title.startswith("Xebec snare")
    assert report.parts[0].text == "Quoin and wire."
    assert sorted(table.lost()) == [0, 1]


def test_a_companion_is_left_out_of_a_hazard_unless_ticked(talishar):
    table, item = talishar, talishar.hazard(roll="none")
    table.rm.does("companions", who=table.keys["x"], player=table.cast.ana.member.key)
    assert set(table.rm.get("hazard", item).context["form"]["who"].value()) == {*table.who("ab")}
    table.rm.does("hazard-spring", item)
    assert table.keys["x"] not in table.cast.last.cast
    table.rm.does("hazard", item, who=table.who("ax"))
    assert table.keys["x"] in table.cast.last.cast


def test_someone_unseen_is_caught_without_the_players_knowing(table):
    table.hide("x")
    item, table.script = table.hazard(), [True, False]
    table.rm.does("hazard", item, who=table.who("xa"))
    card = table.cast.last
    assert table.lost("ax") == [0, 1]
    table.script = [True]
    table.rm.does("hazard", item, who=table.who("a"))
    with_them, alone = (table.seen(each, table.cast.ben) for each in (card, table.cast.last))
    assert (with_them.title, with_them.verdict) == (alone.title, alone.verdict)
    assert [type(part) for part in with_them.parts] == [type(part) for part in alone.parts]

    table.rule(card, "success", "x")
    assert table.lost("x") == [0]
    assert table.seen(table.cast.last, table.cast.ben) is None


def test_dice_by_hand_are_rolled_once_and_resisted_by_each(table):
    table.edit("b", nature=Nature(resistances=Resistances(resists=(ACID,))))
    table.edit("y", nature=Nature(resistances=Resistances(immune_to=(ACID,))))
    table.hide("x")
    table.rm.does(
        f"{table.game}-wound", table.keys["a"], amount="2d2-1", kind="acid", who=table.who("bxy")
    )
    assert table.lost("abxy") == [2, 1, 2, 0]
    report = table.seen(table.cast.last, table.cast.ana)
    assert report.verdict == "2"
    assert len(list(report.rolls)) == 1
    assert "less than expected" in repr(report)
    assert not any(word in repr(report) for word in (table.row("x").name, "unseen", "immune"))
    table.rm.does("harm", amount="9", who=table.who("ab"), verb="heal")
    assert table.lost() == [0, 0]
    assert "nothing to heal" in table.rm.is_refused(
        "harm", amount=1, who=table.who("a"), verb="heal"
    )


def test_protection_counts_by_hand_only_if_asked(monkeypatch):
    table = Table("talislanta", monkeypatch)
    stops = table.row("a").sheet.protection
    table.rm.does("harm", amount=stops + 1, who=table.who("a"), armoured="on")
    assert stops
    assert table.lost("a") == [1]
    table.rm.does("harm", amount=stops + 1, who=table.who("a"))
    assert table.lost("a") == [stops + 2]


def test_a_rolled_total_is_filled_in_and_undoing_the_roll_takes_its_damage(talishar):
    table, table.script = talishar, [False]
    table.cast.ana.does("say", text="2d6+1 # falling 40 feet")
    roll = table.cast.last
    assert table.rm.get("apply", roll).context["form"]["amount"].value() == 3
    assert "/apply/" in table.rm.read("table")
    assert "/apply/" not in table.cast.ana.read("table")
    table.rm.does("apply", roll, amount=3, who=table.who("ab"), effect="prone")
    assert table.lost() == [3, 3]
    assert "prone" in table.effects("a")
    table.rm.does("undo", roll, through=table.cast.last.key)
    assert table.lost() == [0, 0]
    assert not table.effects("a")
    assert "undone" in table.rm.is_refused("apply", roll, amount=3, who=table.who("a"))


def test_those_who_failed_a_call_are_ticked_as_their_results_stand(table):
    call, answers = table.call(), {}
    for name in "ab":
        table.script = [False]
        table.rm.does("call-answer", table.row(name).calls.get())
        answers[name] = table.cast.last
    assert table.ticked(call) == table.ticked(answers["a"]) == ["a", "b"]
    table.rm.does("undo", answers["b"])
    assert table.ticked(call) == ["a"]

    table.rm.does("apply", call, amount=1, who=table.who("a"))
    applied = table.cast.last
    assert table.rule(answers["a"], "success").status_code == 422  # It asks first.
    table.rule(answers["a"], "success", through=applied.key)
    assert table.lost("a") == [0]
    assert table.ticked(call) == []
