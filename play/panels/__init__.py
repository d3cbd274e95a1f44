"""The parts of the table that change while it is open."""

from campaigns.panels import Panel
from campaigns.viewer import Viewer
from play.panels.desk import ClockPanel, ComposerPanel, desk
from play.panels.order import OrderPanel
from play.panels.prompts import PromptsPanel
from play.table import Table


def panels_for(viewer: Viewer, table: Table) -> list[Panel]:
    builders = (ClockPanel.of, OrderPanel.of, PromptsPanel.of, ComposerPanel.of, desk)
    return [build(viewer, table) for build in builders]
