"""The parts of the table that change while it is open, and which of them a command touches."""

from collections.abc import Callable, Iterator, Sequence

from campaigns.notify import CLOCK
from campaigns.panels import Panel, Patch
from campaigns.viewer import Viewer
from play.live.panels.controls import ClockPanel, ComposerPanel, SheetsPanel, ToolsPanel
from play.live.panels.order import OrderPanel
from play.live.panels.prompts import PromptsPanel
from play.table import TableState

Changed = frozenset[str] | None  # As in `notify.Notice`: None if anything may have.
Builder = Callable[[Viewer, TableState], list[Panel]]
PageBuilder = Callable[[Viewer, TableState, str, Changed], Sequence[Panel | Patch]]

_BUILDERS: dict[Builder, str] = {}
_PAGES: dict[str, PageBuilder] = {}


def register(follows: str = "") -> Callable[[Builder], Builder]:
    """Add panels to the table, from an app that `play` may not import.

    They are not rebuilt after a roll, unless it changes what `follows` names, such as the clock.
    """

    def add(build: Builder) -> Builder:
        _BUILDERS[build] = follows
        return build

    return add


def register_page(kind: str) -> Callable[[PageBuilder], PageBuilder]:
    """Add a live page, `?page=kind:key`. Its builder returns no panels to deny access."""
    return lambda build: _PAGES.setdefault(kind, build)


def panels_of_page(
    viewer: Viewer, table: TableState, page: str, changed: Changed
) -> Sequence[Panel | Patch]:
    kind, _, key = page.partition(":")
    return _PAGES[kind](viewer, table, key, changed) if kind in _PAGES else []


def panels_for(viewer: Viewer, table: TableState) -> list[Panel]:
    desk = ToolsPanel.of if viewer.is_rm else SheetsPanel.of
    builders = (ClockPanel.of, OrderPanel.of, PromptsPanel.of, ComposerPanel.of, desk)
    others = (panel for build in _BUILDERS for panel in build(viewer, table))
    return [*(build(viewer, table) for build in builders), *others]


def touched(viewer: Viewer, table: TableState, changed: frozenset[str]) -> Iterator[Panel | Patch]:
    """The parts of `panels_for` that may differ after a command which `changed` only these."""
    if CLOCK in changed:
        yield ClockPanel.of(viewer, table)
    if changed:
        yield OrderPanel.after(viewer, table, changed)
    if changed or table.challenges:  # A roll can score in one and change no row.
        yield PromptsPanel.of(viewer, table)
    if viewer.is_rm:
        yield ToolsPanel.of(viewer, table)
    elif CLOCK in changed or not viewer.keys.isdisjoint(changed):
        yield SheetsPanel.of(viewer, table)
    for build, follows in _BUILDERS.items():
        if follows in changed:
            yield from build(viewer, table)
