"""The parts of the table that change while it is open, and which of them a command touches."""

from collections.abc import Callable

from campaigns.notify import CLOCK
from campaigns.panels import Panel
from campaigns.viewer import Viewer
from play.live.panels.controls import ClockPanel, ComposerPanel, SheetsPanel, ToolsPanel
from play.live.panels.order import OrderPanel
from play.live.panels.prompts import PromptsPanel
from play.table import TableState

# The keys of the sheets, fights, calls and shops that have changed. None if anything may have.
Changed = frozenset[str] | None
Builder = Callable[[Viewer, TableState, Changed], list[Panel]]
PageBuilder = Callable[[Viewer, TableState, str, Changed], list[Panel]]

_BUILDERS: list[Builder] = []
_PAGES: dict[str, PageBuilder] = {}


def register(build: Builder) -> Builder:
    """Add panels to the table, from an app that `play` may not import."""
    _BUILDERS.append(build)
    return build


def register_page(kind: str) -> Callable[[PageBuilder], PageBuilder]:
    """Add a live page, `?page=kind:key`. Its builder returns no panels to deny access."""
    return lambda build: _PAGES.setdefault(kind, build)


def panels_of_page(viewer: Viewer, table: TableState, page: str, changed: Changed) -> list[Panel]:
    kind, _, key = page.partition(":")
    return _PAGES[kind](viewer, table, key, changed) if kind in _PAGES else []


def panels_for(viewer: Viewer, table: TableState, changed: Changed = None) -> list[Panel]:
    """Those that may differ. Within each, only the rows that do differ will be drawn."""

    def touches(*keys: str) -> bool:
        return changed is None or not changed.isdisjoint(keys)

    in_play = changed is None or bool(changed)
    wanted = (
        (ClockPanel.of, touches(CLOCK)),
        (OrderPanel.of, in_play),
        (PromptsPanel.of, in_play),
        (ComposerPanel.of, changed is None),
        (ToolsPanel.of, viewer.is_rm),
        (SheetsPanel.of, not viewer.is_rm and touches(CLOCK, *viewer.keys)),
    )
    others = (panel for build in _BUILDERS for panel in build(viewer, table, changed))
    return [*(build(viewer, table) for build, is_wanted in wanted if is_wanted), *others]
