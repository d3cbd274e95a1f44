import pytest

from campaigns.models import Campaign

FOUR_SKILLS = {f"level-{key}": 100 for key in ("climbing", "cooking", "history", "riding")}


@pytest.fixture
def draft(cast, faces):
    """Str 2, BS 12, Dex 12, Wis 2 and 7 in the rest."""
    faces(1, 1, 6, 6, 3, 4, 3, 4, 6, 6, 3, 4, 1, 1, 3, 4)
    cast.ana.does("terrisi-create", name="Aelis")
    return cast.named("Aelis")


def choose(person, draft, step, **choices):
    """The step that comes next."""
    response = person.does("terrisi-draft", draft, step, **{"verb": "next"} | choices)
    return response.url.split("/")[-2]


def refused(person, draft, step, **choices):
    return person.is_refused("terrisi-draft", draft, step, **{"verb": "next"} | choices)


def test_step_by_step(cast, draft, faces):
    assert choose(cast.ana, draft, "attributes") == "race"
    assert choose(cast.ana, draft, "race", race="elashini") == "class"
    scores = cast.sheet(draft).attributes
    assert (scores.strength, scores.bow_skill, scores.dexterity) == (1, 13, 13)
    assert "Enemies hit on</span><b>6+" in cast.ana.read("terrisi-draft", draft, "class")
    mage = {"class": "elashini/elashini mage", "occupation": "Fletcher"}
    assert choose(cast.ana, draft, "class", **mage) == "skills"

    juggling = {"own-0": "Juggling", "own-0-level": 30}
    assert "30 percentage points more" in refused(
        cast.ana, draft, "skills", **FOUR_SKILLS | juggling
    )
    choose(cast.ana, draft, "skills", **FOUR_SKILLS | juggling | {"level-riding": 70})
    assert 'value="Juggling"' in cast.ana.read("terrisi-draft", draft, "skills")
    assert choose(cast.ana, draft, "weapon-skills", others="Slings") == "spells"
    assert choose(cast.ana, draft, "spells", spells="wither") == "cash"

    assert "Roll for starting cash" in refused(cast.ana, draft, "cash", verb="finish")
    faces(4, 5)
    choose(cast.ana, draft, "cash", verb="roll")
    assert "has been rolled" in refused(cast.ana, draft, "cash", verb="roll")
    assert cast.named("Aelis").status == "draft"
    faces(5, 5)  # The evil spell forces a fate roll.
    choose(cast.ana, draft, "cash", verb="finish")
    sheet = cast.sheet(draft)
    assert cast.named("Aelis").status == "active"
    assert (sheet.purse.coins.gold, sheet.fate.points, sheet.skills["juggling"].percent) == (
        9,
        49,
        30,
    )
    assert "Wither" not in cast.ben.read("table")


def test_a_tab_takes_a_steps_changes_or_keeps_them_and_says_why_not(cast, draft):
    tab = cast.ana.url("terrisi-draft", draft, "class")
    assert cast.ana.does("terrisi-draft", draft, "race", race="elashini", then=tab).url == tab
    assert cast.sheet(draft).attributes.bow_skill == 13
    cast.ana.does("terrisi-draft", draft, "skills", then=tab, **{"own-0": "Juggling"})
    assert "does not count yet" in cast.ana.read("terrisi-draft", draft, "class")
    assert 'value="Juggling"' in cast.ana.read("terrisi-draft", draft, "skills")


def test_a_reload_neither_rolls_again_nor_loses_typing(cast, draft):
    rolls = cast.sheet(draft).draft.rolls
    assert cast.ana.post("terrisi-create", name="Another").url == draft.get_absolute_url()
    choose(cast.ana, draft, "race", race="dalthwin")
    typed = cast.ana.post("terrisi-draft", draft, "skills", **{"level-mining": 85})
    assert b"315 percentage points left" in typed.content
    cast.ana.post("terrisi-draft", draft, "weapon-skills", others="Slings")
    assert 'value="85"' in cast.ana.read("terrisi-draft", draft, "skills")
    assert cast.ana.get("terrisi-draft", draft).url.endswith("/class/")
    assert cast.sheet(draft).draft.rolls == rolls
    assert cast.ben.get("terrisi-draft", draft, "skills").status_code == 404


