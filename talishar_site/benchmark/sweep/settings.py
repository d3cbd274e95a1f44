"""The settings of the server at which the sweep times a roll's wait."""

from talishar_site.settings import *  # noqa: F403
from talishar_site.settings import MIDDLEWARE

ROOT_URLCONF = "talishar_site.benchmark.sweep.site"
MIDDLEWARE = [f"{ROOT_URLCONF}.rehearsing", *MIDDLEWARE]
ACTIONS_PER_MINUTE = JOINS_PER_HOUR = 0
