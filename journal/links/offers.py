"""Autocompletion for the name after `[[`."""

from campaigns.viewer import Viewer
from journal.links.finding import Finder
from journal.links.kinds import KINDS, Target
from journal.links.targets import Pictures
from rules.names import fold, in_order

MOST = 12


def matching(viewer: Viewer, typed: str, folder: str) -> list[tuple[Target, str]]:
    """Targets and their spellings, closest first. A prefix such as `fight:` picks one kind."""
    slug, _, rest = fold(typed).partition(":")
    kinds = [KINDS[slug]] if slug in KINDS else KINDS.values()
    sought = rest.strip() if slug in KINDS else fold(typed)
    found = [
        target
        for kind in kinds
        if not isinstance(kind, Pictures) or slug == kind.slug
        for target in kind.targets(kind.visible(viewer))
        if not target.is_spent
        if any(sought in name for name in (fold(target.path), *target.aliases))
    ]

    def closeness(target: Target) -> tuple[bool, bool, str]:
        name = fold(target.name)
        return not name.startswith(sought), sought not in name, in_order(target.name)

    if sought:
        found.sort(key=closeness)
    finder, best = Finder(viewer), found[:MOST]
    finder.load_names(target.name for target in best)
    return [(target, finder.spelling(target, folder)) for target in best]
