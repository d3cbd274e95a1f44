"""A vault comes in and goes out whole."""

import json
import re
import stat
import unicodedata
from io import BytesIO, StringIO
from zipfile import ZipFile, ZipInfo

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from common.heavy import scratch
from journal.models import Image, Link, Page
from tests.cast import Cast
from tests.journal.desk import Editor, links_in, picture, upload, write
from tests.vaults.carrying import bring, exported, paths, previewed, zipped
from transfer.archive.exporting import export_campaign
from transfer.archive.importing import import_campaign

MARKER = "Xyzzy"
VAULT = {
    ".obsidian/app.json": "{}",
    "Index.md": "\ufeff---\r\ntags: [start]\r\n---\r\n[[North/Inn|north]], [south](South/Inn.md), "
    "[[Café#Menu]], [[The grotto]], [[Nowhere]]\r\n\r\n![[map.png|200]]",
    "North/Inn.md": "Cold. [[Inn]] ![A map](../Art/map.png)",
    "South/Inn.md": "Warm. [[Inn]]",
    "South/Café.md": "---\naliases: [The grotto]\n---\n## Menu\n| A |\n| - |\n| [[Index\\|Home]] |",
    "Art/map.png": picture().read(),
    "Art/broken.jpg": b"no picture",
    "Plan.docx": "{}",
    "Old.md": "Déjà".encode("cp1252"),
}


def test_a_vault_is_previewed_and_then_arrives_hidden_with_its_links_and_pictures(cast):
    preview = previewed(cast.rm, zipped(VAULT))
    assert not Page.objects.exists()
    report = bring(cast.rm, zipped(VAULT))
    for said in (
        "4 new pages, 0 changed, 0 unchanged, and 1 new picture",
        "Links that lead nowhere (1)",
        "Index.md → Nowhere",
        ".obsidian: it is a program's own",
        "Art/broken.jpg: it is not a JPEG",
        "Plan.docx: only Markdown",
        "Old.md: it is not saved as UTF-8",
    ):
        assert said in preview
        assert said in report
    assert paths(cast.campaign) == ["/Index", "North/Inn", "South/Café", "South/Inn"]
    index, north, cafe, south = (p.get_absolute_url() for p in Page.objects.order_by("origin"))
    assert [url for _, url in links_in(cast.rm, Page.objects.get(title="Index"))][:4] == [
        north,
        south,
        f"{cafe}#at-menu",
        cafe,
    ]
    assert links_in(cast.rm, Page.objects.get(title="Café")) == [("Home", index)]

    image = Image.objects.get()
    assert "No page has" in cast.ana.read("journal", q="inn")
    assert cast.ana.get("image", image).status_code == 404
    cast.rm.does("folder-reveal", query="folder=North")
    shown = cast.ana.read("page", Page.objects.get(folder="North"))
    assert f"/images/{image.key}.webp" in shown
    assert cast.ana.get("image", image).status_code == 200
    assert not list(scratch.home().glob(f"*{cast.rm.member.key}"))


def test_a_player_cannot_reach_a_picture_by_its_name_or_a_disguised_key(cast):
    bring(cast.rm, zipped(VAULT))
    image, page = Image.objects.get(), write(cast.ana, "Guess", "![[map.png]]")
    for _ in range(2):
        editor = Editor(cast.rm, page)
        assert editor.save(body=editor.text() + ".")
    cast.ana.is_refused(
        "page-edit",
        page,
        title="A",
        kind="note",
        audience="public",
        body=f"![](image%3A{image.key})",
    )
    assert Editor(cast.ana, page).save(body=f"![[map.png]] ![[IMAGE:{image.key}]]")
    assert cast.ana.get("image", image).status_code == 404


def test_importing_again_updates_and_does_not_double(cast):
    bring(cast.rm, zipped(VAULT))
    inn = Page.objects.get(folder="South", title="Inn")
    assert Editor(cast.rm, inn).save(title="Tavern", audience="public", secret="Trap")
    assert "0 new pages, 0 changed, 4 unchanged, and 0 new" in previewed(cast.rm, zipped(VAULT))

    later = VAULT | {"South/Inn.md": "Burnt. [[Inn]]", "Art/map.png": picture(colour=200).read()}
    later = {f"Another name/{path}": each for path, each in later.items() if path[0] != "."}
    assert "South/Tavern, which players can read" in previewed(cast.rm, zipped(later))
    bring(cast.rm, zipped(later))
    inn.refresh_from_db()
    assert (Page.objects.count(), inn.title, inn.secret) == (4, "Tavern", "Trap")
    assert [each.body[:4] for each in inn.revisions.all()][:2] == ["Burn", "Warm"]
    assert links_in(cast.ana, inn) == [("Inn", inn.get_absolute_url())]
    assert Image.objects.latest("pk").key in cast.rm.read("page", Page.objects.get(title="Index"))


