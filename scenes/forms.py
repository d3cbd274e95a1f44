from pathlib import PurePath
from typing import Any

from django import forms

from campaigns.viewer import Viewer
from characters.forms import KeyField, many_picker
from common.forms import Form, MergingForm
from play.access import present
from play.table import TableState
from scenes import grid, lifecycle, pins
from scenes.lifecycle import MOST_CELLS
from scenes.models import NAME_LENGTH, Scene, Token
from scenes.pyramid import LONGEST_SIDE
from scenes.visibility import Board

LIMIT = lifecycle.MAX_UPLOAD // lifecycle.MB


class NewSceneForm(Form):
    picture = forms.FileField(
        required=False,
        help_text=f"Choose, drop or paste a JPEG, PNG or WebP of up to {LIMIT} MB.",
        widget=forms.FileInput({"accept": "image/jpeg,image/png,image/webp,image/gif"}),
    )
    name = forms.CharField(
        max_length=NAME_LENGTH, required=False, help_text="Players see it once you show the scene."
    )
    columns = forms.IntegerField(
        label="Squares across", min_value=2, max_value=MOST_CELLS, required=False, initial=30
    )
    rows = forms.IntegerField(
        label="Squares down", min_value=2, max_value=MOST_CELLS, required=False, initial=20
    )

    folded = ("columns", "rows")
    fold_label = "With no picture, it is a blank grid"

    def clean_picture(self) -> Any:
        upload = self.cleaned_data["picture"]
        if upload and upload.size > lifecycle.MAX_UPLOAD:
            raise forms.ValidationError(f"That picture is over {LIMIT} MB. Make it smaller first.")
        return upload

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if data.get("name") == "" and "picture" in data:
            if data["picture"]:
                data["name"] = PurePath(data["picture"].name).stem.replace("_", " ")[:NAME_LENGTH]
            else:
                self.add_error("name", "Choose a picture, or name a blank grid.")
        return data | {name: data.get(name) or self.fields[name].initial for name in self.folded}


class SpotForm(Form):
    """For something that will be put where the RM is looking."""

    x = forms.FloatField(required=False, widget=forms.HiddenInput)
    y = forms.FloatField(required=False, widget=forms.HiddenInput)

    def spot(self, scene: Scene) -> tuple[float, float]:
        x, y = self.cleaned_data["x"], self.cleaned_data["y"]
        return (scene.width // 2, scene.height // 2) if x is None or y is None else (x, y)


class TokensForm(SpotForm):
    """Nothing is ticked at first, so that no token is added by accident."""

    def __init__(self, viewer: Viewer, scene: Scene, **options: Any) -> None:
        super().__init__(**options)
        table = TableState.of(viewer.campaign)
        board = Board(table, scene)
        placed = {token.character_id for token in board.standing}
        lacking = [c for c in present(viewer) if c.pk not in placed]
        self.groups = {character.key: [character.key] for character in lacking}
        choices = [(character.key, character.name) for character in lacking]
        # The groups leave out characters whose tokens the RM removed.
        removed = {token.character_id for token in board.by_id.values() if token.removed}
        new = [character for character in lacking if character.pk not in removed]
        for key, label, group in (
            ("fight", "Everyone in the fight", list(filter(table.is_fighting, new))),
            ("party", "The whole party", [c for c in new if c.is_with_party]),
        ):
            if len(group) > 1:
                self.groups[key] = [character.key for character in group]
                choices.insert(0, (key, label))
        if choices:
            self.fields["who"] = forms.MultipleChoiceField(
                choices=choices, required=False, widget=many_picker(choices)
            )
        if fights := [each for each in table.encounters if not each.started]:
            self.fields["fight"] = forms.ChoiceField(
                label="A prepared fight",
                choices=[("", "None"), *((each.key, each.name) for each in fights)],
                required=False,
                help_text="Its combatants wait here unseen, and starting it shows this scene.",
            )
        self.fields["label"] = forms.CharField(
            label="A plain marker",
            max_length=NAME_LENGTH,
            required=False,
            help_text="The name of anything without a sheet: a cart, a brazier, a stranger.",
        )
        self.fields["hidden"] = forms.BooleanField(
            label="Hidden from players",
            required=False,
            help_text="All that you add here, on the map and in the turn order.",
        )

    def clean(self) -> dict[str, Any]:
        if not (self.errors or any(map(self.cleaned_data.get, ("who", "fight", "label")))):
            raise forms.ValidationError("Choose someone, or name a marker.")
        return self.cleaned_data

    @property
    def chosen(self) -> tuple[str, ...]:
        return tuple(each for key in self.cleaned_data.get("who", ()) for each in self.groups[key])


class PinForm(SpotForm):
    def __init__(self, viewer: Viewer, **options: Any) -> None:
        super().__init__(**options)
        groups = ((kind.heading, kind.choices(viewer.campaign)) for kind in pins.KINDS.values())
        self.fields["leads_to"] = KeyField(
            label="It opens",
            choices=[("", "Choose…"), *(group for group in groups if group[1])],
            help_text="Only those who may read that see the pin.",
        )
        self.fields["hidden"] = forms.BooleanField(label="Hidden from players", required=False)


class TokenForm(MergingForm):
    label = forms.CharField(label="Name", max_length=NAME_LENGTH)
    size = forms.TypedChoiceField(label="Squares across", choices=Token.Size.choices, coerce=int)
    borrower = forms.ChoiceField(label="Also moved by", required=False)
    hidden = forms.BooleanField(label="Hidden from players", required=False)

    def __init__(self, viewer: Viewer, board: Board, token: Token, data: Any) -> None:
        initial = {"label": token.label, "size": token.size, "hidden": board.is_concealed(token)}
        super().__init__(data, initial=initial | {"borrower": getattr(token.borrower, "key", "")})
        players = viewer.campaign.members.present().filter(is_rm=False)
        field: Any = self.fields["borrower"]
        field.choices = [("", "Nobody"), *players.values_list("key", "name")]
        if not token.label:
            del self.fields["label"]
        if token.leads_to:
            del self.fields["size"], self.fields["borrower"]


class GridForm(Form):
    kind = forms.ChoiceField(
        choices=[(each, each) for each in ("squares", "rows", "columns", "none")]
    )
    cell = forms.FloatField(
        min_value=grid.SMALLEST,
        max_value=grid.LARGEST,
        error_messages=dict.fromkeys(
            ("required", "invalid", "min_value", "max_value"),
            f"A cell is from {grid.SMALLEST} to {grid.LARGEST:,} pixels across.",
        ),
    )
    x = forms.FloatField(min_value=-LONGEST_SIDE, max_value=LONGEST_SIDE)
    y = forms.FloatField(min_value=-LONGEST_SIDE, max_value=LONGEST_SIDE)
    scale = forms.FloatField(min_value=0.001, max_value=grid.LONGEST_SCALE)
    unit = forms.CharField(max_length=grid.LONGEST_UNIT, required=False)
    drawn = forms.BooleanField(required=False)
