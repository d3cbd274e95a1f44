"""Editing a sheet in place."""

from django.http import Http404, HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_POST

from campaigns.access import member_view, reads_when
from campaigns.command_views import send, submit
from campaigns.models import new_key
from campaigns.responses import dialog, done, go, offer_undo, undoable
from campaigns.viewer import Viewer
from characters import catalogue, edit_rights, edits
from characters.access import held, owned
from characters.editor import pages
from characters.editor.scope import Scope
from characters.editor.session import Editor, only_redraws
from characters.edits import AddToSheet, EditSheet
from characters.forms import HoldersForm, KeyField, NameForm, NotesForm
from characters.lifecycle import AssignCharacter, DiscardDraft, RetireCharacter
from characters.models import Character
from common.forms import Form, posted, removing
from rules.belongings import Lot


@member_view
@reads_when(only_redraws)
def edit(request: HttpRequest, viewer: Viewer, key: str, field: str) -> HttpResponse:
    """Edit one record of the sheet. In a list, `?item=` names the record, or else one is added."""
    character, section = edits.editable(viewer, key, field)
    item, back = request.GET.get("item", ""), character.get_absolute_url()
    if removing(request):
        record = edits.record_at(viewer, character, section, item)
        result = send(request, viewer, edits.RemoveFromSheet(key, field, item))
        return undoable(request, result, f"{record.name} is removed.", back)
    # If someone removed the thing while this editor was open, saving adds it again.
    if "or_add" in request.POST and section.kind and item not in getattr(character.sheet, field):
        item = ""
    record = edits.record_at(viewer, character, section, item)
    if record and request.method != "POST":
        edit_rights.insist_allowed(viewer, section, record, record)
    # If a player sends a field that was not offered, the command must see it to refuse it.
    offered = {*section.words, *request.POST}
    closed = () if viewer.may_edit_numbers else set(section.record.__struct_fields__) - offered
    editor = Editor(request, Scope(viewer, record, character.sheet), section.record, closed)
    pages.make_things(request, editor)
    if editor.is_saving and (changes := editor.changes()) is not None:
        command = EditSheet(key, field, changes, item)
        if submit(request, editor.scope.viewer, editor.form, command):
            return done(request, viewer, back=back)
    removable, template = bool(item and section.kind), "characters/editor.html"
    return pages.respond(
        request, editor, section.title, template, character.actor(), removable=removable
    )


@member_view
def add(request: HttpRequest, viewer: Viewer, key: str, field: str) -> HttpResponse:
    character, section = edits.editable(viewer, key, field)
    if not section.kind:
        raise Http404
    form = Form(posted(request))
    listed = catalogue.shelves(viewer, section.kind)[section.kind]
    offered = {
        key: str(Lot(section.kind, key, each))  # With how many it adds, if that is not one.
        for key, each in listed.items()
        if edit_rights.is_open(viewer, section, each)
    }
    form.fields["item"] = KeyField(label="From the catalogue", choices={"": "Choose…"} | offered)
    if form.is_valid() and submit(request, viewer, form, AddToSheet(key, field, form.data["item"])):
        return done(request, viewer, back=character.get_absolute_url())
    unlisted = reverse("sheet-edit", args=[viewer.campaign.pk, key, field])
    return _editor(request, viewer, form, section.title, "Add", unlisted=unlisted)


@member_view
def name(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    character = held(viewer, key)
    form = NameForm(posted(request), initial={"name": character.name})
    if form.is_valid():
        command = edits.RenameCharacter(key, form.cleaned_data["name"], form.seen("name"))
        if submit(request, viewer, form, command):
            return done(request, viewer, back=character.get_absolute_url())
    return _editor(request, viewer, form, "Name", "Save")


@member_view
def notes(request: HttpRequest, viewer: Viewer, key: str, rms_own: bool = False) -> HttpResponse:
    if rms_own:
        viewer.insist_rm()
    character = held(viewer, key)
    field = edits.notes_field(viewer, character, rms_own=rms_own)
    form = NotesForm(posted(request), initial={"notes": getattr(character, field)})
    if form.is_valid():
        command = edits.WriteNotes(key, form.cleaned_data["notes"], form.seen("notes"), rms_own)
        if submit(request, viewer, form, command):
            return done(request, viewer, back=character.get_absolute_url())
    return _editor(request, viewer, form, "Notes", "Save")


@member_view
def holders(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    character = owned(viewer, key, kind=Character.Kind.PLAYER)
    form = HoldersForm(viewer, character, posted(request))
    if form.is_valid():
        result = submit(request, viewer, form, AssignCharacter(key, **form.changes))
        if result and result.value.is_held_by(viewer):
            return done(request, viewer, back=character.get_absolute_url())
        if result:
            return go(request, reverse("roster", args=[viewer.campaign.pk]))
    return dialog(request, viewer, form, f"Who plays {character.name}", "Save")


@member_view
@require_POST
def retire(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    result = send(request, viewer, RetireCharacter(key, restore="return" in request.POST))
    return undoable(request, result, back=reverse("sheet", args=[viewer.campaign.pk, key]))


@member_view
@require_POST
def discard(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    offer_undo(request, send(request, viewer, DiscardDraft(key)))
    return go(request, reverse("roster", args=[viewer.campaign.pk]))


def _editor(
    request: HttpRequest, viewer: Viewer, form: Form, title: str, label: str, **context: object
) -> HttpResponse:
    # Several editors can be open on one page, so their fields need different ids.
    form.auto_id = f"{new_key()}_%s"
    return dialog(request, viewer, form, title, label, "characters/editor.html", **context)
