"""A sample campaign in the middle of a fight, with one of all that a route or command can name."""

from base64 import b64encode
from collections import Counter
from contextlib import AbstractContextManager
from datetime import timedelta
from functools import partial
from random import Random
from typing import Any
from unittest.mock import patch

from django.apps import apps
from django.contrib.auth.hashers import make_password
from django.contrib.auth.tokens import default_token_generator
from django.utils import timezone

from accounts.models import User
from campaigns.commands import execute
from campaigns.game import CREATURE, GAMES, SKILL
from campaigns.models import Audience, Campaign, new_key, tracked
from campaigns.viewer import Viewer
from characters.creation import BeginDraft
from characters.edits import EditSheet
from characters.giving import GiveItems
from characters.lifecycle import AssignCharacter
from journal.editing import CreatePage, Draft
from journal.markdown.document import Document
from journal.markdown.passages import passages
from journal.markdown.tables import tables
from journal.models import Page
from journal.pages import DeletePage
from nights.actions import BeginNight
from nights.models import Night
from nights.planning import AddNight, CallOffNight, When
from nights.repeating import Repeats
from play.calls import CallForRoll
from play.chat.talk import Say
from play.models import Store
from play.table import TableState
from play.trade.deals import till_of
from play.trade.stash import STASH, HandOver, trade_of
from rules.effects import EFFECT
from rules.outcome import EVERY_OBJECTION
from samples import extras, maps, nights
from samples.stage import POTION, AddCharacter, Stage
from scenes.lifecycle import CreateBlankScene, DeleteScene
from scenes.tools import DrawLine
from talishar_site.benchmark import lore
from talishar_site.benchmark.sweep.forms import PASSWORD
from transfer.archive.characters import export_character
from transfer.packs.models import Delivery
from transfer.packs.pieces import About
from transfer.packs.recipes import SaveRecipe
from transfer.shared.text import Text
from transfer.vaults import updates
from transfer.vaults.models import Version

HUB = """\
A town on the salt road, where [[The ferrywoman]] buys her rope.

- [ ] Cross

> [!quote] At the gate
> The bell has no clapper.

| d2 | Weather |
| --- | --- |
| 1-2 | Rain |
"""
FOLDER = "Lore"
AMBUSHERS = 8

Named = dict[str, Any]


def begin(game: str) -> tuple[Stage, Named]:
    """What is there before the campaign grows, and so lies far back in its log."""
    rm, *players = (_user(is_host=not place) for place in range(5))
    stage = Stage(game, GAMES[game].sample.name, rm, players)
    with _same_keys(), nights.game_night(stage):
        GAMES[game].sample.play(stage)
    maps.lay_out(stage)
    player, send = stage.players[0], partial(stage.send, stage.rm)
    hero = stage.campaign.characters.party().get(player=player)
    # Nothing later builds on it, though its row changes often. Undo must search the log for that.
    [early] = send(EditSheet(hero.key, "gear", {"name": "A lucky stone"})).entries
    foe = next(iter(stage.shelves[CREATURE].values()))
    npc = send(AddCharacter("The ferryman", GAMES[game].spawn(foe, stage.shelves), npc=True)).value
    hub = Draft(lore.HUB, FOLDER, body=HUB, audience=Audience.PUBLIC, shared=True)
    page = stage.send(player, CreatePage(hub)).value
    named = {"hero": hero.key, "npc": npc.key, "early_entry": early.key}
    return stage, named | {"page": page.key, "folder": FOLDER}


def finish(stage: Stage, early: Named) -> Named:
    named = _site(stage) | _characters(stage) | _catalogue(stage) | _trade(stage) | _fight(stage)
    named |= _journal(stage, stage.campaign.pages.get(key=early["page"]))
    named |= _scenes(stage) | _nights(stage) | _log(stage)
    return named | _newest_rows(stage.campaign)


def keyed_models() -> list[Any]:
    """Those whose rows belong to a campaign, and go by a key."""
    return [
        model
        for model in apps.get_models()
        if {"campaign", "key"} <= {field.name for field in model._meta.concrete_fields}
    ]


def _newest_rows(campaign: Campaign) -> Named:
    """So that a new feature's rows are found, if the samples have any."""
    rows = (model._default_manager.filter(campaign=campaign) for model in keyed_models())
    newest = filter(None, (each.order_by("pk").last() for each in rows))
    return {row._meta.label_lower: row.key for row in newest}


