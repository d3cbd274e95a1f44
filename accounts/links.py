from ipaddress import ip_address
from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest


class AbsoluteUrl(str):
    @property
    def is_local(self) -> bool:
        """Whether only this machine can open it."""
        host = urlsplit(self).hostname or ""
        try:
            address = ip_address(host)
        except ValueError:
            return host.rpartition(".")[2] == "localhost"
        return address.is_loopback or address.is_unspecified


def absolute(request: HttpRequest, path: str) -> AbsoluteUrl:
    """The URL of `path` that will work on a friend's device, if any will."""
    if settings.PUBLIC_URL:
        return AbsoluteUrl(f"{settings.PUBLIC_URL}{path}")
    own = AbsoluteUrl(request.build_absolute_uri(path))
    return AbsoluteUrl(f"{settings.LAN_URL}{path}") if own.is_local and settings.LAN_URL else own
