from django.contrib.staticfiles import finders
from servestatic.storage import CompressedManifestStaticFilesStorage


class StaticFiles(CompressedManifestStaticFilesStorage):  # type: ignore[misc]
    """Only `serve` collects the files, but any command may draw a page that names one."""

    def stored_name(self, name: str) -> str:
        try:
            return str(super().stored_name(name))
        except ValueError:
            if finders.find(name):
                return name
            raise