def _same_keys() -> AbstractContextManager[Any]:
    """Creatures pick targets in the order of their keys, and both campaigns must fight alike."""
    chance = Random(0)

    def key(length: int, letters: str) -> str:
        return "".join(chance.choices(letters, k=length))

    return patch.object(tracked, "get_random_string", key)


def _user(*, is_host: bool = False) -> User:
    password = make_password(PASSWORD if is_host else None)
    return User.objects.create(username=new_key(), password=password, is_host=is_host)


def _site(stage: Stage) -> Named:
    campaign, forgetful = stage.campaign, _user()
    return {
        "campaign": campaign.pk,
        "campaign_name": campaign.name,
        "game": campaign.game,
        "invitation": campaign.invitation,
        "account": forgetful.pk,
        "reset": default_token_generator.make_token(forgetful),
        "feed": campaign.feeds.create(user=User.objects.get(memberships=stage.rm)).token,
        "seat": stage.players[0].key,
        "other_seat": stage.players[1].key,
        "tomorrow": campaign.clock + 24 * 60 * 60,
    }


def _characters(stage: Stage) -> Named:
    """The player borrows the rest of the party, and so may do what any of them can."""
    game, (player, *others) = GAMES[stage.campaign.game], stage.players
    for other in others:
        stage.send(stage.rm, AssignCharacter(stage.hero(other), borrower=player.key))
    party = TableState(stage.campaign).party
    hero = next(each for each in party if each.player == player)
    named = {
        "party": stage.party,
        "hero_name": hero.name,
        "exported_hero": b64encode(export_character(hero)).decode(),
        "hero_notes": hero.notes,
        "friend": stage.hero(others[0]),
        "companion": extras.hire(stage).key,
        "written_rules": extras.write_house_rules(stage),
        "draft": stage.send(player, BeginDraft("Unfinished")).value.key,
        "weapon": next(iter(game.actions(stage.campaign.house, hero.sheet))),
        "track": list(game.system.tracks(hero.sheet))[-1],
        "skill": next(iter(hero.sheet.skills)),
        "effect": next(iter(hero.borne)),
    }
    for caster in party:
        for power in game.powers(caster.sheet):
            named |= {"caster": caster.key, "power": power.key, "power_action": power.action}
    return named


def _catalogue(stage: Stage) -> Named:
    campaign, items = stage.campaign, stage.campaign.items.order_by("pk")
    hero = campaign.characters.get(key=stage.hero(stage.players[0]))
    skills, everyone = items.filter(kind=SKILL), campaign.characters.in_play()
    known = Counter(key for each in everyone for key in each.sheet.skills)
    ready = items.filter(kind__in=["kit", "archetype"]).first()
    return {
        "concept": ready.thing if ready else "archer",
        "skill_item": max(skills, key=lambda skill: known[skill.thing]).key,
        "new_skill": skills.exclude(data__key__in=list(hero.sheet.skills))[0].thing,
        "unused_item": items.filter(kind="gear").reverse()[0].key,
        "creature": (creature := items.filter(kind=CREATURE)[0].thing),
        "creature_item": items.filter(kind=CREATURE)[0].key,
        "creature_choice": f"{CREATURE}:{creature}",
        "new_effect": items.filter(kind=EFFECT)[0].thing,
        "new_spell": max(stage.shelves.get("spell", [""])),
    }


def _trade(stage: Stage) -> Named:
    campaign, player = stage.campaign, stage.players[0]
    hero, trade = stage.hero(player), trade_of(campaign)
    rich = campaign.characters.get(key=hero)
    rich.sheet = trade.paid(rich.sheet, 100_000, rich.name)
    rich.save()
    potion = campaign.items.get(kind="gear", data__key=POTION.removeprefix("gear:"))
    stage.send(stage.rm, GiveItems({potion.key: 4}, [hero]))
    for given in (HandOver(hero, STASH, POTION), HandOver(hero, STASH, coins=5)):
        execute(Viewer(stage.rm), given, waive=EVERY_OBJECTION)
    loot = campaign.stores.create(status=Store.Status.LOOT, data={"type": "stash"})
    shop = campaign.stores.filter(status=Store.Status.OPEN)[0]
    till = till_of(shop)
    prices = {"asked": till.asking(POTION, 1), "offered": till.offering(till.wares[POTION])}
    return {"potion": POTION, "loot": loot.key, "shop": shop.key} | prices


