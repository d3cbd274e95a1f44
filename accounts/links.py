from django.conf import settings
from django.http import HttpRequest
from django.http.request import split_domain_port

THIS_MACHINE = {"localhost", "127.0.0.1", "[::1]", "0.0.0.0"}


def absolute(request: HttpRequest, path: str) -> str:
    """The URL of `path` that will work on a friend's device."""
    if settings.PUBLIC_URL:
        return f"{settings.PUBLIC_URL}{path}"
    if settings.LAN_URL and split_domain_port(request.get_host())[0] in THIS_MACHINE:
        return f"{settings.LAN_URL}{path}"
    return request.build_absolute_uri(path)
