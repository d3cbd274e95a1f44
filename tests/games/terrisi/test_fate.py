import pytest


def deed(cast, kind, points, **more):
    cast.rm.does("terrisi-deed", who=cast.mystic.key, deed=kind, points=points, **more)


def fate(cast):
    return cast.sheet(cast.mystic).fate


def set_fate(cast, points):
    cast.rm.does("sheet-edit", cast.mystic, "fate", points=points, good_deeds=0, overrule="")


@pytest.mark.parametrize(("typed", "evil"), [("7 6", False), ("7 7", True)])
def test_with_38_left_76_passes_and_77_fails(cast, typed, evil):
    set_fate(cast, 40)
    assert "76.0%" in cast.rm.read("terrisi-deed", who=cast.mystic.key, deed="evil", points=2)
    deed(cast, "evil", 2, faces=typed)
    assert (fate(cast).points, fate(cast).evil) == (38, evil)


def test_the_evil_earn_no_xp_until_they_turn_back_and_the_table_is_not_told(cast, faces):
    both = [cast.warrior.key, cast.mystic.key]
    deed(cast, "evil", 1, faces="0 0")
    cast.rm.does("terrisi-xp", amount=10, who=both)
    assert [cast.sheet(c).experience.xp for c in (cast.warrior, cast.mystic)] == [10, 0]
    assert "Turned evil" in cast.ben.read("table")
    assert "turned evil" not in cast.ana.read("table").lower()
    assert "no fate roll on offer" in cast.ben.is_refused("terrisi-fate-roll", cast.mystic)

    before = cast.ana.get("updates").content
    cast.rm.does("terrisi-fate-offer", cast.mystic)
    faces(1, 1)
    cast.ben.does("terrisi-fate-roll", cast.mystic)
    assert cast.ana.get("updates").content == before
    cast.rm.does("terrisi-xp", amount=10, who=cast.mystic.key)
    assert cast.sheet(cast.mystic).experience.xp == 10


def test_good_deeds_and_risking_one_s_life_stop_at_50(cast):
    set_fate(cast, 48)
    deed(cast, "good", 9)
    assert fate(cast).points == 48
    deed(cast, "good", 1, words="feeds a beggar", private="on")
    assert fate(cast).points == 49
    assert "beggar" not in cast.ana.read("table")
    deed(cast, "risk", 3)
    assert fate(cast).points == 50


def test_a_cursed_item_costs_a_point_when_will_fails(cast, faces):
    cast.ben.does("sheet-add", cast.mystic, "gear", item="black mirror")
    assert "30.6%" in cast.ben.read("terrisi-curse", cast.mystic, item="black mirror")
    faces(5, 5, 1, 1)
    cast.ben.does("terrisi-curse", cast.mystic, query="item=black mirror")
    assert fate(cast).points == 49


def test_with_no_fate_left_the_gm_reprieves_or_retires_a_demon_spawn(cast):
    set_fate(cast, 2)
    deed(cast, "evil", 5)
    assert "has no fate left" in cast.rm.read("table")
    cast.rm.does("terrisi-ruling", cast.mystic, ruling="reprieved")
    deed(cast, "evil", 1)
    cast.rm.does("terrisi-ruling", cast.mystic, ruling="demon")
    assert (cast.named("Issik").status, cast.sheet(cast.mystic).demon_spawn) == ("retired", True)


def test_a_player_cannot_write_fate_back(cast):
    set_fate(cast, 10)
    assert "only by deeds" in cast.ben.is_refused(
        "sheet-edit", cast.mystic, "fate", points=50, good_deeds=0, overrule=""
    )
    assert cast.ben.post("terrisi-deed", who=cast.mystic.key, deed="risk").status_code == 403
