from collections.abc import Mapping
from functools import partial
from typing import Any, NamedTuple

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_safe

from campaigns.access import reads_when, rm_view
from campaigns.command_views import send, submit
from campaigns.game import CREATURE, GAMES, CatalogueList
from campaigns.responses import dialog, done, page, undoable
from campaigns.viewer import Viewer
from characters import catalogue, copies
from characters.catalogue import Listed
from characters.catalogue_edits import MOST_NAMED, RemoveItem, SaveItem
from characters.editor import pages
from characters.editor.forms import secrecy_field
from characters.editor.scope import Scope
from characters.editor.session import Editor, only_redraws
from characters.forms import CharactersField, CountedField
from characters.giving import GiveItems
from characters.models import Item
from characters.summaries import grouped, summary
from common.forms import Form, MergingForm, posted, removing
from common.list_filters import filter_and_sort
from common.record_forms import RecordForm, spelled
from rules.abilities.model import Ability
from rules.belongings import MAX_QUANTITY, SHELVES
from rules.effects import EFFECT, Effect
from rules.names import in_order
from rules.tactics import means
from rules.words import count, listed


class Row(NamedTuple):
    item: Listed
    columns: dict[str, forms.Field]
    effects: Mapping[str, Effect]

    @property
    def record(self) -> Any:
        return self.item.record

    @property
    def cells(self) -> list[tuple[Any, str]]:
        """Each column's label, and its value in words. A 0, a no or a none is left blank."""
        values = ((field, getattr(self.record, name)) for name, field in self.columns.items())
        return [(field.label, spelled(field, value) if value else "") for field, value in values]

    @property
    def summary(self) -> str:
        return summary(self.record, self.effects)

    def words(self) -> str:
        description = getattr(self.record, "description", "")
        values = (value for _, value in self.cells)
        return " ".join([self.item.name, description, self.summary, *values])

    def damage(self) -> float:
        """Its mean at level 1, by which abilities can be sorted."""
        return sum(means(self.record, None, 1))

    def sort_key(self, column: str) -> tuple[int, str]:
        value = getattr(self.record, column)
        return (value, "") if isinstance(value, int) else (0, in_order(str(value or "")))


@rm_view
@require_safe
def shelf(request: HttpRequest, viewer: Viewer, kind: str = "") -> HttpResponse:
    game = GAMES[viewer.campaign.game]
    if not kind:
        return redirect("catalogue", viewer.campaign.pk, game.kinds[0].slug)
    shown = catalogue.list_of(viewer.campaign, kind)
    fields = RecordForm(shown.record).fields
    columns = {column: fields[column] for column in shown.columns}
    effects = catalogue.by_key(viewer.campaign, EFFECT) if game.kind(EFFECT) else {}
    rows = [Row(item, columns, effects) for item in catalogue.listed(viewer.campaign, kind)]
    labels = {column: str(fields[column].label) for column in ("name", *shown.columns)}
    orders: dict[str, Any] = {
        label.lower(): partial(Row.sort_key, column=c) for c, label in labels.items()
    }
    if issubclass(shown.record, Ability):
        orders["damage"] = Row.damage
    listing = filter_and_sort(request, rows, Row.words, orders | {"newest": lambda r: -r.item.pk})
    return page(
        request,
        viewer,
        "characters/catalogue.html",
        groups=grouped(game.kinds),
        kind=shown,
        columns=[fields[column].label for column in shown.columns],
        listing=listing,
    )


