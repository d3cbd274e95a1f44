from journal.models.image import Image
from journal.models.night import Night
from journal.models.page import Page

__all__ = ["Image", "Night", "Page"]
