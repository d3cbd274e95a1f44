from django.urls import URLPattern, URLResolver, include, path

from campaigns.command_views import button
from scenes import tools
from scenes.lifecycle import PutSceneAway
from scenes.tokens import MoveToken
from scenes.undo import UndoStroke
from scenes.views import scenes, tiles, tokens
from scenes.views.tools import read_grid, read_points, tool

of_scene = [
    path("", scenes.scene, name="scene"),
    path("show/", scenes.show, name="scene-show"),
    path("edit/", scenes.edit, name="scene-edit"),
    path("delete/", scenes.delete, name="scene-delete"),
    path("reset/", scenes.reset, name="scene-reset"),
    path("reset/<slug:stroke>/undo/", tool(UndoStroke), name="scene-unreset"),
    path("restore/", scenes.restore, name="scene-restore"),
    path("destroy/", scenes.destroy, name="scene-destroy"),
    path("tiles/<int:z>/<int:x>/<int:y>.webp", tiles.picture, name="scene-tile"),
    path("fog/<int:z>/<int:x>/<int:y>.png", tiles.veil, name="scene-veil"),
    path("reveal/", tool(tools.PaintFog, read_points), {"revealing": True}, name="scene-reveal"),
    path("cover/", tool(tools.PaintFog, read_points), {"revealing": False}, name="scene-cover"),
    path("draw/", tool(tools.DrawLine, read_points), name="scene-draw"),
    path("erase/", tool(tools.EraseLines), name="scene-erase"),
    path("undo/", tool(UndoStroke), name="scene-undo"),
    path("grid/", tool(tools.SetGrid, read_grid), name="scene-grid"),
    path("ping/", tool(tools.Ping), name="scene-ping"),
    path("look/", tool(tools.BringEveryoneHere), name="scene-look"),
    path("pins/new/", tokens.pin, name="pin-new"),
    path("tokens/new/", tokens.add, name="token-new"),
    path("tokens/<slug:token>/", tokens.edit, name="token"),
    path("tokens/<slug:token>/move/", tool(MoveToken), name="token-move"),
]

in_campaign: list[URLPattern | URLResolver] = [
    path("scenes/", scenes.index, name="scenes"),
    path("scenes/new/", scenes.new, name="scene-new"),
    path("scenes/choose/", scenes.choose, name="scene-choose"),
    path("scenes/put-away/", button(PutSceneAway), name="scene-put-away"),
    path("scenes/<slug:key>/", include(of_scene)),
    path("fights/<slug:key>/scene/", scenes.of_fight, name="fight-scene"),
]

urlpatterns = [path("campaigns/<int:campaign_id>/", include(in_campaign))]
