"""A whole campaign as one zip file. See docs/formats.md."""

from collections.abc import Iterator
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from django.core.files.storage import default_storage
from django.db.models import JSONField, TextField
from django.db.models.functions import Cast
from django.utils import timezone
from msgspec import json, to_builtins

from campaigns.log.events import EntryKind
from campaigns.models import Campaign, Entry, Member
from common.heavy import child
from journal.indexing import READER
from journal.models import Image
from rules.report import Report
from scenes.models import Scene
from transfer.archive.tables import TABLES, Manifest, Row, RowFile, image_file, map_file
from transfer.shared.manifest import CAMPAIGN, MANIFEST, indented
from transfer.shared.snapshot import snapshot
from transfer.upgrades.files import VERSION

BATCH = 500
WITHDRAWN = to_builtins(Report("A message was withdrawn."))


def export_campaign(seat: Member, target: IO[bytes]) -> None:
    """Whoever imports the file will take this RM's `seat`."""
    counts = {}
    with snapshot(), ZipFile(target, "w", ZIP_DEFLATED, compresslevel=3) as archive:
        campaign = Campaign.objects.get(pk=seat.campaign_id)
        pictures = set(_add_images(campaign, archive))
        maps = set(_add_maps(campaign, archive))
        for table in TABLES:
            rows = _rows(campaign, table)
            if table.model is Entry:
                rows = _as_a_record(campaign, rows)
            elif table.model is Image:
                rows = (row for row in rows if row["key"] in pictures)
            elif table.model is Scene:
                rows = (row if row["key"] in maps else row | {"size": 0} for row in rows)
            counts[table.name] = _add_rows(archive, table, rows)
        label: Row = {"format": CAMPAIGN, "version": VERSION, "game": campaign.game}
        manifest = Manifest(timezone.now(), seat.key, counts, READER, **label)
        archive.writestr(MANIFEST, indented(manifest))


def _rows(campaign: Campaign, table: RowFile) -> Iterator[Row]:
    names = [field.name for field in table.fields]
    paths = [f"{field.name}__key" if field.is_relation else field.name for field in table.fields]
    rows = table.model._default_manager.filter(**{table.campaign: campaign.pk})
    ordered = rows.order_by("number" if table.model is Entry else "pk")
    in_json = [field.name for field in table.fields if isinstance(field, JSONField)]
    # msgspec reads JSON several times as fast as Django would.
    columns = [Cast(path, TextField()) if path in in_json else path for path in paths]
    for values in ordered.values_list(*columns).iterator(BATCH):
        row = dict(zip(names, values, strict=True))
        yield row | {name: json.decode(row[name]) for name in in_json if row[name]}


def _as_a_record(campaign: Campaign, entries: Iterator[Row]) -> Iterator[Row]:
    """The entries without withdrawn words, or the data that a new ruling would need."""
    withdrawals = campaign.entries.filter(kind=EntryKind.WITHDRAWAL).order_by("number")
    remains = dict(withdrawals.values_list("about__key", "result"))
    for entry in entries:
        if entry["key"] in remains:
            left = remains[entry["key"]] or WITHDRAWN
            entry.update(facts=left, result=entry["result"] and left)
            if entry["event"]["type"] != "ruled":
                entry["event"] = {"type": "noted"}
        if entry["number"] % BATCH == 0:
            child.report("Exporting", entry["number"] / campaign.length)
        for report in filter(None, [entry["facts"], entry["result"]]):
            for name in ("basis", "handover", "ruled", "ruled_for", "steps"):
                report.pop(name, None)
        yield entry


def _add_rows(archive: ZipFile, table: RowFile, rows: Iterator[Row]) -> int:
    count = 0
    with archive.open(table.file, "w", force_zip64=True) as lines:
        for row in rows:
            lines.write(json.encode(row) + b"\n")
            count += 1
    return count


def _add_images(campaign: Campaign, archive: ZipFile) -> Iterator[str]:
    """Add the pictures and yield their keys. One whose file is missing is left out."""
    for image in campaign.images.order_by("pk"):
        if content := image.read():
            archive.writestr(image_file(image.key, image.ending), content, ZIP_STORED)
            yield image.key


def _add_maps(campaign: Campaign, archive: ZipFile) -> Iterator[str]:
    """Add the maps and yield their scenes' keys. A scene whose file is missing goes blank."""
    for key, path in campaign.scenes.exclude(picture="").values_list("key", "picture"):
        if default_storage.exists(path):
            archive.write(default_storage.path(path), map_file(key), ZIP_STORED)
            yield key
