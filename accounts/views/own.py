"""A person's own account."""

from django.contrib import messages
from django.contrib.auth import logout, update_session_auth_hash
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from accounts import actions
from accounts.forms import ChangePasswordForm, DeletionForm, RenameForm
from accounts.models import User
from accounts.sessions import SignedInRequest
from common.forms import form_page, refusals_on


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
