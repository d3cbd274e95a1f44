"""The forms that define a property, fill in a page's, and sort and filter a table."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

from django import forms
from django.forms.boundfield import BoundField

from campaigns.viewer import Viewer
from common.forms import Chips, Form, MergingForm, TextField
from common.pickers import Select
from journal.forms import FolderField
from journal.links.targets import Characters, Pages
from journal.markdown.fields import LONGEST_NAME, LONGEST_VALUE
from journal.models import Page, Property
from journal.models.property import MOST_CHOICES
from journal.properties import setting
from journal.properties.definitions import DefineProperty
from journal.properties.queries import FOLDER, KIND, TAG, Condition, Group, Order, Query
from journal.properties.reading import FLAGS, Cell, Reader
from journal.properties.setting import Setting
from rules.names import fold

WITHHELD = "-withheld"
AS_IT_IS = "?"  # Stands for a value that is none of the choices. No key or flag is spelled so.
NONE = ("", "—")


class PropertyForm(Form):
    name = forms.CharField(max_length=LONGEST_NAME)
    kind = forms.ChoiceField(label="It holds", choices=Property.Kind, widget=Chips())
    options = TextField(
        label="Its choices", required=False, help_text="One on each line, in the order to sort by."
    )
    public = forms.BooleanField(
        label="Players see it",
        required=False,
        help_text="On every page that they can read, unless you keep it back on that page.",
    )

    def clean_options(self) -> list[str]:
        options = [
            each.strip() for each in self.cleaned_data["options"].split("\n") if each.strip()
        ]
        if len(options) > MOST_CHOICES or any(len(each) > LONGEST_NAME for each in options):
            limits = f"{MOST_CHOICES} choices at most, of up to {LONGEST_NAME} characters each"
            raise forms.ValidationError(f"Give {limits}.")
        return options

    def command(self, key: str) -> DefineProperty:
        return DefineProperty(**self.cleaned_data, key=key)


class ValuesForm(MergingForm):
    """A field for each property, named by its key. Only those that are changed are written."""

    def __init__(self, viewer: Viewer, page: Page, data: Any) -> None:
        super().__init__(data)
        self.viewer, self.properties = viewer, setting.settable(viewer, page)
        self.page, self.reader = page, Reader(viewer)
        self.reader.load([page], self.properties)
        for each in self.properties:
            cell = self.reader.cell(page, each)
            self.fields[each.key], self.initial[each.key] = self._field(cell)
            if viewer.is_rm and each.public:
                self.fields[each.key + WITHHELD] = forms.BooleanField(
                    label="Keep it back on this page", required=False, initial=cell.is_withheld
                )

    def rows(self) -> Iterator[tuple[BoundField, BoundField | None]]:
        for each in self.properties:
            name = each.key + WITHHELD
            yield self[each.key], self[name] if name in self.fields else None

    def settings(self) -> dict[str, Setting]:
        changes = {name: value for name, value in self.changes.items() if value != AS_IT_IS}
        found = {
            e.key: (changes.get(e.key), changes.get(e.key + WITHHELD)) for e in self.properties
        }
        return {key: Setting(*both) for key, both in found.items() if both != (None, None)}

    def _field(self, cell: Cell) -> tuple[forms.Field, str]:
        of, words = cell.property, ", ".join(map(str, cell.values))
        label = of.name if of.public else f"{of.name} (only you)"
        chosen = words
        match of.kind:
            case Property.Kind.CHOICE:
                options = {each: each for each in of.options}
                chosen = next((each for each in options if fold(each) == fold(words)), words)
            case Property.Kind.FLAG:
                options = {"yes": "Yes", "no": "No"}
                chosen = fold(words) if fold(words) in FLAGS else words
            case Property.Kind.LINK:
                options = self._pages
                targets = [piece.target for value in cell.values for piece in value.pieces]
                if len(targets) == 1 and targets[0] and isinstance(targets[0].kind, Pages):
                    chosen = targets[0].key
            case _:
                # A link's target may be hidden from a player, so they get only its words.
                stored, _ = self.reader.stored(self.page, of)
                texts = stored if self.viewer.is_rm else list(map(str, cell.values))
                field = forms.CharField(label=label, required=False, max_length=LONGEST_VALUE)
                return field, ", ".join(texts)[:LONGEST_VALUE]
        if chosen and chosen not in options:
            options, chosen = {AS_IT_IS: words} | options, AS_IT_IS
        choices = [NONE, *options.items()]
        return forms.ChoiceField(
            label=label, required=False, choices=choices, widget=Select
        ), chosen

    @cached_property
    def _pages(self) -> dict[str, str]:
        every = Page.objects.visible_to(self.viewer).values_list("key", "title", "folder")
        return {key: f"{title} ({folder})" if folder else title for key, title, folder in every}


class SheetForm(Form):
    character = forms.ChoiceField(label="Their sheet", required=False, widget=Select)

    def __init__(self, viewer: Viewer, page: Page, data: Any) -> None:
        super().__init__(data, initial={"character": page.character})
        known = Characters().visible(viewer).values_list("key", "name")
        self.fields["character"].choices = [NONE, *known]  # type: ignore[attr-defined]


class TableForm(Form):
    """A name that the viewer may not see is taken as one that nobody uses, so is no error."""

    TESTS = {
        "contains": "contains",
        "=": "is",
        "!=": "is not",
        ">=": "is at least",
        "<=": "is at most",
    }

    folder = FolderField()
    tag = forms.CharField(max_length=200, required=False)
    kind = forms.ChoiceField(choices=Page.Kind, required=False)
    sort = forms.CharField(max_length=LONGEST_NAME, required=False)
    down = forms.BooleanField(required=False)
    by = forms.CharField(max_length=LONGEST_NAME, required=False)
    test = forms.ChoiceField(choices=TESTS, required=False)
    value = forms.CharField(max_length=LONGEST_VALUE, required=False)

    def asked(self) -> dict[str, Any]:
        self.is_valid()
        return dict.fromkeys(self.fields, "") | self.cleaned_data

    def query(self) -> Query:
        asked, query = self.asked(), Query()
        places = ((FOLDER, asked["folder"]), (TAG, asked["tag"]))
        query.source = Group([Condition(name, "=", value) for name, value in places if value])
        if asked["kind"]:
            query.source.conditions.append(Condition(KIND, "=", asked["kind"]))
        if asked["by"] and asked["value"]:
            condition = Condition(asked["by"], asked["test"] or "contains", asked["value"])
            query.filters.append(Group([condition]))
        if asked["sort"]:
            query.orders.append(Order(asked["sort"], bool(asked["down"])))
        return query
