"""Creation as a program would ask for it, with no page to check anything first."""

import pytest

from campaigns.commands import execute
from campaigns.viewer import Viewer
from characters.creation import BeginDraft, ChooseConcept, FinishDraft, SaveChoices, TypeInCharacter
from games.terrisi.creation import FinishSteps, FollowConcept, RollCash
from rules.refusal import Refusal
from tests.cast import Cast

pytestmark = pytest.mark.django_db


def send(person, command):
    return execute(Viewer(person.member), command).value


def refusal(person, command):
    with pytest.raises(Refusal) as caught:
        send(person, command)
    return caught.value.code


def test_a_draft_needs_a_name_and_only_the_rm_begins_an_npc():
    cast = Cast("talishar")
    assert {refusal(cast.ana, BeginDraft(name)) for name in (" ", "\0", "a" * 61)} == {"invalid"}
    assert refusal(cast.ana, BeginDraft("Hild", npc=True)) == "forbidden"
    assert not cast.campaign.characters.exists()


def test_a_player_cannot_choose_what_is_hidden_from_them():
    cast = Cast("talishar")
    key = send(cast.ana, BeginDraft("Hild")).key
    send(cast.ana, ChooseConcept(key, "axe kit"))
    cast.campaign.items.filter(name="Axe kit").update(secret=True)
    assert refusal(cast.ana, ChooseConcept(key, "axe kit")) == "not-found"
    assert refusal(cast.ana, FinishDraft(key)) == "invalid"


def test_only_the_forms_own_fields_are_saved_and_cut_to_length():
    cast = Cast("talishar")
    key = send(cast.ana, BeginDraft("Hild")).key
    draft = send(cast.ana, SaveChoices(key, {"race": ["elf", "x" * 999], "coins": ["999"]}))
    assert draft.choices == {"race": "x" * 200}


def test_a_paper_character_is_checked_and_needs_the_rms_leave():
    cast = Cast("talishar")
    answers = {"name": ["Hild"], "physical": ["9"], "mental": ["9"], "perception": ["9"]}
    assert refusal(cast.ana, TypeInCharacter(answers | {"physical": ["99999"]})) == "invalid"
    assert send(cast.ana, TypeInCharacter(answers | {"kind": ["npc"]})).kind == "player"
    type(cast.campaign).objects.update(players_edit_numbers=False)
    assert refusal(cast.ben, TypeInCharacter(answers)) == "forbidden"


def test_steps_cannot_be_skipped_rolled_again_or_finished_twice():
    cast = Cast("terrisi")
    key = send(cast.ana, BeginDraft("Tam")).key
    assert refusal(cast.ana, FinishDraft(key)) == "not-found"
    send(cast.ana, FollowConcept(key, "archer"))
    assert refusal(cast.ana, RollCash(key)) == "already-rolled"
    send(cast.ana, FinishSteps(key))
    assert refusal(cast.ana, FinishSteps(key)) == "not-found"
