"""Managing one's own account and, as the host, everyone's."""

from django.contrib import messages
from django.contrib.auth import logout, update_session_auth_hash
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from accounts import actions, links
from accounts.forms import ChangePasswordForm, ConfirmForm, DeletionForm, RenameForm
from accounts.models import Site, User
from accounts.sessions import SignedInRequest
from common.forms import form_page, refusals_on
from common.ordering import InOrder


@form_page
def account(request: SignedInRequest) -> HttpResponse:
    form = RenameForm(request.user, request.POST or None)
    if form.is_valid() and form.save():
        messages.success(request, f"You are now {form.cleaned_data['username']}.")
        return redirect("account")
    return render(request, "accounts/account.html", {"form": form})


@form_page
@never_cache
@sensitive_post_parameters()
def change_password(request: SignedInRequest) -> HttpResponse:
    user = request.user
    form = ChangePasswordForm(request, request.POST or None)
    if form.is_valid():
        actions.set_password(user, form.cleaned_data["password"])
        update_session_auth_hash(request, user)
        messages.success(request, "Your password is changed, and other devices are signed out.")
        return redirect("account")
    return render(request, "accounts/password.html", {"form": form})


@form_page
@sensitive_post_parameters()
def delete_account(request: SignedInRequest) -> HttpResponse:
    return confirm_deletion(request, User.objects.get(pk=request.user.pk))


def confirm_deletion(request: SignedInRequest, person: User) -> HttpResponse:
    own = person == request.user
    # People hand over their own campaigns first. The host cannot, so names heirs.
    vacancies = [] if own else actions.vacancies(person)
    form = DeletionForm(request, vacancies, request.POST or None)
    if form.is_valid():
        with refusals_on(form):
            actions.delete(person, form.heirs)
            if own:
                logout(request)
            messages.success(request, f"{person}’s account is deleted.")
            return redirect("login" if own else "host")
    return render(request, "accounts/delete.html", {"form": form, "person": person, "own": own})


def require_host(request: SignedInRequest) -> None:
    if not request.user.is_host:
        raise Http404


def get_person(request: SignedInRequest, user_id: int) -> User:
    """Someone else's account. Hosts change their own on the pages that ask for a password."""
    require_host(request)
    return get_object_or_404(User.objects.exclude(pk=request.user.pk), pk=user_id)


@form_page
def host(request: SignedInRequest) -> HttpResponse:
    require_host(request)
    if request.method == "POST":
        opened = request.POST.get("sign_up") == "open"
        Site.objects.update_or_create(defaults={"open_sign_up": opened})
        messages.success(request, "Sign-up is open." if opened else "Sign-up is by invitation.")
        return redirect("host")
    context = {
        "site": Site.load(),
        "sign_up_link": links.absolute(request, reverse("sign-up")),
        "people": User.objects.order_by(InOrder("username")),
    }
    return render(request, "accounts/host.html", context)


@require_POST
@never_cache
def issue_reset_link(request: SignedInRequest, user_id: int) -> HttpResponse:
    person = get_person(request, user_id)
    link = links.absolute(request, actions.reset_link(person))
    return render(request, "accounts/reset_link.html", {"person": person, "link": link})


@form_page
@sensitive_post_parameters()
def make_host(request: SignedInRequest, user_id: int) -> HttpResponse:
    person = get_person(request, user_id)
    form = ConfirmForm(request, request.POST or None)
    if form.is_valid():
        User.objects.filter(pk=person.pk).update(is_host=True)
        messages.success(request, f"{person} is now a host.")
        return redirect("host")
    return render(request, "accounts/make_host.html", {"form": form, "person": person})


@form_page
@sensitive_post_parameters()
def delete_person(request: SignedInRequest, user_id: int) -> HttpResponse:
    return confirm_deletion(request, get_person(request, user_id))
