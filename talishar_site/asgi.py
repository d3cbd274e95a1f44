import os

import django
from channels.routing import ProtocolTypeRouter

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "talishar_site.settings")
django.setup(set_prefix=False)

# These import models, so they wait until the line above has set Django up.
from channels.sessions import SessionMiddlewareStack  # noqa: E402

from play.routing import sockets  # noqa: E402
from talishar_site.guards import LimitedBody, SameOrigin  # noqa: E402
from talishar_site.middleware import OneThreadHandler  # noqa: E402

application = ProtocolTypeRouter(
    {
        "http": LimitedBody(OneThreadHandler()),
        "websocket": SameOrigin(SessionMiddlewareStack(sockets)),
    }
)
