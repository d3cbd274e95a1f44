"""Numbers and lists as a card spells them."""

from collections.abc import Iterable


def count(number: int, one: str, many: str = "") -> str:
    """'1 die', '3 dice'."""
    return f"{number} {one if number == 1 else many or one + 's'}"


def minus(number: int) -> str:
    """With a true minus sign."""
    return str(number).replace("-", "−")


def signed(number: int) -> str:
    return f"+{number}" if number >= 0 else minus(number)


def term(number: int) -> str:
    """' + 2' or ' − 2' to continue a sum; nothing for zero."""
    return f" {'+' if number > 0 else '−'} {abs(number)}" if number else ""


def percent(chance: float) -> str:
    """To one decimal, and never rounded into a certainty."""
    if 0 < chance < 0.0005:
        return "<0.1%"
    if 0.9995 <= chance < 1:
        return ">99.9%"
    return f"{chance:.1%}"


def listed(words: Iterable[object], conjunction: str = "and") -> str:
    """'a', 'a and b', 'a, b and c'."""
    *rest, last = list(map(str, words)) or [""]
    return f"{', '.join(rest)} {conjunction} {last}" if rest else last
