"""The posts, edits and deletions that are due in a campaign's Discord channel."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import timedelta
from functools import partial
from itertools import zip_longest
from typing import Annotated

from django.db import IntegrityError
from django.db.models import F, Q, QuerySet
from django.utils import timezone
from msgspec import DecodeError, Meta, Struct, json

from campaigns.log.events import EntryKind
from campaigns.models.entry import EntryQuerySet
from nights.schedule import Schedule
from notices import announcing, waiting
from notices.http_client import Letter
from notices.models import Post, Webhook

LONGEST_POST = 2000
ENTRIES_AT_ONCE = 100
STALE = timedelta(days=3)
NO_PREVIEWS = 1 << 2
WORDED = (EntryKind.CHAT, EntryKind.DICE, EntryKind.REVEAL, EntryKind.RULING)


class CreatedMessage(Struct):
    """What Discord answers to a post."""

    id: Annotated[str, Meta(pattern=r"^[0-9]{1,20}\Z")]


def due() -> QuerySet[Webhook]:
    behind = Q(number__lt=F("campaign__length")) | Q(again__lte=timezone.now())
    return Webhook.objects.ready().filter(Q(testing=True) | (behind & Q(campaign__archived=False)))


def letters(webhook: Webhook) -> Iterator[Letter]:
    """Packs as much as fits into one post, since Discord limits posts to a few a second."""
    stored, campaign = Webhook.objects.filter(pk=webhook.pk), webhook.campaign
    if webhook.owner.removed or not webhook.owner.is_rm:
        stored.stop(f"{webhook.owner.name} set it up, and no longer runs the campaign.")
        return
    if webhook.testing:
        text = f"This channel will hear from {announcing.literal(campaign.name)}."
        yield _letter([text], partial(stored.update, testing=False))
        return
    announcer, schedule = announcing.Announcer(webhook), Schedule(campaign)
    number = min(campaign.length, webhook.number + ENTRIES_AT_ONCE)
    entries = campaign.entries.filter(number__gt=webhook.number, number__lte=number)
    yield from _retractions(announcer, entries)
    lines: list[str] = []
    keys: list[str] = []
    for entry, line in announcer.of_entries(entries.filter(at__gt=timezone.now() - STALE)):
        if not _fits([*lines, line]):
            number = entry.number - 1
            break
        lines.append(line)
        keys.append(entry.key if entry.kind in WORDED else "")
    told, again = webhook.told, webhook.again
    if number == campaign.length:
        told, moments = [], [waiting.next_reminder(schedule)]
        for reminder in announcer.reminders(schedule):
            if reminder.key in webhook.told or reminder.seen:
                told.append(reminder.key)
            elif reminder.not_before or not _fits([*lines, reminder.text]):
                moments.append(reminder.not_before or timezone.now())
            else:
                told.append(reminder.key)
                lines.append(reminder.text)
        again = min(filter(None, moments), default=None)
    done = partial(stored.update, number=number, told=told, again=again)
    if lines:
        keep = partial(_keep, webhook, lines, keys) if any(keys) else None
        yield _letter(lines, done)._replace(answered=keep)
    else:
        done()


def _keep(webhook: Webhook, lines: list[str], keys: list[str], answer: bytes) -> None:
    with suppress(DecodeError, IntegrityError):  # The channel may have been changed meanwhile.
        message = json.decode(answer, type=CreatedMessage).id
        webhook.posts.create(message=message, lines=lines, keys=keys)


def _retractions(announcer: announcing.Announcer, entries: EntryQuerySet) -> Iterator[Letter]:
    """Each post that has words which these entries withdraw is edited, or else deleted."""
    withdrawn = list(entries.filter(kind=EntryKind.WITHDRAWAL).values_list("about__key", flat=True))
    if not withdrawn:
        return
    remaining = announcer.of_entries(announcer.campaign.entries.filter(key__in=withdrawn))
    now = dict.fromkeys(withdrawn, "") | {entry.key: line for entry, line in remaining}
    for post in announcer.webhook.posts.filter(keys__overlap=withdrawn).order_by("pk"):
        lines = [now.get(k, line) for k, line in zip_longest(post.keys, post.lines, fillvalue="")]
        if not _fits(lines):  # A bare roll can be longer than the sentence that it was in.
            lines = ["" if k in now else line for k, line in zip_longest(post.keys, lines)]
        keys = ["" if key in now else key for key in post.keys]
        stored, path = Post.objects.filter(pk=post.pk), f"/messages/{post.message}"
        if any(lines):
            done = partial(stored.update, lines=lines, keys=keys)
            yield _letter([*filter(None, lines)], done)._replace(method="PATCH", path=path)
        else:
            yield Letter({}, b"", stored.delete, "DELETE", path)


def _fits(lines: Sequence[str]) -> bool:
    return announcing.length("\n".join(lines)) <= LONGEST_POST


def _letter(lines: Sequence[str], done: Callable[[], object]) -> Letter:
    post = {"content": "\n".join(lines), "allowed_mentions": {"parse": []}, "flags": NO_PREVIEWS}
    return Letter({"Content-Type": "application/json"}, json.encode(post), done)