def _fight(stage: Stage) -> Named:
    campaign = stage.campaign
    lineup = TableState(campaign).fighting()
    seen = (lineup.characters[key] for key in lineup.in_view() if key in lineup.able())
    return {
        "fight": campaign.fight,
        "foe": next(each.key for each in seen if not each.player_id),
        "fought": campaign.encounters.filter(status="ended").earliest("pk").key,
        "prepared": stage.prepare("An ambush", {next(iter(stage.shelves[CREATURE])): AMBUSHERS}),
    }


def _journal(stage: Stage, page: Page) -> Named:
    campaign, player, document = stage.campaign, stage.players[0], Document(page.body)
    (_, table), *_ = tables(document, document.tokens)
    passage, *_ = passages(document, document.tokens)
    binned = stage.send(player, CreatePage(Draft("A false trail"))).value
    stage.send(player, DeletePage(binned.key))
    clash = Version.of(page, f"{page.title}.md", Text("A ruin."), clash=Version.Clash.BASE)
    clash.save()
    return {
        "pin": f"page:{page.key}",
        "revision": page.revisions.earliest("pk").key,
        "table_mark": table.mark,
        "passage_mark": passage.mark,
        "deleted_page": binned.key,
        "property": campaign.properties.earliest("pk").key,
        "clash": clash.key,
        "recipe": stage.send(stage.rm, SaveRecipe(About(title="Traps"), ["all:hazard"])).value.key,
        "delivery": Delivery.objects.create(campaign=campaign, title="Traps", entry=0).key,
        "page_checksum": updates.text_of(page).checksum,
        "image": campaign.images.earliest("pk").key,
        "reminder": campaign.reminders.earliest("pk").key,
    }


def _scenes(stage: Stage) -> Named:
    campaign, send = stage.campaign, partial(stage.send, stage.rm)
    shown = campaign.scenes.get(key=campaign.scene)
    unshown, deleted = (send(CreateBlankScene(name, 30, 20)).value for name in ("Cellar", "Attic"))
    send(DeleteScene(deleted.key))
    send(DrawLine(shown.key, ((10, 10), (90, 90)), "red"))
    return {
        "scene": shown.key,
        "unshown": unshown.key,
        "deleted_scene": deleted.key,
        "token": shown.tokens.get(character__key=stage.hero(stage.players[0])).key,
        "stroke": shown.strokes.latest("pk").key,
        "line": campaign.scenes.get(pk=shown.pk).lines[0].key,
    }


def _nights(stage: Stage) -> Named:
    every, send = stage.campaign.nights, partial(stage.send, stage.rm)
    send(AddNight(When(timezone.now() + timedelta(days=30)), Repeats.MONTHLY))
    planned, skipped = every.filter(repeats=Repeats.MONTHLY)[:2]
    send(CallOffNight(skipped.key))
    proposed = every.filter(standing=Night.Standing.PROPOSED)[0]
    return {
        "last_night": every.exclude(ended=None).latest("number").key,
        "night": send(BeginNight()).value.key,
        "next_month": f"{timezone.now() + timedelta(days=40):%Y-%m-%dT%H:%M}",
        "planned": planned.key,
        "skipped": skipped.key,
        "proposed": proposed.key,
        "proposed_time": int(proposed.starts.timestamp()),
    }


def _log(stage: Stage) -> Named:
    player, ask = stage.players[0], stage.campaign.calls.earliest("pk").ask
    hero, party = stage.hero(player), stage.party
    calls = stage.send(stage.rm, CallForRoll(ask, party)).value
    [message] = stage.send(player, Say(f"Well met, at [[{lore.HUB}]].")).entries
    [roll] = stage.send(player, Say("d20", "private")).entries
    [edit] = stage.send(player, EditSheet(hero, "gear", {"name": "A pebble"})).entries
    [narration] = stage.send(stage.rm, Say("The bell tolls.")).entries
    return {
        "narration": narration.key,
        "own_edit": edit.key,
        "ask": ask,
        "call": next(call.key for call in calls if call.character.key == hero),
        "message": message.key,
        "private_roll": roll.key,
    }
