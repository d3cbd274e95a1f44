"""`[[Links]]` to pages and characters, by name. They lead only where their reader may go."""

import re
from typing import NamedTuple

from django.urls import reverse
from django.utils.crypto import salted_hmac
from django.utils.functional import cached_property

from campaigns.viewer import Viewer
from characters.models import Character
from journal.models import Page
from rules.fields import key_for

# In a Markdown table the bar is written `\|`.
LINK = re.compile(r"\[\[(?P<name>[^\[\]|\n]{1,200}?)(?:\\?\|(?P<label>[^\[\]\n]{1,200}))?\]\]")


class Target(NamedTuple):
    name: str
    key: str
    url: str


def label_of(link: re.Match[str]) -> str:
    return (link["label"] or link["name"]).strip()


def renamed(text: str, old: str, new: str) -> str:
    """With its links to `old` leading to `new`, and reading as they did."""

    def follow(link: re.Match[str]) -> str:
        if key_for(link["name"]) != key_for(old):
            return link[0]
        return _aimed_at(link, new) if link["label"] else f"[[{new}|{label_of(link)}]]"

    return LINK.sub(follow, text)


class Links:
    """To a player, a name that is hidden from them is the same as one that names nothing."""

    def __init__(self, viewer: Viewer) -> None:
        self.viewer = viewer

    @cached_property
    def targets(self) -> dict[str, Target]:
        """Of several with one name, a page comes before a character, and then the oldest."""
        viewer, campaign_id = self.viewer, self.viewer.campaign.pk
        characters = viewer.campaign.characters.known_to(viewer)
        named = {
            "page": Page.objects.visible_to(viewer).values_list("title", "key"),
            "profile": characters.exclude(kind=Character.Kind.CREATURE).values_list("name", "key"),
        }
        targets: dict[str, Target] = {}
        for route, rows in named.items():
            for name, key in rows.order_by("id"):
                url = reverse(route, args=[campaign_id, key])
                targets.setdefault(key_for(name), Target(name, key, url))
        return targets

    def find(self, name: str) -> Target | None:
        return self.targets.get(key_for(name))

    def pages_naming(self, name: str) -> list[Page]:
        """Back-links, from the parts of pages that the viewer may read."""
        pages = Page.objects.visible_to(self.viewer).with_words(self.viewer, ["[[", *name.split()])
        return [
            page
            for page in pages.iterator(100)
            if any(
                key_for(link["name"]) == key_for(name)
                for link in LINK.finditer(page.text_for(self.viewer))
            )
        ]

    def masked(self, text: str) -> str:
        """For editing. `[[A hidden page|these words]]` must not give a player that page's title."""
        return LINK.sub(self._masked, text)

    def unmasked(self, edited: str, stored: str) -> str:
        originals = {_mask(link): link["name"] for link in LINK.finditer(stored)}
        return LINK.sub(lambda m: _aimed_at(m, originals.get(m["name"], m["name"])), edited)

    def _masked(self, link: re.Match[str]) -> str:
        if self.viewer.is_rm or not link["label"] or self.find(link["name"]):
            return link[0]
        return _aimed_at(link, _mask(link))


def _mask(link: re.Match[str]) -> str:
    # The label is mixed in, or equal masks would show that two labels mean one thing.
    return "#" + salted_hmac("journal.links", link[0]).hexdigest()[:8]


def _aimed_at(link: re.Match[str], name: str) -> str:
    return f"[[{name}{link.string[link.end('name') : link.end()]}"
