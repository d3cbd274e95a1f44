"""Signing in, up and out, and the links that create the host or reset a password."""

from collections.abc import Callable
from datetime import timedelta

from django.contrib import messages
from django.contrib.auth import logout
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LoginView
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from accounts import actions, setup
from accounts.forms import ResetPasswordForm, SignInForm, SignUpForm
from accounts.models import Site, User
from accounts.sessions import sign_in
from accounts.signals import access_ended
from common.forms import form_page, refusals_on
from rules.refusal import Refusal

SIGN_UPS_PER_HOUR = 100


def password_page(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """A form on which someone who is not signed in chooses a password."""
    return login_not_required(form_page(never_cache(sensitive_post_parameters()(view))))


sign_in_page = LoginView.as_view(
    form_class=SignInForm, extra_context={"site": Site.load, "has_host": setup.has_host}
)


@login_not_required
@require_POST
def sign_out(request: HttpRequest) -> HttpResponse:
    user_id = request.user.pk
    logout(request)
    if user_id:
        access_ended.send(User, user_id=user_id)
    return redirect("login")


@password_page
def sign_up(request: HttpRequest) -> HttpResponse:
    if not Site.load().open_sign_up:
        raise Http404
    form = SignUpForm(request.POST or None)
    if form.is_valid():
        with refusals_on(form):
            recent = User.objects.filter(date_joined__gt=timezone.now() - timedelta(hours=1))
            if recent.count() >= SIGN_UPS_PER_HOUR:
                raise Refusal("Too many people have signed up in the last hour. Try again later.")
            sign_in(request, form.save())
            return redirect("home")
    return render(request, "registration/sign_up.html", {"form": form})


@password_page
def create_host(request: HttpRequest, token: str) -> HttpResponse:
    if not setup.is_open(token):
        return render(request, "registration/spent.html", status=404)
    form = SignUpForm(request.POST or None)
    if form.is_valid():
        with refusals_on(form):
            with transaction.atomic():
                if not setup.use_up(token):
                    return render(request, "registration/spent.html", status=404)
                sign_in(request, form.save(is_host=True))
            return redirect("home")
    return render(request, "registration/setup.html", {"form": form})


@password_page
def reset_password(request: HttpRequest, user_id: int, token: str) -> HttpResponse:
    person = User.objects.filter(pk=user_id).first()
    if person is None or not actions.reset_tokens.check_token(person, token):
        return render(request, "registration/spent.html", status=404)
    form = ResetPasswordForm(request.POST or None)
    if form.is_valid():
        actions.set_password(person, form.cleaned_data["password"])
        sign_in(request, person)
        messages.success(request, "Your password is changed.")
        return redirect("home")
    return render(request, "registration/reset.html", {"form": form, "person": person})
