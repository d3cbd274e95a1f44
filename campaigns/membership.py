"""Joining a campaign, leaving it, and who is its RM."""

from django.db import transaction

from accounts.models import User
from campaigns import notify
from campaigns.log.events import EntryKind
from campaigns.models import Campaign, Member
from campaigns.models.campaign import new_invitation
from campaigns.viewer import Viewer
from campaigns.writing import Action, lock
from rules.refusal import Refusal

MAX_MEMBERS = 50
SEAT_TAKEN = "Someone has just taken that seat. Choose another."


def join(campaign: Campaign, user: User) -> Member:
    with transaction.atomic():
        campaign = lock(campaign.pk)
        member = campaign.members.filter(user=user).first()
        if member and not member.removed:
            return member
        if campaign.members.present().count() >= MAX_MEMBERS:
            raise Refusal(f"This campaign has {MAX_MEMBERS} members, which is the most it can.")
        member = member or Member(campaign=campaign, user=user)
        member.name, member.removed, member.is_rm = user.username, False, False
        member.save()
        action = Action(Viewer(member))
        action.note(EntryKind.MEMBERSHIP, f"{member.name} joins the table.")
        action.save()
    return member


def claim(campaign: Campaign, user: User, key: str) -> Member:
    """Take an unclaimed seat, with its characters and whispers, but never as an RM."""
    with transaction.atomic():
        campaign = lock(campaign.pk)
        if member := campaign.members.present().filter(user=user).first():
            return member
        if (member := campaign.members.unclaimed().filter(key=key).first()) is None:
            raise Refusal(SEAT_TAKEN)
        campaign.members.filter(user=user).update(user=None)  # One from which they were removed.
        was = member.claimed_from = member.name
        member.user, member.name, member.is_rm = user, user.username, False
        member.save()
        action = Action(Viewer(member))
        action.note(
            EntryKind.MEMBERSHIP, f"{member.name} joins the table, in the seat that was {was}'s."
        )
        action.save()
    return member


def free(action: Action, member: Member) -> None:
    """Take back a seat that the wrong person claimed."""
    assert member.user_id is not None
    notify.access_ended(member.user_id)
    member.user, member.name = None, member.claimed_from or member.name
    member.save(update_fields=["user", "name"])
    action.note(EntryKind.MEMBERSHIP, f"{member.name}'s seat is free to be claimed again.")


def remove(action: Action, member: Member) -> None:
    """Their characters stay with the RM. The link that they hold must not let them back in."""
    insist_another_rm(member)
    member.removed = True
    member.save(update_fields=["removed"])
    member.borrowed.update(borrower=None)
    if member != action.member and action.campaign.invitation:
        invite(action.campaign)
    news = "leaves the table" if member == action.member else "is removed from the table"
    action.note(EntryKind.MEMBERSHIP, f"{member.name} {news}.")


def set_rm(action: Action, member: Member, *, is_rm: bool) -> None:
    if member.is_rm == is_rm:
        return
    insist_another_rm(member)
    member.is_rm = is_rm
    member.save(update_fields=["is_rm"])
    role = f"a co-{action.system.referee}" if is_rm else "a player"
    action.note(EntryKind.MEMBERSHIP, f"{member.name} is now {role}.")


def invite(campaign: Campaign, *, revoke: bool = False) -> None:
    """Replace the invitation link, or leave the campaign without one."""
    campaign.invitation = None if revoke else new_invitation()
    campaign.save(update_fields=["invitation"])


def insist_another_rm(member: Member) -> None:
    others = member.campaign.members.present().filter(is_rm=True, user__isnull=False)
    if member.is_rm and not others.exclude(pk=member.pk).exists():
        referee = member.campaign.system.referee
        raise Refusal(
            f"{member.name} is the only {referee} of {member.campaign.name}. "
            f"Make someone else a co-{referee} first, or delete the campaign."
        )