@rm_view
@reads_when(only_redraws)
def edit(request: HttpRequest, viewer: Viewer, kind: str, key: str = "") -> HttpResponse:
    """A new item takes its first values from the query string, if that has any."""
    shown = catalogue.list_of(viewer.campaign, kind)
    back = reverse("catalogue", args=[viewer.campaign.pk, kind])
    item = get_object_or_404(viewer.campaign.items, kind=kind, key=key) if key else None
    if item and removing(request):
        return undoable(request, send(request, viewer, RemoveItem(key)), back=back)
    record = catalogue.record_of(viewer.campaign.game, item) if item else None
    editor = Editor(request, Scope(viewer, record), shown.record)
    options = _options(request, editor.scope, shown, item)
    pages.make_things(request, editor)
    if editor.is_saving and options.is_valid() and (changes := editor.changes()) is not None:
        secret, whole = options.changes.get("secret"), options.cleaned_data.get("copies", False)
        notice = _updated(_behind(editor.scope, kind, editor.form.record)) if whole else ""
        command = SaveItem(kind, changes, key, secret, whole, editor.original)
        if submit(request, editor.scope.viewer, editor.form, command):
            return done(request, viewer, notice, back)
    title = item.name if item else f"New {shown.singular}"
    context: dict[str, Any] = {"removable": item is not None, "options": options}
    if item and kind == CREATURE:
        context["creature"] = item.thing
    return pages.respond(request, editor, title, "characters/item.html", **context)


@rm_view
def give(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    game, campaign = GAMES[viewer.campaign.game], viewer.campaign
    kinds = [kind for kind in game.kinds if kind.givable]
    kinds.sort(key=lambda kind: (kind.slug != "gear", kind.slug not in SHELVES))
    items = {item.key: item for item in catalogue.listed(campaign, *(k.slug for k in kinds))}
    form = Form(posted(request), initial=request.GET.dict())
    form.fields["item"] = CountedField(
        items,
        label="What, and how many",
        most=MAX_QUANTITY,
        choices=[
            (kind.plural, [(key, i.name) for key, i in items.items() if i.kind == kind.slug])
            for kind in kinds
        ],
        help_text="If it is marked secret, only those who receive it are told.",
    )
    in_play = campaign.characters.in_play().only("campaign", "key", "name", "kind")
    takers = sorted(in_play, key=lambda c: (not c.is_with_party, in_order(c.name)))
    form.fields["to"] = CharactersField(takers, initial=[takers[0].key] if len(takers) == 1 else [])
    if form.is_valid():
        given, to = form.cleaned_data["item"], form.cleaned_data["to"]
        if submit(request, viewer, form, GiveItems({item.key: n for item, n in given}, to)):
            return done(request, viewer, f"{listed(item.name for item, _ in given)} given.")
    return dialog(request, viewer, form, "Give something", "Give")


def _options(
    request: HttpRequest, scope: Scope, kind: CatalogueList, item: Item | None
) -> MergingForm:
    """What is asked beside the record's own fields."""
    is_secret = item.secret if item else kind.slug in catalogue.SECRET_AT_FIRST
    form = MergingForm(posted(request), initial={"secret": is_secret})
    if kind.slug != CREATURE:
        form.fields["secret"] = secrecy_field()
    if item and scope.game.section_for(kind.slug):
        form.fields["copies"] = forms.BooleanField(
            label="Update the sheets that have it",
            help_text=_outdated(_behind(scope, kind.slug, scope.stored))
            + (
                "Without this, players keep its old name."
                if item.secret
                else "A new name reaches them anyway."
            )
            + " Nobody's count or level changes.",
            required=False,
        )
    return form


def _behind(scope: Scope, kind: str, record: Any) -> list[str]:
    """Those whose copy of the stored item differs from this version of it."""
    campaign = scope.viewer.campaign
    return copies.behind(
        copies.Revision(campaign, scope.directory, kind, scope.stored, record, whole=True)
    )


def _outdated(names: list[str]) -> str:
    if not names:
        return ""
    who = listed(names) if len(names) <= MOST_NAMED else count(len(names), "sheet")
    return f"{who} {'has' if len(names) == 1 else 'have'} an older or altered version. "


def _updated(names: list[str]) -> str:
    return (
        f"Saved, and {count(len(names), 'sheet')} updated."
        if names
        else "Saved. No sheet needed updating."
    )
