from importlib import import_module

from django.apps import AppConfig


class PlayConfig(AppConfig):
    name = "play"

    def ready(self) -> None:
        import_module("play.chat.cards")
        import_module("play.combat.following")
        import_module("play.consequences.cards")
        import_module("play.copies")
        import_module("play.disclosures")
        import_module("play.recording")
        import_module("play.snapshot_parts")
