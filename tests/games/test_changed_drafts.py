"""A character joins as its player last saw it, whatever happened to the draft on the way."""

import pytest

from campaigns.commands import execute
from campaigns.models import Campaign
from campaigns.viewer import Viewer
from characters.creation import SaveChoices
from games.terrisi.creation import FinishSteps
from talishar_site.benchmark.sweep.forms import Filled
from tests.cast import Cast

pytestmark = pytest.mark.django_db
PEASANT = {"class": "dal-thri/peasant"}
WARLORD = {"class": "dal-thri/warlord"}


def begin(game, faces, *rolls, **house):
    cast = Cast(game)
    Campaign.objects.update(house_rules=house)
    faces(*rolls)
    cast.ana.does(f"{game}-create", name="Hild")
    return cast, cast.named("Hild")


def page(cast, draft, *step):
    """What the draft's form sends, untouched."""
    text = cast.ana.get(f"{cast.campaign.game}-draft", draft, *step).text
    return Filled(text[text.index('<form method="post" id="choices"') :]).values


def ready(faces, concept, **house):
    """In Terrisi, with 7 in everything and 12 gold."""
    cast, draft = begin("terrisi", faces, *[3, 4] * 8, 6, 6, **house)
    cast.ana.does("terrisi-draft", draft, "attributes", concept=concept)
    return cast, draft


def join(cast, draft, **changes):
    sent = page(cast, draft, "cash") | changes
    cast.ana.does("terrisi-draft", draft, "cash", **sent | {"verb": "finish"})
    return cast.sheet(draft)


def test_a_spell_that_was_swapped_without_next_is_the_one_that_joins(faces):
    cast, draft = ready(faces, "mage")
    *others, harmless = cast.sheet(draft).spells
    cast.ana.does("terrisi-draft", draft, "spells", spells=[*others, "wither"], verb="next")
    cast.ana.post("terrisi-draft", draft, "spells", spells=[*others, harmless])
    sheet = join(cast, draft)
    assert (set(sheet.spells), sheet.fate.points) == ({*others, harmless}, 50)


def test_finishing_takes_a_saved_step_whoever_sends_it(faces):
    cast, draft = ready(faces, "knight")
    ana = Viewer(cast.ana.member)
    execute(ana, SaveChoices(draft.key, {"occupation": ["Salt\u00a0miner"]}, "class"))
    execute(ana, FinishSteps(draft.key))
    assert cast.sheet(draft).identity.occupation == "Salt miner"


def test_a_step_that_was_left_wrong_is_named_and_not_dropped(faces):
    cast, draft = ready(faces, "knight")
    cast.ana.post("terrisi-draft", draft, "class", **{"class": "dal-thri/mage"})
    assert "must name a guild" in cast.ana.read("terrisi-draft", draft, "cash")
    said = cast.ana.is_refused("terrisi-draft", draft, "cash", verb="finish")
    assert "Your class step does not count yet" in said


def test_a_starred_class_that_was_left_is_put_to_the_gm_on_joining(faces):
    cast, draft = ready(faces, "knight")
    cast.ana.post("terrisi-draft", draft, "class", **WARLORD)
    assert cast.ana.post("terrisi-draft", draft, "cash", verb="finish").status_code == 422
    assert "asks to play the Dal-Thri Warlord" in cast.rm.read("table")


def test_a_ready_character_buys_only_what_is_ticked_at_the_price_shown(faces):
    cast, draft = ready(faces, "knight")
    assert "1800 longsword" in page(cast, draft, "cash")["wares"]
    cheaper = {"verb": "finish", "wares": "900 longsword"}
    assert "has changed" in cast.ana.is_refused("terrisi-draft", draft, "cash", **cheaper)
    sheet = join(cast, draft, wares=["", "600 leather jerkin"])
    assert [*sheet.weapons, *sheet.armour, *sheet.gear] == ["leather jerkin"]


def test_a_knight_turned_peasant_buys_nothing_unasked(faces):
    cast, draft = ready(faces, "knight")
    cast.ana.post("terrisi-draft", draft, "class", **PEASANT)
    assert "Longsword" in cast.ana.read("terrisi-draft", draft, "cash")
    sheet = join(cast, draft)
    assert (sheet.character_class.name, sheet.purse.coins.gold) == ("Peasant", 12)


def test_typing_on_an_old_page_does_not_bring_back_a_declined_class(faces):
    cast, draft = ready(faces, "knight")
    cast.ana.does("terrisi-draft", draft, "class", verb="next", **WARLORD)
    old = page(cast, draft, "class")
    cast.rm.does("terrisi-draft-ruling", draft, ruling="decline")
    cast.ana.post("terrisi-draft", draft, "class", **old | {"occupation": "Cook"})
    assert page(cast, draft, "class")["shown"] == ['{"occupation": "Cook"}']


