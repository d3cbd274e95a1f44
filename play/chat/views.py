"""Views for sending, previewing, editing and quoting messages."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from campaigns.access import member_view, rm_view
from campaigns.command_views import submit
from campaigns.log.cards import cards
from campaigns.refusals import Invalid, NotFound, find, insist_valid
from campaigns.responses import UNPROCESSABLE, dialog, done, go, problem
from campaigns.viewer import Viewer
from common.forms import posted
from play.chat import editing, spans, talk
from play.chat.composer import CorrectionForm, SayForm, describe
from play.chat.editing import EditMessage
from play.chat.slash_commands import NARRATOR
from play.views.log import rolled
from rules.refusal import Refusal


@member_view
@require_POST
def say(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    form = SayForm(viewer, data=request.POST)
    if form.is_valid() and (said := submit(request, viewer, form, form.command)):
        return rolled(request, viewer, said.value)
    return problem(request, viewer, form, "Say something")


@member_view
@require_POST
def preview(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """It changes nothing, but is a POST so that no whisper ends up in a proxy's log."""
    form = SayForm(viewer, data=request.POST)
    try:
        insist_valid(form)
        says = describe(viewer, form.command, form.cleaned_data.get("faces", ""))
    except Refusal as refusal:
        status = UNPROCESSABLE if refusal.code in (Invalid.code, NotFound.code) else 200
        return JsonResponse({"says": str(refusal), "refused": True}, status=status)
    return JsonResponse({"says": says})


@rm_view
@require_safe
def voices(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """Fetched on demand, so that the composer's panel is not resent for every new NPC."""
    names = dict.fromkeys([NARRATOR, *(each.name for each in talk.voices(viewer))])
    return render(request, "play/voices.html", {"names": names})


@member_view
def correct(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    message = editing.editable(viewer, key)
    form = CorrectionForm(posted(request), initial={"text": editing.as_typed(viewer, message)})
    if form.is_valid() and submit(request, viewer, form, EditMessage(key, **form.cleaned_data)):
        return done(request, viewer)
    lead = (
        "It will be marked as edited, and the history keeps what it said before. If a command "
        "such as /w changes who reads or speaks it, it is withdrawn and sent anew."
    )
    return dialog(request, viewer, form, "Edit your message", "Save", lead=lead)


@member_view
@require_safe
def quote(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    """Fetched for each reader, since the quoted message may be withdrawn or hidden from them."""
    quoted = cards(viewer, list(talk.quotable(viewer).filter(key=key)))
    return render(request, "play/quote.html", {"quoted": next(iter(quoted), None)})


@member_view
@require_safe
def link(request: HttpRequest, viewer: Viewer, key: str, number: int) -> HttpResponse:
    message = find(talk.quotable(viewer), key=key)
    latest = talk.latest(message, message.sequels.order_by("number"))
    span = dict(enumerate(talk.said_in(latest).spans)).get(number)
    if span is None or span.kind != "link":
        raise NotFound
    words = talk.text_of(latest)[span.start : span.stop]
    if place := spans.linker().follow(viewer, [(words, span.target)])[0]:
        in_dialog = place.dialog and getattr(request, "htmx", False)
        return redirect(place.dialog) if in_dialog else go(request, place.url)
    return dialog(
        request, viewer, None, words, lead="There is no page of that name for you to read."
    )
