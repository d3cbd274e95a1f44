import json

import pytest
from django.db.models import Sum
from msgspec import structs, to_builtins

from campaigns.game import GAMES
from campaigns.models import Campaign
from characters.models import Item
from rules import formulas
from rules.abilities.model import Cost
from rules.abilities.plan import Hit, Landing, Use
from rules.abilities.results import Count, Damage, Inflict, Ward
from rules.counters import Charges, Counter
from rules.talishar.items import Ability, Gear
from rules.terrisi.sheet import Blow
from rules.things import Ref
from tests.archive.files import fixture, imported, picture, upload
from tests.cast import Cast
from tests.games.terrisi.cast import terrisi


@pytest.fixture
def brann(cast):
    return json.loads(cast.ana.get("character-export", cast.fighter).content)


def refusal(person, file):
    content = file if isinstance(file, bytes) else json.dumps(file).encode()
    return person.is_refused("character-import", file=upload(content))


@pytest.mark.parametrize("game", GAMES)
def test_a_character_moves_with_its_sheet_notes_and_portrait(cast, game):
    rm, there = imported(cast.rm, fixture(game)), Cast(game, "2")
    original = rm.member.campaign.characters.party().first()
    Campaign.objects.filter(pk=there.campaign.pk).update(clock=rm.member.campaign.clock)
    rm.does("portrait", original, picture=upload(picture()))
    content = rm.get("character-export", original).content

    there.ana.does("character-import", file=upload(content))

    copy = there.named(original.name)
    assert (copy.sheet, copy.notes, copy.player) == (
        original.sheet,
        original.notes,
        there.ana.member,
    )
    assert there.ana.get("character-export", copy).content == content
    assert there.ben.get("image", copy.portrait).status_code == 200
    assert "imported from a file" in there.ben.read("table")
    held = sum(track.xp for track in GAMES[game].system.tracks(copy.sheet).values())
    assert copy.xp_log.aggregate(xp=Sum("amount"))["xp"] == held


def test_only_those_who_hold_a_sheet_export_it(cast):
    assert cast.ben.get("character-export", cast.fighter).status_code == 404


def test_only_an_rm_imports_an_npc_and_players_do_not_hear_of_it(cast, brann):
    for person, name in ((cast.rm, "The twin"), (cast.ben, "Cousin")):
        file = upload(json.dumps(brann | {"name": name}).encode())
        person.does("character-import", file=file, npc="on")

    assert (cast.named("The twin").kind, cast.named("Cousin").kind) == ("npc", "player")
    assert "The twin" not in cast.ana.read("history")


def test_a_file_is_no_way_round_locked_numbers(cast):
    Campaign.objects.update(players_edit_numbers=False)

    assert cast.ana.post("character-import").status_code == 403


def test_a_file_that_does_not_fit_says_why_and_changes_nothing(cast, brann):
    for message, file in {
        "newer Talishar": brann | {"version": 99},
        "is for Terrisi, and this campaign plays Talishar": brann | {"game": "terrisi"},
        "Brann's sheet does not fit": brann | {"sheet": {"attributes": {}}},
        "not WebP": brann | {"portrait": "AAAA"},
        "not a character": b"\xff\xfe",
        "Import a campaign from": cast.rm.get("campaign-export").getvalue(),
        "over 2 MB": b" " * (2**21 + 1),
    }.items():
        assert message in refusal(cast.ana, file)
    assert cast.campaign.characters.count() == 2


def give(character, **fields):
    character.sheet = structs.replace(character.sheet, **fields)
    character.save()


def test_a_players_file_has_no_counter_that_only_the_rm_sees(cast):
    counters = {"taint": Counter(name="Taint", seen_by="rm"), "luck": Counter(name="Luck")}
    wand = Gear(name="Wand", counter=Charges(name="Embers", seen_by="rm"))
    give(cast.fighter, counters=counters, gear={"wand": wand})
    theirs, whole = (p.get("character-export", cast.fighter).text for p in (cast.ana, cast.rm))
    names = ("Luck", "Wand", "Taint", "Embers")
    assert [name for name in names if name in theirs] == ["Luck", "Wand"]
    assert all(name in whole for name in names)


def test_a_blow_that_waits_stays_behind_and_a_file_cannot_aim_one_at_another(db):
    cast = terrisi()
    venom = Inflict(when="through", effect=Ref(name="Secret venom"))
    use = Use(cause="Bite", user=cast.mystic.key, results=(Damage(amount=2), venom))
    blow = Blow(source="A snake", hit=Hit(use, Landing(target=cast.warrior.key, succeeded=True)))
    give(cast.warrior, blows=(blow,))
    file = cast.ana.get("character-export", cast.warrior).json()
    assert file["sheet"]["blows"] == []

    for message, bad in {
        "names another character": use,
        "not a name and a key": Use(cause="", results=(Ward(amount=1),), ward={"x": 1}),
        "bad ward": Use(cause="", results=(Ward(amount=1),), ward={"name": "", "key": ""}),
    }.items():
        file["sheet"]["blows"] = [to_builtins(Blow(source="", hit=Hit(bad, blow.hit.landing)))]
        assert message in refusal(cast.ana, file)


@pytest.mark.parametrize(
    ("amount", "reason"),
    [
        ({"text": "1d6 +"}, "cannot be worked out"),
        ({"text": "@skills3"}, "cannot be worked out"),
        ({"text": "@magic"}, "names something unknown"),
        ({"text": "1d6", "worths": [10**9]}, "too large"),
    ],
)
def test_a_bad_formula_is_refused_with_the_reason(cast, brann, amount, reason):
    results = [{"type": "damage", "amount": amount}]
    brann["sheet"]["abilities"] = {"bite": {"name": "Bite", "results": results}}
    assert reason in refusal(cast.ana, brann)


def test_references_inside_abilities_take_the_keys_of_their_new_campaign(cast, brann):
    for kind, name, key in (("effect", "Dazed", "d"), ("damage-kind", "Ooze", "o")):
        data = {"name": name, "key": key}
        Item.objects.update_or_create(
            campaign=cast.campaign, kind=kind, name=name, defaults={"data": data}
        )
    Item.objects.create(
        campaign=cast.campaign, kind="counter", name="Uses", data={"name": "Uses", "key": "u"}
    )
    uses = Counter(name="Uses", key="dazed")  # As after a rename. An effect has that key too.
    amount = formulas.read("1d6 + Uses", {"counters": [uses.ref]})
    results = (
        Damage(amount=amount, kind=Ref(name="Ooze")),
        Inflict(effect=Ref(name="Dazed")),
        Count(counter=uses.ref),
    )
    spit = Ability(name="Spit", cost=Cost(counter=uses.ref), counter=Charges(), results=results)
    brann["sheet"] |= to_builtins({"abilities": {"spit": spit}, "counters": {uses.key: uses}})
    cast.ben.does("character-import", file=upload(json.dumps(brann | {"name": "Twin"}).encode()))

    sheet = cast.named("Twin").sheet
    spit = sheet.abilities["spit"]
    harm, inflict, count = spit.results
    assert (harm.kind.key, inflict.effect.key, spit.counter.key) == ("o", "d", "uses")
    counted = (spit.cost.counter, count.counter, *harm.amount.counters, *sheet.counters.values())
    assert {each.key for each in counted} == set(sheet.counters) == {"u"}
