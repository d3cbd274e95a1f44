import pytest

from campaigns.models import Campaign
from talishar_site.benchmark.sweep.forms import Filled
from tests.cast import Cast


def slash(cast):
    sword = {"action": "weapon:longsword", "targets": cast.bandit.key}
    cast.ana.does("terrisi-attack", cast.warrior, **sword)


def test_the_gm_places_a_hit_and_confirms_the_death(skirmish, faces):
    rm, bandit = skirmish.rm, skirmish.bandit
    page = skirmish.ana.read(
        "terrisi-attack", skirmish.warrior, targets=bandit.key, action="unarmed"
    )
    assert "96.3% <small>on 3+" in page
    faces(1, 2, 3)
    slash(skirmish)
    assert "1 hit for you to place" in rm.read("table")
    assert "4 <small>3 damage + 1 bonus − 0 armour" in rm.read("terrisi-hit", bandit)
    assert skirmish.ana.post("terrisi-hit", bandit, location="head").status_code == 403
    rm.does("terrisi-hit", bandit, location="head")
    assert "mortal wound" in rm.read("table")
    rm.does("terrisi-ruling", bandit, ruling="dead")
    assert skirmish.sheet(bandit).dead
    rm.does("terrisi-ruling", bandit, ruling="raised")
    assert skirmish.sheet(bandit).wounds_left("head") == 1


def test_a_bow_s_shots_go_round_its_targets(skirmish, faces):
    rm, wolf, bandit = skirmish.rm, skirmish.wolf, skirmish.bandit
    volley = {"action": "weapon:longbow", "targets": [wolf.key, bandit.key]}
    assert "3 attacks a round" in skirmish.ana.is_refused(
        "terrisi-attack", skirmish.warrior, shots=4, **volley
    )
    faces(4, 1, 3, 1, 6, 6)
    skirmish.ana.does("terrisi-attack", skirmish.warrior, **volley)
    assert skirmish.last.report.verdict == "3 of 3 hit"
    rm.does("terrisi-ruling", bandit, ruling="harmless")
    rm.does("terrisi-hit", wolf, location="chest", wounds=1)
    faces(5)
    rm.does("terrisi-hit-dice", wolf)
    sheet = skirmish.sheet(wolf)
    assert (sheet.wounds_lost("chest"), sheet.wounds_left("left_leg"), sheet.blows) == (1, 0, ())
    assert not skirmish.sheet(bandit).hurt


def volley(cast, faces, *rolled):
    """At the wolf, the bandit and the wolf again. The GM gives each hit 1 wound."""
    faces(*rolled)
    targets = [cast.wolf.key, cast.bandit.key]
    cast.ana.does("terrisi-attack", cast.warrior, action="weapon:longbow", targets=targets)
    attack = cast.last
    for target in (cast.wolf, cast.bandit):
        for _ in cast.sheet(target).blows:
            cast.rm.does("terrisi-hit", target, location="chest", wounds=1)
    return attack


def chest_wounds(cast):
    sheets = [cast.sheet(cast.wolf), cast.sheet(cast.bandit)]
    return [(sheet.wounds_lost("chest"), len(sheet.blows)) for sheet in sheets]


@pytest.mark.parametrize(("hits", "wolf", "bandit"), [(2, 1, 1), (1, 1, 0), (0, 0, 0)])
def test_a_ruling_takes_only_the_wounds_of_shots_that_now_miss_until_it_is_undone(
    skirmish, faces, hits, wolf, bandit
):
    attack = volley(skirmish, faces, *[6] * 6)
    skirmish.rm.does("overrule", attack, result=f"hits-{hits}")
    assert chest_wounds(skirmish) == [(wolf, 0), (bandit, 0)]
    skirmish.rm.does("undo", skirmish.last)
    assert chest_wounds(skirmish) == [(2, 0), (1, 0)]
    skirmish.rm.does("undo", attack, through=skirmish.last.key)
    assert chest_wounds(skirmish) == [(0, 0), (0, 0)]


def test_ruling_one_more_hit_leaves_those_that_were_placed(skirmish, faces):
    attack = volley(skirmish, faces, 6, 6, 6, 6, 1, 1)
    skirmish.rm.does("overrule", attack, result="hits-3")
    assert chest_wounds(skirmish) == [(1, 1), (1, 0)]


