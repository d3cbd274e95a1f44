"""What the dialogs do not offer is refused by the commands too."""

import pytest

from campaigns.commands import execute
from campaigns.models import Audience, Campaign
from campaigns.viewer import Viewer
from games.terrisi.checks import RollCheck
from games.terrisi.combat import Attack, PlaceHit
from games.terrisi.fate import AwardXP, RecordDeed
from games.terrisi.money import Pay
from games.terrisi.spells import LearnSpell
from games.terrisi.wounds import Rest
from rules.refusal import Refusal
from rules.terrisi.checks import Ask
from rules.terrisi.coins import Coins
from rules.things import Ref


def refusal(person, command):
    with pytest.raises(Refusal) as raised:
        execute(Viewer(person.member), command)
    return raised.value.code


def test_a_fate_roll_cannot_be_made_as_a_check(cast):
    command = RollCheck(cast.warrior.key, Ask(kind="fate"), Audience.SECRET)
    assert refusal(cast.ana, command) == "invalid"


def test_numbers_out_of_range_and_empty_groups_never_reach_the_rules(cast):
    one, other = cast.warrior.key, cast.mystic.key
    for command in (
        Attack(one, "unarmed", []),
        Attack(one, "unarmed", [other], shots=0),
        PlaceHit(one, "head", -1),
        Rest([]),
        Rest([one], -1),
        AwardXP([], 1),
        AwardXP([one], 0),
        RecordDeed(one, "evil", 0),
        RecordDeed(one, "good", 101),
    ):
        assert refusal(cast.rm, command) == "invalid"


def test_a_player_cannot_use_what_is_secret(cast):
    cast.campaign.items.update(secret=True)
    npc, own = cast.add(cast.rm, "The ferryman", cast.warrior.sheet, npc=True), cast.mystic.key
    for command in (
        RollCheck(own, Ask(kind="skill", skill=Ref(name="Stealth")), Audience.PUBLIC),
        LearnSpell(own, "wither"),
        Pay(own, Coins(copper=1), payee=npc.key),
    ):
        assert refusal(cast.ben, command) == "not-found"


def test_players_who_may_not_edit_numbers_learn_no_spells(cast):
    Campaign.objects.update(players_edit_numbers=False)
    own = cast.mystic.key
    assert refusal(cast.ben, LearnSpell(own, "wither")) == "forbidden"


def test_a_creature_does_no_deeds(skirmish):
    assert refusal(skirmish.rm, RecordDeed(skirmish.wolf.key, "good", 1)) == "not-found"


def test_a_payment_between_unseen_npcs_reaches_no_player(cast):
    payer, payee = (cast.add(cast.rm, name, cast.warrior.sheet, npc=True) for name in "AB")
    cast.rm.does("terrisi-pay", payer, copper=1, payee=payee.key, reason="the bribe")
    assert "the bribe" in cast.rm.read("table")
    assert "the bribe" not in cast.ana.read("table")
