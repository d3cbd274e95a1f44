"""A fight's summary, and its names, come from what stands in the log."""

from play.combat.lineup import Lineup
from tests.games.talishar.test_fights import order, strike


def ended(cast):
    cast.rm.does("fight-end", cast.fight)
    return cast.last


def lines(entry, person=None):
    report = entry.report.as_seen_with([person.member.key]) if person else entry.report
    return [part.text for part in report.parts]


def test_attacks_that_were_undone_earn_nothing(skirmish, faces):
    faces(4, 5, 1, 6)
    strike(skirmish, skirmish.goblins[0])
    skirmish.rm.does("undo", skirmish.last)

    assert not any("XP" in line or "roll" in line for line in lines(ended(skirmish)))


def test_a_ruling_counts_in_place_of_the_roll(skirmish, faces):
    faces(4, 5, 1, 6)
    strike(skirmish, skirmish.goblins[0])
    skirmish.rm.does("overrule", skirmish.last, result="miss")

    [brann] = (line for line in lines(ended(skirmish)) if line.startswith("Brann"))
    assert "0 of 1 roll succeeded" in brann
    assert "XP" not in brann


def test_blows_out_of_turn_and_the_hidden_and_removed_dead_are_all_there(skirmish, faces):
    rm, fight, (first, _) = skirmish.rm, skirmish.fight, skirmish.goblins
    faces(1, 1)
    rm.does("talishar-attack", skirmish.mage, action="unarmed", targets=first.key, overrule="")
    faces(2)
    rm.does("fight-add", fight, creature="ogre", hidden="on")
    for foe in (first, skirmish.named("Ogre")):
        rm.does("talishar-wound", foe, where="physical", amount=60)
    rm.does("combatant-remove", fight, first)
    end = ended(skirmish)

    assert [(who.name, who.unseen) for who in end.happened.fallen] == [
        ("Ogre", True),
        ("Goblin 1", False),
    ]
    assert any(line.startswith("Ilva") and "0 of 1 roll" in line for line in lines(end))
    assert "Fallen, unseen: Ogre" in rm.read("table")
    assert "Ogre" not in skirmish.ana.read("table") + skirmish.ana.read("history")


def test_a_name_that_players_have_seen_is_never_changed_or_given_again(cast):
    cast.rm.does("fight-new", creature="goblin", number=4, verb="start")
    fight, third, fourth = cast.fight, cast.named("Goblin 3"), cast.named("Goblin 4")
    cast.rm.does("talishar-wound", fourth, where="physical", amount=2)
    cast.rm.does("combatant", fight, fourth, side="foes", hidden="on")
    cast.rm.does("combatant-remove", fight, third)
    cast.rm.does("fight-add", fight, creature="goblin")

    assert Lineup.load(cast.fight).characters[fourth.key].name == "Goblin 4"
    assert sorted(name for name in order(cast) if "Goblin" in name) == [
        f"Goblin {n}" for n in (1, 2, 4, 5)
    ]


def test_the_rm_alone_is_told_when_a_hidden_one_gives_up_its_number(skirmish, faces):
    faces(13, 14)
    skirmish.rm.does("fight-add", skirmish.fight, creature="goblin", hidden="on")
    skirmish.rm.does("fight-add", skirmish.fight, creature="goblin")

    assert "Goblin 3, unseen so far, is now Goblin 4." in skirmish.rm.read("table")
    assert "Goblin 4" not in skirmish.ana.read("table")


def test_a_hidden_npc_whose_name_is_inside_another_is_not_found_by_it(cast, faces):
    cast.add(cast.rm, "Bran", cast.fighter.sheet, npc=True)
    cast.rm.does("fight-new", others=cast.named("Bran").key, hidden="on", verb="start")
    faces(5)
    cast.ana.does("talishar-check", cast.fighter, track="skill:climbing")
    cast.ana.does("say", text="Bran flakes for breakfast")

    offered = cast.ben.get("history").context["form"].fields["character"].choices
    assert [name for key, name in offered if key] == ["Brann", "Ilva"]
    assert cast.named("Bran").key not in cast.ben.read("history") + cast.ben.read("table")
