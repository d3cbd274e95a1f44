import pytest

from campaigns.commands import dry_run, execute
from campaigns.viewer import Viewer
from characters.catalogue_edits import SaveItem
from games.talishar.combat import Attack
from play.combat.lineup import Lineup
from rules.refusal import Refusal
from tests.cast import WAIVE
from tests.play.test_effects import give

SWORD = "weapon:short sword"


def order(cast):
    return [character.name for character in Lineup.load(cast.fight).characters.values()]


def turn(cast):
    lineup = Lineup.load(cast.fight)
    return lineup.characters[key].name if (key := lineup.current()) else None


def physical(cast, character):
    return cast.sheet(character).attributes["physical"].current


def strike(cast, target, **more):
    cast.ana.does("talishar-attack", cast.fighter, action=SWORD, targets=target.key, **more)


def test_initiative_sets_the_order(skirmish):
    assert order(skirmish) == ["Brann", "Goblin 1", "Goblin 2", "Ilva"]
    assert "Your turn" in skirmish.ana.read("table")
    assert "waiting for Brann" in skirmish.ben.read("table")


def test_an_attack_rolls_both_sides_applies_itself_and_ends_the_turn(skirmish, faces):
    goblin = skirmish.goblins[0]
    faces(4, 5, 1, 6)  # 3 × 2 + 2, less 1.
    strike(skirmish, goblin)
    assert physical(skirmish, goblin) == 9 - 7
    assert skirmish.sheet(skirmish.fighter).skills["swords"].xp == 10
    assert turn(skirmish) == "Goblin 1"
    seen = skirmish.ana.read("table")
    assert "Hurt" in seen
    assert "9 → 2" not in seen
    assert skirmish.ana.get("sheet", goblin).status_code == 404


def test_only_the_rm_sees_odds_that_depend_on_the_target(skirmish):
    aim = {"targets": skirmish.goblins[0].key}
    player = skirmish.ana.read("talishar-attack", skirmish.fighter, **aim)
    assert "87.5%" in player
    assert "Mean damage" not in player
    assert "Mean damage" in skirmish.rm.read("talishar-attack", skirmish.fighter, **aim)


def test_acting_out_of_turn_takes_the_rms_ruling_and_does_not_move_the_turn(skirmish, faces):
    blow = {"action": "unarmed", "targets": skirmish.goblins[0].key}
    assert "not Ilva's turn" in skirmish.ben.is_refused("talishar-attack", skirmish.mage, **blow)
    faces(1, 1)
    skirmish.rm.does("talishar-attack", skirmish.mage, overrule="", **blow)
    assert turn(skirmish) == "Brann"


def test_overrule_lists_every_objection_and_waives_only_those_named(skirmish, faces):
    rm, mage = skirmish.rm, skirmish.mage
    give(skirmish, "Forked lightning", mage)  # So that her dialog lets several be ticked.
    blow = {"action": "unarmed", "targets": [goblin.key for goblin in skirmish.goblins]}
    asked = rm.is_refused("talishar-attack", mage, **blow)
    assert "not Ilva's turn" in asked
    assert "reaches 1 target at most" in asked
    both = WAIVE.findall(asked)
    assert both == ["not-your-turn", "too-many-targets"]
    half = rm.is_refused("talishar-attack", mage, overrule="", waive="not-your-turn", **blow)
    assert "reaches 1 target at most" in half
    faces(1, 1, 1)
    rm.does("talishar-attack", mage, overrule="", waive=both, **blow)
    assert skirmish.last.happened.targets == tuple(blow["targets"])


def test_a_hidden_target_is_refused_like_an_unknown_one(skirmish):
    ana, lurker = Viewer(skirmish.ana.member), skirmish.goblins[1]
    skirmish.rm.does("combatant", skirmish.fight, lurker, side="foes", hidden="on")
    for key in (lurker.key, "nobody"):
        attack = Attack(skirmish.fighter.key, SWORD, [key])
        assert not dry_run(ana, attack).odds
        with pytest.raises(Refusal) as refused:
            execute(ana, attack)
        assert refused.value.code == "not-found"


def test_two_presses_from_one_state_move_one_turn(skirmish, faces):
    for _ in range(2):
        skirmish.rm.does("end-turn", skirmish.fighter)
    assert turn(skirmish) == "Goblin 1"
    turns = skirmish.fight.fight.turns
    faces(15, 10, 20, 1)
    for _ in range(2):
        skirmish.rm.does("round-new", turns=turns)
    assert skirmish.fight.fight.round == 2


def test_creatures_act_together_up_to_the_next_player_skipping_the_fallen(skirmish, faces):
    faces(6, 6, 6, 1)
    strike(skirmish, skirmish.goblins[0])
    faces(1, 1, 1, 1, 1)  # Goblin 2 picks Brann and misses; Brann defends.
    skirmish.rm.does("round-creatures")
    assert skirmish.last.report.title.startswith("Goblin 2 attacks Brann")
    assert turn(skirmish) == "Ilva"
    assert "not a creature's turn" in skirmish.rm.is_refused("round-creatures")


