import pytest
from msgspec import structs

from rules.talishar.house import House
from talishar_site.benchmark.sweep.forms import Filled
from tests.cast import Cast

CHOICES = {"race": "dwarf", "melee": "axes", "language": "dwarven (spoken)", "kit": "axe kit"}


@pytest.fixture
def cast(db):
    return Cast("talishar")


@pytest.fixture
def draft(cast, faces):
    faces(2, 14, 9, 3)
    cast.ana.does("talishar-create", name="Hild")
    return cast.named("Hild")


def test_the_dice_fall_once_and_in_public(cast, draft):
    assert "Hild is rolled up" in cast.ben.read("table")
    again = cast.ana.post("talishar-create", name="Second try")
    assert again.url == draft.get_absolute_url()
    assert cast.campaign.characters.count() == 1


def test_a_low_roll_is_explained_and_only_the_rm_grants_another(cast, draft, faces):
    assert "2 damage knocks you out" in cast.ana.read("talishar-draft", draft)
    assert cast.ana.post("talishar-reroll", draft).status_code == 403
    faces(11, 12, 13, 1)
    cast.rm.does("talishar-reroll", draft)
    assert cast.sheet(draft).attributes["physical"].full == 11


def test_choices_outlive_the_tab(cast, draft):
    cast.ana.post("talishar-draft", draft, **CHOICES, **{"level-climbing": "2"})
    page = cast.ana.read("talishar-draft", draft)
    assert Filled(page).values["race"] == ["dwarf"]
    assert "<b>1</b> still to spend" in page


def test_finishing_takes_every_free_level_and_allows_a_skill_of_ones_own(cast, draft):
    form = {**CHOICES, "level-axes": "2", "finish": "yes"}
    assert "1 free level to spend" in cast.ana.is_refused("talishar-draft", draft, **form)
    cast.ana.does("talishar-draft", draft, **form, **{"own-0": "Brewing", "own-0-level": "1"})
    sheet = cast.sheet(draft)
    levels = {skill.name: skill.level for skill in sheet.skills.values()}
    assert levels == {"Axes": 3, "Defense": 1, "Dwarven (spoken)": 1, "Brewing": 1}
    assert "Axes 3, level 2 weapon: <b>2 dice</b>" in cast.ana.read("sheet", draft)


def test_rolls_can_be_arranged_if_the_house_allows(cast, faces):
    cast.rm.does("house-rules", **structs.asdict(House(creation="arranged")))
    faces(2, 14, 9, 1)
    cast.ana.does("talishar-create", name="Hild")
    draft, form = cast.named("Hild"), {**CHOICES, "race": "human", "level-axes": "1", "finish": "y"}
    twice = {"physical": 14, "mental": 14, "perception": 2}
    assert "each of the three rolls once" in cast.ana.is_refused(
        "talishar-draft", draft, **form, **twice
    )
    cast.ana.does("talishar-draft", draft, **form, **twice | {"mental": 9})
    assert cast.sheet(draft).attributes["physical"].full == 14


def test_a_paper_character_is_typed_in_whole(cast):
    numbers = {"physical": 15, "physical-current": 9, "mental": 8, "perception": 11, "coins": 40}
    skills = {"level-swords": 5, "xp-swords": 120}
    things = {"weapon": "longsword", "other_gear": "Rope\n\nA dented helm", "notes": "Limps."}
    cast.ana.does("talishar-paper", name="Old Wat", **numbers, **skills, **things)
    wat = cast.named("Old Wat")
    assert (wat.sheet.attributes["physical"].current, wat.sheet.skills["swords"].xp) == (9, 120)
    assert (set(wat.sheet.gear), wat.notes) == ({"rope", "a dented helm"}, "Limps.")


def test_paper_gear_is_counted_as_it_is_written(cast):
    numbers = {"physical": 10, "mental": 10, "perception": 10}
    lines = "Rations\n2 torches\nArrows (12)\nChalk x3\n10 foot pole"
    cast.ana.does("talishar-paper", name="Wat", other_gear=lines, **numbers)
    carried = {gear.name: gear.quantity for gear in cast.named("Wat").sheet.gear.values()}
    assert carried == {"Rations": 1, "Torch": 2, "Arrows": 12, "Chalk": 3, "10 foot pole": 1}


def test_no_xp_on_paper_is_dropped(cast):
    typed = {"name": "Wat", "physical": 10, "mental": 10, "perception": 10}
    assert "needs a level" in cast.ana.is_refused("talishar-paper", **typed, **{"xp-swords": 40})
    cast.ana.does(
        "talishar-paper", **typed, **{"own-0": "Juggling", "own-0-level": 2, "own-0-xp": 40}
    )
    assert [skill.xp for skill in cast.named("Wat").sheet.skills.values()] == [40]


def test_an_npc_is_kept_from_the_players(cast):
    numbers = {"physical": 10, "mental": 10, "perception": 10}
    cast.rm.does("talishar-paper", name="The miller", kind="npc", **numbers)
    assert "The miller" in cast.rm.read("roster")
    assert "miller" not in cast.ana.read("roster") + cast.ana.read("table")


def test_a_draft_keeps_its_levels_in_a_skill_that_is_renamed(cast, draft):
    cast.ana.post("talishar-draft", draft, **CHOICES, **{"level-climbing": "3"})
    climbing = cast.campaign.items.get(kind="skill", name="Climbing")
    cast.rm.does("item-edit", "skill", climbing, **climbing.data | {"name": "Scaling", "cap": ""})
    page = Filled(cast.ana.read("talishar-draft", draft))
    cast.ana.does("talishar-draft", draft, **page.values | {"finish": "yes"})
    scaling = cast.sheet(draft).skills["climbing"]
    assert (scaling.name, scaling.level) == ("Scaling", 3)


def test_skills_whose_names_are_nearly_alike_have_a_box_each(cast, draft):
    for name in ("Sea lore", "Sea_lore"):
        cast.rm.does("item-new", "skill", name=name, attribute="mental", role="other")
    levels = {"level-sea%20lore": "1", "level-sea_lore": "2"}
    page = cast.ana.read("talishar-draft", draft)
    assert [page.count(f'name="{box}"') for box in levels] == [1, 1]
    cast.ana.does("talishar-draft", draft, **CHOICES, **levels, finish="yes")
    skills = cast.sheet(draft).skills
    assert (skills["sea lore"].level, skills["sea_lore"].level) == (1, 2)
