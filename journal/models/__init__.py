from journal.models.image import Image
from journal.models.link import Link
from journal.models.page import Page
from journal.models.property import Property
from journal.models.reminder import Reminder
from journal.models.revision import Revision
from journal.models.shared_counter import SharedCounter
from journal.models.written_rules import WrittenRules

__all__ = [
    "Image",
    "Link",
    "Page",
    "Property",
    "Reminder",
    "Revision",
    "SharedCounter",
    "WrittenRules",
]
