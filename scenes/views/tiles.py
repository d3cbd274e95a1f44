"""Serves tiles. Apart from the RM's exports, no other view sends any of a scene's picture."""

from collections.abc import Callable

from django.http import Http404, HttpRequest, HttpResponse
from django.utils.cache import get_conditional_response
from django.views.decorators.http import require_safe

from campaigns.access import member_view, revalidated, rm_view
from campaigns.viewer import Viewer
from scenes import fog, tiles
from scenes.access import scene_for
from scenes.models import Scene
from scenes.pyramid import Tile


@revalidated
@member_view
@require_safe
def picture(request: HttpRequest, viewer: Viewer, key: str, **place: int) -> HttpResponse:
    """The RM gets the tile without fog, unless the query has `fogged`."""
    scene, tile = _find(viewer, key, Tile(**place))
    mask = fog.OPEN if viewer.is_rm and "fogged" not in request.GET else scene.fog.mask(tile)
    return _answer(request, mask, "image/webp", lambda: tiles.webp(scene, tile, mask))


@revalidated
@rm_view
@require_safe
def veil(request: HttpRequest, viewer: Viewer, key: str, **place: int) -> HttpResponse:
    scene, tile = _find(viewer, key, Tile(**place))
    return _answer(request, scene.fog.mask(tile), "image/png", lambda: tiles.veil(scene, tile))


def _find(viewer: Viewer, key: str, tile: Tile) -> tuple[Scene, Tile]:
    scene = scene_for(viewer, key)
    if not scene.pyramid.has(tile):
        raise Http404
    return scene, tile


def _answer(request: HttpRequest, mask: str, kind: str, draw: Callable[[], bytes]) -> HttpResponse:
    """A scene's picture never changes, so the mask alone tells one version from another."""
    etag = f'"{fog.version(mask)}"'
    try:
        return get_conditional_response(request, etag) or HttpResponse(
            draw(), kind, headers={"ETag": etag}
        )
    except FileNotFoundError:
        raise Http404 from None
