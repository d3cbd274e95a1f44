import pytest

from characters.models.character import NOTES_LENGTH

PHYSICAL = {"query": "item=physical"}


def saw(**values):
    """What a form sends along to say what its user was looking at."""
    return {f"initial-{name}": value for name, value in values.items()}


def test_a_sheet_is_for_its_player_and_the_rm(cast):
    for route in ("sheet", "sheet-history", "sheet-xp"):
        codes = [p.get(route, cast.fighter).status_code for p in (cast.ana, cast.rm, cast.ben)]
        assert codes == [200, 200, 404]


def test_an_edit_is_logged_with_who_from_and_to(cast):
    cast.ana.does("sheet-edit", cast.fighter, "purse", coins=40)
    history = cast.rm.read("sheet-history", cast.fighter)
    assert "Coins: 15 → 40" in history
    assert cast.last.author == cast.ana.member
    assert "15 → 40" not in cast.ben.read("table")


def test_edits_to_different_fields_both_hold(cast):
    cast.rm.does("talishar-wound", cast.fighter, where="physical", amount=5)
    stale = {"current": 12, "full": 12, "xp": 30, **saw(current=12, full=12, xp=0)}
    cast.ana.does("sheet-edit", cast.fighter, "attributes", **PHYSICAL, **stale)
    cast.ana.does("sheet-notes", cast.fighter, notes="Mind the step", **saw(notes=""))
    brann = cast.named("Brann")
    physical = brann.sheet.attributes["physical"]
    assert (physical.current, physical.xp, brann.notes) == (7, 30, "Mind the step")


def test_two_new_names_conflict_visibly(cast):
    cast.rm.does("sheet-name", cast.fighter, name="Bran", **saw(name="Brann"))
    said = cast.ana.is_refused("sheet-name", cast.fighter, name="Brand", **saw(name="Brann"))
    assert "Someone changed this to “Bran”" in said
    assert 'value="Brand"' in said


NOTES = "Owes 5\r\nLimps\r\nHates boats"


def write_notes_at_once(cast, theirs, mine):
    cast.rm.does("sheet-notes", cast.fighter, notes=NOTES)
    cast.rm.does("sheet-notes", cast.fighter, notes=theirs)
    return cast.ana.post("sheet-notes", cast.fighter, notes=mine, **saw(notes=NOTES))


@pytest.mark.parametrize(
    ("theirs", "mine", "both"),
    [
        ("Owes 9\nLimps\nHates boats", "Owes 5\nLimps", "Owes 9\nLimps"),
        (f"{NOTES}\nCursed", f"{NOTES}\nRich", "Owes 5\nLimps\nHates boats\nCursed\nRich"),
        ("Cursed", NOTES, "Cursed"),
    ],
)
def test_notes_merge_by_line(cast, theirs, mine, both):
    assert write_notes_at_once(cast, theirs, mine).status_code == 204
    assert cast.named("Brann").notes == both


def test_a_clash_in_the_notes_shows_both_lines_until_it_is_settled(cast):
    theirs = NOTES.replace("5", "9")
    form = write_notes_at_once(cast, theirs, "Paid\nLimps\nHates boats\nRich").context["form"]
    marked = form["notes"].value()
    assert marked.splitlines()[:4] == ["⟦ Your version ⟧", "Paid", "⟦ Their version ⟧", "Owes 9"]
    assert marked.endswith("Limps\nHates boats\nRich")
    seen = saw(notes=form.seen("notes"))
    assert "without the ⟦" in cast.ana.is_refused("sheet-notes", cast.fighter, notes=marked, **seen)
    cast.ana.does("sheet-notes", cast.fighter, notes="Paid 9", **seen)
    assert cast.named("Brann").notes == "Paid 9"


def test_notes_that_are_too_long_together_are_both_kept_to_shorten(cast):
    theirs, mine = (letter * (NOTES_LENGTH // 2) for letter in "ab")
    form = write_notes_at_once(cast, f"{NOTES}\n{theirs}", f"{NOTES}\n{mine}").context["form"]
    assert "together they are over" in form.errors["notes"][0]
    assert form["notes"].value().endswith(f"{theirs}\n{mine}")


def test_things_are_added_from_the_catalogue_or_made_up_and_removed(cast):
    cast.ana.does("sheet-add", cast.fighter, "weapons", item="longsword")
    cast.ana.does("sheet-edit", cast.fighter, "gear", name="Lucky 1/2 coin", quantity=1)
    cast.ana.does("sheet-edit", cast.fighter, "weapons", query="item=short sword", verb="remove")
    sheet = cast.sheet(cast.fighter)
    assert list(sheet.weapons) == ["longsword"]
    assert "lucky 1/2 coin" in sheet.gear


def test_the_rm_can_stop_players_editing_their_numbers(cast):
    cast.rm.does("settings", name="The Salt Road")
    assert cast.ana.post("sheet-edit", cast.fighter, "purse", coins=999).status_code == 403
    cast.ana.does("sheet-name", cast.fighter, name="Brann the Bold")
    cast.rm.does("sheet-edit", cast.fighter, "purse", coins=1)
    assert cast.named("Brann the Bold").sheet.purse.coins == 1


def test_a_character_is_lent_and_then_handed_over(cast, faces):
    ana, ben = cast.ana.member.key, cast.ben.member.key
    cast.rm.does("sheet-holders", cast.fighter, player=ana, borrower=ben)
    faces(1)
    cast.ben.does("talishar-check", cast.fighter, track="skill:climbing")
    assert cast.ben.post("sheet-retire", cast.fighter).status_code == 403
    cast.ana.does("sheet-holders", cast.fighter, player=ben, borrower="")
    assert cast.ana.get("sheet", cast.fighter).status_code == 404


def test_a_retired_character_returns_only_if_the_party_has_room(cast, monkeypatch):
    cast.ana.does("sheet-retire", cast.fighter)
    retirement, party = cast.campaign.entries.latest("number"), cast.campaign.characters.party()
    monkeypatch.setattr("characters.models.character.MAX_CHARACTERS", party.count())
    returning = {"return": ""}
    assert "in play already" in cast.ana.is_refused("sheet-retire", cast.fighter, **returning)
    assert "in play already" in cast.rm.is_refused("undo", retirement)

    cast.rm.does("sheet-retire", cast.mage)
    cast.ana.does("sheet-retire", cast.fighter, **returning)
    assert party.filter(key=cast.fighter.key).exists()


def test_a_retired_character_leaves_the_party_and_keeps_its_history(cast):
    cast.ana.does("sheet-retire", cast.fighter)
    assert f"figure-{cast.fighter.key}" not in cast.ben.read("table")
    assert "Brann joins the party" in cast.ana.read("sheet-history", cast.fighter)
