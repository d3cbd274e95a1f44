"""A campaign's pages, grouped by what people come to do."""

from typing import NamedTuple

from django.urls import reverse

from campaigns.viewer import Viewer

# Each section's links, as labels and routes. The current one is found by the path's prefix.
EVERYONES = {
    "Nights": {
        "Nights": "nights",
        "Calendar": "game-calendar",
        "History": "history",
        "Luck": "luck",
    },
    "Campaign": {"Members": "members", "House rules": "house-rules", "Settings": "settings"},
}
RMS = {
    "Characters": {"Characters": "roster"},
    "Journal": {"Journal": "journal"},
    "Prepare": {
        "Fights": "fights",
        "Scenes": "scenes",
        "Shops": "shops",
        "Catalogue": "catalogue",
        "Packs": "packs",
    },
    **EVERYONES,
}
PLAYERS = {
    "Characters": {"Characters": "roster"},
    "Journal": {"Pages": "journal", "Scenes": "scenes"},
    **EVERYONES,
}


class MenuItem(NamedTuple):
    label: str
    url: str
    current: bool


class Navigation(NamedTuple):
    sections: list[MenuItem]
    places: list[MenuItem]  # Of the present section, if it has several.


def navigation(viewer: Viewer, path: str) -> Navigation:
    campaign, table = viewer.campaign, viewer.campaign.get_absolute_url()
    sections = {
        section: {
            label: reverse(route, args=[campaign.pk])
            for label, route in places.items()
            if route != "shops" or campaign.system.trade
        }
        for section, places in (RMS if viewer.is_rm else PLAYERS).items()
    }
    urls = (url for places in sections.values() for url in places.values())
    here = max((url for url in urls if path.startswith(url)), key=len, default="")
    links, beside = [MenuItem("Table", table, path == table)], []
    for section, places in sections.items():
        links.append(MenuItem(section, next(iter(places.values())), here in places.values()))
        if here in places.values() and len(places) > 1:
            beside = [MenuItem(label, url, url == here) for label, url in places.items()]
    return Navigation(links, beside)
