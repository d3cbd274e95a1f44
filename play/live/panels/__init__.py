"""The parts of the table that change while it is open."""

from collections.abc import Callable

from campaigns.panels import Panel
from campaigns.viewer import Viewer
from play.live.panels.controls import ClockPanel, ComposerPanel, SheetsPanel, ToolsPanel
from play.live.panels.order import OrderPanel
from play.live.panels.prompts import PromptsPanel
from play.table import TableState

Builder = Callable[[Viewer, TableState], list[Panel]]
PageBuilder = Callable[[Viewer, TableState, str], list[Panel]]

_BUILDERS: list[Builder] = []
_PAGES: dict[str, PageBuilder] = {}


def register(build: Builder) -> Builder:
    """Add panels to the table, from an app that `play` may not import."""
    _BUILDERS.append(build)
    return build


def register_page(kind: str) -> Callable[[PageBuilder], PageBuilder]:
    """Add a live page, `?page=kind:key`. Its builder returns no panels to deny access."""
    return lambda build: _PAGES.setdefault(kind, build)


def panels_of_page(viewer: Viewer, table: TableState, page: str) -> list[Panel]:
    kind, _, key = page.partition(":")
    return _PAGES[kind](viewer, table, key) if kind in _PAGES else []


def panels_for(viewer: Viewer, table: TableState) -> list[Panel]:
    desk = ToolsPanel.of if viewer.is_rm else SheetsPanel.of
    builders = (ClockPanel.of, OrderPanel.of, PromptsPanel.of, ComposerPanel.of, desk)
    others = (panel for build in _BUILDERS for panel in build(viewer, table))
    return [*(build(viewer, table) for build in builders), *others]
