"""The More column, which holds as TOML whatever a thing has that no other column says."""

import json
import re
import tomllib
from typing import Any

from django.forms import ValidationError

from characters.spreadsheets.cells import Column, Vocabulary

MORE = "more"
# A spreadsheet curls quotation marks as they are typed.
STRAIGHT = str.maketrans("“”„‘’\u00a0", '"""\'\' ')


class More(Column):
    def tidied(self, cell: str) -> str:
        return re.sub(r"\r\n?", "\n", cell).strip()

    def value(self, text: str, known: Vocabulary) -> Any:
        # Curled marks may be a text's own, so they are straightened only if need be.
        for attempt in (text, text.translate(STRAIGHT)):
            try:
                return tomllib.loads(attempt)
            except (ValueError, RecursionError) as error:
                mistake = error
        raise ValidationError(
            f'This cannot be read: {mistake}. Write it as in targets = {{ who = "foes" }}, with '
            "one field on each line."
        )

    def cell(self, value: Any) -> object:
        return "\n".join(f"{name} = {_toml(each, spread=True)}" for name, each in value.items())


def _toml(value: Any, *, spread: bool = False) -> str:
    match value:
        case dict():
            pairs = ", ".join(f"{name} = {_toml(each)}" for name, each in value.items())
            return f"{{ {pairs} }}"
        case list() if spread and len(value) > 1:
            return "[\n" + "".join(f"  {_toml(each)},\n" for each in value) + "]"
        case list():
            return f"[{', '.join(map(_toml, value))}]"
    # TOML's strings, numbers and truths are JSON's, but for one character.
    return json.dumps(value, ensure_ascii=False).replace("\x7f", r"\u007f")
