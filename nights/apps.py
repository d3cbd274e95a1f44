from importlib import import_module

from django.apps import AppConfig


class NightsConfig(AppConfig):
    name = "nights"

    def ready(self) -> None:
        import_module("nights.cards")
        import_module("nights.search")
