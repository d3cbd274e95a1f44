import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

MARK = "TALISHAR_SCRATCH_DIR"


@contextmanager
def scratch_site() -> Iterator[None]:
    """Forget the host's settings, and keep data in a temporary folder. Enter before they load."""
    for name in set(os.environ) - {"TALISHAR_COMMAND", "TALISHAR_POSTGRES_BIN"}:
        if name.startswith("TALISHAR_") or name == "DATABASE_URL":
            del os.environ[name]
    with TemporaryDirectory(prefix="talishar-benchmark-") as folder:
        os.environ["TALISHAR_DATA_DIR"] = os.environ[MARK] = str(Path(folder, "data").resolve())
        # Root's Postgres runs as another account, which must be able to pass through.
        Path(folder).chmod(0o711)
        yield


def is_scratch(data_dir: Path) -> bool:
    return os.environ.get(MARK) == str(data_dir)
