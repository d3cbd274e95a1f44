"""Someone with no rulebook picks a ready character, and can fight with it at once."""

import pytest
from msgspec import structs

from characters import catalogue
from rules.dice import TypedDice
from rules.outcome import Actor, RuleContext
from rules.talishar import arms
from rules.talishar.house import House
from rules.terrisi import concepts, creation
from rules.terrisi.house import House as TerrisiHouse
from talishar_site.benchmark.sweep.forms import Filled
from tests.cast import Cast
from tests.planting import write

pytestmark = pytest.mark.django_db
FINISH = {"finish": "yes"}


def hild(faces, *rolls):
    cast = Cast("talishar")
    faces(*rolls)
    cast.ana.does("talishar-create", name="Hild")
    return cast, cast.named("Hild")


def test_a_drafts_summary_names_the_powers_that_do_not_attack(faces):
    cast, draft = hild(faces, 10, 14, 10, 3)
    cast.ana.does("talishar-draft", draft, concept="mage's kit")
    assert "Barkskin" in cast.ana.read("talishar-draft", draft).partition("Powers: ")[2]


def join_as(cast, draft, concept):
    cast.ana.does("talishar-draft", draft, concept=concept)
    filled = Filled(cast.ana.get("talishar-draft", draft).text).values
    cast.ana.does("talishar-draft", draft, **filled | FINISH)


@pytest.mark.parametrize(
    ("kit", "free", "attack", "dice"),
    [
        ("axe kit", 1, "Hand axe", 2),
        ("archer's kit", 3, "Short bow", 2),
        ("mage's kit", 1, "Fire dart", 1),
        ("psion's kit", 6, "Mind spike", 3),
    ],
)
def test_a_talishar_kit_comes_with_the_skills_for_it(faces, kit, free, attack, dice):
    cast, draft = hild(faces, 10, 10, 10, free)
    join_as(cast, draft, kit)
    sheet = cast.sheet(draft)
    usual = arms.strike(sheet, arms.declared(sheet, ""))
    assert (usual.name, usual.dice) == (attack, dice)


def test_those_that_suit_the_dice_come_first(faces):
    cast, draft = hild(faces, 4, 17, 10, 2)
    page = cast.ana.read("talishar-draft", draft)
    assert page.index("<b>Psion</b>") < page.index("<b>Archer</b>")
    assert page.count("Suits your dice") == 2


def test_none_is_said_to_suit_the_dice_when_all_do(faces):
    cast, draft = hild(faces, 10, 10, 10, 2)
    page = cast.ana.read("talishar-draft", draft)
    assert "<b>Psion</b>" in page
    assert "Suits your dice" not in page


def test_poor_dice_suit_nothing_and_a_harmless_weapon_is_pointed_out(faces):
    cast, draft = hild(faces, 5, 6, 16, 1)
    assert "Suits your dice" not in cast.ana.read("talishar-draft", draft)
    cast.ana.does("talishar-draft", draft, concept="archer's kit")
    # One die, for 3 damage at most, less 5.
    assert "Short bow will do no damage" in cast.ana.read("talishar-draft", draft)

    join_as(cast, draft, "archer's kit")
    cast.rm.does("fight-new", creature="goblin", verb="start")
    assert "does no damage" in cast.ana.read("talishar-attack", draft)
    assert "does no damage" not in cast.ana.read("talishar-attack", draft, situation=3)


def test_the_draft_says_which_ready_character_it_began_as(faces):
    cast, draft = hild(faces, 10, 10, 10, 2)
    cast.ana.client.post(cast.ana.url("talishar-draft", draft), {"concept": "archer's kit"})
    assert '<p class="lead">Archer</p>' in cast.ana.read("talishar-draft", draft)


def test_arranged_rolls_put_the_best_where_it_is_needed(faces):
    cast = Cast("talishar")
    cast.rm.does("house-rules", **structs.asdict(House(creation="arranged")))
    faces(17, 4, 9, 1)
    cast.ana.does("talishar-create", name="Hild")
    join_as(cast, cast.named("Hild"), "mage's kit")
    scores = {name: each.full for name, each in cast.named("Hild").sheet.attributes.items()}
    assert scores == {"mental": 17, "physical": 9, "perception": 4}


@pytest.mark.parametrize(
    ("choices", "carried"),
    [
        ({"melee": "spears", "level-climbing": 1}, "Spear"),
        ({"melee": "daggers", "level-climbing": 1}, "Lockpicks"),
        ({"melee": "swords", "level-magic": 1}, "Spellbook"),
    ],
)
def test_the_kit_follows_the_skills_unless_one_is_chosen(faces, choices, carried):
    cast, draft = hild(faces, 10, 10, 10, 1)
    cast.ana.does("talishar-draft", draft, **choices, **FINISH)
    sheet = cast.sheet(draft)
    assert carried in [thing.name for thing in (*sheet.weapons.values(), *sheet.gear.values())]


@pytest.mark.parametrize(
    ("choices", "caution"),
    [
        ({"kit": "mage's kit"}, "cannot be used without a level in Magic"),
        ({"kit": "sword kit", "level-psionic": 1}, "Psionic has no powers to use"),
        ({"kit": "axe kit"}, "Hand axe rolls only one die without a level in Axes"),
    ],
)
def test_a_kit_that_the_skills_cannot_use_is_pointed_out(faces, choices, caution):
    cast, draft = hild(faces, 10, 10, 10, 1)
    cast.ana.post("talishar-draft", draft, **choices)
    assert caution in cast.ana.read("talishar-draft", draft)


def test_a_terrisi_knight_joins_armed_with_what_the_gold_allows(faces):
    cast = Cast("terrisi")
    faces(*[3, 4] * 8, 2, 3)
    cast.ana.does("terrisi-create", name="Hild")
    draft = cast.named("Hild")
    cast.ana.does("terrisi-draft", draft, "attributes", concept="knight")
    cast.ana.does("terrisi-draft", draft, "cash", verb="finish")
    sheet = cast.sheet(draft)
    # Five gold: three for the sword, since a longsword is six, and two for the jerkin.
    assert [*sheet.weapons, *sheet.armour, sheet.purse.copper] == [
        "short sword",
        "leather jerkin",
        0,
    ]


@pytest.mark.parametrize("way", ["in order", "arranged", "typed"])
def test_every_terrisi_concept_leaves_nothing_to_choose_at_any_wisdom(way):
    with write(Cast("terrisi").rm.member) as action:
        shelves = catalogue.shelves(action.viewer)
    lessons = concepts.Lessons(shelves["skill"], shelves["weapon-skill"], shelves["spell"])
    for concept in concepts.CONCEPTS.values():
        for face in range(1, 7):
            context = RuleContext(TypedDice([face] * 16), TerrisiHouse(creation=way))
            sheet = creation.blank()
            if way != "typed":
                sheet = creation.roll_attributes(context, Actor("a", "A", sheet)).actors["a"].sheet
            sheet = concepts.follow(context, sheet, concept, lessons)
            assert list(creation.unfinished(sheet)) == ["cash"]
