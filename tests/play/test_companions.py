"""NPCs made at the table, and companions."""

import json

import pytest
from msgspec import structs

from campaigns.game import GAMES
from campaigns.viewer import Viewer
from characters import catalogue
from play.combat import fights
from play.combat.lineup import Lineup
from play.table import TableState
from talishar_site.benchmark.sweep.forms import Filled
from tests.archive.files import exported, imported
from tests.cast import text_of
from tests.play.games import CASTS

pytestmark = pytest.mark.django_db
every_game = pytest.mark.parametrize("game", CASTS)
WOLVES = {"talishar": "wolf", "talislanta": "glass hound", "terrisi": "wood wolf"}
SECRET = "Sells travellers to the wights"


def make(cast, name="Odo"):
    cast.rm.does("npc-new", name=name, like=f"creature:{WOLVES[cast.campaign.game]}")
    return cast.named(name)


def give(cast, who, to=None, **more):
    player = (to or cast.ana).member.key
    cast.rm.does("companions", who=getattr(who, "key", who), player=player, **more)
    return cast.last


def hired(cast):
    give(cast, make(cast))
    return cast.named("Odo")


def side_of(cast, character):
    return cast.fight.fight.combatants[character.key].side


def ticked(cast, route):
    who = Filled(cast.rm.get(route).text).values["who"]
    return {who} if isinstance(who, str) else set(who)


@every_game
def test_every_ready_character_makes_an_npc_who_can_act(game):
    cast = CASTS[game]()
    ready = GAMES[game].creation.ready.names(catalogue.shelves(Viewer(cast.rm.member)))
    assert ready
    for key, name in ready.items():
        length = cast.campaign.length
        cast.rm.does("npc-new", name=f"Odo {name}", like=f"ready:{key}")
        npc = cast.named(f"Odo {name}")
        assert (npc.kind, npc.status, npc.condition.word) == ("npc", "active", "unhurt")
        assert npc.sheet.skills
        assert (cast.last.number, cast.last.audience) == (length + 1, "secret")
    assert npc.name in cast.rm.read("sheet", npc)
    assert "Odo" not in cast.ana.read("table") + cast.ana.read("roster")


def test_a_long_bestiary_is_searched(cast):
    wolf = catalogue.shelves(Viewer(cast.rm.member))["creature"]["wolf"]
    beasts = (structs.replace(wolf, key=f"beast {n}", name=f"Beast {n}") for n in range(80))
    catalogue.stock(cast.campaign, beasts)
    assert "Make the NPC" in cast.rm.read("npc-new")
    assert "Beast 79" not in cast.rm.read("npc-new") + cast.rm.read("companions")
    assert "Beast 79" in cast.rm.read("companions", who="creature:beast 79")
    cast.rm.does("npc-new", name="Odo", like="creature:beast 79")
    assert cast.named("Odo").sheet.abilities


def test_an_npc_needs_a_name_and_a_start(cast):
    refused = cast.rm.is_refused("npc-new", name="Odo")
    assert "Choose what to start from" in refused
    assert 'value="Odo"' in refused
    assert "required" in cast.rm.is_refused("npc-new", name=" ", like="creature:wolf")


@every_game
def test_a_foe_changes_sides_and_stays_for_the_next_fight(game):
    cast = CASTS[game]()
    cast.rm.does("fight-new", creature=WOLVES[game], number=2, verb="start")
    wolf, other = cast.campaign.characters.filter(kind="creature")
    cast.rm.does("round-new")
    entry = give(cast, wolf, name="Fang")
    assert entry.report.title == f"{wolf.name}, now Fang, becomes Ana's companion."
    assert (side_of(cast, wolf), side_of(cast, other)) == ("party", "foes")
    assert cast.ben.get("sheet", wolf).status_code == 404

    cast.rm.does("round-new")
    for key in cast.fight.fight.order:
        if key != wolf.key:
            cast.rm.does("combatant-move", cast.fight, key, to="last")
    assert "Your turn" in cast.ana.read("table")
    assert "not a creature's turn" in cast.rm.is_refused("round-creatures")
    action = next(iter(GAMES[game].actions(cast.campaign.house, wolf.sheet)))
    cast.ana.does(f"{game}-attack", wolf, action=action, targets=other.key)

    cast.rm.does("fight-end", cast.fight, blows="drop", effects="end")
    assert "Fang" in cast.ben.read("roster")
    cast.rm.does("fight-new", creature=WOLVES[game], name="Later")
    later = Lineup.load(cast.campaign.encounters.get(name="Later"))
    fights.add_party(later)
    assert later.fight.combatants[wolf.key].side == "party"
    cast.rm.does("fight-start", later.encounter)
    assert side_of(cast, wolf) == "party"


