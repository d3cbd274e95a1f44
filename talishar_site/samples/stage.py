from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from accounts.models import User
from campaigns import membership
from campaigns.models import Campaign, Member
from campaigns.writing import Action, write
from characters.founding import found_campaign
from play import talk
from play.table import Table
from rules.dice import Dice

PLAYERS = 4
SEED = 7


class Stage:
    """A new campaign and its seats. Its dice are seeded, so a script plays out alike each time."""

    def __init__(self, game: str, name: str, rm: User, players: Sequence[User]) -> None:
        self.rm = found_campaign(rm, name, game)
        campaign = self.rm.campaign
        self.players = [membership.join(campaign, user) for user in players] or [
            campaign.members.create(name=f"player{n + 1}") for n in range(PLAYERS)
        ]
        self.dice = Dice(SEED)

    @property
    def campaign(self) -> Campaign:
        return Campaign.objects.get(pk=self.rm.campaign_id)

    @contextmanager
    def acting(self, member: Member | None = None) -> Iterator[tuple[Action, Table]]:
        """One action, by the RM unless another member is given."""
        with write(member or self.rm, self.dice) as action:
            yield action, Table(action.campaign)

    def say(
        self, member: Member, text: str, *, to: Member | None = None, speaker: str = ""
    ) -> None:
        with self.acting(member) as (action, _):
            talk.say(action, text, to=to, speaker=speaker)
