"""Version 2 stored a target for a link by an alias, which gave the alias away to its readers."""

from collections.abc import Iterable, Mapping

from transfer.upgrades.pages_v2.digest import digest
from transfer.upgrades.pages_v2.references import leaf

Held = dict[str, dict[str, str]]  # A revision's links: for each part, the target of each name.


def in_text(body: str) -> list[str]:
    """What the database held as a page's `aliases`, which files leave out."""
    return digest(body).aliases if "alias" in body.lower() else []


class Aliases:
    def __init__(
        self, pages: Mapping[str, Iterable[str]], titles: Iterable[tuple[str, str]]
    ) -> None:
        """Both go by page key. A link by one of the `titles` that a page has had is by no alias."""
        self.leaves = {f"page:{key}": set(map(leaf, names)) for key, names in pages.items()}
        for key, title in titles if pages else ():
            self.leaves.get(f"page:{key}", set()).discard(leaf(title))

    def give_away(self, name: str, target: str) -> bool:
        return target in self.leaves and leaf(name) in self.leaves[target]

    def taken_from(self, links: Held) -> Held:
        return {
            part: {name: to for name, to in held.items() if not self.give_away(name, to)}
            for part, held in links.items()
        }
