from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser

from accounts import actions
from accounts.models import User
from common.ordering import InOrder


class Command(BaseCommand):
    help = "Print a link with which someone can choose a new password."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", nargs="+", help="the account's name")

    def handle(self, *, name: list[str], **options: Any) -> None:
        wanted = " ".join(name)
        user = User.objects.named(wanted).first()
        if user is None:
            known = ", ".join(map(str, User.objects.order_by(InOrder("username"))))
            raise CommandError(f"Nobody is called {wanted}. Accounts: {known or 'none yet'}.")
        self.stdout.write(f"{user} can choose a new password here, once, within three days:")
        self.stdout.write(f"  {site_url()}{actions.reset_link(user)}")


def site_url() -> str:
    """The public URL, or else where the server last said that it could be opened."""
    announced = settings.DATA_DIR / "address"
    fallback = announced.read_text() if announced.exists() else "http://127.0.0.1:8000"
    return settings.PUBLIC_URL or fallback
