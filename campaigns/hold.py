from contextlib import ExitStack
from typing import Self

from django.db import transaction

from campaigns.models import Receipt


class Hold(ExitStack):
    """The transaction in which a campaign is locked. Closing it early gives up the lock."""

    def __init__(self, unsaved: list[Receipt] | None = None) -> None:
        super().__init__()
        # The request's receipt, until a command succeeds and stores it along with its own rows.
        self.unsaved = [] if unsaved is None else unsaved
        self.is_open = False
        self.is_used = False  # A command has run in it.

    def __enter__(self) -> Self:
        self.enter_context(transaction.atomic())
        self.callback(setattr, self, "is_open", False)
        self.is_open = True
        return self
