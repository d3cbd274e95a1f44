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
MONTH = (
    "(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|(?:nov|dec)(?:ember)?)\b"
)
DATE = re.compile(rf"\d{{1,4}}([-/.])\d\d?\1\d|\d+:\d\d|\d+[- ]{MONTH}|{MONTH}[- ]\d")


def whole(text: str, *, expect_thousands: bool = False) -> str:
    """Its sign and digits alone. Raises ValidationError.

    "1,250" and "1.000" may be fractions, and are refused unless told to `expect_thousands`.
    """
    text = fold(text)
    if AMBIGUOUS.fullmatch(text) and not expect_thousands:
        raise ambiguous(text)
    if ALMOST_WHOLE.fullmatch(text):
        return str(round(float(text.replace(",", "."))))
    if SCIENTIFIC.fullmatch(text):
        exact = Decimal(text.replace(",", "."))
        return whole(str(int(exact)) if exact == int(exact) else f"{exact:.15f}")
    refuse_date(text, "a number")
    if found := GROUPED.fullmatch(text) or PLAIN.fullmatch(text):
        if (found["fraction"] or "").strip("0-"):
            raise ValidationError("This has a fraction. Write a whole number.")
        return re.sub(r"[.,' ]", "", found["whole"])
    if text.startswith("="):
        raise ValidationError("This is a formula with no result. Write the number itself.")
    raise ValidationError("Write a whole number.")


def refuse_date(text: str, format_: str) -> None:
    """Spreadsheets make a date of what looks like one, unless the cell has another format."""
    if DATE.match(fold(text)):
        raise ValidationError(
            f"This is a date or a time, where a number belongs. Format the cell as {format_}, and "
            "type it again."
        )


def as_text(value: object) -> str:
    """A workbook's cell. The number 1.125 becomes "1.1250", so that it is not read as 1125."""
    text = "" if value is None else str(value)
    return f"{text}0" if isinstance(value, float) and AMBIGUOUS.fullmatch(text) else text
