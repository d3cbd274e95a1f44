"""Telling a broken zip file from a disk that cannot be read."""

import errno
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from zipfile import BadZipFile

from rules.refusal import Refusal

# What zipfile raises for a broken file, a password, or a feature that it lacks.
BROKEN = (BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, OverflowError)


@contextmanager
def if_broken(refusal: Refusal) -> Iterator[None]:
    """Put only calls of zipfile inside, or a fault of ours would be taken for the file's."""
    try:
        yield
    except BROKEN:
        raise refusal from None
    except OSError as error:
        if error.errno == errno.EINVAL:  # The file gave an offset that lies before its start.
            raise refusal from None
        raise
