"""Templates for a new page: ours, and the pages in a folder called Templates."""

from typing import NamedTuple

from campaigns.viewer import Viewer
from journal import editing, revisions
from journal.models import Page
from journal.models.page import PageQuerySet

MOST_OWN = 12


class PageTemplate(NamedTuple):
    title: str
    kind: str
    body: str
    secret: str = ""


OURS = {
    "person": PageTemplate(
        "Person",
        Page.Kind.PERSON,
        "## At first sight\n\n\n## Where to find them\n\n\n## What we know",
        "## What they want\n\n\n## What they hide\n\n\n## How they speak",
    ),
    "place": PageTemplate(
        "Place",
        Page.Kind.PLACE,
        "## On arriving\n\n\n## Who is here\n\n\n## Ways out",
        "## What a search finds\n\n\n## Dangers",
    ),
    "faction": PageTemplate(
        "Faction",
        Page.Kind.FACTION,
        "## What they are known for\n\n\n## Who belongs\n\n\n## Friends and enemies",
        "## What they want\n\n\n## What they have\n\n\n"
        "## Their plan\n\n- [ ] What they do next, if nobody stops them",
    ),
    "quest": PageTemplate(
        "Quest",
        Page.Kind.QUEST,
        "## Who asked, and for what reward\n\n\n## Steps\n\n- [ ] The first step",
        "## What is really going on",
    ),
    "night": PageTemplate(
        "Night",
        Page.Kind.NOTE,
        "## Where we left off",
        "## To read aloud\n\n> The first thing that they see or hear.\n\n"
        "## Scenes\n\n- [ ] The opening\n- [ ] A turn for the worse\n\n"
        "## Clues\n\n- [ ] Something that they could learn anywhere\n\n"
        "## If they dawdle\n\n| d6 | What happens |\n| --- | --- |\n"
        "| 1-3 | Nothing yet |\n| 4-5 | A sign of trouble |\n| 6 | 1d4 strangers arrive |",
    ),
}


def offered(viewer: Viewer) -> list[tuple[str, str]]:
    """The key and title of each template."""
    own = _own(viewer).values_list("key", "title")[:MOST_OWN]
    return [*((key, outline.title) for key, outline in OURS.items()), *own]


def fill(viewer: Viewer, page: Page, key: str) -> None:
    if outline := OURS.get(key):
        page.kind, page.body = outline.kind, outline.body
        page.secret = outline.secret if viewer.is_rm else ""
    elif original := _own(viewer).filter(key=key).first():
        for name in ("kind", *revisions.parts_for(viewer)):
            setattr(page, name, editing.shown(viewer, original, name))


def _own(viewer: Viewer) -> PageQuerySet:
    return Page.objects.visible_to(viewer).filter(folder__iregex=r"(^|[/ _])templates$")
