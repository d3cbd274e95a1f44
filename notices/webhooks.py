"""Connecting a campaign to a Discord channel, and choosing what is posted there."""

import re
from collections.abc import Sequence
from typing import Annotated

from django.conf import settings
from msgspec import Meta

from campaigns.commands import Command
from campaigns.log.events import EntryKind
from campaigns.refusals import FieldRefusal
from campaigns.writing import Action
from notices.models import Topic, Webhook
from rules.refusal import Refusal
from rules.words import listed

WEBHOOK = re.compile(
    r"https://(?:(?:ptb|canary|www)\.)?discord(?:app)?\.com/api(?:/v\d+)?/webhooks"
    r"/(?P<hook>\d+/[\w-]+)/?(?:\?(?:wait=\w+&?|thread_id=(?P<thread>\d+)&?)*)?",
    re.ASCII,
)


class SetWebhook(Command, tag="webhook.set"):
    """With no `address`, it changes only the topics. Posts link back to `site`."""

    site: Annotated[str, Meta(max_length=300, pattern=r"^https?://[^\s<>()]+\Z")]
    topics: Annotated[list[Topic], Meta(max_length=len(Topic))]
    address: Annotated[str, Meta(max_length=300)] = ""

    def run(self, action: Action) -> None:
        campaign, own = action.campaign, Webhook.objects.filter(campaign=action.campaign)
        if not settings.SEND_NOTICES:
            raise Refusal("This site’s host has switched notices off.")
        if self.address or not (webhook := own.first()):
            address = _api_address(self.address)
            own.delete()
            Webhook.objects.create(
                campaign=campaign,
                owner=action.member,
                address=address,
                site=self.site,
                topics=self.topics,
                number=campaign.length,  # Earlier entries are not posted.
            )
            _tell_the_table(action, self.topics)
        elif set(self.topics) != set(webhook.topics):
            own.update(topics=self.topics)
            _tell_the_table(action, self.topics)


class RemoveWebhook(Command, tag="webhook.remove"):
    while_archived = True

    def run(self, action: Action) -> None:
        if Webhook.objects.filter(campaign=action.campaign).delete()[0]:
            _tell_the_table(action, ())


class TryWebhook(Command, tag="webhook.try"):
    """Have the outbox send it a test post."""

    while_archived = True

    def run(self, action: Action) -> list[Webhook]:
        connected = Webhook.objects.filter(campaign=action.campaign).exclude(address="")
        connected.update(testing=True)
        return list(connected)


def _api_address(typed: str) -> str:
    """Only ever Discord's, so that nobody can have the server post to another host."""
    if not (found := WEBHOOK.fullmatch(typed.strip("<>"))):
        raise FieldRefusal(
            "address",
            "That is not a webhook’s address, which begins https://discord.com/api/webhooks/.",
        )
    # With no version, Retry-After comes in milliseconds. With no `wait`, a failure is silent.
    thread = f"&thread_id={found['thread']}" if found["thread"] else ""
    return f"https://discord.com/api/v10/webhooks/{found['hook']}?wait=true{thread}"


def _tell_the_table(action: Action, topics: Sequence[str]) -> None:
    """Players should know when their words go elsewhere."""
    what = listed(topic for topic in Topic.values if topic in topics) if topics else "nothing"
    action.note(EntryKind.SETTINGS, f"From now on, this campaign posts {what} to Discord.")
