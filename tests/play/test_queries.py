"""A busy table costs as many queries as a quiet one."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.models import User
from campaigns import membership
from play.live.screens import Screen, updates
from rules.dice import Dice
from rules.talishar import arms
from tests.cast import Person


def queries(work):
    with CaptureQueriesContext(connection) as made:
        work()
    return len(made)


def check(cast):
    cast.ana.does("talishar-check", cast.fighter, track="perception", audience="public")


def crowd(cast):
    """More players, characters, combatants, called rolls and entries."""
    for n in range(4):
        player = Person(membership.join(cast.campaign, User.objects.create_user(f"Guest{n}")))
        cast.add(player, f"Hero {n}", cast.sheet(cast.fighter))
        player.does("say", text="2d6")
        cast.add(cast.rm, f"Bystander {n}", cast.sheet(cast.mage), npc=True)
    cast.rm.does("fight-add", cast.fight, creature="wolf", number=8)
    party = [character.key for character in cast.campaign.characters.party()]
    cast.rm.does("call", who=party, track="perception")
    for _ in range(5):
        check(cast)


@pytest.fixture
def fight(cast):
    cast.rm.does("fight-new", creature="ogre", number=1, verb="start")
    cast.rm.does("round-new")
    check(cast)
    return cast


@pytest.mark.parametrize("who", ["rm", "ana"])
def test_pages(fight, who):
    person = getattr(fight, who)
    pages = [["table"], ["older"], ["updates"], ["sheet", fight.fighter], ["roster"]]

    def counts():
        return [queries(lambda page=page: person.read(*page)) for page in pages]

    quiet = counts()
    crowd(fight)
    assert counts() == quiet


def test_a_check_and_an_attack(fight, monkeypatch):
    # The same dice each time, so that the same rows change.
    monkeypatch.setattr("campaigns.access.Dice", lambda: Dice(1))
    action = arms.declared(fight.sheet(fight.fighter), "")

    def counts():
        attack = {"action": action, "targets": fight.named("Ogre").key, "overrule": "1"}
        return [
            queries(lambda: check(fight)),
            queries(lambda: fight.rm.does("talishar-attack", fight.fighter, **attack)),
        ]

    counts()  # The first attack also stores its target, for repeating.
    quiet = counts()
    crowd(fight)
    assert counts() == quiet


def test_updating_every_screen(fight):
    def count(tabs):
        members = fight.campaign.members.all()
        screens = [Screen(m.user_id, "", "", fight.last.key, set()) for m in [*members] * tabs]
        updates(fight.campaign.pk, screens)
        check(fight)
        campaign_id, sent = fight.campaign.pk, []
        made = queries(lambda: sent.extend(updates(campaign_id, screens)))
        assert [len(update.cards) for update in sent] == [1] * len(screens)
        return made

    quiet = count(tabs=1)
    crowd(fight)
    assert count(tabs=3) == quiet
