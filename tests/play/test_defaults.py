"""A dialog that is sent as it opens harms neither its user nor a friend, and helps no foe."""

import re

import pytest
from msgspec import structs

from campaigns.game import GAMES
from characters import catalogue
from rules import belongings
from rules.abilities.results import Healing, Inflict
from tests.play.games import CASTS

# Each starter that changes a sheet. Those that are left out of a game's list help.
HARMFUL = {
    "talishar": {"Slumber"},
    "talislanta": {"Ember bolt", "Clinging flame", "Dazzle", "Kiln breath", "Thunderclap"},
    "terrisi": {"Grasping roots", "Marsh fever", "Thunderbolt", "Wither", "Runefire"},
}
FOES = {"talishar": "goblin", "talislanta": "toll robber", "terrisi": "bandit"}
CHOSEN = re.compile(r'<input type="(\w+)" name="targets?" value="([^"]*)"[^>]* checked')


@pytest.fixture(params=CASTS)
def cast(request, db):
    cast = CASTS[request.param]()
    cast.game, cast.user = request.param, cast.ben.member.characters.get()
    cast.friend = cast.ana.member.characters.get()
    return cast


def start_fight(cast, number=1):
    cast.rm.does("fight-new", creature=FOES[cast.game], number=number, verb="start")
    return cast.campaign.characters.filter(kind="creature").first()


def starters(cast, *kinds):
    game = GAMES[cast.game]
    return [thing for thing in game.starter if game.kind_of(thing).slug in kinds]


def castings(cast):
    found = starters(cast, "power", "spell")
    return [each for each in found if each.results and each.roll != "attack"]


def teach(cast, *things):
    user = cast.campaign.characters.get(pk=cast.user.pk)
    shelf = "powers" if cast.game == "talishar" else "spells"
    known = getattr(user.sheet, shelf) | {thing.key: thing for thing in things}
    user.sheet = structs.replace(user.sheet, **{shelf: known})
    user.save()


def route_to(cast, thing):
    if cast.game == "talishar":
        return "talishar-power", {"action": f"power:{thing.key}"}
    return f"{cast.game}-cast", {"spell": thing.key}


def chosen(response):
    assert response.status_code == 200
    return [key for _, key in CHOSEN.findall(response.text)]


def starts_on(cast, thing):
    route, query = route_to(cast, thing)
    return chosen(cast.ben.get(route, cast.user, **query))


def make_effect(cast, name, secret=False, **numbers):
    effect = cast.campaign.system.body.effect(name=name, **numbers)
    catalogue.item_for(cast.campaign, effect, secret=secret).save()
    return effect.ref


def test_every_starter_opens_on_whom_it_suits(cast):
    teach(cast, *castings(cast))
    for fighting in (False, True):
        foe = start_fight(cast).key if fighting else "nobody"
        for thing in castings(cast):
            expected = foe if thing.name in HARMFUL[cast.game] else cast.user.key
            assert starts_on(cast, thing) == [expected], thing.name


def test_what_is_mixed_or_secret_opens_on_no_one_and_must_be_aimed(cast):
    model = next(each for each in castings(cast) if each.name in HARMFUL[cast.game])
    plain = {"resisted": False} if cast.game == "terrisi" else {}
    given = [
        make_effect(cast, "Frenzied", attack=2, defence=-2),
        make_effect(cast, "Marked"),
        make_effect(cast, "Hexed", secret=True, attack=-1),
        make_effect(cast, "Favoured", secret=True, attack=1),
    ]
    made = [
        structs.replace(model, key=ref.key, results=(Inflict(effect=ref),), **plain)
        for ref in given
    ]
    teach(cast, *made)
    for thing in made:
        assert starts_on(cast, thing) == []
        route, query = route_to(cast, thing)
        spell = f"spell={thing.key}"
        assert "Choose a target" in cast.ben.is_refused(route, cast.user, query=spell, **query)


def test_harm_that_is_aimed_at_nobody_falls_on_nobody(cast, monkeypatch):
    monkeypatch.setattr("rules.dice.Dice.roll", lambda self, sides: sides - (sides == 6))
    harmful = [each for each in castings(cast) if each.name in HARMFUL[cast.game]]
    easy = {"target": 2} if cast.game == "terrisi" else {}
    teach(cast, *(structs.replace(thing, **easy) for thing in harmful))
    vitals = cast.campaign.system.vitals
    before = vitals(cast.sheet(cast.user))
    for thing in harmful:
        route, query = route_to(cast, thing)
        aim = {"target": "nobody", "targets": "nobody", "overrule": "", **query}
        cast.rm.does(route, cast.user, query=f"spell={thing.key}", **aim)
        assert cast.last.report.tone == "good"
    assert (vitals(sheet := cast.sheet(cast.user)), sheet.effects) == (before, {})