@every_game
def test_it_rests_with_the_party_and_has_no_share_unless_ticked(game):
    cast = CASTS[game]()
    odo, party = hired(cast), {each.key for each in cast.campaign.characters.party()}
    assert ticked(cast, f"{game}-rest") == party | {odo.key}
    for route in ("call", f"{game}-xp", f"{game}-coins"):
        assert ticked(cast, route) == party
        assert odo.key in cast.rm.read(route)


def test_a_ticked_companion_rolls_and_is_paid(cast):
    odo = hired(cast)
    cast.rm.does("talishar-coins", who=odo.key, coins=3)
    assert cast.sheet(odo).purse.coins == odo.sheet.purse.coins + 3
    cast.rm.does("call", track="perception", who=odo.key)
    cast.ana.does("call-answer", cast.campaign.calls.get())
    assert cast.last.rollers == {odo.key: cast.ana.member.key}

    cast.rm.does("call", track="perception", who=odo.key)
    cast.rm.does("companion-take-back", odo)
    assert not cast.campaign.calls.waiting().exists()
    cast.rm.does("undo", cast.last)
    assert cast.campaign.calls.waiting().count() == 1


def test_others_give_it_things_and_its_player_speaks_as_it(cast):
    odo, ilva = hired(cast), cast.named("Ilva")
    cast.rm.does("talishar-coins", who=ilva.key, coins=2)
    cast.ben.does("hand-over", ilva, to=odo.key, coins=2)
    assert (cast.last.audience, cast.sheet(odo).purse.coins) == ("public", 2)
    cast.ana.does("say", text="Mind the step.", voice=odo.key)
    assert cast.last.report.title == "Odo"


def test_its_player_never_gets_the_rms_notes(cast):
    odo = make(cast)
    cast.rm.does("sheet-notes", odo, notes=SECRET)
    give(cast, odo)
    cast.rm.does("sheet-rm-notes", odo, notes=f"{SECRET} for silver")
    cast.ana.does("sheet-notes", odo, notes="Afraid of herons")
    pages = ("sheet", "sheet-notes", "sheet-history", "sheet-xp", "profile", "character-export")
    read = [cast.ana.read(name, odo) for name in pages]
    read += [cast.ana.read("table"), cast.ana.read("history"), cast.ana.read("search", q="Odo")]
    assert "travellers" not in " ".join(read)
    assert "Odo" not in cast.ana.read("search", q="travellers")
    assert cast.ana.get("sheet-rm-notes", odo).status_code == 403
    assert odo.get_absolute_url() in cast.ana.read("search", q="herons")
    assert odo.key not in cast.ben.read("search", q="herons")
    assert all(words in cast.rm.read("sheet", odo) for words in (SECRET, "Afraid of herons"))

    cast.rm.does("companion-take-back", odo)
    assert cast.named("Odo").shared_notes == f"{SECRET} for silver"
    assert cast.ana.get("sheet", odo).status_code == 404
    assert "Odo" not in cast.ana.read("roster")


def test_its_past_stays_with_the_rm(cast):
    odo, brann = make(cast), cast.named("Brann")
    cast.rm.does("talishar-check", odo, track="perception", audience="private")
    private = cast.last
    cast.rm.does("fight-new", others=odo.key, hidden="on", verb="start")
    cast.rm.does("round-new")
    action = next(iter(GAMES["talishar"].actions(cast.campaign.house, odo.sheet)))
    cast.rm.does("talishar-attack", odo, action=action, targets=brann.key)
    ambush = cast.last
    cast.rm.does("fight-end", cast.fight, blows="drop", effects="end")
    assert (private.audience, ambush.audience) == ("private", "public")
    before = json.loads(cast.ana.get("history-export", "json").getvalue())

    given = give(cast, odo)
    after = json.loads(cast.ana.get("history-export", "json").getvalue())
    assert after[:-1] == before
    assert cast.ana.get("entry", private).status_code == 404
    for page in (cast.ana.read("sheet-history", odo), cast.ana.read("history", character=odo.key)):
        assert given.key in page
        assert ambush.key not in page
    assert not cast.ana.get("sheet-xp", odo).context["rows"]
    assert cast.rm.get("sheet-xp", odo).context["rows"]

    cast.ana.does("talishar-check", odo, track="perception", audience="private")
    since = cast.last
    give(cast, odo, cast.ben)
    assert cast.ben.get("entry", since).status_code == 200


