"""From a request to a command, and from its refusal back to the page."""

from functools import cache
from typing import Any

import msgspec
from django import forms
from django.http import HttpRequest, HttpResponse, QueryDict
from django.views.decorators.http import require_POST
from msgspec import inspect

from campaigns import commands, responses
from campaigns.access import DicePreview, View, is_dice_preview, member_view
from campaigns.commands import Command, Result
from campaigns.refusals import Forbidden, Invalid, NotFound
from campaigns.responses import Objections
from campaigns.viewer import Viewer
from rules.notation import parse_faces
from rules.notation.faces import matched
from rules.refusal import Objection, Refusal


def send(request: HttpRequest, viewer: Viewer, command: Command) -> Result:
    """Execute it with the request's overrule and typed dice. A refusal is shown as a dialog."""
    waive = request.POST.getlist("waive") if "overrule" in request.POST else []
    typed = request.POST.get("faces", "").strip()
    try:
        faces = parse_faces(typed) if typed else ()
        result = commands.execute(viewer, command, waive=waive, faces=faces)
    except Objection as first:
        if not viewer.is_rm:
            raise
        # The RM is shown every objection, since Overrule waives only those that were shown.
        found = commands.dry_run(viewer, command).objections
        if all(each.code != first.code for each in found):
            found.append(first)
        raise Objections(found, waive) from None
    if is_dice_preview(request):
        raise DicePreview(matched(roll for entry in result.entries for roll in entry.report.rolls))
    return result


def submit(
    request: HttpRequest, viewer: Viewer, form: forms.BaseForm, command: Command
) -> Result | None:
    """`send`, for a form that is on the screen. A refusal becomes its error, and gives None."""
    try:
        return send(request, viewer, command)
    except Refusal as refusal:
        if isinstance(refusal, NotFound | Forbidden) or is_dice_preview(request):
            raise
        responses.add_refusal(form, refusal)
    return None


def sent_as_it_is(
    request: HttpRequest, viewer: Viewer, kind: type[Command], key: str
) -> Result | None:
    """Send a POST whose values are already a `kind` of command, with no form built to read them.

    `key` is its first field. None if it needs its form after all, to read it or show a refusal.
    """
    (first, *others), filled = kind.__struct_fields__, QueryDict(mutable=True)
    for name, values in request.POST.lists():
        if any(values) and name not in ("csrfmiddlewaretoken", "once"):
            filled.setlist(name, values)
    if not filled or is_dice_preview(request) or not set(others).issuperset(filled):
        return None
    try:
        return commands.execute(viewer, posted_command(kind, filled, **{first: key}))
    except Refusal:
        return None


def button(kind: type[Command], *, undoable: bool = False) -> View:
    """The view for a command that needs no form. Its arguments are in its address or its POST.

    An `undoable` one destroys something, so its notice offers Undo.
    """

    @member_view
    @require_POST
    def view(request: HttpRequest, viewer: Viewer, **keys: str) -> HttpResponse:
        commands.insist_may_send(viewer, kind)
        result = send(request, viewer, posted_command(kind, request.POST, **keys))
        return responses.undoable(request, result) if undoable else responses.done(request, viewer)

    view.__dict__["command"] = kind
    return view


def posted_command(kind: type[Command], data: QueryDict, **given: Any) -> Command:
    """Each field that is not `given` is read from `data`, where a flag is true if it is there."""
    values: dict[str, Any] = {}
    for field in _fields_of(kind):
        if field.name in data:
            is_list = isinstance(getattr(field.type, "type", field.type), inspect.ListType)
            value = data.getlist(field.name) if is_list else data[field.name]
            values[field.name] = isinstance(field.type, inspect.BoolType) or value
    try:
        return msgspec.convert(values | given, kind, strict=False)
    except msgspec.ValidationError as error:
        raise Invalid(f"That cannot be done: {error}.") from None


@cache
def _fields_of(kind: type[Command]) -> tuple[inspect.Field, ...]:
    info = inspect.type_info(kind)
    assert isinstance(info, inspect.StructType)
    return info.fields
