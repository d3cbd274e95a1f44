"""The map's own Undo."""

import pytest

from campaigns.models import Member
from tests.journal.desk import write
from tests.scenes.maps import Sent, change, lit, make, press_undo, put, reveal


def test_it_names_each_change_and_takes_them_back_last_first(cast):
    rm, scene = cast.rm, make(cast.rm)
    rm.does("scene-show", scene)
    rm.does("fight-new", creature="goblin", number=2)
    fight, well = cast.campaign.encounters.get(), f"page:{write(rm, 'The well').key}"

    def cart():
        return scene.tokens.get(label__contains="cart")

    def everything():
        stored = cast.campaign.scenes.get()
        return Sent(rm).ground, Sent(rm).places, Sent(rm).rows, stored.fights

    steps = {
        "revealing an area": lambda: reveal(rm, scene, 0, 0, 900, 900),
        "adding A cart": lambda: change(rm, "token-new", scene, label="A cart"),
        "moving A cart": lambda: rm.does("token-move", scene, cart(), x=35, y=35),
        "changing A big cart": lambda: change(
            rm, "token", scene, cart(), label="A big cart", size=2, borrower=cast.ana.member.key
        ),
        "hiding A big cart": lambda: change(rm, "token", scene, cart(), hidden="on"),
        "showing A big cart": lambda: change(rm, "token", scene, cart(), hidden=""),
        "removing A big cart": lambda: rm.does("token", scene, cart(), verb="remove"),
        "adding The well": lambda: rm.does("pin-new", scene, leads_to=well),
        "adding 4 tokens": lambda: change(rm, "token-new", scene, who="party", fight=fight.key),
        "changing the grid": lambda: rm.does(
            "scene-grid", scene, kind="rows", cell=99, x=0, y=0, scale=1
        ),
    }
    states = []
    for step in steps.values():
        states.append(everything())
        step()
    for words in reversed(steps):
        assert press_undo(rm, scene) == f"Undo {words}"
        assert everything() == states.pop()
    assert Sent(rm).undo[0] == "Nothing to undo"
    assert "scene-undo" not in Sent(cast.ana).panels


def test_it_takes_nothing_but_what_it_named(cast):
    scene = lit(cast.rm)
    token = put(cast.rm, scene, 35, 35, label="A cart")
    _, offered = Sent(cast.rm).undo
    cast.rm.does("token-move", scene, token, x=175, y=35)
    assert "again to undo moving A cart" in cast.rm.is_refused("scene-undo", scene, stroke=offered)
    assert Sent(cast.ana).places == {"A cart": (175, 35)}


def test_it_passes_over_players_moves_and_tokens_that_have_gone(cast):
    scene = lit(cast.rm)
    cast.rm.does("fight-new", creature="goblin", verb="start")
    cast.rm.does("scene-cover", scene, x=900, y=900, width=9, height=9)
    cast.rm.does("token-move", scene, cast.named("Goblin").tokens.get(), x=35, y=35)
    cast.ana.does("token-move", scene, cast.fighter.tokens.get(), x=105, y=35)
    assert Sent(cast.rm).undo[0] == "Undo moving Goblin"
    cast.rm.does("fight-end", cast.fight)
    assert Sent(cast.rm).undo[0] == "Undo covering an area"


def test_each_rm_undoes_their_own_but_fog_goes_in_order(cast):
    Member.objects.filter(pk=cast.ben.member.pk).update(is_rm=True)
    cast.rm.does("scene-show", scene := make(cast.rm))
    cast.rm.does("scene-reveal", scene, shape="all")
    cast.rm.does("token-new", scene, label="A cart")
    cast.ben.does("scene-cover", scene, shape="all")
    cast.ben.does("token-new", scene, label="A mule")
    said = [press_undo(cast.rm, scene) for _ in range(2)]
    assert said == ["Undo adding A cart", "Undo covering an area by Ben"]
    assert list(Sent(cast.ana).places) == ["A mule"]


@pytest.mark.parametrize("play", ["shown", "opened", "fight", "fight elsewhere", "end undone"])
def test_it_does_not_reach_back_into_preparation(cast, play):
    Member.objects.filter(pk=cast.ben.member.pk).update(is_rm=True)
    rm, co_rm, scene = cast.rm, cast.ben, make(cast.rm)
    giant = cast.add(rm, "Kiln giant", cast.sheet(cast.fighter), npc=True)
    rm.does("scene-reveal", scene, shape="all")
    co_rm.does("token-new", scene, who=giant.key)
    if play not in ("shown", "opened"):
        rm.does("scene-show", scene)
    if play == "end undone":
        rm.does("fight-new", creature="goblin", others=giant.key, verb="start")
        rm.does("fight-end", cast.fight)
    ended = cast.last
    change(co_rm, "token", scene, giant.tokens.get(), hidden="on")
    if play == "shown":
        rm.does("scene-show", scene)
    elif play == "opened":
        change(rm, "scene-edit", scene, known="on")
    elif play == "end undone":
        change(rm, "undo", ended)
    else:
        if play == "fight elsewhere":
            lit(rm)
        rm.does("fight-new", creature="goblin", others=giant.key, verb="start", hidden="on")
    page = {"page": f"scene:{scene.key}"}
    assert "hiding" not in Sent(co_rm, **page).undo[0]
    if play != "fight elsewhere":
        assert Sent(co_rm, **page).undo[0] == Sent(rm, **page).undo[0] == "Nothing to undo"
        assert "nothing to undo" in co_rm.is_refused("scene-undo", scene, stroke="")
        assert "Kiln giant" not in Sent(cast.ana, **page).places
