"""What the commands refuse when no form has limited the choices."""

import pytest

from campaigns.commands import execute
from campaigns.refusals import Forbidden, Invalid, NotFound
from campaigns.viewer import Viewer
from games.talislanta.checks import QuickRoll
from games.talislanta.choices import ChosenTerms
from games.talislanta.combat import Attack
from games.talislanta.experience import AwardXP, LearnSkill
from games.talislanta.wounds import Rest, RuleOnDamage


def test_a_player_cannot_choose_the_defence(skirmish):
    cast = skirmish
    attack = Attack(cast.guard.key, "unarmed", [cast.robber.key], ChosenTerms(opposing="INT"))
    with pytest.raises(Forbidden):
        execute(Viewer(cast.ana.member), attack)


def test_negative_points_and_empty_groups_never_reach_the_rules(cast):
    guard = cast.guard.key
    for command in (AwardXP([], 5, "Luck"), Rest([guard], -1), RuleOnDamage(guard, -1)):
        with pytest.raises(Invalid):
            execute(Viewer(cast.rm.member), command)


def test_a_roll_names_only_what_its_player_can_see(cast):
    npc, guard = cast.add(cast.rm, "Spy", cast.thief.sheet, npc=True), cast.guard.key
    for command, refusal in [
        (QuickRoll(guard, "PER", terms=ChosenTerms(opponent=npc.key)), NotFound),
        (QuickRoll(guard, "skill:flying"), NotFound),
        (QuickRoll(guard, "PER", terms=ChosenTerms(bonus=101)), Invalid),
        (LearnSkill(guard, "flying"), NotFound),
    ]:
        with pytest.raises(refusal):
            execute(Viewer(cast.ana.member), command)