def test_removing_a_combatant_does_not_move_the_turn(skirmish):
    fight = skirmish.fight
    skirmish.ana.does("end-turn", skirmish.fighter)
    skirmish.rm.does("combatant-remove", fight, skirmish.fighter)
    assert turn(skirmish) == "Goblin 1"
    for goblin in skirmish.goblins:
        skirmish.rm.does("end-turn", goblin)
    skirmish.rm.does("combatant-remove", fight, skirmish.mage)
    assert turn(skirmish) is None


def test_a_newcomer_is_numbered_on_and_takes_its_place(skirmish, faces):
    faces(13)
    skirmish.rm.does("fight-add", skirmish.fight, creature="goblin")
    assert order(skirmish) == ["Brann", "Goblin 1", "Goblin 3", "Goblin 2", "Ilva"]


def test_a_hidden_combatant_is_never_named_and_does_not_shift_the_marker(skirmish, faces):
    faces(17)
    skirmish.rm.does("fight-add", skirmish.fight, creature="goblin shaman", hidden="on")
    shaman = skirmish.named("Goblin shaman")
    skirmish.ana.does("end-turn", skirmish.fighter)
    assert "waiting for Goblin 1" in skirmish.ben.read("table")
    faces(1, 1, 1)
    blow = {"action": "power:mind spike", "targets": skirmish.mage.key}
    skirmish.rm.does("talishar-attack", shaman, **blow)

    seen = skirmish.ben.read("table")
    assert "Someone unseen attacks Ilva" in seen
    assert "shaman" not in seen.lower()
    assert shaman.key not in seen
    assert f'data-current="{skirmish.goblins[0].key}"' in seen

    skirmish.rm.does("combatant", skirmish.fight, shaman, side="foes")
    assert "Goblin shaman comes into view" in skirmish.ben.read("table")


def test_a_hidden_combatant_cannot_be_attacked_by_a_player(skirmish, faces):
    faces(2)
    skirmish.rm.does("fight-add", skirmish.fight, creature="ogre", hidden="on")
    blow = {"action": SWORD, "targets": skirmish.named("Ogre").key}
    assert "Ogre" not in skirmish.ana.is_refused("talishar-attack", skirmish.fighter, **blow)


def test_creatures_dice_can_be_hidden(skirmish, faces):
    skirmish.rm.does("settings", name="The Salt Road", hide_creature_dice="on")
    faces(4, 5, 1, 6)
    strike(skirmish, skirmish.goblins[0])
    assert "1 stopped" in skirmish.rm.read("table")
    assert "1 stopped" not in skirmish.ana.read("table")


def test_conditions_declarations_and_reordering(skirmish):
    fight = skirmish.fight
    skirmish.ben.does("combatant", fight, skirmish.mage, conditions="prone", action="other")
    skirmish.rm.does("combatant-move", fight, skirmish.fighter, to="last")
    assert "Ilva is prone" in skirmish.ana.read("table")
    assert skirmish.fight.fight.combatants[skirmish.mage.key].action == "other"
    assert (order(skirmish)[-1], turn(skirmish)) == ("Brann", "Goblin 1")
    assert skirmish.ben.post("combatant", fight, skirmish.fighter).status_code == 404


def test_a_players_character_dies_only_when_the_rm_says_so_and_can_be_raised(skirmish):
    rm, brann = skirmish.rm, skirmish.fighter
    rm.does("talishar-wound", brann, where="physical", amount=18)
    assert "has taken a mortal wound" in rm.read("table")
    assert not skirmish.sheet(brann).dead
    assert turn(skirmish) == "Goblin 1"
    assert skirmish.ana.post("talishar-fate", brann, ruling="unconscious").status_code == 403
    rm.does("talishar-fate", brann, ruling="dead")
    assert skirmish.sheet(brann).dead
    rm.does("talishar-fate", brann, ruling="raised")
    assert skirmish.sheet(brann).conscious


def test_overruling_a_killing_blow_can_leave_a_creature_alive(skirmish, faces):
    goblin = skirmish.goblins[0]
    faces(6, 6, 6, 1)
    strike(skirmish, goblin, situation=3)  # 14 from 9.
    assert skirmish.sheet(goblin).dead
    skirmish.rm.does("overrule", skirmish.last, result="half")
    assert (physical(skirmish, goblin), skirmish.sheet(goblin).dead) == (2, False)


def test_strain_is_shown_first_and_a_strained_attack_is_not_repeated_in_one_click(skirmish, faces):
    ben, dart = skirmish.ben, {"action": "power:fire dart", "targets": skirmish.goblins[0].key}
    skirmish.rm.does("combatant-move", skirmish.fight, skirmish.fighter, to="last")
    for goblin in skirmish.goblins:
        skirmish.rm.does("end-turn", goblin)
    faces(1, 1)
    ben.does("talishar-attack", skirmish.mage, **dart)
    faces(1, 1, 1, 20)
    faces(2, 1)  # The goblins roll off.
    skirmish.rm.does("round-new")
    assert "Fire dart on Goblin 1" not in ben.read("table")
    assert "Physical check, CN 5, risks 1 level" in ben.read(
        "talishar-attack", skirmish.mage, level=2, **dart
    )


