import pytest

from campaigns.models import Campaign


def test_a_pool_shows_its_odds_and_counts_its_hits(cast, faces):
    terms = {"what": "weapon_skill", "target": 4, "needed": 2}
    page = cast.ana.read("terrisi-check", cast.warrior, **terms)
    assert "50.0%" in page
    assert "Supplied by us" in page
    faces(4, 3, 6)
    cast.ana.does("terrisi-check", cast.warrior, **terms)
    assert cast.last.report.verdict == "Success"
    cast.rm.does("overrule", cast.last, result="Failure")
    assert "Failure." in cast.ben.read("table")


@pytest.mark.parametrize(
    ("typed", "verdict"), [("4 6", "Success"), ("4 7", "Failure"), ("0 0", "Failure")]
)
def test_a_skill_with_typed_percentile_dice(cast, typed, verdict):
    Campaign.objects.update(typed_dice=True)
    cast.ana.does("terrisi-check", cast.warrior, what="skill:climbing", faces=typed)
    assert cast.last.report.verdict == verdict


def test_a_called_roll_suits_those_without_the_skill(cast, faces):
    cast.rm.does("call", what="skill:stealth", modifier=20, who=cast.mystic.key)
    assert "20 or under · <b>20.0%" in cast.ben.read("table")
    faces(2, 10)
    cast.ben.does("call-answer", cast.campaign.calls.get())
    assert cast.last.report.title == "Issik rolls Stealth, untrained"
    assert cast.last.report.verdict == "Success"


def test_a_secret_roll_reaches_no_player(cast, faces):
    before = cast.ben.get("updates").content
    faces(1, 1, 1)
    cast.rm.does("call", what="wisdom", who=cast.mystic.key, verb="secret")
    assert cast.ben.get("updates").content == before


def test_a_secret_fate_roll_turns_nobody_until_it_is_revealed(cast, faces):
    faces(1, 1)
    cast.rm.does("terrisi-deed", who=cast.mystic.key, deed="evil", points=5)
    before = cast.ben.get("updates").content
    faces(9, 9)
    cast.rm.does("call", what="fate", who=cast.mystic.key, verb="secret")
    assert cast.ben.get("updates").content == before
    cast.rm.does("reveal", cast.last)
    assert cast.sheet(cast.mystic).fate.evil


def test_casting_and_learning(cast, faces):
    faces(1, 2, 4)
    cast.ben.does("terrisi-cast", cast.mystic, query="spell=kindle")
    assert cast.last.report.verdict == "Cast"
    assert "no spells unless" in cast.ana.is_refused("terrisi-learn", cast.warrior, spell="kindle")
    cast.rm.does("terrisi-allow-spells", cast.warrior)
    assert "90.0% chance" in cast.ana.read("terrisi-learn", cast.warrior, spell="wake the dead")
    faces(9, 10)
    cast.ana.does("terrisi-learn", cast.warrior, spell="wake the dead")
    assert cast.sheet(cast.warrior).fate.points == 45


def test_the_sheet_s_add_button_is_no_way_round_a_guild_or_the_cost_of_evil(cast):
    cast.rm.does("item-new", "spell", name="Lamplight", target=4, fate=0, guild="The Ninth Lamp")
    for spell, reason in (("lamplight", "one guild"), ("wither", "is evil")):
        assert reason in cast.ben.is_refused("sheet-add", cast.mystic, "spells", item=spell)


def test_a_harmful_spell_lists_the_chest_once_and_has_it_chosen(cast):
    cast.rm.does("terrisi-learn", cast.mystic, spell="wither", overrule="")
    form = cast.ben.get("terrisi-cast", cast.mystic, spell="wither").context["form"]
    labels = [label.lower() for _, label in form.fields["where"].choices]
    assert (sum("chest" in label for label in labels), form["where"].value()) == (1, "chest")
