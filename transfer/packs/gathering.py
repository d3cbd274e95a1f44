"""Building a pack, by adding what was chosen and then whatever that needs."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any, cast

from campaigns.viewer import Viewer
from common.heavy.child import report as progress
from rules.refusal import Refusal
from transfer.packs import kinds
from transfer.packs.kinds.base import Files, Kind
from transfer.packs.kinds.things import Things
from transfer.packs.pieces import About, Keys, Needs, Pack
from transfer.shared.snapshot import snapshot

EVERYTHING = "all"
ALL_OF = "all:"  # Before the slug of a group.
NOTHING = "Nothing that can be packed was chosen. Players' pages and characters stay."


def gather(rm: Viewer, about: About, chosen: Collection[str], *, linked: bool = False) -> Pack:
    """`chosen` has keys, groups or `EVERYTHING`. With `linked`, links to pages are followed too."""
    files = Files()
    with snapshot():
        every = kinds.of(rm, files)
        needs = Needs(cast(Things, every[Things.slug]).places)
        pieces: dict[str, list[Any]] = {slug: [] for slug in every}
        wanted, asked = set(_expanded(every, chosen)), {""}
        while wanted := wanted - asked:
            progress("Gathering", len(asked) / (len(asked) + len(wanted)))
            asked |= wanted
            found = set()
            for slug, kind in every.items():
                for piece in kind.read(wanted & kind.present.keys()):
                    kind.translated(piece, needs)
                    pieces[slug].append(piece)
                    found.add(piece.key)
            wanted = needs.needed | (needs.links if linked else set())
            wanted.update(key for kind in every.values() for key in kind.attached(found))
        # Whatever leads out of the pack is dropped, so that it names nothing that was left out.
        inside = Keys({piece.key: piece.key for each in pieces.values() for piece in each})
        if not inside.rows:
            raise Refusal(NOTHING)
        kept = {s: [every[s].translated(each, inside) for each in pieces[s]] for s in pieces}
    return Pack(about, rm.campaign.game, kept, files.readers)


def finds_any(rm: Viewer, chosen: Collection[str]) -> bool:
    """Whether `gather` would have anything to pack."""
    every = kinds.of(rm)
    keys = set(_expanded(every, chosen))
    return any(
        keys & kind.present.keys() if kind.is_single else kind.rows().filter(key__in=keys).exists()
        for kind in every.values()
    )


def _expanded(every: Mapping[str, Kind[Any]], chosen: Collection[str]) -> Iterator[str]:
    yield from chosen
    for kind in every.values():
        if kind.is_single and EVERYTHING in chosen:
            yield from kind.present
        for group in kind.groups():
            if EVERYTHING in chosen or ALL_OF + group.slug in chosen:
                yield from group.rows.values_list("key", flat=True)
