import os

from channels.routing import ProtocolTypeRouter
from django.core.asgi import get_asgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "talishar_site.settings")
pages = get_asgi_application()

# These import models, so they wait until the line above has set Django up.
from channels.sessions import SessionMiddlewareStack  # noqa: E402

from play.routing import sockets  # noqa: E402
from talishar_site.guards import LimitedBody, SameOrigin  # noqa: E402

application = ProtocolTypeRouter(
    {"http": LimitedBody(pages), "websocket": SameOrigin(SessionMiddlewareStack(sockets))}
)
