from importlib import import_module

from django.apps import AppConfig
from django.db.models.signals import post_migrate
from django.utils.module_loading import autodiscover_modules


class CampaignsConfig(AppConfig):
    name = "campaigns"

    def ready(self) -> None:
        post_migrate.connect(import_module("campaigns.revisions").install, sender=self)
        # Any app's modules of these names register things as they are imported.
        autodiscover_modules(
            "receivers", "cards", "panels", "pins", "materials", "search", "spreadsheets", "game"
        )
