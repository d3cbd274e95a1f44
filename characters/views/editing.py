"""Editing a sheet in place."""

from django import forms
from django.http import Http404, HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_POST

from campaigns.access import acting, member_view, rm_view
from campaigns.game import GAMES, Section
from campaigns.models import new_key
from campaigns.responses import dialog, done, go, offer_undo, undoable
from campaigns.viewer import Viewer
from characters import catalogue, edits, lifecycle, limits
from characters.access import held
from characters.forms import HoldersForm, NameForm, NotesForm, PickField
from characters.models import Character
from common.forms import Form, posted, removing
from common.record_forms import RecordForm
from rules.refusal import Refusal


@member_view
def edit(request: HttpRequest, viewer: Viewer, key: str, field: str) -> HttpResponse:
    """One record of the sheet: `?item=` names it within a dict, and its absence makes a new one."""
    character, section = _editable(viewer, key, field)
    item, record = request.GET.get("item", ""), getattr(character.sheet, field)
    if isinstance(record, dict):
        # An editor that outlasted its row has said that saving will add it again.
        adding = "or_add" in request.POST and not removing(request)
        if item and item not in record:
            if not adding:
                raise Refusal(f"That is no longer on {character.name}'s sheet.")
            item = ""
        if not (item or section.kind):
            raise Http404
        record = record.get(item)
    else:
        item = ""
    if removing(request) and item and section.kind:
        with acting(request, viewer) as action:
            edits.remove(action, character, section, item)
        notice = f"{record.name} is removed."
        return undoable(request, action, notice, back=character.get_absolute_url())
    if record and request.method != "POST":
        limits.insist_allowed(viewer, section, record, record)
    # A closed field that is sent all the same is read, so that it is refused and not ignored.
    offered = {*section.words, *request.POST}
    closed = () if viewer.may_edit_numbers else set(section.record.__struct_fields__) - offered
    form = RecordForm(section.record, posted(request), instance=record, exclude=closed)
    if form.is_valid():
        with acting(request, viewer, form) as action:
            edits.put(action, character, section, item, form.record)
            return _saved(request, viewer, character)
    return _editor(request, viewer, form, section.title, removable=bool(item and section.kind))


@member_view
def add(request: HttpRequest, viewer: Viewer, key: str, field: str) -> HttpResponse:
    character, section = _editable(viewer, key, field)
    if not section.kind:
        raise Http404
    form = Form(posted(request))
    listed = catalogue.shelves(viewer, section.kind)[section.kind]
    on_offer = {key: each for key, each in listed.items() if limits.is_open(viewer, section, each)}
    form.fields["item"] = PickField(on_offer, label="From the catalogue", blank="Choose…")
    if form.is_valid():
        with acting(request, viewer, form) as action:
            edits.take(action, character, form.cleaned_data["item"])
            return _saved(request, viewer, character)
    unlisted = reverse("sheet-edit", args=[viewer.campaign.pk, key, field])
    return _editor(request, viewer, form, section.title, submit="Add", unlisted=unlisted)


@member_view
def name(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    character = held(viewer, key)
    form = NameForm(posted(request), initial={"name": character.name})
    if form.is_valid():
        with acting(request, viewer, form) as action:
            if form.changes:
                edits.rename(action, character, form.changes["name"])
            return _saved(request, viewer, character)
    return _editor(request, viewer, form, "Name")


@member_view
def notes(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    character = held(viewer, key)
    form = NotesForm(posted(request), initial={"notes": character.notes})
    if form.is_valid():
        with acting(request, viewer, form) as action:
            if form.changes:
                edits.write_notes(action, character, form.changes["notes"])
            return _saved(request, viewer, character)
    return _editor(request, viewer, form, "Notes")


@member_view
def holders(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    character = held(viewer, key, kind=Character.Kind.PLAYER)
    _insist_owner(viewer, character)
    form = HoldersForm(viewer, character, posted(request))
    if form.is_valid():
        with acting(request, viewer, form) as action:
            if "player" in form.changes:
                lifecycle.hand_over(action, character, form.members.get(form.changes["player"]))
            if "borrower" in form.changes:
                lifecycle.lend(action, character, form.members.get(form.changes["borrower"]))
            if not character.is_held_by(viewer):
                return go(request, reverse("roster", args=[viewer.campaign.pk]))
            return _saved(request, viewer, character)
    return dialog(request, viewer, form, f"Who plays {character.name}", "Save")


@member_view
@require_POST
def retire(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    character = held(viewer, key)
    _insist_owner(viewer, character)
    with acting(request, viewer) as action:
        lifecycle.set_retired(action, character, retired="return" not in request.POST)
    return undoable(request, action, back=character.get_absolute_url())


@rm_view
@require_POST
def discard(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    draft = held(viewer, key, status=Character.Status.DRAFT)
    with acting(request, viewer) as action:
        lifecycle.discard(action, draft)
    offer_undo(request, action)
    return go(request, reverse("roster", args=[viewer.campaign.pk]))


def _editable(viewer: Viewer, key: str, field: str) -> tuple[Character, Section]:
    character = held(viewer, key)
    section = GAMES[viewer.campaign.game].section(field)
    if section is None or character.status == Character.Status.DRAFT:
        raise Http404
    limits.insist_open(viewer, section)
    return character, section


def _insist_owner(viewer: Viewer, character: Character) -> None:
    if character.player_id != viewer.member.pk:
        viewer.insist_rm()


def _saved(request: HttpRequest, viewer: Viewer, character: Character) -> HttpResponse:
    return done(request, viewer, back=character.get_absolute_url())


def _editor(
    request: HttpRequest,
    viewer: Viewer,
    form: forms.BaseForm,
    title: str,
    submit: str = "Save",
    **context: object,
) -> HttpResponse:
    # Several can be open on one page.
    form.auto_id = f"{new_key()}_%s"
    return dialog(request, viewer, form, title, submit, "characters/editor.html", **context)
