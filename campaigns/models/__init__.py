from campaigns.models.campaign import Campaign, Member
from campaigns.models.entry import Audience, Entry, Sequel
from campaigns.models.tracked import Tracked, Undoable, new_key

__all__ = ["Audience", "Campaign", "Entry", "Member", "Sequel", "Tracked", "Undoable", "new_key"]
