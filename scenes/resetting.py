"""Putting a scene back as it was prepared, and taking that back."""

from typing import Any

import msgspec

from campaigns.commands import Command, Key
from campaigns.log.changes import as_json
from campaigns.writing import Action
from characters.models.character import PARTY_KINDS
from rules.refusal import Refusal
from scenes import hiding
from scenes.access import scene_for
from scenes.models import Scene, Stroke, Token
from scenes.opening import Opening


class ResetScene(Command, tag="scene.reset"):
    """Fog, lines and tokens go back, and the party's come off. Tokens added since stay put."""

    scene: Key

    def run(self, action: Action) -> Stroke:
        scene = scene_for(action.viewer, self.scene)
        for fight in action.campaign.encounters.unfinished():
            if fight.begun and (fight.key in scene.fights or (fight.is_running and scene.is_shown)):
                raise Refusal(f"“{fight}” is being fought here. End it first.")
        # They are deleted, since a token that is only removed stays out of later fights.
        party = scene.tokens.filter(character__kind__in=PARTY_KINDS, fight="")
        before = {"state": as_json(scene.as_it_is()), "prepared": scene.prepared}
        before["party"] = list(party.values())
        party.delete()
        _arrange(scene, scene.opening or scene.as_it_is())
        if not scene.is_shown:
            scene.opening = None  # Whatever the RM changes before showing it is preparation again.
        scene.save(update_fields=["masks", "drawing", "prepared"])
        hiding.hide_combatants(action)
        return scene.add_stroke(action.member, Stroke.Verb.RESET, reset=before)


def undo(scene: Scene, before: dict[str, Any]) -> None:
    _arrange(scene, msgspec.convert(before["state"], Opening))
    scene.prepared = before["prepared"]
    scene.save(update_fields=["masks", "drawing", "prepared"])
    others = scene.tokens.exclude(fight__in=hiding.other_plans(scene.campaign, ""))
    placed = set(others.values_list("character", flat=True))
    scene.tokens.bulk_create(
        Token(**row) for row in before["party"] if row["character_id"] not in placed
    )


def _arrange(scene: Scene, state: Opening) -> None:
    scene.masks = state.masks
    if state.drawing is not None:
        scene.lines = state.drawing
    tokens = list(scene.tokens.filter(key__in=list(state.places), fight=""))
    for token in tokens:
        place = state.places[token.key]
        token.x, token.y, token.removed = place.x, place.y, place.removed
        token.hidden, token.sneaking = place.hidden, False
    Token.objects.bulk_update(tokens, ["x", "y", "hidden", "sneaking", "removed"])
