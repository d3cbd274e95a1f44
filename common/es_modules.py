"""The files that an ES module needs, so that a browser can fetch them all at once."""

import posixpath
import re
from functools import cache
from pathlib import Path

from django.contrib.staticfiles import finders
from django.templatetags.static import static

# An import as Biome formats it. The manifest storage needs the groups `matched` and `url`.
IMPORT = r'(?m)^(?P<matched>(?P<start>import (?:[^";]+ from )?)"(?P<url>\.[^"]+)";)'


def module_urls(name: str) -> list[str]:
    """The module's URL, and then those of all that it imports, directly or not."""
    return [static(each) for each in _with_imports(name)]


@cache
def _with_imports(name: str) -> tuple[str, ...]:
    source = Path(finders.find(name) or name).read_text(encoding="utf-8")
    names = [name]
    for found in re.finditer(IMPORT, source):
        names += _with_imports(posixpath.normpath(f"{name}/../{found['url']}"))
    return tuple(dict.fromkeys(names))
