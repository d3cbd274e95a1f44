"""Joining a campaign, leaving it, and who is its RM.

`join` and `claim` are not commands, since there is no member yet to send one. Their callers check
the invitation.
"""

from typing import Literal

from django.db import transaction

from accounts.models import User
from campaigns import notify
from campaigns.commands import Command, Key
from campaigns.locking import lock
from campaigns.log.events import EntryKind
from campaigns.models import Campaign, Member
from campaigns.models.campaign import new_invitation
from campaigns.refusals import find
from campaigns.viewer import Viewer
from campaigns.writing import Action
from rules.refusal import Refusal

MAX_MEMBERS = 50
SEAT_TAKEN = "Someone has just taken that seat. Choose another."


@transaction.atomic
def join(campaign: Campaign, user: User) -> Member:
    campaign = lock(campaign.pk)
    member = campaign.members.filter(user=user).first()
    if member and not member.removed:
        return member
    if campaign.members.present().count() >= MAX_MEMBERS:
        raise Refusal(f"This campaign has {MAX_MEMBERS} members, which is the most it can.")
    member = member or Member(campaign=campaign, user=user)
    member.name, member.removed, member.is_rm = user.username, False, False
    return _seat(member, f"{member.name} joins the table.")


@transaction.atomic
def claim(campaign: Campaign, user: User, key: str) -> Member:
    """Take an unclaimed seat, with its characters and whispers, but never as an RM."""
    campaign = lock(campaign.pk)
    if member := campaign.members.present().filter(user=user).first():
        return member
    if (member := campaign.members.unclaimed().filter(key=key).first()) is None:
        raise Refusal(SEAT_TAKEN)
    campaign.members.filter(user=user).update(user=None)  # Release any seat they were removed from.
    was = member.claimed_from = member.name
    member.user, member.name, member.is_rm = user, user.username, False
    return _seat(member, f"{member.name} joins the table, in the seat that was {was}'s.")


class FreeSeat(Command, tag="member.free_seat"):
    """Take back a seat that the wrong person claimed."""

    key: Key

    def run(self, action: Action) -> None:
        member = find(action.campaign.members.claimed_by_players(), key=self.key)
        assert member.user_id is not None
        notify.access_ended(member.user_id)
        member.user, member.name = None, member.claimed_from or member.name
        member.save(update_fields=["user", "name"])
        action.note(EntryKind.MEMBERSHIP, f"{member.name}'s seat is free to be claimed again.")


class RemoveMember(Command, tag="member.remove"):
    """Remove a member, or leave. Their characters stay. A `successor` is first made an RM."""

    key: Key
    successor: Key = ""

    for_players = while_archived = True

    def run(self, action: Action) -> None:
        member = find(action.campaign.members.present(), key=self.key)
        if member != action.member or self.successor:
            action.viewer.insist_rm()
        if self.successor:
            SetRole(self.successor, "rm").run(action)
        _insist_another_rm(member)
        member.removed = True
        member.save(update_fields=["removed"])
        member.borrowed.update(borrower=None)
        if member != action.member and action.campaign.invitation:
            ReplaceInvitation().run(action)  # Otherwise the old link would let them back in.
        news = "leaves the table" if member == action.member else "is removed from the table"
        action.note(EntryKind.MEMBERSHIP, f"{member.name} {news}.")


class SetRole(Command, tag="member.set_role"):
    key: Key
    role: Literal["rm", "player"]

    def run(self, action: Action) -> None:
        member = find(action.campaign.members.present(), key=self.key)
        if member.is_rm == (self.role == "rm"):
            return
        _insist_another_rm(member)
        member.is_rm = self.role == "rm"
        member.save(update_fields=["is_rm"])
        role = f"a co-{action.system.referee}" if member.is_rm else "a player"
        action.note(EntryKind.MEMBERSHIP, f"{member.name} is now {role}.")


class ReplaceInvitation(Command, tag="campaign.replace_invitation"):
    revoke: bool = False  # Leave the campaign without a link.

    while_archived = True

    def run(self, action: Action) -> Campaign:
        action.campaign.invitation = None if self.revoke else new_invitation()
        action.campaign.save(update_fields=["invitation"])
        return action.campaign


def _seat(member: Member, news: str) -> Member:
    member.save()
    action = Action(Viewer(member))
    action.note(EntryKind.MEMBERSHIP, news)
    action.save()
    return member


def _insist_another_rm(member: Member) -> None:
    others = member.campaign.members.present().filter(is_rm=True, user__isnull=False)
    if member.is_rm and not others.exclude(pk=member.pk).exists():
        referee = member.campaign.system.referee
        raise Refusal(
            f"{member.name} is the only {referee} of {member.campaign.name}. "
            f"Make someone else a co-{referee} first, or delete the campaign."
        )
