import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from common.merging import merge
from tests.journal.desk import Editor, write


@pytest.fixture
def editors(cast):
    page = write(cast.rm, "Notes", "One\r\nTwo\r\nThree", shared="on")
    return page, Editor(cast.rm, page), Editor(cast.ana, page)


def test_edits_to_different_lines_and_fields_both_hold(editors):
    page, rm, ana = editors
    assert rm.save(title="Plans", body="First\nTwo\nThree")
    assert ana.save(kind="quest", body="One\nTwo\nThird")
    assert (page.title, page.kind, page.body) == ("Plans", "quest", "First\nTwo\nThird")


def test_two_notes_added_at_the_end_both_hold(editors):
    page, rm, ana = editors
    assert rm.save(body=rm.text() + "\nRae's")
    assert ana.save(body=ana.text() + "\nAna's")
    assert page.body == "One\nTwo\nThree\nRae's\nAna's"


def test_the_second_to_change_a_line_gets_both_versions_and_chooses(editors):
    page, rm, ana = editors
    assert rm.save(body="One\nRae's\nThree\nFour")
    assert not ana.save(body="One\nAna's\nThree")
    lines = [line for line in ana.text().split("\n") if "⟦" not in line]
    assert lines == ["One", "Ana's", "Rae's", "Three", "Four"]
    assert not ana.save()
    assert ana.save(body="One\nBoth\nThree\nFour")
    assert page.body == "One\nBoth\nThree\nFour"


def test_an_editor_left_open_does_not_reveal_a_page_again(cast):
    ana, ben = cast.ana.member.key, cast.ben.member.key
    page = write(cast.rm, "Notes", audience="private", readers=[ana, ben])
    stale = Editor(cast.rm, page)
    assert Editor(cast.rm, page).save(readers=[ana], audience="secret")
    assert stale.save(body="More")
    assert (page.audience, page.readers) == ("secret", [ana])


def test_chosen_readers_survive_a_refusal(cast):
    editor = Editor(cast.rm, page := write(cast.rm, "Notes", audience="private"))
    assert not editor.save(title="", readers=[cast.ana.member.key])
    assert editor.save(title="Notes")
    assert page.readers == [cast.ana.member.key]


STEPS = st.lists(st.sampled_from(["keep", "keep", "drop", "change", "add"]), min_size=8, max_size=8)


def edited(steps, who):
    lines = []
    for n, step in enumerate(steps):
        lines += [f"base {n}"] * (step in ("keep", "add"))
        lines += [f"{who} {n}"] * (step in ("change", "add"))
    return lines


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(STEPS, STEPS)
def test_a_merge_loses_no_line_that_either_wrote_or_both_kept(my_steps, their_steps):
    base, mine, theirs = edited(["keep"] * 8, ""), edited(my_steps, "a"), edited(their_steps, "b")
    merged = merge(*("\n".join(lines) for lines in (base, mine, theirs)))
    wanted = ({*mine, *theirs} - {*base}) | ({*mine} & {*theirs})
    lines = merged.marked().splitlines()
    assert wanted <= set(lines)
    assert merged.clashed or sorted(lines) == sorted(wanted)


@pytest.mark.parametrize("theirs", ["One\nTwo\nThree\nAna's", "Ana's"])
def test_going_back_and_saving_again_loses_nobodys_text(editors, theirs):
    page, rm, ana = editors
    assert rm.save(body="First\nTwo\nThree")
    ana = Editor(ana.person, page)
    assert ana.save(body=theirs.replace("One", "First"))
    rm.save(body="Foremost\nTwo\nThree")
    page.refresh_from_db()
    assert "Ana's" in page.body
    assert "Ana's" in rm.person.read("page-revisions", page)
