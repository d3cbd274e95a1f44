"""What the host can set, read from the environment and checked. docs/hosting.md lists it."""

import os
import secrets
from pathlib import Path
from urllib.parse import urlsplit

import environ
import platformdirs
from django.core.exceptions import ImproperlyConfigured

env = environ.Env()
SYSTEM_DATA_DIR = Path("/var/lib/talishar")


def data_dir() -> Path:
    if chosen := os.environ.get("TALISHAR_DATA_DIR"):
        return Path(chosen).expanduser().resolve()
    return SYSTEM_DATA_DIR if os.geteuid() == 0 else platformdirs.user_data_path("talishar")


def public_url() -> str:
    """The address that people open, as a browser writes it in an Origin header, or ""."""
    given = os.environ.get("TALISHAR_PUBLIC_URL", "").strip()
    if not given:
        return ""
    try:
        url = urlsplit(given.lower())
        port = url.port
        default_port = {"http": 80, "https": 443}[url.scheme]
        host = (url.hostname or "").encode("idna").decode()
    except (ValueError, KeyError):
        host = ""
    if not host or "*" in host or url.path.strip("/") or url.query or url.username:
        raise ImproperlyConfigured(
            f"TALISHAR_PUBLIC_URL is {given!r}. It must look like https://games.example.org, "
            "with a port if need be and no path."
        )
    host = f"[{host}]" if ":" in host else host
    return f"{url.scheme}://{host}" + ("" if port in (None, default_port) else f":{port}")


def secret_key() -> str:
    """The key, or "" until `make_data_dir` has run: importing the settings writes nothing."""
    if given := os.environ.get("TALISHAR_SECRET_KEY"):
        if len(given) < 50 or len(set(given)) < 5:
            raise ImproperlyConfigured(
                "TALISHAR_SECRET_KEY could be guessed, and it guards every account. Give it 50 or "
                "more random characters, or unset it and Talishar will make one."
            )
        return given
    file = data_dir() / "secret-key"
    return file.read_text().strip() if file.exists() else ""


def make_data_dir() -> Path:
    folder = data_dir()
    folder.mkdir(mode=0o711, parents=True, exist_ok=True)
    if not secret_key():
        draft = folder / f"secret-key.{os.getpid()}"
        draft.touch(mode=0o600)
        draft.write_text(secrets.token_urlsafe(50))
        draft.rename(folder / "secret-key")
    return folder
