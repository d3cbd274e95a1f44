"""A person's one name, which they sign in with and others see."""

import unicodedata

from django.core.exceptions import ValidationError

LONGEST = 40
# Persian, Indic scripts and emoji need these two invisible characters.
JOINERS = "\u200c\u200d"


def tidy(name: str) -> str:
    """The same text however it was typed: phones add spaces and curl apostrophes."""
    return " ".join(unicodedata.normalize("NFKC", name).replace("’", "'").split())


def validate(name: str) -> None:
    if any(unicodedata.category(c) in {"Cc", "Cf", "Cs"} and c not in JOINERS for c in name):
        raise ValidationError("A name cannot hold invisible characters.")
    if not any(c.isalnum() for c in name):
        raise ValidationError("A name needs at least one letter or digit.")
