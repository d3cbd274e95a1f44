"""Who may reach a campaign's views, and as which `Viewer`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial, wraps
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.http import Http404, HttpRequest, HttpResponseBase, JsonResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from campaigns import idempotency, responses, snapshots
from campaigns.models import Campaign, Member
from campaigns.refusals import Forbidden, NotFound
from campaigns.viewer import Viewer
from common import pickers
from common.sql import Lookup, given
from rules.refusal import Refusal

View = Callable[..., HttpResponseBase]


class DicePreview(Exception):
    """Says what typed dice were matched to. Raising it rolls back the command that used them."""


def is_dice_preview(request: HttpRequest) -> bool:
    """Whether the page asks only what the dice that are being typed would be used for."""
    return "Dice-Preview" in request.headers


def member_view(view: View) -> View:
    """Turn a URL's `campaign_id` into the `Viewer` who is asking.

    A POST holds the campaign's lock from before that member is loaded until the view returns.
    A game's own routes pass `game`, and exist only in campaigns of that game.
    """

    @wraps(view)
    @never_cache
    @require_http_methods(["GET", "HEAD", "POST"])
    def wrapper(
        request: HttpRequest, campaign_id: int, game: str = "", **kwargs: Any
    ) -> HttpResponseBase:
        writing = request.method == "POST"
        viewer = None
        try:
            with (
                transaction.atomic() if writing else pickers.answering(request),
                _seated(request, campaign_id, game, locked=writing) as viewer,
            ):
                return idempotency.under_lock(request, partial(view, request, viewer, **kwargs))
        except DicePreview as preview:
            return JsonResponse({"says": str(preview)})
        except Refusal as refusal:
            if is_dice_preview(request):
                return JsonResponse({"says": str(refusal), "refused": True})
            if isinstance(refusal, NotFound | Forbidden):
                raise
            assert viewer is not None
            return responses.refused(request, viewer, refusal)

    wrapper.__dict__["keeps_receipts"] = True
    return wrapper


def heavy_view(prepare: Callable[..., dict[str, Any]]) -> Callable[[View], View]:
    """For a `member_view` with heavy work to do first, where no roll waits on it.

    `prepare` is called as the view would be, but with no lock. It gives the view more arguments.
    """

    def decorate(locking: View) -> View:
        @wraps(locking)
        def wrapper(request: HttpRequest, campaign_id: int, **kwargs: Any) -> HttpResponseBase:
            with _seated(request, campaign_id, kwargs.get("game", ""), locked=False) as viewer:
                prepared = prepare(request, viewer, **kwargs)
            return locking(request, campaign_id, **kwargs | prepared)

        return wrapper

    return decorate


def rm_view(view: View) -> View:
    @wraps(view)
    def wrapper(request: HttpRequest, viewer: Viewer, **kwargs: Any) -> HttpResponseBase:
        viewer.insist_rm()
        return view(request, viewer, **kwargs)

    return member_view(wrapper)


def takes_files(most: int) -> Callable[[View], View]:
    """Say how many bytes of files a view takes, so that a larger upload is refused unread."""

    def decorate(view: View) -> View:
        view.__dict__["takes_files"] = most
        return view

    return decorate


def revalidated(view: View) -> View:
    """Browsers may keep a copy, but must ask each time whether they may still show it."""

    @wraps(view)
    def wrapper(request: HttpRequest, **kwargs: Any) -> HttpResponseBase:
        response = view(request, **kwargs)
        response["Cache-Control"] = "private, no-cache"
        return response

    return wrapper


def through_eyes_of(viewer: Viewer, member_key: str) -> Viewer:
    """The player as whom an RM has asked to see the table, if any. Never use it to write."""
    if not member_key:
        return viewer
    viewer.insist_rm()
    return Viewer(get_object_or_404(viewer.campaign.members.present(), key=member_key))


def _joined() -> QuerySet[Campaign]:
    seat = Member.objects.present().filter(campaign=OuterRef("pk"), user=given("user"))
    return Campaign.objects.filter(Exists(seat), pk=given("pk"))


_reading, _locking = Lookup(_joined), Lookup(lambda: _joined().select_for_update(no_key=True))


@contextmanager
def _seated(request: HttpRequest, campaign_id: int, game: str, *, locked: bool) -> Iterator[Viewer]:
    user_id = request.user.pk
    campaign = (_locking if locked else _reading)(pk=campaign_id, user=user_id)
    if campaign is None or game not in ("", campaign.game):
        raise Http404
    with snapshots.pinned(campaign, writing=locked):
        # They may have been removed while they waited for the lock.
        seats = (seat for seat in snapshots.SEATS.of(campaign) if not seat.removed)
        if (member := next((seat for seat in seats if seat.user_id == user_id), None)) is None:
            raise Http404
        yield Viewer(member, holds_lock=locked)
