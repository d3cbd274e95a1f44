"""Who may reach a campaign's views, and as which `Viewer`."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial, wraps
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet
from django.http import Http404, HttpRequest, HttpResponseBase, JsonResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_http_methods

from campaigns import idempotency, responses, snapshots
from campaigns.hold import Hold
from campaigns.locking import seated
from campaigns.models import Campaign, Member, Receipt
from campaigns.refusals import Forbidden, NotFound
from campaigns.viewer import Viewer
from common import pickers
from common.sql import Lookup, Scalar, given
from rules.refusal import Refusal

View = Callable[..., HttpResponseBase]


class DicePreview(Exception):
    """Says what typed dice were matched to. Raising it rolls back the command that used them."""


def is_dice_preview(request: HttpRequest) -> bool:
    """Whether the page asks only what the dice that are being typed would be used for."""
    return "HTTP_DICE_PREVIEW" in request.META


def _never_stored(view: View) -> View:
    """Django's `never_cache`, without parsing a header and formatting a date for every roll."""

    def wrapper(*args: Any, **kwargs: Any) -> HttpResponseBase:
        response = view(*args, **kwargs)
        response["Cache-Control"] = "max-age=0, no-cache, no-store, must-revalidate, private"
        return response

    return wrapper


def member_view(view: View) -> View:
    """Turn a URL's `campaign_id` into the `Viewer` who is asking.

    A POST holds the campaign's lock from before that member is loaded until the view returns.
    A game's own routes pass `game`, and exist only in campaigns of that game.
    """

    only_reads = getattr(view, "only_reads", lambda request: False)

    @wraps(view)
    @_never_stored
    @require_http_methods(["GET", "HEAD", "POST"])
    def wrapper(
        request: HttpRequest, campaign_id: int, game: str = "", **kwargs: Any
    ) -> HttpResponseBase:
        viewer = None

        def respond(seated: Viewer) -> HttpResponseBase:
            nonlocal viewer
            return view(request, viewer := seated, **kwargs)

        try:
            if request.method == "POST" and not only_reads(request):
                once = partial(_under_lock, request, campaign_id, game, respond)
                return idempotency.at_most_once(request, once)
            with pickers.answering(request), _seated(request, campaign_id, game) as reader:
                return respond(reader)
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
            with _seated(request, campaign_id, kwargs.get("game", "")) as viewer:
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


def reads_when(test: Callable[[HttpRequest], bool]) -> Callable[[View], View]:
    """For a view that previews a form too long for a query string. Such a POST takes no lock."""

    def decorate(view: View) -> View:
        view.__dict__["only_reads"] = test
        return view

    return decorate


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


def _unanswered() -> QuerySet[Campaign]:
    return _joined().filter(~Exists(Receipt.objects.filter(pk=given("digest"))))


_reading = Lookup(_joined)
# These give only its revision, since the snapshot of that revision has the rest.
_locking = Scalar("revision", lambda: _joined().select_for_update(no_key=True))
# It does not wait, since a statement that waited would not see a receipt stored meanwhile.
_locking_at_once = Scalar(
    "revision", lambda: _unanswered().select_for_update(no_key=True, skip_locked=True)
)


def _under_lock(
    request: HttpRequest, campaign_id: int, game: str, respond: View, digest: str
) -> HttpResponseBase:
    whose = {"pk": campaign_id, "user": request.user.pk}
    with Hold() as hold:
        if (revision := _locking_at_once(digest=digest, **whose)) is None:
            if (revision := _locking(**whose)) is None:
                raise Http404
            if repeated := idempotency.answered(digest):
                return repeated
        campaign = snapshots.campaign_now(campaign_id, revision)
        with _seated_at(request, campaign, game, hold) as viewer:
            return idempotency.with_receipt(hold, digest, partial(respond, viewer))


def _seated(request: HttpRequest, campaign_id: int, game: str) -> AbstractContextManager[Viewer]:
    return _seated_at(request, _reading(pk=campaign_id, user=request.user.pk), game)


def _seated_at(
    request: HttpRequest, campaign: Campaign | None, game: str, hold: Hold | None = None
) -> AbstractContextManager[Viewer]:
    if campaign is None or game not in ("", campaign.game):
        raise Http404
    user_id = request.user.pk
    return seated(campaign, lambda seat: seat.user_id == user_id, hold)
