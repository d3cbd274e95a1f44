from importlib import import_module

from django.apps import AppConfig


class JournalConfig(AppConfig):
    name = "journal"

    def ready(self) -> None:
        import_module("journal.cards")
        import_module("journal.panels")
        import_module("journal.pins")
        import_module("journal.receivers")
