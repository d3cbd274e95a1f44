from django.contrib.staticfiles import finders
from servestatic.storage import CompressedManifestStaticFilesStorage

from common.es_modules import IMPORT


class StaticFiles(CompressedManifestStaticFilesStorage):  # type: ignore[misc]
    """Only `serve` collects the files, but any command may draw a page that names one."""

    # Imports get hashed names too, so a module's name changes when anything that it imports does.
    # Django's own option for this also reads libraries' files, and fails on django-htmx's.
    patterns = (
        *CompressedManifestStaticFilesStorage.patterns,
        (r"js[/\\]*.js", [(IMPORT, '%(start)s"%(url)s";')]),
    )
    max_post_process_passes = 20  # At worst, one for each link in the longest chain of imports.

    def stored_name(self, name: str) -> str:
        try:
            return str(super().stored_name(name))
        except ValueError:
            if finders.find(name):
                return name
            raise
