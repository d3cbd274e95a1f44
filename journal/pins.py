"""A pin on a scene can open a page. Whoever may not read the page is not sent the pin."""

from journal.models import Page
from scenes import pins

pins.register(
    pins.PinKind("page", "Pages", "feather", Page.objects.visible_to, "handout", "title", "dialog")
)
