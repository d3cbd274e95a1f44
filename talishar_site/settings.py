import os
from datetime import timedelta
from pathlib import Path
from pkgutil import iter_modules

from django.http.request import split_domain_port

import games
from talishar_site import environment
from talishar_site.environment import env
from talishar_site.hosting.postgres.cluster import Cluster

DEBUG = env.bool("TALISHAR_DEBUG", default=False)
DATA_DIR = environment.data_dir()
SECRET_KEY = environment.secret_key()
PUBLIC_URL = environment.public_url()
# Set by `serve` when it listens beyond this machine.
LAN_URL = os.environ.get("TALISHAR_LAN_URL", "")

INSTALLED_APPS = [
    "talishar_site",
    *(f"games.{game.name}" for game in iter_modules(games.__path__)),
    "transfer.archive",
    "transfer.packs",
    "transfer.vaults",
    "notices",
    "journal.history",
    "journal.search",
    "nights",
    "journal",
    "scenes",
    "play",
    "characters",
    "campaigns",
    "accounts",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.postgres",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "axes",
    "django_htmx",
    "lucide",
    "servestatic",
    "template_partials",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "talishar_site.middleware.static_files",
    "talishar_site.middleware.GZipTextMiddleware",
    "talishar_site.middleware.content_security_policy",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "common.heavy.scheduler.middleware",
    "common.heavy.fair_share.FairShareMiddleware",
    "talishar_site.middleware.DeletedCampaignMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "accounts.sessions.AuthenticationMiddleware",
    "accounts.middleware.SignInRequiredMiddleware",
    "talishar_site.limits.RateLimitMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "talishar_site.middleware.NulMiddleware",
    "campaigns.idempotency.IdempotencyMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "talishar_site.urls"
CHAT_LINKER = "journal.links.messages.MessageLinks"

# Only tests turn this off: another process cannot see into the transaction that each runs in.
HEAVY_WORK_APART = True

LANGUAGE_CODE = "en-gb"
TIME_ZONE = environment.time_zone()

# Database

PRIVATE_POSTGRES = not os.environ.get("DATABASE_URL")
DATABASES = {"default": environment.database(Cluster(DATA_DIR).url())}
# Set by `database.check`, for the processes that this one starts.
BEHIND_POOLER = "TALISHAR_BEHIND_POOLER" in os.environ
DATABASES["default"]["DISABLE_SERVER_SIDE_CURSORS"] = BEHIND_POOLER
DATABASES["default"]["OPTIONS"].setdefault("connect_timeout", 5)
DATABASES["default"]["OPTIONS"]["pool"] = {
    "min_size": 2,
    "max_size": 10,
    # How long a request waits for a database that is down.
    "timeout": 5,
    # Giving up early stops the pool's back-off from outlasting the outage.
    "reconnect_timeout": 2,
}
BACKUPS_KEPT = environment.limit("TALISHAR_BACKUPS_KEPT", 7)
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# Pages and files

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries both folders inside this app, where Django looks unasked.
_CHECKOUT = [] if (_PACKAGE / "templates").is_dir() else [_PACKAGE.parent]
_FOLDERS = [f"django.template.loaders.{kind}.Loader" for kind in ("filesystem", "app_directories")]
_LOADER = ("talishar_site.loaders.Loader", _FOLDERS)

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [root / "templates" for root in _CHECKOUT],
        "OPTIONS": {
            "loaders": [("template_partials.loader.Loader", [_LOADER])],
            "builtins": ["template_partials.templatetags.partials", "campaigns.templatetags.ui"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]
FORM_RENDERER = "talishar_site.forms.Renderer"

STATIC_URL = "/static/"
STATIC_ROOT = DATA_DIR / "static"
STATICFILES_DIRS = [root / "static" for root in _CHECKOUT]
MEDIA_ROOT = DATA_DIR / "media"
STORAGES = {
    "default": {"BACKEND": "django.core.files.storage.FileSystemStorage"},
    "staticfiles": {"BACKEND": "talishar_site.storage.StaticFiles"},
}
FILE_UPLOAD_PERMISSIONS = 0o600
FILE_UPLOAD_DIRECTORY_PERMISSIONS = 0o700
DATA_UPLOAD_MAX_MEMORY_SIZE = 2 * 2**20
DATA_UPLOAD_MAX_NUMBER_FIELDS = 20_000  # A creature with every ability that it can have.

# Accounts

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
PASSWORD_HASHERS = ["common.heavy.passwords.Hasher"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
SESSION_ENGINE = "accounts.sessions"
LOGIN_URL = "login"
LOGIN_REDIRECT_URL = "home"
# Groups meet monthly, and nobody has mail to reset a password with.
SESSION_COOKIE_AGE = 180 * 24 * 60 * 60
PASSWORD_RESET_TIMEOUT = 3 * 24 * 60 * 60

# A table shares one address, so one player's typing must not lock out the rest.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 10
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_USERNAME_CALLABLE = "accounts.attempts.name_tried"
AXES_LOCKOUT_TEMPLATE = "registration/locked.html"
AXES_RESET_ON_SUCCESS = True
AXES_DISABLE_ACCESS_LOG = True
AXES_VERBOSE = False

# Security

ACTIONS_PER_MINUTE = environment.limit("TALISHAR_ACTIONS_PER_MINUTE", 600)
JOINS_PER_HOUR = environment.limit("TALISHAR_JOINS_PER_HOUR", 300)
SEND_NOTICES = env.bool("TALISHAR_SEND_NOTICES", default=True)
CONTENT_SECURITY_POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'"
)
# A laptop answers to names and addresses that we cannot know.
ALLOWED_HOSTS = ["*"]
if PUBLIC_URL:
    _public_host, _ = split_domain_port(PUBLIC_URL.partition("://")[2])
    ALLOWED_HOSTS = [_public_host, "localhost", "127.0.0.1", "[::1]"]
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
if PUBLIC_URL.startswith("https:"):
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_SSL_HOST = PUBLIC_URL.removeprefix("https://")
    SECURE_REDIRECT_EXEMPT = ["^healthz$"]
    SECURE_HSTS_SECONDS = 180 * 24 * 60 * 60
    # HSTS for subdomains, and preloading it, would bind sites that are not ours.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
CSRF_FAILURE_VIEW = "talishar_site.errors.stale_form"

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "filters": {"outage": {"()": "talishar_site.hosting.outage.OneLine"}},
    "handlers": {
        "console": {"class": "logging.StreamHandler", "formatter": "plain", "filters": ["outage"]}
    },
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "axes": {"level": "ERROR"},
        "django": {"handlers": [], "level": "ERROR"},
        "django.security.DisallowedHost": {"level": "CRITICAL"},
        "httpx": {"level": "WARNING"},  # Below that it logs addresses, which are secrets.
        "psycopg": {"level": "ERROR"},
    },
}
