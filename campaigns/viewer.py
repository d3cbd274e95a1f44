"""One member's view of one campaign. Every decision about secrets starts here."""

from collections.abc import Iterable

from django.utils.functional import cached_property

from campaigns.hold import Hold
from campaigns.models import Entry, Member
from campaigns.refusals import Forbidden
from rules.report import Report


class Viewer:
    def __init__(
        self, member: Member, characters: Iterable[str] | None = None, *, hold: Hold | None = None
    ) -> None:
        """Pass the keys of their `characters` if already loaded, to save a query."""
        self.member = member
        self.campaign = member.campaign
        self.is_rm = member.is_rm
        self.hold = hold  # If they were loaded under the campaign's lock.
        if characters is not None:
            self.keys = frozenset({member.key, *characters})

    @cached_property
    def keys(self) -> frozenset[str]:
        """Their own key, and those of the characters that they play or have borrowed."""
        rows = Member.objects.filter(pk=self.member.pk).order_by()
        pairs = rows.values_list("characters__key", "borrowed__key")
        return frozenset({self.member.key, *(key for pair in pairs for key in pair if key)})

    @property
    def may_edit_numbers(self) -> bool:
        return self.is_rm or self.campaign.players_edit_numbers

    @property
    def may_type_dice(self) -> bool:
        return self.is_rm or self.campaign.typed_dice

    def reading(self, entry: Entry) -> Report:
        return self.seeing(entry.report)

    def seeing(self, report: Report) -> Report:
        return report if self.is_rm else report.as_seen_with(self.keys)

    def insist_rm(self) -> None:
        if not self.is_rm:
            raise Forbidden(f"Only the {self.campaign.system.referee} can do that.")
