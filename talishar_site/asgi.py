import os

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "talishar_site.settings")
django.setup(set_prefix=False)

# These import models, so they wait until the line above has set Django up.
from play.live import consumer  # noqa: E402
from talishar_site.hosting import handler  # noqa: E402
from talishar_site.hosting.guards import LimitedBody, Message, Receive, SameOrigin, Send  # noqa: E402

_pages, _sockets = LimitedBody(handler.application), SameOrigin(consumer.application)


async def application(scope: Message, receive: Receive, send: Send) -> None:
    await (_sockets if scope["type"] == "websocket" else _pages)(scope, receive, send)
