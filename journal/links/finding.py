"""Resolving a typed name to its target, by Obsidian's rules."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain
from operator import itemgetter
from typing import NamedTuple

from campaigns.models.tracked import KEY_LENGTH
from campaigns.viewer import Viewer
from journal.links.kinds import KINDS, Target
from journal.markdown.references import HEADING, is_linkable, leaf
from rules.names import fold

BY_KEY = re.compile(rf"([a-z]+:[a-z0-9]{{{KEY_LENGTH}}})(?:#.*)?")

_folded = lru_cache(maxsize=20_000)(fold)


class Found(NamedTuple):
    target: Target
    heading: str = ""


class Finder:
    """To a player, a name that is hidden from them is the same as one that names nothing."""

    def __init__(self, viewer: Viewer) -> None:
        self.viewer = viewer
        self._named: dict[str, list[Target]] = {}
        self._keyed: dict[str, Target | None] = {}
        self._hidden: set[str] = set()

    def load_names(self, names: Iterable[str]) -> None:
        """Prefetch these names, so that the number of queries does not grow with the links."""
        names = set(names)
        self.load_ids(key[1] for name in names if (key := BY_KEY.fullmatch(name)))
        if leaves := {leaf(name) for name in names} - self._named.keys():
            self._named |= {name: [] for name in leaves}
            for kind in KINDS.values():
                for target in kind.named(self.viewer, leaves):
                    for name in {*map(leaf, (target.name, *target.aliases))} & leaves:
                        self._named[name].append(target)

    def load_ids(self, ids: Iterable[str]) -> None:
        wanted = defaultdict(set)
        for each in set(ids) - self._keyed.keys():
            slug, _, key = each.partition(":")
            self._keyed[each] = None
            if slug in KINDS:
                wanted[KINDS[slug]].add(key)
        for kind, keys in wanted.items():
            for target in kind.keyed(self.viewer, keys):
                self._keyed[target.id] = target
                keys.discard(target.key)
            if keys and not self.viewer.is_rm:
                hidden = kind.existing(self.viewer.campaign).filter(key__in=keys)
                self._hidden |= {f"{kind.slug}:{key}" for (key,) in hidden.values_list("key")}

    def get(self, target_id: str) -> Target | None:
        self.load_ids([target_id])
        return self._keyed[target_id]

    def is_gone(self, target_id: str) -> bool:
        """Whether it is deleted, and not just hidden. Links to it then resolve by name again."""
        return self.get(target_id) is None and target_id not in self._hidden

    def holds(self, target_id: str) -> bool:
        """Whether a link that stores this id, which may be blank, still goes by it."""
        return bool(target_id) and not self.is_gone(target_id)

    def follow(self, name: str, folder: str, held: str) -> Target | None:
        return self.get(held) if self.holds(held) else self.find(name, folder)

    def find(self, name: str, folder: str = "", rather: str = "") -> Target | None:
        """The best match. Among matches of its kind, the one whose id is `rather` wins."""
        if (key := BY_KEY.fullmatch(name)) and (target := self.get(key[1])):
            return target
        self.load_names([name])
        fitting = ranked(name, folder, self._named[leaf(name)])
        preferred = (each for each in fitting if each.id == rather and each.kind is fitting[0].kind)
        return next(chain(preferred, fitting), None)

    def spelling(self, target: Target, folder: str = "") -> str:
        """The shortest name that resolves to the target from this folder."""
        names = (*paths_to(target), f"{target.kind.slug}:{target.name}")
        usable = (name for name in names if target.name and is_linkable(name))
        return next((name for name in usable if self.find(name, folder) == target), target.id)


def paths_to(target: Target) -> tuple[str, ...]:
    return target.name, target.path, f"/{target.path}"


def ranked(name: str, folder: str, targets: Sequence[Target]) -> list[Target]:
    """The targets that match a name written in this folder, best first."""
    name, folder = fold(name), fold(folder)
    ends = tuple(re.sub(r"^(?:\.*/|[a-z]+:)+", "", each) for each in _readings(name))
    likely = (each for each in targets if each.aliases or _folded(each.path).endswith(ends))
    ranks = [(rank, each) for each in likely if (rank := _rank(name, folder, each))]
    return [target for _, target in sorted(ranks, key=itemgetter(0))]


def is_alias(name: str, folder: str, target: Target) -> bool:
    """Whether the name fits only by an alias."""
    rank = _rank(fold(name), fold(folder), target) if target.aliases else None
    return bool(rank and rank[0])


def held_id(name: str, folder: str, target: Target | None) -> str:
    """The id that a link stores. None is stored for an alias, which not every reader may know."""
    return target.id if target and not is_alias(name, folder, target) else ""


def heading_in(typed: str, target: Target) -> str:
    """A title may have a # of its own, as in `Room #3`."""
    if "#" in target.name and fold(target.name) in fold(typed):
        own = target.name.count("#")
        return "".join(typed.split("#", own + 1)[own + 1 :])
    return "".join(HEADING.split(typed, maxsplit=1)[1:])


def _rank(name: str, folder: str, target: Target) -> tuple[int, ...] | None:
    """A sort key for how well the folded name matches the target, or None if it does not."""
    path, kind = _folded(target.path), list(KINDS).index(target.kind.slug)
    for cut, typed in enumerate(_readings(name.removeprefix(f"{target.kind.slug}:"))):
        nearby = posixpath.normpath(posixpath.join("/", folder, typed))
        fits = (
            path == typed,
            f"/{path}" == nearby,
            f"/{path}".endswith(f"/{typed}") and len(typed) >= len(_folded(target.name)),
            typed in target.aliases,
        )
        if any(fits):
            below = path.startswith(f"{folder}/")
            # A fight is named after its creature, and must not hide that for ever once it is over.
            order = (len(KINDS) if target.is_spent else kind, fits.index(True))
            return fits.index(True) == 3, cut, *order, not below, len(path)
    return None


def _readings(name: str) -> Iterator[str]:
    """The whole name first, and then without each `#` suffix that may be a heading."""
    parts = name.split("#")
    for count in range(min(len(parts), 4), 0, -1):
        if typed := "#".join(parts[:count]).strip():
            yield typed
            yield typed.removesuffix(".md")