@pytest.mark.parametrize(("way", "face"), [("in order", 1), ("in order", 6), ("arranged", 6)])
def test_a_ready_terrisi_character_is_refitted_to_a_re_roll(faces, way, face):
    cast, draft = ready(faces, "mage", creation=way)
    faces(*[face] * 16)
    cast.rm.does("terrisi-draft-ruling", draft, ruling="reroll")
    sheet = join(cast, draft)
    assert len(sheet.spells) == sheet.attributes.starting_spells


@pytest.mark.parametrize(("way", "free"), [("in order", 1), ("arranged", 6)])
@pytest.mark.parametrize("is_old", [False, True])
def test_a_ready_talishar_character_is_refitted_to_a_re_roll(faces, way, free, is_old):
    cast, draft = begin("talishar", faces, 10, 10, 10, 3, creation=way)
    cast.ana.does("talishar-draft", draft, concept="axe kit")
    old = page(cast, draft)
    faces(8, 15, 12, free)
    cast.rm.does("talishar-reroll", draft)
    sent = old if is_old else page(cast, draft)
    cast.ana.does("talishar-draft", draft, **sent | {"finish": "yes"})
    sheet = cast.sheet(draft)
    assert sum(skill.level for skill in sheet.skills.values()) == 3 + free
    assert sheet.attributes["physical"].full == (15 if way == "arranged" else 8)


def test_undoing_a_re_roll_fits_the_character_to_its_first_dice(faces):
    cast, draft = begin("talishar", faces, 10, 10, 10, 3, creation="arranged")
    cast.ana.does("talishar-draft", draft, concept="axe kit")
    first = page(cast, draft)["shown"]
    faces(8, 15, 12, 6)
    cast.rm.does("talishar-reroll", draft)
    cast.rm.does("undo", cast.last)
    assert page(cast, draft)["shown"] == first


def test_a_refit_keeps_the_levels_that_the_player_moved(faces):
    cast, draft = begin("talishar", faces, 10, 10, 10, 3)
    cast.ana.does("talishar-draft", draft, concept="axe kit")
    moved = {"level-defense": "", "level-climbing": 1}
    cast.ana.post("talishar-draft", draft, **page(cast, draft) | moved)
    faces(10, 10, 10, 2)
    cast.rm.does("talishar-reroll", draft)
    cast.ana.does("talishar-draft", draft, **page(cast, draft) | {"finish": "yes"})
    skills = cast.sheet(draft).skills
    assert (skills["climbing"].level, skills["axes"].level) == (1, 2)


@pytest.mark.parametrize(
    ("game", "rolls", "own"),
    [("talishar", (9, 9, 9, 2), {"level-climbing": "2"}), ("talislanta", (), {"STR": "4"})],
)
def test_ready_characters_are_undone_one_by_one(faces, game, rolls, own):
    cast, draft = begin(game, faces, *rolls)
    route, seen = f"{game}-draft", []
    cast.ana.post(route, draft, **own)
    for concept in cast.ana.get(route, draft).context["concepts"][:2]:
        cast.ana.post(route, draft, **(sent := page(cast, draft)))
        seen.append(page(cast, draft)["shown"])
        cast.ana.does(route, draft, **sent | {"concept": concept.key})
        assert f"Undo the ready {concept.name}" in cast.ana.read(route, draft)
    for shown in reversed(seen):
        cast.ana.does("draft-take-back", draft)
        assert page(cast, draft)["shown"] == shown
    assert "no ready character" in cast.ana.is_refused("draft-take-back", draft)


def test_undoing_a_ready_terrisi_character_keeps_the_dice(faces):
    cast, draft = ready(faces, "knight")
    cast.ana.does("terrisi-draft", draft, "class", verb="next", occupation="Cook", **PEASANT)
    own = cast.sheet(draft)
    cast.ana.post("terrisi-draft", draft, "skills", **{"own-0": "Juggling"})
    cast.ana.does("terrisi-draft", draft, "attributes", concept="mage")
    cast.ana.does("draft-take-back", draft)
    assert cast.sheet(draft) == own
    assert page(cast, draft, "skills")["own-0"] == ["Juggling"]
    cast.ana.does("draft-take-back", draft)
    assert (cast.sheet(draft).draft.race, cast.sheet(draft).draft.gold_roll) == ("", 12)


def test_undoing_a_ready_character_never_takes_back_a_re_roll(faces):
    cast, draft = ready(faces, "knight")
    faces(*[1] * 16)
    cast.rm.does("terrisi-draft-ruling", draft, ruling="reroll")
    assert "Undo the ready" not in cast.ana.read("terrisi-draft", draft, "cash")
    cast.ana.is_refused("draft-take-back", draft)