def test_undoing_its_past_tells_its_player_nothing(cast):
    odo = make(cast)
    cast.rm.does("talishar-check", odo, track="perception", audience="private")
    private = cast.last
    give(cast, odo)
    cast.rm.does("undo", private)
    assert cast.last.about == private
    assert cast.named("Odo").is_companion
    assert cast.ana.get("entry", cast.last).status_code == 404


def test_a_hidden_effect_stays_hidden(cast):
    odo = make(cast)
    cast.rm.does("effects", who=odo.key, words="Moonstruck", hidden="on")
    give(cast, odo)
    assert "Moonstruck" in cast.rm.read("sheet", odo)
    read = [cast.ana.read(name, odo) for name in ("sheet", "sheet-history", "character-export")]
    assert "Moonstruck" not in " ".join([*read, cast.ana.read("table")])


def test_a_mortal_wound_waits_for_the_rm(cast):
    odo = hired(cast)
    cast.rm.does("talishar-wound", odo, amount=99, where="physical")
    assert cast.sheet(odo).dying
    assert not cast.sheet(odo).dead
    assert cast.rm.url("talishar-fate", odo) in cast.rm.read("table")


def test_it_is_not_a_character_of_ones_own(cast):
    cast.ana.does("sheet-retire", cast.named("Brann"))
    table = TableState(cast.campaign)
    note = GAMES["talishar"].party_note(cast.campaign.house, [c.sheet for c in table.party])
    odo = hired(cast)
    assert note in cast.rm.read("table")
    desk = cast.ana.read("table")
    assert "Make a character" in desk
    assert f"sheet-{odo.key}" in desk


def test_undo_takes_back_each_step(cast):
    cast.rm.does("fight-new", creature="wolf", verb="start")
    wolf = cast.named("Wolf")
    given = give(cast, wolf, name="Fang")
    cast.rm.does("undo", give(cast, wolf, cast.ben))
    assert cast.named("Fang").player == cast.ana.member
    cast.rm.does("companion-take-back", wolf)
    assert cast.named("Fang").kind == "npc"
    cast.rm.does("undo", cast.last)
    assert cast.ana.get("sheet", wolf).status_code == 200
    cast.rm.does("undo", given)
    wolf = cast.named("Wolf")
    assert (wolf.kind, wolf.player, side_of(cast, wolf)) == ("creature", None, "foes")

    cast.rm.does("undo", give(cast, "creature:wolf", name="Ash"))
    assert "Ash" not in cast.ana.read("roster")


def test_a_hidden_foe_comes_into_view_and_keeps_its_token(cast):
    cast.rm.does("scene-new", name="The ford", columns=8, rows=6)
    cast.rm.does("scene-show", cast.campaign.scenes.get())
    cast.rm.does("fight-new", creature="wolf", hidden="on", verb="start")
    wolf = cast.named("Wolf")
    given = give(cast, wolf)
    assert not cast.fight.fight.combatants[wolf.key].hidden
    assert wolf.tokens.get().fight == ""
    cast.rm.does("undo", given)
    assert wolf.tokens.get().fight == cast.fight.key


def test_it_stays_with_the_party_when_its_player_leaves(cast):
    odo = hired(cast)
    cast.rm.does("member-remove", cast.ana.member)
    assert "Odo with nobody" in text_of(cast.rm.get("companions")).replace(
        '</b> <span class="muted">', " "
    )
    give(cast, odo, cast.ben)
    assert cast.ben.get("sheet", odo).status_code == 200


def test_it_comes_through_an_archive(cast):
    odo = make(cast)
    cast.rm.does("sheet-notes", odo, notes=SECRET)
    give(cast, odo)
    cast.ana.does("sheet-notes", odo, notes="Afraid of herons")
    copy = imported(cast.rm, exported(cast.rm)).member.campaign.characters.get(key=odo.key)
    assert (copy.kind, copy.player.name) == ("companion", "Ana")
    assert copy.notes.startswith(SECRET)
    assert copy.shared_notes == "Afraid of herons"
    assert copy.joined == cast.named("Odo").joined > 0


@every_game
def test_a_description_stays_with_the_rm_and_traits_go_with_the_sheet(game):
    cast = CASTS[game]()
    odo = make(cast)
    nature = structs.replace(odo.sheet.nature, description=SECRET, traits="Hates water")
    odo.sheet = structs.replace(odo.sheet, nature=nature)
    odo.save()
    give(cast, odo)
    for route in ("sheet", "stat-block", "sheet-history"):
        assert SECRET not in cast.ana.read(route, odo)
    assert SECRET not in cast.ana.read("history-export", "json")
    assert "Hates water" in cast.ana.read("sheet", odo)
    assert cast.named("Odo").notes == SECRET
