"""A person's own devices."""

from datetime import timedelta

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST, require_safe

from accounts.links import absolute
from accounts.sessions import SignedInRequest
from campaigns.responses import UNPROCESSABLE
from common.forms import form_page, removing
from common.time_zones import zone_of
from notices import push
from notices.forms import DeviceForm, SubscriptionForm
from notices.models import Device, Reason
from notices.receivers import COOKIE, key_of
from rules.refusal import Refusal

COOKIE_LASTS = timedelta(days=400)  # The most that browsers allow.
# Order matters: each one's User-Agent also contains the names that follow it.
BROWSERS = {"Edg": "Edge", "OPR": "Opera", "Firefox": "", "Chrome": "", "Safari": ""}
SYSTEMS = {"iPhone": "", "iPad": "", "Android": "", "CrOS": "ChromeOS", "Mac": "", "Windows": ""}


@never_cache
@require_safe
def index(request: SignedInRequest) -> HttpResponse:
    here = key_of(request)
    devices = sorted(request.user.devices.all(), key=lambda device: device.key != here)
    context = {
        "sending": settings.SEND_NOTICES,
        "devices": [
            (each, DeviceForm(initial={"reasons": each.reasons}, auto_id=f"{each.key}-%s"))
            for each in devices
        ],
        "this": next((each for each in devices if each.key == here), None),
    }
    return render(request, "notices/devices.html", context)


@login_not_required
@never_cache
@require_safe
def worker(request: HttpRequest) -> HttpResponse:
    """Not a static file, since a service worker controls only the paths under its own."""
    return render(request, "notices/service-worker.js", content_type="text/javascript")


@require_POST
def key(request: SignedInRequest) -> HttpResponse:
    """The site's public key for Web Push, which is created on first use."""
    return JsonResponse({"key": push.public_key()})


@require_POST
@sensitive_post_parameters()
def add(request: SignedInRequest) -> HttpResponse:
    form, user = SubscriptionForm(request.POST), request.user
    if not settings.SEND_NOTICES:
        return _refused("This site’s host has switched notices off.")
    if not form.is_valid():
        return _refused(str(next(iter(form.errors.values()))[0]))
    before = user.devices.filter(key=key_of(request)).first()
    device = Device(
        user=user,
        name=_name(request.headers.get("User-Agent", "")),
        address=form.cleaned_data["endpoint"],
        public_key=form.public_key,
        secret=form.secret,
        site=absolute(request, "/"),
        zone=str(zone_of(request)),
        reasons=before.reasons if before else Reason.values,
    )
    try:
        push.subscribe(device, replacing=before.key if before else "")
    except Refusal as refusal:
        return _refused(str(refusal))
    response = HttpResponse(status=204)
    secure = settings.SESSION_COOKIE_SECURE
    response.set_cookie(
        COOKIE, device.key, COOKIE_LASTS, secure=secure, httponly=True, samesite="Lax"
    )
    return response


@require_POST
def change(request: SignedInRequest, key: str) -> HttpResponse:
    device, form = get_object_or_404(request.user.devices, key=key), DeviceForm(request.POST)
    if removing(request):
        device.delete()
        messages.success(request, f"{device} gets no more notices.")
    elif form.is_valid():
        Device.objects.filter(pk=device.pk).update(reasons=form.cleaned_data["reasons"])
        if getattr(request, "htmx", False):
            return HttpResponse(status=204)
    else:
        return _refused("There is no such kind of notice. Reload the page.")
    return redirect("notices")


@never_cache
@form_page
def test(request: SignedInRequest, key: str) -> HttpResponse:
    """A POST queues a test notice. The page then polls for its result."""
    own = request.user.devices.filter(key=key)
    if request.method == "POST":
        own.exclude(address="").update(testing=True)
    context = {"destination": get_object_or_404(own), "url": request.path}
    return render(request, "notices/status.html", context)


def _name(agent: str) -> str:
    browser = next((name or mark for mark, name in BROWSERS.items() if mark in agent), "A browser")
    system = next((name or mark for mark, name in SYSTEMS.items() if mark in agent), "a computer")
    return f"{browser} on {system}"


def _refused(reason: str) -> HttpResponse:
    return HttpResponse(reason, "text/plain; charset=utf-8", UNPROCESSABLE)
