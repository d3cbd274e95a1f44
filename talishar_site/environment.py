"""What the host can set, read from the environment and checked. docs/hosting.md lists it."""

import os
import secrets
import sys
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

import environ
import platformdirs
from django.core.exceptions import ImproperlyConfigured

from talishar_site.hosting import locks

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


def time_zone() -> str:
    name = os.environ.get("TALISHAR_TIME_ZONE") or "UTC"
    try:
        return ZoneInfo(name).key
    except (ValueError, KeyError, OSError) as error:
        raise ImproperlyConfigured(
            f"TALISHAR_TIME_ZONE is {name!r}. It must be a name such as Europe/London."
        ) from error


def limit(name: str, default: int) -> int:
    given = os.environ.get(name, "").strip() or str(default)
    if not given.isdecimal():
        raise ImproperlyConfigured(
            f"{name} is {given!r}. It must be a whole number, or 0 to turn that off."
        )
    return int(given)


def database(private_url: str) -> dict[str, Any]:
    url = os.environ.get("DATABASE_URL") or private_url
    if not url.startswith(("postgres://", "postgresql://")):
        raise ImproperlyConfigured(
            "Talishar needs Postgres: DATABASE_URL must look like postgres://user:password@host/name."
        )
    config: dict[str, Any] = env.db_url_config(url)
    # Django's dbshell looks for these two in their own places only.
    options = config.setdefault("OPTIONS", {})
    config.update({key.upper(): options.pop(key) for key in ("host", "port") if key in options})
    return config


def make_data_dir() -> None:
    folder = data_dir()
    key = folder / "secret-key"
    try:
        # Root's Postgres runs as another account, which must be able to pass through.
        folder.mkdir(mode=0o711 if os.geteuid() == 0 else 0o700, parents=True, exist_ok=True)
        if key.exists() and key.stat().st_uid != os.geteuid():
            raise ImproperlyConfigured(
                f"The data in {folder} belongs to another account. Run this as its owner."
            )
        with locks.held(folder / "secret-key.lock"):
            if not secret_key():
                key.touch(mode=0o600)
                key.write_text(secrets.token_urlsafe(50))
    except OSError as error:
        raise ImproperlyConfigured(
            f"Cannot keep data in {folder}: {error.strerror}. Set TALISHAR_DATA_DIR to a folder "
            "that you can write to."
        ) from error


def command() -> str:
    """What the host typed to run us, for use in advice."""
    return os.environ.get("TALISHAR_COMMAND") or Path(sys.argv[0]).name
