"""An upload waits on disk between its preview and its import: one for each RM."""

import shutil
from pathlib import Path
from zipfile import ZipFile

from django.core.files.uploadedfile import UploadedFile

from campaigns.models import Member, new_key
from common.heavy import scratch

LOOSE = b"loose files"  # The comment of a zip in which we put several uploads.


def keep(rm: Member, uploads: list["UploadedFile[bytes]"]) -> str:
    """Store the upload and return its key. Loose files are put in one zip."""
    if len(uploads) == 1 and str(uploads[0].name).lower().endswith(".zip"):
        return keep_as_it_is(rm, uploads[0])
    with ZipFile(path_of(rm, key := _make_way(rm)), "w") as archive:
        archive.comment = LOOSE
        for name, upload in {str(each.name): each for each in uploads}.items():
            with archive.open(name, "w") as part:
                shutil.copyfileobj(upload, part)
    return key


def keep_as_it_is(rm: Member, upload: "UploadedFile[bytes]") -> str:
    with path_of(rm, key := _make_way(rm)).open("wb") as kept:
        shutil.copyfileobj(upload, kept)
    return key


def path_of(rm: Member, key: str) -> Path:
    return _place(rm) / f"{key}.zip"


def drop(rm: Member) -> None:
    shutil.rmtree(_place(rm), ignore_errors=True)


def _make_way(rm: Member) -> str:
    """Drop any earlier upload, and give the key for a new one."""
    drop(rm)
    _place(rm).mkdir()
    return new_key()


def _place(rm: Member) -> Path:
    """Named like a scratch folder, so that an abandoned upload is cleaned up."""
    return scratch.home() / f"{scratch.PREFIX}upload-{rm.campaign_id}-{rm.key}"