def test_a_harmful_item_is_not_drunk_by_default(cast):
    potion = next(each for each in starters(cast, "gear") if each.does(Healing))
    venom = make_effect(cast, "Well", damage=1)
    vial = structs.replace(potion, key="vial", name="Tonic", results=(Inflict(effect=venom),))
    for gear in (potion, vial):
        cast.user.sheet = belongings.put(cast.user.sheet, belongings.Lot("gear", gear.key, gear))
    cast.user.save()
    assert chosen(cast.ben.get("use", cast.user, thing="gear:vial")) == ["nobody"]
    assert "Choose a target" in cast.ben.is_refused("use", cast.user, query="thing=gear:vial")
    foe = start_fight(cast)
    assert chosen(cast.ben.get("use", cast.user, thing="gear:vial")) == [foe.key]
    assert chosen(cast.ben.get("use", cast.user, thing=f"gear:{potion.key}")) == [cast.user.key]


@pytest.mark.parametrize("fighting", [False, True])
def test_a_harmful_item_can_be_spent_on_nobody(cast, fighting):
    potion = next(each for each in starters(cast, "gear") if each.does(Healing))
    venom = make_effect(cast, "Venom", damage=1)
    vial = structs.replace(potion, key="vial", results=(Inflict(effect=venom),))
    cast.user.sheet = belongings.put(cast.user.sheet, belongings.Lot("gear", "vial", vial))
    cast.user.save()
    if fighting:
        start_fight(cast)
    cast.rm.does("use", cast.user, query="thing=gear:vial", target="nobody", overrule="")
    sheet = cast.sheet(cast.user)
    assert ("vial" in sheet.gear, sheet.effects) == (False, {})
    assert "It falls on nobody here." in cast.ana.read("table")


def test_an_attack_never_opens_on_a_friend(cast):
    foe, route = start_fight(cast), f"{cast.game}-attack"
    assert chosen(cast.ben.get(route, cast.user)) == [foe.key]
    assert chosen(cast.rm.get(route, foe))[0] in (cast.user.key, cast.friend.key)
    cast.rm.does("combatant", cast.fight, foe, hidden="on")
    assert chosen(cast.ben.get(route, cast.user)) == []


@pytest.mark.parametrize(
    ("cast", "one", "several"),
    [("talishar", "unarmed", "power:stone hail"), ("terrisi", "unarmed", "weapon:longbow")],
    indirect=["cast"],
)
def test_targets_are_radio_buttons_unless_the_action_takes_several(cast, one, several):
    teach(cast, *starters(cast, "power"))
    start_fight(cast, 2)
    who = cast.user if cast.game == "talishar" else cast.friend
    for action, kind in ((one, "radio"), (several, "checkbox")):
        page = cast.rm.get(f"{cast.game}-attack", who, action=action).text
        assert [each for each, _ in CHOSEN.findall(page)] == [kind]


@pytest.mark.parametrize("cast", ["talishar"], indirect=True)
def test_an_attack_does_not_open_on_a_power_that_would_strain(cast):
    start_fight(cast)

    def action():
        return cast.ben.get("talishar-attack", cast.user).context["form"]["action"].value()

    assert action().startswith("power:")
    cast.user.sheet = structs.replace(cast.user.sheet, used_today={"magic": 3})
    cast.user.save()
    assert not action().startswith("power:")


@pytest.mark.parametrize("cast", ["talishar"], indirect=True)
@pytest.mark.parametrize("fighting", [False, True])
@pytest.mark.parametrize("power", ["fire dart", "barkskin"])
def test_a_tapped_power_opens_at_the_level_that_strains_least(cast, fighting, power):
    if fighting:
        start_fight(cast)
    for used, level, strains in ((0, None, False), (2, "1", False), (3, "1", True)):
        cast.user.sheet = structs.replace(cast.user.sheet, used_today={"magic": used})
        cast.user.save()
        page = cast.rm.get("talishar-power", cast.user, action=f"power:{power}")
        assert str(page.context["form"]["level"].value()) == str(level)
        assert ("Strain:" in page.text) is strains
        assert ("Protection 3 for the fight, stopping that much of Physical" in page.text) is (
            power == "barkskin"
        )


@pytest.mark.parametrize("cast", ["terrisi"], indirect=True)
def test_an_evil_spell_is_not_the_first_offered_to_learn(cast):
    teach(cast, *(spell for spell in starters(cast, "spell") if not spell.fate))
    assert not cast.ben.get("terrisi-learn", cast.user).context["form"]["spell"].value()


def test_ending_a_fight_does_not_run_out_a_players_poison_by_default(cast):
    foe = start_fight(cast)
    for who, ticked in ((foe, True), (cast.user, False)):
        cast.rm.does("effects", who=[cast.user.key], effect="blessed")
        cast.rm.does("effects", who=who.key, effect="poisoned")
        form = cast.rm.post("fight-end", cast.fight).context["form"]
        assert (form["effects"].value() == "run") is ticked
    assert "Choose one." in cast.rm.is_refused("fight-end", cast.fight, asked="True")
