from collections.abc import Callable
from typing import Any

from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.http import HttpRequest, HttpResponse, HttpResponseBase


class SignInRequiredMiddleware(LoginRequiredMiddleware):
    def handle_no_permission(  # type: ignore[override]
        self, request: HttpRequest, view_func: Callable[..., Any]
    ) -> HttpResponseBase:
        # htmx would follow a redirect and swap the sign-in page over what was being typed.
        if request.headers.get("HX-Request"):
            text = "You are signed out. Sign in again in another tab, then try once more."
            return HttpResponse(text, status=401, content_type="text/plain; charset=utf-8")
        return super().handle_no_permission(request, view_func)
