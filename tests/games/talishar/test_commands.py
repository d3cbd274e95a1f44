"""What the commands refuse when no form has limited the choices."""

import pytest

from campaigns.commands import execute
from campaigns.refusals import Invalid, NotFound
from campaigns.viewer import Viewer
from games.talishar.checks import MakeCheck
from rules.talishar.asks import Task


def test_a_check_names_only_what_its_player_can_see(cast):
    npc, fighter = cast.add(cast.rm, "Spy", cast.mage.sheet, npc=True), cast.fighter.key
    cast.campaign.items.filter(kind="skill", name="Magic").delete()  # Now only the mage has it.
    for command, refusal in [
        (MakeCheck(fighter, "physical", rival=npc.key), NotFound),
        (MakeCheck(fighter, "physical", rival=cast.mage.key, rival_track="skill:magic"), NotFound),
        (MakeCheck(fighter, "physical", Task(1000)), Invalid),
    ]:
        with pytest.raises(refusal):
            execute(Viewer(cast.ana.member), command)
