from characters.models.character import Character, XpEntry
from characters.models.item import Item

__all__ = ["Character", "Item", "XpEntry"]
