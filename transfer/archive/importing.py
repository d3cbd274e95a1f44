"""An archive as a new campaign: all of it, or nothing."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from typing import IO, Any

import msgspec
from django.core.files.base import ContentFile
from django.db import connection, models, transaction
from msgspec import structs

from accounts.models import User
from campaigns.game import GAMES
from campaigns.log.changes import as_json
from campaigns.log.events import NightPlanned
from campaigns.models import Campaign, Entry, Member
from campaigns.viewer import Viewer
from characters.models import Character, Item, XpEntry
from common import sql
from common.heavy import child
from journal import indexing, reindexing, table_cache
from journal.images import MAX_STORED, MAX_UPLOAD
from journal.models import Image, Page
from journal.models.image import PDF, WEBP
from nights.models import Night
from notices.models import Bookmark
from play.models import Call, Encounter, Store
from rules.refusal import Refusal
from rules.report import Report
from scenes import lifecycle
from scenes.models import Scene
from scenes.pyramid import Pyramid
from transfer.archive import checking
from transfer.archive.tables import TABLES, Manifest, Row, RowFile, image_file, map_file, row_type
from transfer.shared import maps, records
from transfer.shared.faults import BadData, Damaged, TooLarge, explaining_errors, inserting
from transfer.shared.manifest import CAMPAIGN, MANIFEST, decode, insist_readable
from transfer.shared.unpacking import MB, Package
from transfer.upgrades import files as upgrades

BATCH, BATCH_BYTES = 500, 4 * MB
COPIED_AT_ONCE = 10_000
# JSON columns read as structs.
RECORDS = ("data", "ask", "layout", "drawing", "prepared", "calendar")


@explaining_errors()
def import_campaign(file: IO[bytes], owner: User) -> Campaign:
    """`owner` becomes its RM. The other seats wait for their players to claim them."""
    package = Package(file, CAMPAIGN)
    content = package.read(MANIFEST)
    content = upgrades.manifest(content, insist_readable(content, CAMPAIGN).version)
    importer = Importer(package, decode(content, Manifest, MANIFEST))
    try:
        with transaction.atomic():
            _insist_alone(owner)
            return importer.run(owner)
    except BaseException:
        for image in importer.images:
            image.file.delete(save=False)
        for scene in importer.maps:
            scene.picture.delete(save=False)
        raise


def _insist_alone(owner: User) -> None:
    """A second press of the button must not make a second campaign, or hold a second connection."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_try_advisory_xact_lock(hashtext(%s))", [f"import {owner.pk}"])
        if not cursor.fetchone()[0]:
            raise Refusal("You have an import under way. It will appear among your campaigns.")


def _as_a_record(report: Report) -> Report:
    checking.check_report(report)
    return structs.replace(report, basis=None, ruled=False, steps=())


