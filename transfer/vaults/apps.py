from importlib import import_module

from django.apps import AppConfig


class VaultsConfig(AppConfig):
    name = "transfer.vaults"

    def ready(self) -> None:
        import_module("transfer.vaults.receivers")
