"""Common actions cost few queries, and as many at a busy table as at a quiet one."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.models import User
from campaigns import membership
from campaigns.game import GAMES
from campaigns.writing import Action
from play.live.screens import Screen, updates
from rules.dice import Dice
from rules.talishar import arms
from talishar_site.benchmark.sweep.forms import Filled
from tests.cast import Person
from tests.counting import queries
from tests.play.games import CASTS
from tests.scenes.maps import change, lit

# The most that one request may make, counting its session, its savepoints and its lock.
# Lower a figure when the code allows it. Raise one only for work that users asked for.
COLUMNS = ("talishar", "talislanta", "terrisi")
CEILINGS = {
    "chat": (7, 7, 7),
    "dice in the chat": (5, 5, 5),
    "opening a check": (8, 8, 8),  # Five are for the dry run that gives the odds.
    "check": (5, 5, 5),
    "call for a roll": (7, 7, 7),
    "answer a call": (7, 7, 7),
    "edit a sheet": (10, 10, 10),  # Some check what it refers to, and what is secret.
    "start a fight": (14, 14, 14),
    "new round": (6, 6, 6),
    "opening an attack": (7, 7, 7),
    "attack": (5, 5, 5),
    "end a turn": (6, 6, 6),
    "creatures act": (5, 5, 5),
    "wound": (5, 5, 5),
    "undo": (9, 9, 9),
    "a player's table": (7, 7, 7),  # Two tell whether their own edit can still be undone.
    "the RM's table": (6, 6, 6),
    "sheet": (6, 6, 6),
    "polling": (7, 7, 7),  # One finds the players' Undo buttons, once for a page.
    "updating the screens": (6, 6, 6),  # One finds the players' Undo buttons, once for a page.
    "end a fight": (8, 8, 8),
}


def an_evening(cast, game):
    """Plays each common action once, and gives the queries that it made."""
    rm, ana, made = cast.rm, cast.ana, {}
    hero, friend = ana.member.characters.get(), cast.ben.member.characters.get()
    creature = cast.campaign.items.filter(kind="creature").order_by("name").first()

    def count(what, work, /, *args, **data):
        made[what] = queries(lambda: work(*args, **data))

    def form(person, *route, **query):
        return Filled(person.get(*route, **query).text).values

    def put_last(*characters):
        for character in characters:
            rm.post("combatant-move", cast.fight, character, to="last")

    count("chat", ana.does, "say", text="Well met.")
    count("dice in the chat", ana.does, "say", text="2d6+1")
    count("opening a check", ana.read, f"{game}-check", hero)
    count("check", ana.does, f"{game}-check", hero, **form(ana, f"{game}-check", hero))
    count("call for a roll", rm.does, "call", **form(rm, "call") | {"who": [hero.key, friend.key]})
    count("answer a call", ana.does, "call-answer", cast.campaign.calls.get(character=hero))
    gear = form(ana, "sheet-edit", hero, "gear") | {"name": "A lucky stone", "initial-name": ""}
    count("edit a sheet", ana.does, "sheet-edit", hero, "gear", **gear)

    count("start a fight", rm.does, "fight-new", creature=creature.name.lower(), verb="start")
    count("new round", rm.does, "round-new")
    foe = cast.named(creature.name)
    put_last(friend, foe)
    count("opening an attack", ana.read, f"{game}-attack", hero)
    count("attack", ana.does, f"{game}-attack", hero, **form(ana, f"{game}-attack", hero))
    count("end a turn", cast.ben.does, "end-turn", friend)
    count("creatures act", rm.does, "round-creatures", overrule="", waive="ruling-due")
    count("wound", rm.does, f"{game}-wound", friend, **form(rm, f"{game}-wound", friend))
    count("undo", rm.does, "undo", cast.last)

    count("a player's table", ana.read, "table")
    count("the RM's table", rm.read, "table")
    count("sheet", ana.read, "sheet", hero)
    seen = cast.campaign.entries.get(number=cast.campaign.length - 1).key
    count("polling", ana.read, "updates", after=seen)
    screens = [Screen(m.user_id, "", "", seen, {}) for m in cast.campaign.members.all()]
    count("updating the screens", updates, rm.member.campaign_id, screens)
    count("end a fight", rm.does, "fight-end", cast.fight, blows="drop")
    return made


@pytest.mark.parametrize("game", GAMES)
def test_each_common_action_stays_under_its_ceiling(db, monkeypatch, game):
    # The same dice each time, so that the same rows change.
    monkeypatch.setattr("campaigns.commands.Dice", lambda: Dice(1))
    made = an_evening(CASTS[game](), game)
    ceilings = {what: row[COLUMNS.index(game)] for what, row in CEILINGS.items()}
    assert made.keys() == ceilings.keys()
    over = [f"{what}: {n} > {ceilings[what]}" for what, n in made.items() if n > ceilings[what]]
    assert not over, "\n".join(over)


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
    monkeypatch.setattr("campaigns.commands.Dice", lambda: Dice(1))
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
        screens = [Screen(m.user_id, "", "", fight.last.key, {}) for m in [*members] * tabs]
        updates(fight.campaign.pk, screens)
        check(fight)
        campaign_id, sent = fight.campaign.pk, []
        made = queries(lambda: sent.extend(updates(campaign_id, screens)))
        assert [len(update.cards) for update in sent] == [1] * len(screens)
        return made

    quiet = count(tabs=1)
    crowd(fight)
    assert count(tabs=3) == quiet


def test_a_roll_takes_two_statements_and_its_update_none(fight, monkeypatch):
    scene = lit(fight.rm)
    change(fight.rm, "token-new", scene, who="fight")
    check(fight)  # The newest entry must be one that players have, to be their screens' cursor.
    screens = [Screen(m.user_id, "", "", fight.last.key) for m in fight.campaign.members.all()]
    campaign_id, url = fight.campaign.pk, fight.ana.url("talishar-check", fight.fighter)
    check(fight)
    updates(campaign_id, screens)
    notices, save = [], Action.save
    monkeypatch.setattr(Action, "save", lambda *args: notices.append(save(*args)) or notices[-1])

    with CaptureQueriesContext(connection) as made:
        form = {"track": "perception", "audience": "public", "once": "tap"}
        assert fight.ana.client.post(url, form, headers={"HX-Request": "true"}).status_code == 204
        sent = updates(campaign_id, screens, *notices)

    # In a test, savepoints stand for BEGIN and COMMIT.
    session, lock, write = (each["sql"] for each in made if "SAVEPOINT" not in each["sql"])
    assert ("django_session" in session, "FOR NO KEY" in lock, "pg_notify" in write) == (True,) * 3
    assert len(made) == 5
    assert [len(update.cards) for update in sent] == [1, 1, 1]
    assert all(panel.html is None for update in sent for panel in update.panels)