def test_a_starred_class_waits_for_the_gm_and_starts_richer(cast, draft, faces):
    choose(cast.ana, draft, "race", race="dal-thri")
    assert "must name a guild" in refused(cast.ana, draft, "class", **{"class": "dal-thri/mage"})
    choose(cast.ana, draft, "class", **{"class": "dal-thri/warlord"})
    choose(cast.ana, draft, "skills", **FOUR_SKILLS)
    assert choose(cast.ana, draft, "weapon-skills", weapon_skills="axes") == "cash"
    faces(1, 2)
    choose(cast.ana, draft, "cash", verb="roll")
    assert "waits for the GM" in refused(cast.ana, draft, "cash", verb="finish")
    assert "asks to play the Dal-Thri Warlord" in cast.rm.read("table")
    assert cast.ana.post("terrisi-draft-ruling", draft, ruling="allow").status_code == 403
    cast.rm.does("terrisi-draft-ruling", draft, ruling="allow")
    choose(cast.ana, draft, "cash", verb="finish")
    assert cast.sheet(draft).purse.coins.gold == 48


def test_the_gm_grants_a_re_roll_and_spells(cast, draft, faces):
    faces(*[4] * 16)
    cast.rm.does("terrisi-draft-ruling", draft, ruling="reroll")
    cast.rm.does("terrisi-draft-ruling", draft, ruling="spells")
    choose(cast.ana, draft, "race", race="dal-thri")
    assert "4 spells left" in cast.ana.read("terrisi-draft", draft, "spells")


def test_arranged_attributes_use_each_roll_once(cast, faces):
    Campaign.objects.update(house_rules={"creation": "arranged"})
    faces(6, 6, *[3] * 14)
    cast.ana.does("terrisi-create", name="Aelis")
    draft = cast.named("Aelis")
    assert "each of the eight rolls once" in refused(cast.ana, draft, "attributes", luck=12)
    choose(cast.ana, draft, "attributes", strength=6, luck=12)
    assert cast.sheet(draft).attributes.luck == 12


def test_typed_attributes_take_no_dice(cast, faces):
    Campaign.objects.update(house_rules={"creation": "typed"})
    faces()
    cast.ana.does("terrisi-create", name="Aelis")
    choose(cast.ana, cast.named("Aelis"), "attributes", wisdom=13)
    assert cast.named("Aelis").sheet.attributes.wisdom == 13


PAPER = {
    "name": "Old Tam",
    "character_class": "skilliak/spell crafter",
    **dict.fromkeys(("strength", "bow_skill", "weapon_skill", "toughness"), 8),
    **dict.fromkeys(("dexterity", "will_power", "wisdom", "luck"), 6),
}


def test_a_paper_character(cast):
    assert "only 6 wounds" in cast.ana.is_refused("terrisi-paper", head=7, **PAPER)
    rest = {"spells": "wither", "points": 41, "evil": "on", "head": 2, "silver": 45, "xp": 300}
    cast.ana.does("terrisi-paper", **PAPER, **rest, **{"level-stealth": 55, "armour": "shield"})
    sheet = cast.named("Old Tam").sheet
    assert (sheet.attributes.dexterity, sheet.wounds_left("head")) == (6, 4)
    assert (sheet.fate.points, sheet.fate.evil, list(sheet.spells)) == (41, True, ["wither"])
    assert (str(sheet.purse.coins), sheet.protection("left_arm")) == ("1 gold and 15 silver", 2)


def test_only_the_gm_types_in_what_needs_consent(cast):
    lord = PAPER | {"character_class": "dalthwin/lord", "spells": "kindle"}
    assert "GM's consent" in cast.ana.is_refused("terrisi-paper", **lord)
    cast.rm.does("terrisi-paper", kind="player", **lord)
    sheet = cast.named("Old Tam").sheet
    assert (sheet.awaits_consent, sheet.caster) == (False, True)


def test_a_player_who_has_moved_on_is_told_that_their_class_is_declined(cast):
    cast.ana.does("terrisi-create", name="Newt")
    draft = cast.named("Newt")
    cast.ana.does("terrisi-draft", draft, "race", race="dalthwin", verb="next")
    cast.ana.does("terrisi-draft", draft, "class", verb="next", **{"class": "dalthwin/lord"})
    assert "HX-Trigger" not in cast.ana.get("draft-watch", draft)
    cast.rm.does("terrisi-draft-ruling", draft, ruling="decline")
    assert "Declined" in cast.ana.get("draft-watch", draft)["HX-Trigger"]
    assert "The GM has declined the" in cast.ana.read("terrisi-draft", draft, "skills")
