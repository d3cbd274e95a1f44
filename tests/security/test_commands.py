"""Every command, sent with no page in between by each kind of stranger.

The walk of the routes supplies a valid example of each. A command that no route sends fails here.
"""

import re

from django.db import transaction

from campaigns import commands
from campaigns.commands import execute, game_of
from campaigns.models import Member
from campaigns.viewer import Viewer
from rules.outcome import EVERY_OBJECTION
from rules.refusal import Refusal
from talishar_site.benchmark.sweep import finding
from tests.journal.desk import picture
from tests.security.routes import routes_in
from tests.security.world import HTMX, UNKNOWN, undone

MAIN_GAME = "talishar"  # It also tries the commands that all games share.


def answer(member, command, **changed):
    """The code of its refusal, or None. The member is first `changed`, and nothing is kept."""
    with transaction.atomic():
        Member.objects.filter(pk=member.pk).update(**changed or {"name": member.name})
        try:
            execute(Viewer(Member.objects.get(pk=member.pk)), command, waive=EVERY_OBJECTION)
        except Refusal as refusal:
            return refusal.code
        finally:
            transaction.set_rollback(True)
    return None


def faults_in(command, route, world, elsewhere):
    keys = {key for key in world.keys.values() if re.fullmatch(r"[a-z0-9]{10}", str(key))}
    rm, is_keyed = world.rm.member, any(key in repr(command) for key in keys - {UNKNOWN})
    if answer(rm, command, removed=True) != "not-found":
        yield "someone who was removed"
    if is_keyed and not answer(elsewhere.rm.member, command):
        yield "the RM of another campaign"
    for who in {"ana", "ben"} - route.post:
        if answer(getattr(world, who).member, command) not in ("forbidden", "not-found"):
            yield f"the player {who}"
    if not command.for_players and answer(rm, command, is_rm=False) != "forbidden":
        yield "an RM who was demoted"


def play_on(world, does):
    """For the commands that the world's fight, night and empty stash stand in the way of."""
    keys, hero, rope = world.keys, world.hero.key, "gear:rope"
    does("scene-new", picture=picture())
    does("scene-delete", keys["unshown"])
    does("scene-destroy", keys["unshown"])
    does("portrait", hero, picture=picture())
    does("night-end", keys["night"])
    does("night-begin")
    does("effects", who=hero, effect="blessed")
    does("effect-lift", hero, lifted="blessed")
    world.cast.campaign.items.filter(kind="effect").delete()
    does("effects-usual")
    does("end-turn", hero)
    does("round-creatures")
    does("fight-pause", keys["fight"])
    does("give", item=world.cast.campaign.items.get(name="Barkskin").key, to=hero)
    does("talishar-power", hero, action="power:barkskin", overrule="")
    does("talishar-xp", amount=5, track="physical", who=hero)
    does("talishar-coins", coins=999, who=[hero, world.other.key], split="on")
    for _ in range(2):
        does("shop", keys["shop"], query=f"for={hero}", verb=f"buy:{rope}")
    does("hand-over", hero, query=f"thing={rope}", to="stash")
    does("stash-take", query=f"thing={rope}", to=hero)
    does("shop", keys["shop"], query=f"for={hero}", verb=f"sell:{rope}")
    does("stash", who=hero)
    does("shop-edit", keys["shop"], verb="remove")
    does("talishar-course", hero)
    does("talishar-course", hero, days=1)
    does("talishar-abandon", hero)
    does("talishar-train", hero, track="mental")
    does("fight-again", keys["fought"])
    does("fight-pause", world.cast.fight)
    does("fight-start", keys["prepared"])
    does("talishar-wound", hero, amount=99, where="physical")
    does("talishar-fate", hero, ruling="dead")


def take_a_hit(world, does):
    """Talislanta's damage can be changed only while a suggestion waits."""
    hero, foe = world.hero.key, world.keys["foe"]
    does("talislanta-attack", hero, action=world.keys["weapon"], targets=foe, bonus=100)
    does("talislanta-damage", foe, points=1)


def play_on_in_terrisi(world, does):
    """For the commands that need a hit that waits, a wound, an evil deed or the fight's end."""
    hero, foe = world.hero.key, world.keys["foe"]
    for settle, data in (
        ("terrisi-ruling", {"ruling": "harmless"}),
        ("terrisi-hit", {"location": "left_leg", "wounds": 0}),
        ("terrisi-hit-dice", {}),
    ):
        blow = {"action": "unarmed", "targets": foe, "faces": "6 6 6"}
        does("terrisi-attack", hero, **blow, overrule="", waive="not-your-turn")
        does(settle, foe, **data)
    does("terrisi-wound", hero, where="left_leg", amount=1)
    does("terrisi-wound", hero, where="left_leg", verb="heal all")
    does("terrisi-pay", hero, gold=9, verb="gain")
    does("terrisi-allow-spells", hero)
    does("terrisi-learn", hero, spell="knit flesh")
    does("terrisi-deed", who=hero, deed="evil", points=1, faces="0 0")
    does("terrisi-fate-offer", hero)
    does("terrisi-fate-roll", hero)
    does("fight-pause", world.keys["fight"])
    does("terrisi-rest", who=hero)


def send_every_command(world, monkeypatch, execute):
    """Each goes through `execute`, which is also given the route that sent it."""
    sent, route = set(), None
    mine = {world.game, "" if world.game == MAIN_GAME else world.game}

    def noting(viewer, command, **options):
        result = execute(route, viewer, command, **options)
        sent.add(type(command))
        return result

    def does(name, *args, **data):
        nonlocal route
        route = next(each for each in routes_in(world.game) if each.name == name)
        world.rm.post(name, *args, **data)

    monkeypatch.setattr(commands, "execute", noting)
    for route in routes_in(world.game):
        if route.post and route.game in mine and not route.of_site:
            data = world.data(route, world.form_of(route))
            for more in ({}, *route.variants):
                with undone(client := world.client_for(route.post)):
                    filled = {name: value.format_map(world.keys) for name, value in more.items()}
                    client.post(world.url(route), data | filled, headers=HTMX)
    if world.game == MAIN_GAME:
        play_on(world, does)
    elif world.game == "talislanta":
        take_a_hit(world, does)
    else:
        play_on_in_terrisi(world, does)
    every = (kind for kind in finding.commands() if game_of(kind) in mine)
    unsent = [kind.__name__ for kind in every if kind not in sent]
    assert not unsent, f"No route sent {unsent}"


def test_each_command_refuses_whoever_may_not_send_it(world, elsewhere, monkeypatch):
    faults = []

    def trying_strangers_first(route, viewer, command, **options):
        strangers = list(faults_in(command, route, world, elsewhere))
        result = execute(viewer, command, **options)
        faults.extend(f"{command!r} was not refused to {who}" for who in strangers)
        return result

    send_every_command(world, monkeypatch, trying_strangers_first)
    assert not faults, "\n".join(faults)
