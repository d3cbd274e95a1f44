from typing import NamedTuple, Self


class Sizes(NamedTuple):
    """What is added to a sample campaign. The defaults are six months of weekly play."""

    nights: int = 26
    entries: int = 5_000
    pages: int = 200  # A quarter are in one folder, and all link to one page.
    folders: int = 12
    revisions: int = 10  # Of that page.
    items: int = 250  # In the catalogue, shared among its lists.
    npcs: int = 40
    past_fights: int = 30
    prepared_fights: int = 4
    shops: int = 5
    wares: int = 40  # In the one that is open.
    scenes: int = 15
    tokens: int = 16  # On the scene that is shown.
    pins: int = 10  # Likewise.
    reminders: int = 5
    campaigns: int = 5  # That its RM and its player are in besides.

    def times(self, factor: int) -> Self:
        return type(self)(*(factor * each for each in self))
