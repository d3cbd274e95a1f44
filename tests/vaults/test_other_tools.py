"""Notes as Google Docs, Notion and others save them."""

import re
from base64 import b64encode
from io import BytesIO
from random import Random

import PIL.Image
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from common.heavy import jobs
from journal.models import Image, Page
from tests.journal.desk import links_in, picture
from tests.vaults.carrying import bring, exported, loose, paths, previewed, zipped


def noise():
    """A picture whose base 64 is longer than a page may be."""
    PIL.Image.frombytes("RGB", (250, 250), Random(0).randbytes(187_500)).save(f := BytesIO(), "PNG")
    return f.getvalue()


@pytest.mark.parametrize(
    "text", ["Look: ![A map]({})", "Look: ![A map][image1]\n\n[image1]: <{}>", '<img src="{}">']
)
def test_a_picture_in_the_text_comes_in_as_a_picture(cast, text):
    text = text.format(f"data:image/png;base64,{b64encode(noise()).decode()}")
    assert "1 new page, 0 changed, 0 unchanged, and 1 new" in bring(cast.rm, loose("Doc.md", text))
    shown = cast.rm.read("page", Page.objects.get())
    assert f"/images/{Image.objects.get().key}.webp" in shown
    assert "base64" not in shown
    for again in (loose("Doc.md", text), zipped(exported(cast.rm))):
        assert "1 unchanged, and 0 new" in previewed(cast.rm, again)


def test_notions_ids_stay_out_of_titles_and_its_links_work(cast):
    world, tom = "World " + "0a" * 16, "Old Tom " + "1b" * 16
    link = f"[Old Tom]({world}/{tom}.md)".replace(" 0", "%200").replace(
        "/Old Tom ", "/Old%20Tom%20"
    )
    assert "nowhere" not in bring(cast.rm, zipped({f"{world}.md": link, f"{world}/{tom}.md": "Hi"}))
    assert paths(cast.campaign) == ["/World", "World/Old Tom"]
    url = Page.objects.get(title="Old Tom").get_absolute_url()
    assert links_in(cast.rm, Page.objects.get(title="World")) == [("Old Tom", url)]


def test_a_zip_whose_names_are_not_in_utf_8_is_refused_with_the_cause(cast):
    name = "Таверна.md".encode("cp866")
    content = zipped({"x" * len(name): "Open"}).read().replace(b"x" * len(name), name)
    assert "not in UTF-8" in cast.rm.is_refused(
        "journal-import", file=SimpleUploadedFile("a.zip", content)
    )


def test_a_picture_that_cannot_come_in_is_named_and_the_rest_do(cast, monkeypatch):
    def run_out_of_memory(*args):
        raise jobs.TooHeavy

    monkeypatch.setattr(jobs, "run_apart", run_out_of_memory)
    monkeypatch.setattr("journal.images.MAX_STORED", 10_000)
    vault = {
        "A.md": "![](data:image/svg+xml;base64,PHN2Zy8+)",
        "cut.png": noise()[:5000],
        "full.png": noise(),
        "good.png": picture().read(),
        "huge.png": picture((5000, 5000), mode="1").read(),
        "rotten.pdf": b"%PDF-1.4",
    }
    content = bytearray(zipped(vault).read())
    content[content.index(b"rotten.pdf") + 12] ^= 0xFF
    report = bring(cast.rm, SimpleUploadedFile("notes.zip", content))
    for name in ("A picture in A.md", "cut.png", "full.png", "huge.png", "rotten.pdf"):
        assert f"{name}: " in report
    assert (paths(cast.campaign), Image.objects.get().path) == (["/A"], "good.png")


def test_every_form_of_link_is_followed_or_reported(cast):
    index = """[Crypt [B1]](<Crypt [B1].md>) [[Crypt [B1]#Hall#Treasure]] [the crypt][c] [[#Top]]
[[Crypt [B1]#Attic]] [lost][l] ![a face](https://example.com/face.png) [plan](file:///C:/plan.odt)

# Top

[c]: Crypt%20%5BB1%5D.md
[l]: Lost.md"""
    report = bring(cast.rm, zipped({"Index.md": index, "Crypt [B1].md": "# Hall\n## Treasure"}))
    assert sorted(re.findall(r"Index.md → ([^<]*?)(?: \(|<)", report)) == [
        "Crypt [B1]#Attic",
        "Lost.md",
        "file:///C:/plan.odt",
        "https://example.com/face.png",
    ]
    crypt = Page.objects.get(title="Crypt [B1]").get_absolute_url()
    followed = [url for _, url in links_in(cast.rm, Page.objects.get(title="Index"))]
    assert followed[:3] == [crypt, f"{crypt}#at-treasure", crypt]


def test_a_picture_in_front_matter_is_still_found_after_an_export(cast):
    bring(
        cast.rm, zipped({"Tom.md": '---\nimage: "[[tom.png]]"\n---', "tom.png": picture().read()})
    )
    files = exported(cast.rm)
    assert files["Tom.md"].decode() == '---\nimage: "[[tom.webp]]"\n---\n'
    assert "tom.webp" in files
