"""Links in the chat, which lead only where their reader may go."""

from django.urls import reverse

from campaigns.viewer import Viewer
from journal.links.finding import Finder, held_id
from journal.links.kinds import Target
from journal.links.targets import InCatalogue, Pages, Pictures, Shops
from journal.markdown.references import LINK, Reference
from play.chat.spans import LinkTarget


class MessageLinks:
    def read(self, viewer: Viewer, links: list[str]) -> list[tuple[str, str]]:
        matches = (LINK.fullmatch(f"[[{link}]]") for link in links)
        references = [Reference.found(match) if match else None for match in matches]
        finder = Finder(viewer)
        finder.load_names(each.target for each in references if each)
        return [(r.words, _held(finder, r.target)) if r else ("", "") for r in references]

    def follow(self, viewer: Viewer, links: list[tuple[str, str]]) -> list[LinkTarget | None]:
        finder = Finder(viewer)
        finder.load_ids(target for _, target in links if target)
        held = {target for _, target in links if target and not finder.is_gone(target)}
        finder.load_names(words for words, target in links if target not in held)
        found = (finder.get(to) if to in held else finder.find(words) for words, to in links)
        return [_place(viewer, each) if each and _opens(each) else None for each in found]


def _held(finder: Finder, name: str) -> str:
    target = finder.find(name)
    return held_id(name, "", target) if target and _opens(target) else ""


def _place(viewer: Viewer, target: Target) -> LinkTarget:
    url = target.kind.url(viewer, target)
    if isinstance(target.kind, Pages):
        return LinkTarget(url, reverse("handout", args=[viewer.campaign.pk, target.key]))
    return LinkTarget(url, url if isinstance(target.kind, InCatalogue | Shops) else "")


def _opens(target: Target) -> bool:
    """A link in the chat only opens things: it shows no picture, and presses no button."""
    return not isinstance(target.kind, Pictures)
