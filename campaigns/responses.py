"""Answers to a campaign's forms, which work as whole pages and, through htmx, as dialogs."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.shortcuts import redirect, render
from django.urls import reverse
from django_htmx.http import HttpResponseClientRedirect, reswap, retarget

from campaigns.commands import Result
from campaigns.log.undo_rights import may_undo
from campaigns.refusals import Conflict, FieldRefusal
from campaigns.viewer import Viewer
from common.forms import EditForm
from rules.refusal import Objection, Refusal

UNPROCESSABLE = 422


class Objections(Refusal):
    """All that the RM is asked to overrule at once, with the codes that were `waived` before."""

    def __init__(self, objections: Sequence[Objection], waived: Iterable[str]) -> None:
        super().__init__(" ".join(dict.fromkeys(map(str, objections))), objections[0].code)
        self.codes = sorted({*waived, *(each.code for each in objections)})


def add_refusal(form: forms.BaseForm, refusal: Refusal) -> None:
    if isinstance(refusal, Conflict) and isinstance(form, EditForm):
        for name, unsaved in refusal.fields.items():
            form.reject(name, *unsaved)
        return
    error = forms.ValidationError("%(reason)s", refusal.code, {"reason": refusal})
    field = refusal.field if isinstance(refusal, FieldRefusal) else None
    form.add_error(field if field in form.fields else None, error)


def waivable(form: forms.BaseForm | None) -> list[str]:
    """The codes that its Overrule button sends."""
    errors = form.non_field_errors().as_data() if form is not None else []
    reasons = ((error.params or {}).get("reason") for error in errors)
    return [code for each in reasons if isinstance(each, Objections) for code in each.codes]


def page(request: HttpRequest, viewer: Viewer, template: str, **context: Any) -> HttpResponse:
    # Panels are shared between viewers and hold no token, so their buttons need the cookie.
    get_token(request)
    form = context.get("form")
    failed = request.method == "POST" and form is not None and form.errors
    context |= {"viewer": viewer, "campaign": viewer.campaign, "system": viewer.campaign.system}
    return render(request, template, context, status=UNPROCESSABLE if failed else 200)


def dialog(
    request: HttpRequest,
    viewer: Viewer,
    form: forms.BaseForm | None,
    title: str,
    submit: str = "",
    template: str = "dialog.html",
    **context: Any,
) -> HttpResponse:
    if form is not None and _is_htmx(request) and form.auto_id == "id_%s":
        form.auto_id = "dialog_%s"  # The page beneath may have fields of the same names.
    return page(
        request,
        viewer,
        template,
        form=form,
        title=title,
        submit=submit,
        frame="frames/fragment.html" if _is_htmx(request) else "frames/page.html",
        **{"waivable": waivable(form)} | context,
    )


def done(
    request: HttpRequest, viewer: Viewer, notice: str = "", back: str = "", *, undo: str = ""
) -> HttpResponse:
    """The result itself reaches the screen as it reaches everyone's: through the live update.

    The notice has an Undo if `undo` gives the address to post to.
    """
    if _is_htmx(request):
        said = {"notice": notice} | ({"undo": undo} if undo else {})
        return HttpResponse(status=204, headers={"HX-Trigger": json.dumps({"done": said})})
    if notice:
        messages.success(request, notice, extra_tags=undo)
    return redirect(back or viewer.campaign)


def undoable(
    request: HttpRequest, result: Result, notice: str = "", back: str = ""
) -> HttpResponse:
    """`done`, for a command that destroys something. Its notice has an Undo."""
    offer = _offer(result, notice)
    return done(request, result.viewer, offer["notice"], back, undo=offer["undo"])


def offer_undo(request: HttpRequest, result: Result, notice: str = "") -> None:
    """Offer Undo on the next page that is shown."""
    offer = _offer(result, notice)
    if offer["notice"]:
        messages.success(request, offer["notice"], extra_tags=offer["undo"])


def problem(request: HttpRequest, viewer: Viewer, form: forms.BaseForm, title: str) -> HttpResponse:
    """For a form that stays on the screen as it was typed, and needs only to be told why."""
    if not _is_htmx(request):
        return dialog(request, viewer, form, title, "Send")
    reasons = " ".join(str(error) for errors in form.errors.values() for error in errors)
    return HttpResponse(reasons, "text/plain; charset=utf-8", UNPROCESSABLE)


def go(request: HttpRequest, url: str) -> HttpResponse:
    return HttpResponseClientRedirect(url) if _is_htmx(request) else redirect(url)


def ask(
    request: HttpRequest, viewer: Viewer, form: forms.BaseForm, title: str, submit: str
) -> HttpResponse:
    """For a button that usually needs no dialog, but this time has something to ask first."""
    response = dialog(request, viewer, form, title, submit)
    response.status_code = UNPROCESSABLE
    return reswap(retarget(response, "#dialog-body"), "innerHTML")


def refused(request: HttpRequest, viewer: Viewer, refusal: Refusal) -> HttpResponse:
    """For a request with no form to put the reason on. An RM can send it again, overruling."""
    response = dialog(
        request,
        viewer,
        None,
        "That cannot be done",
        template="campaigns/refused.html",
        reason=str(refusal),
        waivable=refusal.codes if isinstance(refusal, Objections) else [],
    )
    response.status_code = UNPROCESSABLE
    return reswap(retarget(response, "#dialog-body"), "innerHTML")


def _is_htmx(request: HttpRequest) -> bool:
    return request.META.get("HTTP_HX_REQUEST") == "true"


def _offer(result: Result, notice: str) -> dict[str, str]:
    if not result.entries:
        return {"notice": notice, "undo": ""}
    entry = result.entries[-1]
    url = reverse("undo", args=[result.viewer.campaign.pk, entry.key])
    return {
        "notice": notice or entry.report.title,
        "undo": url if may_undo(result.viewer, entry) else "",
    }