def test_hidden_dice_hide_the_number_needed(skirmish):
    Campaign.objects.update(hide_creature_dice=True)
    at_wolf = {"targets": skirmish.wolf.key}
    assert "cannot see" in skirmish.ana.read("terrisi-attack", skirmish.warrior, **at_wolf)
    assert "on 4+" in skirmish.rm.read("terrisi-attack", skirmish.warrior, **at_wolf)


def test_a_spell_takes_the_caster_s_turn(skirmish, faces):
    kindle = {"query": "spell=kindle"}
    assert "not Issik's turn" in skirmish.ben.is_refused("terrisi-cast", skirmish.mystic, **kindle)
    for character in (skirmish.warrior, skirmish.wolf, skirmish.bandit):
        skirmish.rm.does("end-turn", character)
    faces(1, 1, 1)
    skirmish.ben.does("terrisi-cast", skirmish.mystic, **kindle)
    assert "Round 1 is over" in skirmish.rm.read("table")


def test_a_disabled_arm_cannot_draw_a_bow(skirmish):
    skirmish.rm.does("terrisi-wound", skirmish.warrior, where="left_arm", amount=9)
    assert 'class="left_arm disabled"' in skirmish.ana.read("sheet", skirmish.warrior)
    assert "too few working arms" in skirmish.ana.is_refused(
        "terrisi-attack", skirmish.warrior, action="weapon:longbow", targets=skirmish.wolf.key
    )


def test_sparing_healing_and_rest(cast):
    for location in ("head", "right_leg"):
        cast.rm.does("terrisi-wound", cast.warrior, where=location, amount=5)
    assert "must rule first" in cast.rm.is_refused("terrisi-rest", who=cast.warrior.key)
    cast.rm.does("terrisi-ruling", cast.warrior, ruling="spared")
    cast.rm.does("terrisi-wound", cast.warrior, where="head", amount=1, verb="heal")
    cast.rm.does("terrisi-wound", cast.warrior, where="head", amount=1, verb="heal all")
    cast.rm.does("terrisi-rest", who=cast.warrior.key, wounds=1)
    sheet = cast.sheet(cast.warrior)
    assert (sheet.wounds_left("head"), sheet.wounds_left("right_leg")) == (4, 2)
    assert "Iron helm" in cast.ana.read("terrisi-body", cast.warrior, location="head")
    assert cast.ben.get("terrisi-body", cast.warrior, location="head").status_code == 404


def test_in_a_new_campaign_a_blow_is_one_card_with_its_location(cast, faces):
    new = Cast("terrisi", " II")
    warrior = new.add(new.ana, "Hrodna", cast.warrior.sheet)
    new.rm.does("fight-new", creature="bandit", verb="start")
    new.rm.does("round-new")
    bandit, length = new.named("Bandit"), new.campaign.length
    faces(6, 6, 1, 3)
    new.ana.does("terrisi-attack", warrior, action="weapon:longsword", targets=bandit.key)
    assert new.campaign.length == length + 1
    assert new.sheet(bandit).wounds_lost("left_arm")
    assert not new.sheet(bandit).blows


def test_heal_all_needs_no_number(cast):
    for location in ("head", "left_leg"):
        cast.rm.does("terrisi-wound", cast.warrior, where=location, amount=2)
    cast.rm.does("terrisi-wound", cast.warrior, where="chest", verb="heal all")
    assert not cast.sheet(cast.warrior).hurt


def test_an_attack_opens_on_a_weapon_that_can_be_used(skirmish):
    cast = skirmish
    cast.rm.does("combatant-declare", cast.fight, cast.warrior, action="weapon:longbow")
    cast.rm.does("terrisi-wound", cast.warrior, where="left_arm", amount=9)
    opened = Filled(cast.ana.get("terrisi-attack", cast.warrior).text).values
    assert opened["action"][0].startswith("weapon:longsword")


def test_the_dead_buy_nothing(cast):
    cast.rm.does("terrisi-wound", cast.warrior, where="head", amount=9)
    cast.rm.does("terrisi-ruling", cast.warrior, ruling="dead")
    assert "Hrodna cannot go shopping" in cast.ana.get("terrisi-buy", cast.warrior).text
