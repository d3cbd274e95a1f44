"""What the map's tools send. Every place is in the picture's pixels."""

from itertools import pairwise
from math import dist
from typing import Any, get_args

from django import forms

from common.forms import Form
from scenes import grid, lines
from scenes.fog import Shape
from scenes.lines import Path
from scenes.pyramid import LONGEST_SIDE, Pyramid

FURTHEST = 4 * LONGEST_SIDE
WIDEST_BRUSH = 1000


class Coordinate(forms.FloatField):
    """It may be off the picture, as a hand overshoots."""

    def __init__(self, least: int = -FURTHEST, most: int = FURTHEST, **options: Any) -> None:
        super().__init__(min_value=least, max_value=most, **options)

    def clean(self, value: Any) -> int | None:
        number = super().clean(value)
        return None if number is None else round(number)


class Points(forms.CharField):
    """As in SVG: `10,20 30,40`."""

    def clean(self, value: Any) -> Path:
        pairs = [pair.split(",") for pair in super().clean(value).split(None, lines.MOST_POINTS)]
        if len(pairs) > lines.MOST_POINTS:
            raise forms.ValidationError(f"A stroke has {lines.MOST_POINTS} points at most.")
        if any(len(pair) != 2 for pair in pairs):
            raise forms.ValidationError("Give each point as x,y.")
        number: Any = Coordinate().clean
        return tuple((number(x), number(y)) for x, y in pairs)


class PointForm(Form):
    x = Coordinate(error_messages={"required": "Say where, with x."})
    y = Coordinate(error_messages={"required": "Say where, with y."})

    @property
    def point(self) -> tuple[int, int]:
        return self.cleaned_data["x"], self.cleaned_data["y"]


class LookForm(PointForm):
    span = Coordinate(least=1)


class FogForm(Form):
    shape = forms.ChoiceField(
        choices=[(each, each) for each in ("box", "polygon", "brush", "all")], required=False
    )
    x = Coordinate(required=False)
    y = Coordinate(required=False)
    width = Coordinate(least=1, required=False)
    height = Coordinate(least=1, required=False)
    points = Points(required=False)
    radius = Coordinate(least=1, most=WIDEST_BRUSH, required=False)

    def __init__(self, pyramid: Pyramid, data: Any) -> None:
        super().__init__(data)
        self.pyramid = pyramid

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if self.errors:
            return data
        match data["shape"]:
            case "all":
                self.stroke = self._box(0, 0, *self.pyramid)
            case "polygon" if len(data["points"]) >= 3:
                self.stroke = Shape("polygon", data["points"])
            case "polygon":
                raise forms.ValidationError("A polygon needs three corners.")
            case "brush" if data["points"] and data["radius"]:
                if sum(dist(a, b) for a, b in pairwise(data["points"])) > FURTHEST:
                    raise forms.ValidationError("That stroke is too long. Make it in parts.")
                self.stroke = Shape("brush", data["points"], data["radius"])
            case "brush":
                raise forms.ValidationError("A brush stroke needs its points and its radius.")
            case _:
                self.stroke = self._box(*(data[name] for name in ("x", "y", "width", "height")))
        return data

    def _box(self, x: int, y: int, width: int, height: int) -> Shape:
        if None in (x, y, width, height):
            raise forms.ValidationError("A rectangle needs its x, y, width and height.")
        if not (-width < x < self.pyramid.width and -height < y < self.pyramid.height):
            raise forms.ValidationError("That rectangle is outside the picture.")
        # One that reaches an edge goes on past it, so that no sliver of a tile needs a mask.
        right = FURTHEST if x + width >= self.pyramid.width else x + width - 1
        bottom = FURTHEST if y + height >= self.pyramid.height else y + height - 1
        return Shape("box", ((x, y), (right, bottom)))


class LineForm(Form):
    points = Points()
    colour = forms.ChoiceField(choices=[(each, each) for each in get_args(lines.Colour)])

    def clean_points(self) -> Path:
        points: Path = self.cleaned_data["points"]
        if len(points) < 2:
            raise forms.ValidationError("A line needs two points.")
        return points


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
    x = forms.FloatField(min_value=-FURTHEST, max_value=FURTHEST)
    y = forms.FloatField(min_value=-FURTHEST, max_value=FURTHEST)
    scale = forms.FloatField(min_value=0.001, max_value=grid.LONGEST_SCALE)
    unit = forms.CharField(max_length=grid.LONGEST_UNIT, required=False)
    drawn = forms.BooleanField(required=False)
