from django.apps import AppConfig
from django.db.backends.signals import connection_created

from talishar_site.hosting.postgres import connections


class SiteConfig(AppConfig):
    name = "talishar_site"

    def ready(self) -> None:
        connection_created.connect(connections.prepare)
