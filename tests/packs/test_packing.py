"""What goes into a pack, and what never does."""

import json

import pytest
from django.core.management import CommandError, call_command
from msgspec import structs

from campaigns.calendar import SetCalendar
from campaigns.game import GAMES
from characters.edits import AddToSheet
from journal.counters import MoveCounter
from journal.editing import Draft, EditPage
from journal.properties.definitions import DefineProperty
from journal.written_rules import WriteHouseRules
from play.combat.fights import StartFight
from play.effects import LayEffect
from play.trade.deals import Buy
from rules.calendars.presets import EARTH
from rules.terrisi.sheet import Injuries
from scenes.tools import PaintFog
from tests.packs.carrying import (
    bring,
    campaign_of,
    change,
    elsewhere,
    packed,
    page,
    parts,
    prepare,
    send,
)

WOUNDS = {
    "talislanta": {"suggested_damage": 4},
    "terrisi": {"injuries": Injuries(head=1)},
}


def lines(content, kind):
    return [json.loads(line) for line in parts(content).get(f"{kind}.jsonl", b"").splitlines()]


def names(content, kind):
    return {piece["name"] for piece in lines(content, kind)}


def test_a_pack_has_what_was_chosen_and_all_that_it_needs(cast):
    made = prepare(cast.rm)
    change(cast.rm, "Bell warden", powers=["fire dart"])
    alone, linked = packed(cast.rm, made.tower), packed(cast.rm, made.tower, linked="on")
    things = {"Bell warden", "Rotten stair", "Ear wax", "Fire dart", "Fire", "Defense"}
    assert names(alone, "things") == things
    assert [names(alone, kind) for kind in ("pages", "npcs", "scenes", "counters")] == [
        {"The tower"},
        {"The sexton"},
        {"The belfry"},
        {"Alarm"},
    ]
    assert len(lines(alone, "pictures")) == 1
    assert made.crypt.key.encode() not in b"".join(parts(alone).values())
    assert names(linked, "pages") == {"The tower", "The crypt"}


def test_nothing_of_the_players_or_of_play_is_in_it(cast):
    rm, made, brann = cast.rm, prepare(cast.rm), cast.named("Brann")
    send(rm, AddToSheet(made.npc.key, "counters", "luck"))
    shared = page(rm, "Notice", "Read this.\n\n- [ ] Pay", audience="public", shared=True)
    before = packed(rm, "all")

    seen = Draft("Notice", body=shared.body, audience="public", shared=True)
    typed = Draft("Notice", body="Read this.%%MINE%%\n\n- [x] Pay", audience="public", shared=True)
    send(cast.ana, EditPage(shared.key, seen, typed))
    diary = page(cast.ana, "Diary", "MINE", audience="public")
    cast.ana.does("say", text="MINE", to=rm.member.key)
    rm.does("talishar-coins", coins=99, who=[brann.key])
    send(cast.ana, Buy(made.shop.key, brann.key, "gear:ear wax", 1, 4))
    rm.does("talishar-wound", made.npc, amount=3, where="physical")
    send(rm, LayEffect([made.npc.key], "blessed"))
    send(rm, MoveCounter(key=cast.campaign.shared_counters.get().key, by=2))
    send(rm, PaintFog(made.scene.key, revealing=True, shape="all"))
    send(rm, StartFight(made.fight.key))

    after = packed(rm, "all", diary, brann, cast.fight)
    assert parts(after) == parts(before)
    for word in ("MINE", "Ana", "Brann", cast.ana.member.key):
        assert word.encode() not in b"".join(parts(after).values())


def test_pages_scenes_and_the_calendar_cross_games_and_the_rest_is_listed(cast):
    prepare(cast.rm)
    send(cast.rm, SetCalendar(EARTH))
    send(cast.rm, WriteHouseRules("No rolls in the dark.", ""))
    send(cast.rm, DefineProperty("Ruler", public=True))
    page(cast.rm, "The guild", "---\nruler: Mab\n---\nRich.", kind="faction", date="3 May")
    other = elsewhere(cast.rm, "terrisi")
    things = campaign_of(other).items.count()
    said = bring(other, packed(cast.rm, "all"))
    there = campaign_of(other)
    left_out = said.partition("Left out, since these are for Talishar")[2].partition("</details>")[
        0
    ]
    for name in ("Bell warden", "The sexton", "In the belfry", "The chandler", "House rules"):
        assert name in left_out
    assert (there.pages.count(), there.scenes.count(), there.items.count()) == (3, 1, things)
    assert there.calendar == cast.campaign.calendar
    assert there.pages.get(kind="faction").day == cast.campaign.pages.get(kind="faction").day
    assert "Mab" in other.read("page", there.pages.get(kind="faction"))
    assert there.properties.get().public
    assert "No rolls in the dark." in other.read("house-rules")


@pytest.mark.parametrize(
    "game", [pytest.param(game, marks=[pytest.mark.drill] * (game != "terrisi")) for game in GAMES]
)
def test_the_command_line_moves_all_preparation_whole(cast, game, tmp_path):
    source = elsewhere(cast.rm, game)
    npc = prepare(source).npc
    unhurt = npc.sheet
    npc.sheet = structs.replace(unhurt, dead=True, **WOUNDS.get(game, {}))
    npc.save()
    target = elsewhere(cast.rm, game, only_essentials=True)
    first, second, title = tmp_path / "a.zip", tmp_path / "b.zip", "--title=Bells"
    call_command("export_pack", source.member.campaign_id, first, title)
    call_command("import_pack", target.member.campaign_id, first, "--preview")
    assert not campaign_of(target).pages.exists()
    call_command("import_pack", target.member.campaign_id, first)
    call_command("export_pack", target.member.campaign_id, second, title)
    went, came = first.read_bytes(), second.read_bytes()
    for kind in ("pages", "npcs", "fights", "scenes", "shops", "counters", "pictures"):
        assert lines(came, kind) == lines(went, kind) != []
    assert campaign_of(target).characters.get(kind="npc").sheet == unhurt
    assert names(came, "things") == names(went, "things")
    first.write_text("{}")
    with pytest.raises(CommandError, match="not a pack"):
        call_command("import_pack", target.member.campaign_id, first)