def test_a_ward_lasts_until_the_fight_ends_with_its_summary(skirmish, faces):
    faces(6, 6, 6, 1)
    strike(skirmish, skirmish.goblins[0])
    skirmish.rm.does("end-turn", skirmish.goblins[1])
    skirmish.ben.does("talishar-power", skirmish.mage, action="power:barkskin")
    assert list(skirmish.sheet(skirmish.mage).effects) == ["ward:barkskin"]
    skirmish.rm.does("fight-end", skirmish.fight)
    assert not skirmish.sheet(skirmish.mage).effects
    assert [part.text for part in skirmish.last.report.parts] == [
        "Barkskin ends for Ilva.",
        "Brann: unhurt; 1 of 1 roll succeeded; 10 XP.",
        "Ilva: unhurt.",
        "Fallen: Goblin 1.",
        "Still standing: Goblin 2.",
        "The fallen had 3 coins.",
    ]


def test_a_paused_fight_resumes_where_it_stopped(skirmish):
    fight, rm = skirmish.fight, skirmish.rm
    skirmish.ana.does("end-turn", skirmish.fighter)
    assert "during a fight" in rm.is_refused("talishar-rest", who=skirmish.fighter.key)
    rm.does("fight-pause", fight)
    rm.does("talishar-rest", who=skirmish.fighter.key)
    rm.does("fight-start", fight)
    assert turn(skirmish) == "Goblin 1"


def test_a_prepared_fight_is_the_rms_secret_and_has_a_forecast(cast):
    before = cast.ana.get("updates").content
    cast.rm.does("fight-new", name="Ambush", creature="goblin", number=1)
    fight = cast.campaign.encounters.get()
    assert cast.ana.get("updates").content == before
    assert cast.ana.get("fight", fight).status_code == 403
    forecast = cast.rm.read("fight-forecast", fight)
    assert "From 1,000 fights" in forecast
    assert "Brann" in forecast
    assert cast.campaign.encounters.get().fight == fight.fight

    cast.rm.does("fight-start", fight)
    assert "Against Goblin." in cast.ana.read("table")
    assert "Ambush" not in cast.ana.read("table")

    at_table = {"HX-Request": "true", "HX-Current-URL": cast.rm.url("table")}
    again = cast.rm.client.post(cast.rm.url("fight-start", fight), headers=at_table)
    assert "That fight is on." in again["HX-Trigger"]


def test_one_fight_at_a_time_and_of_a_limited_size(skirmish):
    rm = skirmish.rm
    assert "A fight is on already" in rm.is_refused("fight-new", creature="wolf", verb="start")
    assert "200 combatants" in rm.is_refused(
        "fight-add", skirmish.fight, creature="wolf", number=197
    )


def test_a_lighter_blow_that_is_still_mortal_leaves_a_creature_dead(skirmish, faces):
    goblin = skirmish.goblins[0]
    faces(6, 6, 6, 1)
    strike(skirmish, goblin, situation=29)  # 40 from 9.
    skirmish.rm.does("overrule", skirmish.last, result="half")
    assert (physical(skirmish, goblin), skirmish.sheet(goblin).dead) == (-11, True)


def test_hiding_creatures_dice_hides_their_initiative(skirmish):
    goblins = '<span class="initiative">14</span>'
    assert goblins in skirmish.ana.read("table")
    skirmish.rm.does("settings", name="The Salt Road", hide_creature_dice="on")
    assert goblins in skirmish.rm.read("table")
    assert goblins not in skirmish.ana.read("table")


def test_what_befalls_a_hidden_combatant_is_secret(skirmish, faces):
    faces(17)
    skirmish.rm.does("fight-add", skirmish.fight, creature="goblin shaman", hidden="on")
    shaman = skirmish.named("Goblin shaman")
    skirmish.ana.does("end-turn", skirmish.fighter)
    skirmish.rm.does("end-turn", shaman)
    skirmish.rm.does("talishar-wound", shaman, where="physical", amount=1)
    assert turn(skirmish) == "Goblin 1"
    assert "shaman" not in skirmish.ana.read("table")


def test_a_creature_has_the_attack_and_damage_types_that_it_was_made_with(cast):
    chill = [{"type": "damage", "amount": 2, "where": "mental"}]
    abilities = [{"name": "Touch", "attack_type": "magical", "results": chill}]
    execute(Viewer(cast.rm.member), SaveItem("creature", {"name": "Wisp", "abilities": abilities}))
    cast.rm.does("fight-new", creature="wisp", verb="start")
    [touch] = cast.named("Wisp").sheet.abilities.values()
    assert (touch.attack_type, touch.results[0].where) == ("magical", "mental")
