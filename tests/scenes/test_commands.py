"""The scenes' and the chat's commands guard themselves, whatever a form would have offered."""

import pytest

from campaigns.commands import execute
from campaigns.viewer import Viewer
from play.chat.editing import EditMessage
from play.chat.talk import Say
from rules.refusal import Refusal
from scenes.tokens import AddPin, AddTokens, EditToken, MoveToken
from tests.scenes.maps import Sent, lit, make, put


def refusal(person, command):
    with pytest.raises(Refusal) as refused:
        execute(Viewer(person.member), command)
    return refused.value.code


def test_a_player_moves_only_their_own_and_learns_nothing_of_the_unseen(cast):
    rm, scene, unshown = cast.rm, lit(cast.rm), make(cast.rm)
    rm.does("scene-reveal", unshown, shape="all")
    tokens = {
        put(rm, scene, 35, 35, who=cast.mage.key): "forbidden",
        put(rm, scene, 105, 35, label="A trap", hidden="on"): "not-found",
        put(rm, scene, 175, 35, leads_to=f"scene:{unshown.key}"): "not-found",
        put(rm, unshown, 35, 35, who=cast.fighter.key): "not-found",
    }
    for token, code in tokens.items():
        assert refusal(cast.ana, MoveToken(token.scene.key, token.key, 300, 300)) == code
    assert refusal(cast.ana, MoveToken(scene.key, "unknown", 300, 300)) == "not-found"


def test_a_move_in_plain_sight_changes_nothing_else_and_one_into_the_fog_may(cast):
    token = put(cast.rm, scene := lit(cast.rm), 35, 35, who=cast.fighter.key)
    move = MoveToken(scene.key, token.key, 300, 300)
    assert execute(Viewer(cast.ana.member), move).changed == frozenset()
    cast.rm.does("scene-cover", scene, shape="all")
    assert execute(Viewer(cast.ana.member), move).changed is None


def test_adding_a_token_again_neither_moves_nor_shows_it(cast):
    put(cast.rm, scene := lit(cast.rm), 35, 35, who=cast.fighter.key, hidden="on")
    execute(Viewer(cast.rm.member), AddTokens(scene.key, 500, 500, (cast.fighter.key,)))
    assert (Sent(cast.rm).places, Sent(cast.ben).places) == ({"Brann": (35, 35)}, {})


def test_what_a_form_would_not_offer_is_refused(cast):
    rm, scene = cast.rm, lit(cast.rm)
    token = put(rm, scene, 35, 35, who=cast.fighter.key)
    rm.does("say", text="Hush.", to=cast.ben.member.key)
    whisper = cast.last.key
    rm.does("say", text="Hello.")
    for person, command, code in [
        (rm, AddTokens(scene.key, 1, 1, ("unknown",)), "not-found"),
        (rm, AddPin(scene.key, 1, 1, "page:unknown"), "not-found"),
        (rm, EditToken(scene.key, token.key, borrower=rm.member.key), "not-found"),
        (rm, EditToken(scene.key, token.key, label="Another"), "invalid"),
        (rm, MoveToken(scene.key, token.key, float("nan"), 1), "invalid"),
        (cast.ana, Say("Halt", speaker="The guard"), "forbidden"),
        (cast.ana, Say("Halt", voice=cast.mage.key), "not-found"),
        (cast.ana, Say("What?", "private", reply=whisper), "not-found"),
        (cast.ana, Say(" "), "invalid"),
        (cast.ana, EditMessage(whisper, "Mine"), "not-found"),
        (cast.ana, EditMessage(cast.last.key, "Mine"), "forbidden"),
    ]:
        assert refusal(person, command) == code, command
