from campaigns.models import Campaign
from campaigns.viewer import Viewer
from characters import catalogue
from games.talislanta.game import GAME
from rules.dice import Dice
from rules.outcome import Actor, RuleContext
from rules.talislanta.sheet import Sheet
from talishar_site.benchmark.sweep.forms import Filled
from tests.spreadsheets.test_lists import confirm, preview


def test_a_draft_keeps_what_was_typed_and_becomes_a_character(cast):
    cast.ana.does("talislanta-create", name="Sull")
    draft = cast.named("Sull")
    choices = {
        "race": "reedwalker",
        "paths": ["border scout", "river trader"],
        "PER": "3",
        "CHA": "-1",
        "hit_points": "21",
        "level-tracking": "4",
        "level-locks": "0",
    }
    assert cast.ana.post("talislanta-draft", draft, **choices).status_code == 200
    assert cast.ana.get("talislanta-create").url == draft.get_absolute_url()
    assert "Reedwalker · Border scout · River trader" in cast.ana.read("talislanta-draft", draft)
    assert cast.named("Sull").status == "draft"

    cast.ana.does("talislanta-draft", draft, finish="yes", **choices)
    sheet = cast.sheet(draft)
    assert cast.named("Sull").status == "active"
    assert (sheet.hit_points.full, sheet.attributes.CHA) == (21, -1)
    assert sheet.rating(sheet.skills["tracking"]) == 7
    assert sheet.skills["locks"].level == sheet.skills["foraging"].level == 0
    assert "bows" not in sheet.skills
    assert sheet.prefers("bows")
    assert set(sheet.weapons) == {"hunting bow", "short sword"}


def test_a_bad_number_is_named_and_kept(cast):
    cast.ana.does("talislanta-create", name="Sull")
    draft = cast.named("Sull")
    assert "Give 50 or less." in cast.ana.is_refused(
        "talislanta-draft", draft, STR="51", finish="yes"
    )
    assert 'value="51"' in cast.ana.read("talislanta-draft", draft)
    assert cast.ben.get("talislanta-draft", draft).status_code == 404


def test_the_paper_form_starts_with_no_race(cast):
    filled = Filled(cast.ana.get("talislanta-paper").text).values
    cast.ana.does("talislanta-paper", **filled | {"name": "Old Tam"})
    assert not cast.named("Old Tam").sheet.skills


def test_a_paper_character_has_what_was_copied_and_no_starting_gear(cast):
    paper = {"name": "Old Tam", "paths": "caravan guard", "hit_points": 30, "xp": 9, "coins": 40}
    paper |= {"weapon": "war axe", "other_gear": "rope\n\nA lucky tooth", "level-riding": 6}
    assert "more than the full" in cast.ana.is_refused("talislanta-paper", current=31, **paper)
    cast.ana.does("talislanta-paper", current=12, **paper)
    sheet = cast.named("Old Tam").sheet
    assert (sheet.hit_points.current, sheet.experience.xp, sheet.purse.coins) == (12, 9, 40)
    assert (list(sheet.weapons), sheet.armour) == (["war axe"], {})
    assert {gear.name for gear in sheet.gear.values()} == {"Rope", "A lucky tooth"}

    Campaign.objects.update(players_edit_numbers=False)
    assert cast.ben.get("talislanta-paper").status_code == 403


def test_the_sheet_keeps_level_and_rating_apart(cast):
    page = cast.ana.read("sheet", cast.guard)
    assert "Roll Long blades, rating +7" in page
    assert "Level 5 · CR +2" in page
    assert "Supplied by us" in page


def test_an_archetype_fills_in_a_draft_that_can_still_be_changed(cast):
    cast.ana.does("talislanta-create", name="Ombrel")
    draft = cast.named("Ombrel")
    cast.ana.does("talislanta-draft", draft, concept="hearth mage")
    assert "Spells: Ember bolt, " in cast.ana.read("talislanta-draft", draft)
    filled = Filled(cast.ana.get("talislanta-draft", draft).text).values
    cast.ana.does("talislanta-draft", draft, **filled | {"STR": 1, "finish": "yes"})
    sheet = cast.sheet(draft)
    assert (sheet.attributes.STR, sheet.attributes.MR, sheet.skills["emberwork"].level) == (1, 3, 4)
    assert "hearth touch" in sheet.spells


def test_a_books_race_and_archetype_reach_a_new_character_and_a_ready_one(cast):
    race = 'Name,Hit points,STR,DEX,Skills\nGiant,34,6,-2,"Climbing: 5, Brawling: 3, Swimming"'
    confirm(cast, preview(cast, race, "race"), "race")
    archetype = "Name,Race,STR,Skills at level 2,Other skills\nHurler,Giant,1,Climbing,Brawling: 9"
    confirm(cast, preview(cast, archetype, "archetype"), "archetype")

    assert "STR +6, DEX −2, 34 hit points, Climbing 5" in cast.rm.read("catalogue", "race")

    cast.ana.does("talislanta-create", name="Ombrel")
    draft = cast.named("Ombrel")
    cast.ana.does("talislanta-draft", draft, concept="hurler")
    page = cast.ana.get("talislanta-draft", draft).text
    assert "STR +6, DEX −2, 34 hit points, Climbing 5, Brawling 3, Swimming" in page
    cast.ana.does("talislanta-draft", draft, **Filled(page).values | {"finish": "yes"})

    sheet = cast.sheet(draft)
    assert (sheet.attributes.STR, sheet.attributes.DEX, sheet.hit_points.full) == (7, -2, 34)
    levels = {key: skill.level for key, skill in sheet.skills.items()}
    assert levels == {"climbing": 5, "brawling": 9, "swimming": 0}
    context, blank = RuleContext(Dice(), cast.campaign.house), Actor("", "", Sheet())
    shelves = catalogue.shelves(Viewer(cast.rm.member))
    assert GAME.creation.ready.sheet(context, blank, "hurler", shelves) == sheet

    cast.ana.does("talislanta-paper", name="Old Tam", race="giant", STR=5)
    assert cast.named("Old Tam").sheet.attributes.STR == 5
