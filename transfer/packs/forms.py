"""The forms for making a pack and for importing one."""

from typing import Any, NamedTuple

from django import forms

from campaigns.viewer import Viewer
from common.forms import Form
from transfer.packs import kinds
from transfer.packs.gathering import ALL_OF, EVERYTHING
from transfer.packs.kinds.rules import Single
from transfer.packs.models import Recipe

MOST_OFFERED = 100  # Of each group. The rest can be chosen in their own list, which has a search.


class KeysField(forms.Field):
    """Any number of values, each of which may hold several keys with spaces between."""

    widget = forms.MultipleHiddenInput

    def to_python(self, value: Any) -> list[str]:
        return list(dict.fromkeys(" ".join(value or ()).split()))


class SelectionForm(Form):
    keys = KeysField(error_messages={"required": "Choose something first."})
    linked = forms.BooleanField(
        label="With the pages and scenes that these lead to",
        help_text="And those that they lead to, however far. Their secret parts come too.",
        required=False,
    )


class PackForm(SelectionForm):
    title = Recipe._meta.get_field("title").formfield()
    author = Recipe._meta.get_field("author").formfield()
    licence = Recipe._meta.get_field("licence").formfield(
        help_text="What others may do with it, such as CC BY 4.0."
    )
    version = Recipe._meta.get_field("version").formfield()


class UploadForm(Form):
    file = forms.FileField(label="Pack", widget=forms.FileInput({"accept": ".zip"}))


class SourceForm(SelectionForm):
    """Where a previewed pack comes from: an upload that waits, or another campaign."""

    upload = forms.RegexField(r"\A[a-z0-9]{10}\Z", required=False)
    source = forms.IntegerField(required=False, min_value=1, max_value=2**62)
    keys = KeysField(required=False)


class Offer(NamedTuple):
    """A group, as the RM chooses from it."""

    value: str
    title: str
    total: int
    rows: list[tuple[str, str]]
    is_open: bool


def offers(rm: Viewer, chosen: list[str]) -> dict[str, Any]:
    """What can be ticked. `others` are the chosen keys that have no box of their own."""
    groups, singles, others = [], [], dict.fromkeys(chosen)
    others.pop(EVERYTHING, None)
    for kind in kinds.of(rm).values():
        if isinstance(kind, Single) and kind.present:
            singles.append((kind.key, kind.title))
            others.pop(kind.key, None)
        for slug, title, every in kind.groups():
            others.pop(ALL_OF + slug, None)
            if rows := list(every.values_list("key", kind.name_field)[:MOST_OFFERED]):
                ticked = [others.pop(key) for key, _ in rows if key in others]
                is_open = bool(ticked) or ALL_OF + slug in chosen
                groups.append(Offer(ALL_OF + slug, title, every.count(), rows, is_open))
    return {"groups": groups, "singles": singles, "chosen": set(chosen), "others": list(others)}
