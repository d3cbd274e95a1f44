"""One member's view of one campaign. Every decision about secrets starts here."""

from collections.abc import Mapping

from django.utils.functional import cached_property

from campaigns.hold import Hold
from campaigns.models import Campaign, Entry, Member
from campaigns.refusals import Forbidden
from rules.report import Report


class Viewer:
    def __init__(
        self,
        member: Member,
        characters: Mapping[str, int] | None = None,
        *,
        hold: Hold | None = None,
    ) -> None:
        """If their `characters` are loaded, pass when each `joined`, by key, to save a query."""
        self.member = member
        self.campaign = member.campaign
        self.is_rm = member.is_rm
        self.hold = hold  # If they were loaded under the campaign's lock.
        if characters is not None:
            self.since = {member.key: 0, **characters}

    @classmethod
    def onlooker(cls, campaign: Campaign) -> "Viewer":
        """A player with no character and no secrets, who sees only what every player does."""
        return cls(Member(pk=0, campaign=campaign), {})

    @cached_property
    def since(self) -> dict[str, int]:
        """For each of their `keys`, the number of the last entry that it does not open.

        That is 0 except for a companion, whose past belongs to the RM.
        """
        rows = Member.objects.filter(pk=self.member.pk).order_by()
        found = {self.member.key: 0}
        for own, joined, lent in rows.values_list(
            "characters__key", "characters__joined", "borrowed__key"
        ):
            found |= {key: number for key, number in ((own, joined), (lent, 0)) if key}
        return found

    @cached_property
    def keys(self) -> frozenset[str]:
        """Their own key, and those of the characters that they play or have borrowed."""
        return frozenset(self.since)

    def keys_at(self, number: int) -> set[str]:
        """Those of their keys that open the entry with this number."""
        return {key for key, since in self.since.items() if since < number}

    @property
    def may_edit_numbers(self) -> bool:
        return self.is_rm or self.campaign.players_edit_numbers

    @property
    def may_type_dice(self) -> bool:
        return self.is_rm or self.campaign.typed_dice

    def reading(self, entry: Entry) -> Report:
        return self.seeing(entry.report, entry.number)

    def seeing(self, report: Report, number: int) -> Report:
        """`number` is that of the report's entry."""
        return report if self.is_rm else report.as_seen_with(self.keys_at(number))

    def insist_rm(self) -> None:
        if not self.is_rm:
            raise Forbidden(f"Only the {self.campaign.system.referee} can do that.")
