"""Web Push: the notices that each device has yet to get, encrypted for that device."""

from collections.abc import Iterator, Sequence
from datetime import timedelta
from functools import partial
from itertools import groupby
from typing import Any
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

import http_ece
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.http import urlsafe_base64_encode
from django.utils.text import Truncator
from msgspec import Struct, json
from py_vapid import Vapid02

from accounts.models import User
from campaigns.models import Member
from nights.schedule import Schedule
from notices import reading, waiting
from notices.http_client import Letter
from notices.models import Device, DeviceCursor, PushKey, Reason
from notices.waiting import Wait
from play.table import TableState
from rules.refusal import Refusal

KEPT_BY_SERVICE = timedelta(days=3)  # For a phone that is off.
SIGNATURE_LASTS = timedelta(hours=12)
# Even at six bytes each in JSON, these fit the 3,993 that a push can hold.
LONGEST_BODY = 400
MOST_DEVICES = 20


class Notice(Struct):
    """As the service worker reads it."""

    title: str
    body: str
    url: str
    tag: str  # A later notice with the same tag replaces it.


def public_key() -> str:
    point = _signer().public_key.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
    return urlsafe_base64_encode(point)


@transaction.atomic
def subscribe(device: Device, replacing: str) -> None:
    """Replaces any device at the same address. Only later events are pushed to it."""
    User.objects.select_for_update(no_key=True).get(pk=device.user_id)
    Device.objects.filter(Q(address=device.address) | Q(key=replacing)).delete()
    if device.user.devices.count() >= MOST_DEVICES:
        raise Refusal(f"You have notices on {MOST_DEVICES} devices. Remove one first.")
    device.save()
    for member in _seats(device.user_id).select_related("campaign"):
        schedule = Schedule(member.campaign)
        told = [wait.key for wait in _waits(device, member, schedule)]
        again = waiting.next_reminder(schedule)
        device.cursors.create(member=member, number=member.campaign.length, told=told, again=again)


def due() -> QuerySet[Device]:
    behind = _behind(OuterRef("user"), OuterRef(OuterRef("pk")))
    return Device.objects.ready().filter(Q(testing=True) | Exists(behind))


def letters(device: Device) -> Iterator[Letter]:
    if device.testing:
        notice = Notice("Talishar", "Notices reach this device.", reverse("notices"), "test")
        tested = partial(Device.objects.filter(pk=device.pk).update, testing=False)
        yield Letter(*_encrypted(device, notice), tested)
    for member in _behind(device.user_id, device).select_related("campaign", "bookmark"):
        yield from _of_campaign(device, member)


def _seats(user: Any) -> QuerySet[Member]:
    return Member.objects.present().filter(user=user, campaign__archived=False)


def _behind(user: Any, device: Any) -> QuerySet[Member]:
    """The seats that the device has news for. A table that its owner has open is left out."""
    now, length = timezone.now(), OuterRef("campaign__length")
    level = DeviceCursor.objects.filter(device=device, member=OuterRef("pk"), number=length)
    away = _seats(user).exclude(bookmark__looking_until__gt=now)
    return away.filter(~Exists(level.exclude(again__lte=now)))


def _waits(device: Device, member: Member, schedule: Schedule) -> list[Wait]:
    table, zone = TableState(member.campaign), ZoneInfo(device.zone)
    viewer = table.viewer(member)
    reminders = waiting.reminders(viewer, schedule, zone)
    return [*waiting.waits(viewer, table, schedule, zone), *reminders]


def _of_campaign(device: Device, member: Member) -> Iterator[Letter]:
    cursor, _ = device.cursors.get_or_create(member=member)
    stored = DeviceCursor.objects.filter(pk=cursor.pk)
    schedule = Schedule(member.campaign)
    waits = _waits(device, member, schedule)
    # Do not push what was already on their screen when they left.
    seen = reading.has_seen_all(member)
    news = [wait for wait in waits if not (seen and wait.logged)]
    fresh = [wait for wait in news if wait.key not in cursor.told and wait.reason in device.reasons]
    fresh.sort(key=lambda wait: Reason.values.index(wait.reason))
    told = [wait.key for wait in waits if wait not in fresh]
    for _, group in groupby(fresh, lambda wait: wait.reason):
        alike = list(group)
        told = told + [wait.key for wait in alike]
        yield Letter(*_encrypted(device, _notice(member, alike)), partial(stored.update, told=told))
    stored.update(number=member.campaign.length, told=told, again=waiting.next_reminder(schedule))


def _notice(member: Member, alike: Sequence[Wait]) -> Notice:
    lines = (wait.fully or wait.text for wait in alike)
    # A Truncator would not count accents, of which a message can have any number.
    body = Truncator("\n".join(lines)[: LONGEST_BODY + 1]).chars(LONGEST_BODY)
    tag = f"{member.campaign_id} {alike[0].reason}"
    return Notice(member.campaign.name, body, alike[0].url, tag)


def _encrypted(device: Device, notice: Notice) -> tuple[dict[str, str], bytes]:
    claims = {
        "aud": f"https://{urlsplit(device.address).hostname}",
        "sub": f"https://{urlsplit(device.home).hostname}",
        "exp": int((timezone.now() + SIGNATURE_LASTS).timestamp()),
    }
    headers = {
        "Content-Type": "application/octet-stream",
        "Content-Encoding": "aes128gcm",
        "TTL": f"{KEPT_BY_SERVICE.total_seconds():.0f}",
        "Urgency": "high",
    }
    body = http_ece.encrypt(
        json.encode(notice),
        private_key=ec.generate_private_key(ec.SECP256R1()),
        dh=bytes(device.public_key),
        auth_secret=bytes(device.secret),
    )
    return headers | _signer().sign(claims), body


def _signer() -> Any:
    stored = PushKey.objects.first()
    stored = stored or PushKey.objects.get_or_create(defaults={"pem": _new_pem()})[0]
    signer = Vapid02.from_pem(stored.pem.encode())
    signer.conf["no-strict"] = True  # Otherwise it refuses a site whose name has no dot.
    return signer


def _new_pem() -> str:
    return str(Vapid02(ec.generate_private_key(ec.SECP256R1())).private_pem().decode())
