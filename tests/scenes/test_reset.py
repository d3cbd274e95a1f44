"""A scene goes back to how it was when it was first shown."""

from tests.scenes.maps import Sent, change, make, press_undo, put, reveal


def state(scene):
    scene.refresh_from_db()
    tokens = scene.tokens.values("key", "x", "y", "hidden", "removed")
    return scene.masks, scene.drawing, list(tokens)


def test_a_reset_restores_fog_and_tokens_and_takes_the_party_off(cast):
    rm, scene = cast.rm, make(cast.rm)
    reveal(rm, scene, 0, 0, 200, 200)
    cart, trap = put(rm, scene, 35, 35, label="A cart"), put(rm, scene, 105, 35, label="A trap")
    change(rm, "token", scene, trap, hidden="on")
    prepared = state(scene)
    rm.does("scene-show", scene)
    rm.does("scene-reveal", scene, shape="all")
    rm.does("scene-draw", scene, points="1,1 50,50", colour="red")
    put(rm, scene, 175, 35, who=cast.fighter.key)
    rm.does("token-move", scene, trap, x=500, y=500)
    change(rm, "token", scene, trap, hidden="")
    rm.does("token", scene, cart, verb="remove")
    played = state(scene)

    assert cast.ana.post("scene-reset", scene).status_code == 403
    rm.does("scene-reset", scene)
    assert state(scene) == prepared
    assert Sent(cast.ana).places == {"A cart": (35, 35)}
    assert press_undo(rm, scene) == "Undo resetting the scene"
    assert state(scene) == played

    rm.does("scene-reset", scene)
    rm.does("fight-new", creature="goblin", verb="start")
    assert "Brann" in Sent(cast.ana).places
    assert "End it first" in rm.is_refused("scene-reset", scene)


def test_what_is_changed_after_a_glance_or_a_reset_is_still_preparation(cast):
    rm, scene = cast.rm, make(cast.rm)
    rm.does("scene-show", scene)
    rm.does("scene-put-away")
    for width in (100, 300):
        reveal(rm, scene, 0, 0, width, 100)
        prepared = state(scene)
        rm.does("scene-show", scene)
        rm.does("scene-reveal", scene, shape="all")
        rm.does("scene-put-away")
        for _ in range(2):
            rm.does("scene-reset", scene)
            assert state(scene) == prepared
