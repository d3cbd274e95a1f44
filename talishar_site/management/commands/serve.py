import errno
import os
import socket
from datetime import timedelta
from ipaddress import ip_address
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import connection

from accounts import setup
from play.live import listen_check
from talishar_site import environment
from talishar_site.hosting import addresses, database, presence, server, upkeep

MOST_WORKERS = 8  # Each may hold 11 of Postgres's 100 connections.


class Command(BaseCommand):
    help = "Serve Talishar until Ctrl-C. This is what runs when no command is named."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets other devices in")
        parser.add_argument("--port", type=int, default=8000, help="8000 unless given")
        parser.add_argument(
            "--workers",
            type=int,
            default=1,
            choices=range(1, MOST_WORKERS + 1),
            metavar="N",
            help="server processes; 1 unless given",
        )

    def handle(self, *, host: str, port: int, workers: int, **options: Any) -> None:
        with self.listen(host, port) as listener, presence.serving(settings.DATA_DIR) as alone:
            database.bring_up_to_date()
            if alone:
                upkeep.clear_up(grace=timedelta(0))
            self.stderr.write("Starting …", style_func=str)
            upkeep.collect_static()
            self.announce(*listener.getsockname()[:2])
            connection.close()
            with upkeep.in_background():
                server.serve(listener, workers)

    def listen(self, host: str, port: int) -> socket.socket:
        if not 0 <= port <= 65535:
            raise CommandError("--port must be between 0 and 65535.")
        if settings.DEBUG and (settings.PUBLIC_URL or not is_loopback(host)):
            raise CommandError(
                "TALISHAR_DEBUG shows visitors the site's insides, so it cannot be used with a "
                "public URL or a --host that other machines can reach."
            )
        try:
            return server.listen(host, port)
        except OSError as error:
            if error.errno == errno.EADDRINUSE:
                raise CommandError(
                    f"Port {port} is already in use, perhaps by Talishar itself. Stop what is "
                    f"using it, or choose another: {environment.command()} --port {port + 1}"
                ) from error
            raise CommandError(f"Cannot listen on {host}, port {port}: {error.strerror}") from error

    def announce(self, address: str, port: int) -> None:
        local = addresses.for_host(address, port)
        friends = addresses.for_friends(address, port)
        # Through the environment too, for worker processes.
        settings.LAN_URL = os.environ["TALISHAR_LAN_URL"] = friends[0] if friends else ""
        (settings.DATA_DIR / "address").write_text(settings.PUBLIC_URL or settings.LAN_URL or local)

        lines = ["", f"Talishar is running at {settings.PUBLIC_URL or local}/"]
        if settings.PUBLIC_URL:
            lines.append(f"It is listening on {addresses.url(address, port)}")
        elif friends:
            lines.append("Friends on your network can open " + "/ or ".join(friends) + "/")
        elif is_loopback(address):
            lines.append("Only this machine can open it. To let friends in, add --host 0.0.0.0")
        else:
            lines.append("This machine is on no network, so nobody else can open it yet.")
        if settings.BEHIND_POOLER:
            lines += ["", listen_check.WARNING]
        if path := setup.new_link():
            link = f"{settings.PUBLIC_URL or local}{path}"
            lines += ["", "Create your account with this link, which works once:", f"  {link}"]
        lines += ["", f"Data is kept in {settings.DATA_DIR}. Press Ctrl-C to stop."]
        self.stdout.write("\n".join(lines))
        self.stdout.flush()


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
