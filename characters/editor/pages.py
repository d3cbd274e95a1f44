"""Answering an editor's requests, wherever it is open."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from campaigns.command_views import submit
from campaigns.responses import dialog
from characters.catalogue_edits import SaveItem
from characters.editor import values
from characters.editor.preview import preview
from characters.editor.scope import Scope
from characters.editor.session import MAKE, Editor, only_redraws
from rules.outcome import Actor


def make_things(request: HttpRequest, editor: Editor) -> None:
    """Add to the catalogue what was made on the spot, so that the form can refer to it."""
    while maker := editor.maker_due():
        if not maker.is_valid() or maker.record is None or maker.is_blank:
            return
        typed = {name: values.plain(maker.record)[name] for name in maker.slots}
        command = SaveItem(maker.kind.slug, typed, secret=maker.cleaned_data["secret"])
        scope = editor.scope
        if (result := submit(request, scope.viewer, maker, command)) is None:
            return
        maker.choose(result.value.thing)
        editor.focus = maker.path
        editor.rebuild(Scope(result.viewer, scope.stored, scope.sheet))


def respond(
    request: HttpRequest,
    editor: Editor,
    title: str,
    template: str,
    holder: Actor[Any] | None = None,
    **context: Any,
) -> HttpResponse:
    """The whole editor or, for a button that `editor.js` pressed, only its fields and preview."""
    scope, form = editor.scope, editor.form
    for each in form.within():
        each.is_valid()
    context |= {"editor": editor, "preview": preview(form, holder and holder.having(scope.sheet))}
    is_step = only_redraws(request) or editor.step[0] == MAKE
    if is_step and getattr(request, "htmx", False):
        return render(request, "characters/editor/workbench.html", context | {"form": form})
    return dialog(request, scope.viewer, form, title, "Save", template, **context)
