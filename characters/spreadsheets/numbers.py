"""Whole numbers, as people in any country type them and as spreadsheets save them."""

import re
from decimal import Decimal

from django.forms import ValidationError

from common.forms import AMBIGUOUS, ambiguous
from rules.names import fold

# A dash may stand for no cents, as in "12,-".
PLAIN = re.compile(r"(?P<whole>[-+]?\d+)(?:[.,](?P<fraction>\d+|-+))?")
# India groups by twos above the thousands.
GROUPED = re.compile(
    r"(?P<whole>[-+]?[1-9]\d{0,2}(?P<mark>[.,' ])(?:(?:\d{3}(?P=mark))*|(?:\d\d(?P=mark))*)\d{3})"
    r"(?:(?!(?P=mark))[.,](?P<fraction>\d+|-+))?"
)
# A spreadsheet's arithmetic is exact to 15 digits, and it may write 17.
ALMOST_WHOLE = re.compile(r"[-+]?\d{1,10}[.,](?:0{6}|9{6})\d*")
SCIENTIFIC = re.compile(r"[-+]?\d(?:[.,]\d{1,15})?e\+?0?\d")
MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
DATE = re.compile(rf"\d{{1,4}}([-/.])\d\d?\1\d|\d+:\d\d|\d+[- ]{MONTH}|{MONTH}[- ]\d")


def whole(text: str) -> str:
    """Its sign and digits alone. Raises ValidationError."""
    text = fold(text)
    if AMBIGUOUS.fullmatch(text):
        raise ambiguous(text)
    if ALMOST_WHOLE.fullmatch(text):
        return str(round(float(text.replace(",", "."))))
    if SCIENTIFIC.fullmatch(text):
        exact = Decimal(text.replace(",", "."))
        return whole(str(int(exact)) if exact == int(exact) else f"{exact:.15f}")
    if DATE.match(text):
        raise ValidationError(
            "This is a date or a time, where a number belongs. Format the cell as a number, and "
            "type it again."
        )
    if found := PLAIN.fullmatch(text) or GROUPED.fullmatch(text):
        if (found["fraction"] or "").strip("0-"):
            raise ValidationError("This has a fraction. Write a whole number.")
        return re.sub(r"[.,' ]", "", found["whole"])
    if text.startswith("="):
        raise ValidationError("This is a formula with no result. Write the number itself.")
    raise ValidationError("Write a whole number.")
