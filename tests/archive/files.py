"""Archives, taken apart and put together again."""

import io
import json
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import PIL.Image
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from campaigns import membership
from campaigns.models import Campaign
from tests.cast import Person

FIXTURES = Path(__file__).parent / "fixtures"


def picture(kind="PNG", side=8):
    PIL.Image.new("RGB", (side, side), "teal").save(file := io.BytesIO(), kind)
    return file.getvalue()


def upload(content):
    return SimpleUploadedFile("file", content)


def fixture(game):
    return unpacked((FIXTURES / f"{game}-1.zip").read_bytes())


def unpacked(content):
    def parsed(name, data):
        if name.endswith(".jsonl"):
            return [json.loads(line) for line in data.splitlines()]
        return json.loads(data) if name.endswith(".json") else data

    with ZipFile(io.BytesIO(content)) as archive:
        return {name: parsed(name, archive.read(name)) for name in archive.namelist()}


def packed(parts, compression=ZIP_DEFLATED):
    with ZipFile(file := io.BytesIO(), "w", compression) as archive:
        for name, part in parts.items():
            rows = part if isinstance(part, list) else [part]
            text = part if isinstance(part, bytes) else "".join(f"{json.dumps(r)}\n" for r in rows)
            archive.writestr(name, text)
    return file.getvalue()


def exported(rm):
    parts = unpacked(rm.get("campaign-export").getvalue())
    parts["manifest.json"]["exported"] = "2027-01-01T00:00:00Z"
    return parts


def send(person, content):
    return person.client.post(reverse("campaign-import"), {"file": upload(content)})


def imported(person, parts):
    """That person's seat in the new campaign."""
    response = send(person, packed(parts))
    assert response.status_code == 302, response.context["form"].errors
    return newest_seat(person)


def newest_seat(person):
    return Person(Campaign.objects.latest("pk").members.get(user=person.member.user))


def open_every_page(rm, user):
    """As the RM, and as `user` in the first seat that is free."""
    campaign, people = rm.member.campaign, [rm]
    if seat := campaign.members.unclaimed().filter(is_rm=False).first():
        people.append(Person(membership.claim(campaign, user, seat.key)))
    for person in people:
        assert person.client.get("/").status_code == 200
        for name in ("table", "roster", "history", "luck", "journal", "nights", "members"):
            person.read(name)
        person.read("history-export", "csv")
        for night in campaign.nights.begun():
            person.read("night", night)
    for name in ("fights", "house-rules", "settings"):
        rm.read(name)
    for name, rows in (("fight", campaign.encounters.unfinished()), ("page", campaign.pages.all())):
        for row in rows:
            rm.read(name, row)
    for kind in set(campaign.items.values_list("kind", flat=True)):
        rm.read("catalogue", kind)
    for character in campaign.characters.existing():
        assert rm.client.get(character.get_absolute_url(), follow=True).status_code == 200
        rm.read("sheet-xp", character)
    history = rm.get("history").context["history"]
    while history.before:
        history = rm.get("history", before=history.before).context["history"]
