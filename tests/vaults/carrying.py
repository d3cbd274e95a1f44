"""Bringing a vault and taking one away, as a browser does."""

import re
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

from django.core.files.uploadedfile import SimpleUploadedFile

from tests.cast import text_of


def loose(name, text):
    return SimpleUploadedFile(name, text if isinstance(text, bytes) else text.encode())


def zipped(files, name="notes.zip"):
    with ZipFile(file := BytesIO(), "w", ZIP_DEFLATED) as archive:
        for path, content in files.items():
            archive.writestr(path, content)
    return SimpleUploadedFile(name, file.getvalue())


def previewed(rm, *files):
    return text_of(rm.post("journal-import", file=list(files)))


def bring(rm, *files, **options):
    """The report."""
    hidden = re.findall(r'name="(upload|name)" value="([^"]*)"', previewed(rm, *files))
    return text_of(rm.post("journal-import", **dict(hidden), **options))


def exported(rm):
    with ZipFile(BytesIO(rm.get("journal-export").getvalue())) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def paths(campaign):
    return sorted(f"{page.folder}/{page.title}" for page in campaign.pages.all())