def test_a_page_written_here_is_replaced_only_if_the_rm_says_so(cast):
    harbour, diary = write(cast.rm, "Harbour", "Ours"), write(cast.ana, "Diary", "[[Harbour]]")
    files = {"Harbour.md": "Theirs", "Map.md": "[[Harbour]]"}
    assert "has the same name, and both are kept" in bring(cast.rm, zipped(files))
    theirs = Page.objects.get(body="Theirs")
    assert links_in(cast.ana, diary) == [("Harbour", harbour.get_absolute_url())]
    assert links_in(cast.rm, Page.objects.get(title="Map"))[0][1] == theirs.get_absolute_url()

    plans = write(cast.rm, "Plans", "Old", audience="secret")
    bring(cast.rm, SimpleUploadedFile("Plans.md", b"New"), replace="on")
    assert [revision.body for revision in plans.revisions.all()] == ["New", "Old"]


def test_out_in_and_out_again_gives_the_same_files(cast):
    bring(cast.rm, zipped(VAULT))
    odd = write(cast.rm, "Who? Either/Or", "- [x] Ask", kind="quest", state="done", folder="a:b")
    twins = [write(cast.rm, "Twin", text) for text in ("First", "Second")]
    body = (
        f"[[Who? Either/Or]] [[Brann]] ![A sketch](image:{upload(cast.rm)})\n\n|A|\n|-|\n|[[Twin]]|"
    )
    write(cast.ana, "Diary", body.partition(" ![")[0])
    write(cast.rm, "Plot", body, secret=f"{MARKER} [[page:{twins[1].key}|the other]]")
    assert Editor(cast.rm, twins[0]).save(title="Elder")
    write(cast.rm, "Twin", "Third")

    first = exported(cast.rm)
    plot = first["Plot.md"].decode()
    assert "[[Who- Either-Or|Who? Either/Or]]" in plot.replace("|Or]]", "|Who? Either/Or]]")
    assert "|[[Elder\\|Twin]]|" in plot
    assert re.search(r"!\[A sketch\]\((Pictures/\w+\.webp)\)", plot)[1] in first
    assert "[[Café|The grotto]]" in first["Index.md"].decode()
    assert "![[map.webp|200]]" in first["Index.md"].decode()
    assert "0 new pages, 0 changed, 10 unchanged, and 0 new" in previewed(cast.rm, zipped(first))

    other = Cast("terrisi", "2")
    bring(other.rm, zipped(first))
    assert exported(other.rm) == first
    assert paths(other.campaign) == paths(cast.campaign)
    copy = other.campaign.pages.get(title="Plot")
    assert MARKER in copy.secret
    assert MARKER not in copy.body
    assert other.campaign.pages.get(title=odd.title).state == "done"
    assert links_in(other.rm, copy)[-1] == ("the other", other.rm.url("page", twins[1]))


@pytest.mark.parametrize(
    "name",
    [
        unicodedata.normalize("NFD", "Vault/Là/Café.md").encode(),
        "Vault\\Là\\Café.md".encode(),
    ],
)
def test_zips_from_macos_and_windows(cast, name):
    stand_in = "x" * len(name)
    content = zipped({stand_in: "Open", "__MACOSX/Vault/._a.md": b"\0"}).read()
    bring(cast.rm, SimpleUploadedFile("Vault.zip", content.replace(stand_in.encode(), name)))
    assert paths(cast.campaign) == ["Là/Café"]


def test_loose_files_and_a_picture_that_comes_later(cast):
    loose = {"A.md": b"[[B]] ![[map.png]]", "B.md": b""}
    bring(cast.rm, *(SimpleUploadedFile(*each) for each in loose.items()))
    bring(cast.rm, picture())
    assert Editor(cast.rm, page := Page.objects.get(title="A")).save(audience="public")
    assert paths(cast.campaign) == ["/A", "/B"]
    assert f"/images/{Image.objects.get().key}.webp" in cast.ana.read("page", page)


def link_in_a_zip():
    part = ZipInfo("Link.md")
    part.external_attr = (stat.S_IFLNK | 0o777) << 16
    return part


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"../Up.md": "A"}, "climbs out"),
        ({"a\\..\\..\\Up.md": "A"}, "climbs out"),
        ({"/Top.md": "A"}, "climbs out"),
        ({link_in_a_zip(): "Index.md"}, "is a link"),
        ({"Big.md": 51 * 2**20}, "unpacks to over 50 MB"),
        ({".talishar/journal.json": "["}, "is damaged"),
    ],
)
def test_a_bad_zip_is_refused(cast, files, reason):
    files = {path: bytes(each) if isinstance(each, int) else each for path, each in files.items()}
    assert reason in cast.rm.is_refused("journal-import", file=zipped({"A.md": "A"} | files))


