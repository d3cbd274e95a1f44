"""Duplicating, deleting and hiding scenes."""

from collections.abc import Sequence

from django.db.models import QuerySet
from msgspec import structs

from campaigns.materials import Material, Were, register, tell_of_copy
from campaigns.models import new_key
from campaigns.viewer import Viewer
from campaigns.writing import Action
from play.combat import plans
from rules.names import name_for_copy
from scenes import hiding, lifecycle
from scenes.models import NAME_LENGTH, Scene

SHOWN, KNOWN = "shown", "known"


@register
class Scenes(Material):
    slug, noun, hides = "scene", "scene", True

    def rows(self, viewer: Viewer) -> QuerySet[Scene]:
        return viewer.campaign.scenes.existing().without_drawing()

    def duplicate(self, action: Action, row: Scene) -> Scene:
        """It shares the picture's file, and so its tiles. Fights prepared on it are copied too."""
        lifecycle.insist_room_for_picture(action, row.size)
        names = self.rows(action.viewer).values_list("name", flat=True)
        copy = lifecycle.new(action, name_for_copy(row.name, names, NAME_LENGTH), row.pyramid)
        copy.picture, copy.size, copy.layout = row.picture.name, row.size, row.layout
        copy.masks, copy.drawing = row.masks, row.drawing
        tokens = list(row.tokens.filter(fight=""))
        keys = {token.key: new_key() for token in tokens}
        if opening := row.opening:
            places = {keys[key]: place for key, place in opening.places.items() if key in keys}
            copy.opening = structs.replace(opening, places=places)
        copy.save()
        for token in tokens:
            token.pk, token.scene, token.key = None, copy, keys[token.key]
        copy.tokens.bulk_create(tokens)
        _copy_fights(action, row, copy)
        return copy

    def delete(self, action: Action, rows: Sequence[Scene]) -> Were:
        were = self.hide(action, rows)
        action.campaign.scenes.filter(key__in=list(were)).update(deleted=True)
        return were

    def undelete(self, action: Action, were: Were) -> None:
        action.campaign.scenes.filter(key__in=list(were)).update(deleted=False)
        self.unhide(action, were)

    def is_hideable(self, row: Scene) -> bool:
        return row.known

    def hide(self, action: Action, rows: Sequence[Scene]) -> Were:
        were = {row.key: SHOWN if row.is_shown else KNOWN if row.known else "" for row in rows}
        if SHOWN in were.values():
            lifecycle.put_on_table(action, None)
        action.campaign.scenes.filter(key__in=list(were)).update(known=False)
        return were

    def unhide(self, action: Action, were: Were) -> None:
        scenes = action.campaign.scenes.existing()
        scenes.filter(key__in=[key for key, was in were.items() if was]).update(known=True)
        shown = scenes.filter(key__in=[key for key, was in were.items() if was == SHOWN]).first()
        # A scene that the RM has shown since stays up.
        if shown and not action.campaign.scene:
            lifecycle.put_on_table(action, shown)
            hiding.hide_combatants(action)


def _copy_fights(action: Action, scene: Scene, copy: Scene) -> None:
    """A plan has one scene, so the copy's creatures need plans of their own."""
    for plan in action.campaign.encounters.plans().filter(key__in=scene.fights):
        copy.fights.append(plans.duplicate(action, plan).key)
    if copy.fights:
        # Each began on the scene of the plan that it was made from.
        scene.tokens.filter(fight__in=copy.fights).update(scene=copy)
        scene.save(update_fields=["fights"])
        copy.save(update_fields=["fights"])
        tell_of_copy(action, scene, copy)
