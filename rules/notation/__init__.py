"""Dice notation, such as `4d6kh3+2 # Strength`: `parse` reads it, and `roll` rolls it."""

from rules.notation.faces import parse_faces
from rules.notation.formula import roll
from rules.notation.parser import parse

__all__ = ["parse", "parse_faces", "roll"]