def test_what_is_no_vault_is_refused(cast):
    for file, reason in (
        (SimpleUploadedFile("a.zip", b"PK"), "not a zip"),
        (zipped({"Long.md": "x" * 150_001}), "Long.md: it is over 150,000 characters"),
    ):
        assert reason in cast.rm.is_refused("journal-import", file=file)
    assert "Choose a zip" in cast.rm.is_refused("journal-import")
    assert "is gone" in cast.rm.is_refused("journal-import", upload="nothing")


def test_a_failed_import_leaves_nothing(cast, monkeypatch, settings, tmp_path):
    def fail(*args):
        raise OSError(28, "No space left on device")

    settings.MEDIA_ROOT = tmp_path / "media"
    (file := tmp_path / "vault.zip").write_bytes(zipped(VAULT).read())
    monkeypatch.setattr("transfer.vaults.importing.incoming.settle", fail)
    with pytest.raises(CommandError, match="No space"):
        call_command("import_journal", cast.campaign.pk, file)
    assert [model.objects.count() for model in (Page, Image, Link)] == [0, 0, 0]
    assert not list(settings.MEDIA_ROOT.rglob("*.webp"))


def test_the_commands_take_a_folder_and_write_a_zip(cast, tmp_path):
    ZipFile(zipped(VAULT)).extractall(folder := tmp_path / "vault")
    call_command("import_journal", cast.campaign.pk, folder, stdout=(said := StringIO()))
    assert "Imported 4 new pages" in said.getvalue()
    call_command("export_journal", cast.campaign.pk, tmp_path / "out.zip", stdout=said)
    assert "South/Café.md" in ZipFile(tmp_path / "out.zip").namelist()
    (folder / "Link.md").symlink_to(folder / "Index.md")
    with pytest.raises(CommandError, match="is a link"):
        call_command("import_journal", cast.campaign.pk, folder)


PDF = b"%PDF-1.4 a treaty"
CANVAS = {
    "nodes": [
        {"id": "b", "type": "file", "file": "Court/King.md", "x": 0, "y": 200},
        {"id": "a", "type": "text", "text": "## The [[King|old king]]\nHe lies.", "x": 9, "y": 0},
        {"id": "c", "type": "text", "text": f"%%{MARKER}%% A spy", "x": 0, "y": 400},
    ],
    "edges": [
        {"id": "e", "fromNode": "a", "toNode": "b", "label": "was"},
        {"id": "f", "fromNode": "c", "toNode": "b"},
        {"id": "g", "fromNode": "c", "toNode": "gone"},
    ],
}
COURT = {
    "Court/King.md": "![[King.canvas]] Read ![[Treaty.PDF]]",
    "Court/King.canvas": json.dumps(CANVAS),
    "Papers/Treaty.PDF": PDF,
    "Papers/Forged.pdf": b"<script>",
    "Torn.canvas": '{"nodes": [',
}


def test_a_canvas_becomes_a_page_that_its_links_find(cast):
    report = bring(cast.rm, zipped(COURT))
    assert "Torn.canvas: it is not a canvas" in report
    assert "lead nowhere" not in report
    king, canvas = Page.objects.get(title="King"), Page.objects.get(title="King.canvas")
    assert canvas.body.index("He lies") < canvas.body.index("[[Court/King.md]]")
    assert canvas.body.endswith("- The old king → King: was\n- A card → King")
    assert {url for _, url in links_in(cast.rm, canvas)} == {king.get_absolute_url()}
    cast.rm.does("folder-reveal", query="folder=Court")
    assert "He lies" in cast.ana.read("page", king)
    assert MARKER not in cast.ana.read("page", king)
    assert "0 new pages, 0 changed, 2 unchanged" in previewed(cast.rm, zipped(COURT))


def test_a_pdf_is_downloaded_by_whoever_reads_a_link_to_it_and_leaves_with_the_rest(cast):
    report = bring(cast.rm, zipped(COURT))
    assert "Forged.pdf: it is not a PDF" in report
    assert "0 new pictures. Also 1 new PDF." in report
    treaty, king = Image.objects.get(), Page.objects.get(title="King")
    assert cast.ana.get("pdf", treaty).status_code == 404
    cast.rm.does("folder-reveal", query="folder=Court")
    assert ("Treaty.PDF", cast.ana.url("pdf", treaty)) in links_in(cast.ana, king)
    sent = cast.ana.get("pdf", treaty)
    assert (sent.content, sent["Content-Disposition"]) == (PDF, 'attachment; filename="treaty.pdf"')
    assert exported(cast.rm)["Papers/Treaty.pdf"] == PDF

    export_campaign(cast.rm.member, archive := BytesIO())
    copy = import_campaign(archive, cast.rm.member.user).images.get()
    with copy.file.open("rb") as file:
        assert (copy.ending, file.read()) == (".pdf", PDF)
