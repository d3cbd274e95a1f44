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
    drop(rm)
    _place(rm).mkdir()
    with path_of(rm, key := new_key()).open("wb") as kept:
        if len(uploads) == 1 and str(uploads[0].name).lower().endswith(".zip"):
            shutil.copyfileobj(uploads[0], kept)
            return key
        with ZipFile(kept, "w") as archive:
            archive.comment = LOOSE
            for name, upload in {str(each.name): each for each in uploads}.items():
                with archive.open(name, "w") as part:
                    shutil.copyfileobj(upload, part)
    return key


def path_of(rm: Member, key: str) -> Path:
    return _place(rm) / f"{key}.zip"


def drop(rm: Member) -> None:
    shutil.rmtree(_place(rm), ignore_errors=True)


def _place(rm: Member) -> Path:
    """Named like a scratch folder, so that an abandoned upload is cleaned up."""
    return scratch.home() / f"{scratch.PREFIX}upload-{rm.campaign_id}-{rm.key}"
