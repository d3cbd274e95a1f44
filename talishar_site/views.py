from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import PermissionDenied
from django.db import connection
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from accounts.models import User
from talishar_site.samples import SCRIPTS, make_sample


@login_not_required
@require_safe
@never_cache
def healthz(request: HttpRequest) -> HttpResponse:
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1")
    return HttpResponse("ok\n", content_type="text/plain")


@require_POST
def sample(request: HttpRequest) -> HttpResponse:
    if not (isinstance(request.user, User) and request.user.is_host):
        raise PermissionDenied("Only the host can make a sample campaign.")
    game = request.POST.get("game", "")
    if game not in SCRIPTS:
        raise Http404
    return redirect(make_sample(game, request.user))