class Importer:
    campaign: Campaign

    def __init__(self, package: Package, manifest: Manifest) -> None:
        self.package, self.manifest = package, manifest
        self._lines = upgrades.tables(self._stored_lines, manifest.version, manifest.game)
        self.images: list[Image] = []
        self.maps: list[Scene] = []
        self._ids: dict[Any, dict[str, int]] = defaultdict(dict)
        self._pending: list[Any] = []
        self._pending_bytes = self._image_bytes = self._rows_read = 0
        self._holding: list[int] = []
        self._free_ids: dict[Any, list[int]] = defaultdict(list)
        self._insert: Callable[[Row], None] | None = None
        self._stream = ExitStack()

    def run(self, owner: User) -> Campaign:
        for table in TABLES:
            if self.manifest.rows.get(table.name, 0) > table.most:
                raise TooLarge(table.name, f"{table.most:,}")
        if self.manifest.rows.get("campaign") != 1:
            raise Damaged("it has no campaign")
        for table in TABLES:
            self._load(table)
        self.campaign.save(update_fields=["length"])
        table_cache.changed(self.campaign)
        seat = self.campaign.members.present().filter(key=self.manifest.seat, is_rm=True).first()
        if seat is None:
            raise Damaged(f"it has no {self.campaign.system.referee}")
        seat.user, seat.name = owner, owner.username
        seat.save()
        if self.manifest.reader != indexing.READER:
            reindexing.journal(self.campaign)
        checking.smoke_test_campaign(Viewer(seat), self._holding)
        return self.campaign

    def _stored_lines(self, table: str) -> Iterator[bytes]:
        file, expected, number = f"{table}.jsonl", self.manifest.rows.get(table, 0), 0
        for number, line in enumerate(self.package.lines(file), 1):
            if number > expected:
                break
            yield line
        if number != expected:
            raise Damaged(f"{file} should have {expected} rows")

    def _load(self, table: RowFile) -> None:
        shape = row_type(table, self.manifest.game)
        links = [field for field in table.fields if field.is_relation]
        times = [field.name for field in table.fields if isinstance(field, models.DateTimeField)]
        keep = self._copy if table.model in (Entry, XpEntry) else self._gather
        with inserting(table.file), self._stream:
            for number, line in enumerate(self._lines(table.name), 1):
                where = f"{table.file}, line {number}"
                row = structs.asdict(decode(line, shape, where))
                try:
                    for field in links:
                        row[field.attname] = self._id_of(field, row.pop(field.name))
                    checking.check_dates(row[name] for name in times)
                    keep(table, self._prepared(table, row), len(line))
                except BadData as error:
                    raise Damaged(f"{where}: {error}") from None
                self._rows_read += 1
                if self._rows_read % BATCH == 0:
                    total = sum(self.manifest.rows.values())  # An upgrade may add a few.
                    child.report("Importing", min(1, self._rows_read / total))
            self._flush()

    def _gather(self, table: RowFile, row: Row, size: int) -> None:
        self._pending.append(self._build(table, row))
        self._pending_bytes += size
        if len(self._pending) >= BATCH or self._pending_bytes >= BATCH_BYTES:
            self._flush()

    def _copy(self, table: RowFile, row: Row, size: int) -> None:
        """Insert with COPY, for the two tables that grow with every roll."""
        if not (free := self._free_ids[table.model]):
            self._flush()
            most = min(COPIED_AT_ONCE, self.manifest.rows[table.name])
            free += reversed(sql.new_ids(table.model, most))
        self._insert = self._insert or self._stream.enter_context(sql.copying(table.model))
        row["id"] = free.pop()
        self._insert(row)
        if table.model is Entry:
            self._ids[Entry][row["key"]] = row["id"]

    def _flush(self) -> None:
        """Write the pending rows, so that they can be queried."""
        self._stream.close()
        rows, self._pending, self._pending_bytes, self._insert = self._pending, [], 0, None
        if rows:
            model = type(rows[0])
            model._base_manager.bulk_create(rows)
            if model in (Member, Character, Page, Scene):
                self._ids[model].update((row.key, row.pk) for row in rows)

    def _id_of(self, field: "models.Field[Any, Any]", key: str | None) -> int | None:
        ids = self._ids[field.related_model]
        if key and key not in ids:
            self._flush()
            if key not in ids:
                raise BadData(f"its {field.name} is not in the file")
        return ids[key] if key else None

    def _prepared(self, table: RowFile, row: Row) -> Row:
        if table.campaign == "campaign":
            row["campaign_id"] = self.campaign.pk
        model, game = table.model, GAMES[self.manifest.game]
        if model is Entry:
            row |= self._entry(row)
        elif model is Item:
            row |= self._item(row)
        elif model is Character:
            records.check_sheet(game, row["name"], row["data"])
        elif model is Encounter:
            checking.check_fight(row["data"], self._ids[Character])
        elif model is Call:
            records.within_reason(row["ask"])
        elif model is Store:
            checking.check_goods(game, row["status"], row["data"])
        elif model is Night:
            checking.check_night(row, self.campaign.length)
        elif model is Scene:
            pyramid = Pyramid(row["width"], row["height"])
            maps.check(pyramid, row["masks"], row["drawing"])
            if opening := row["prepared"]:
                maps.check(pyramid, opening.masks, opening.drawing or [])
        elif model is Bookmark and row["number"] > self.campaign.length:
            raise BadData("its entry is not in the file")
        return row | {name: as_json(row[name]) for name in RECORDS if name in row}

    def _build(self, table: RowFile, row: Row) -> models.Model:
        if table.model is Campaign:
            self.campaign = self._campaign(row)
            return self.campaign
        instance = table.model(**row)
        if isinstance(instance, Image):
            self._store(instance)
        elif isinstance(instance, Scene) and instance.size:
            content = self.package.read(map_file(instance.key), lifecycle.MAX_UPLOAD)
            maps.store(instance, content, sum(each.size for each in self.maps))
            self.maps.append(instance)
        elif isinstance(instance, Page) and self.manifest.reader == indexing.READER:
            indexing.derive(instance)
        return instance

    def _campaign(self, row: Row) -> Campaign:
        if not row["name"].strip():
            raise BadData("the campaign has no name")
        house = row.pop("house_rules")
        defaults = structs.asdict(type(house)())
        differing = {k: v for k, v in structs.asdict(house).items() if v != defaults[k]}
        return Campaign(**row, game=self.manifest.game, house_rules=differing)

    def _store(self, image: Image) -> None:
        ending = PDF if image_file(image.key, PDF) in self.package else WEBP
        content = self.package.read(image_file(image.key, ending), MAX_UPLOAD)
        self._image_bytes += len(content)
        if self._image_bytes > MAX_STORED:
            raise TooLarge("pictures", f"{MAX_STORED // MB} MB")
        records.check_file(content, ending)
        image.size = len(content)
        image.file.save(f"imported{ending}", ContentFile(content), save=False)
        self.images.append(image)

    def _item(self, row: Row) -> Row:
        if (kind := GAMES[self.manifest.game].kind(row["kind"])) is None:
            raise BadData(f"the catalogue has no list of “{row['kind']}”")
        try:
            record: Any = msgspec.convert(row["data"], kind.record)
        except msgspec.ValidationError as error:
            raise BadData(str(error)) from None
        records.within_reason(record)
        return {"data": record, "name": record.name}

    def _entry(self, row: Row) -> Row:
        """A file's `changes` and `basis` are untrusted, so no undo or ruling may use them."""
        self.campaign.length += 1
        if row["number"] != self.campaign.length:
            raise BadData(f"entry {self.campaign.length} is missing")
        checking.check_changes(row["changes"])
        if isinstance(row["event"], NightPlanned):
            checking.check_dates([row["event"].date])
        facts, result = _as_a_record(row["facts"]), row["result"] and _as_a_record(row["result"])
        if facts.held:
            self._holding.append(row["number"])
        return {
            "facts": facts,
            "result": result,
            "reads": [],
            "affects": [],
            "undoable": False,
            "imported": True,
        }
