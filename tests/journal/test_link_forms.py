"""Every way that Markdown has to write a link or a picture, wherever it is written."""

import re
from datetime import timedelta

import pytest
from django.utils import timezone

from journal import images
from journal.markdown import source
from journal.models import Image, Link, Page
from tests.journal.desk import Editor, links_in, picture, upload, write
from tests.journal.test_markdown import MARKER, shown
from tests.vaults.test_vaults import bring, exported, zipped

FORMS = [
    ("[Crypt [B1]](Crypt.md)", "Crypt.md", "[Crypt [B1]](New)"),
    ("[x](<Crypt [B1].md>)", "Crypt [B1].md", "[x](New)"),
    ("[[Crypt [B1]|x]]", "Crypt [B1]", "[[New|x]]"),
    ("[[[B1] Crypt]]", "[B1] Crypt", "[[New|[B1] Crypt]]"),
    ("[[[Crypt]]]", "Crypt", "[[[New|Crypt]]]"),
    ("[[1]](Crypt.md)", "Crypt.md", "[[1]](New)"),
    ("[x](a(b(c)).md)", "a(b(c)).md", "[x](New)"),
    (r"[x\]](a\(b&amp;c%20d.md)", "a(b&c d.md", r"[x\]](New)"),
    ("[x](Crypt.md 'One')", "Crypt.md", "[x](New 'One')"),
    ("[x]( Crypt.md (One) )", "Crypt.md", "[x]( New (One) )"),
    ('> - [x\n>   y](Crypt.md\n>   "One")', "Crypt.md", '> - [x\n>   y](New\n>   "One")'),
    ("[x][id]\n\n[ID]: Crypt.md 'One'", "Crypt.md", "[x][id]\n\n[ID]: New 'One'"),
    ("[x][] \n\n> [x]:\n> <A b.md>", "A b.md", "[x][] \n\n> [x]:\n> New"),
    ("- ![x]\n\n[x]: map.png", "map.png", "- ![x]\n\n[x]: New"),
    ("[![x](map.png)](https://a.example)", "map.png", "[![x](New)](https://a.example)"),
    ("<img alt=x src='a&amp;b.png'/>", "a&b.png", "<img alt=x src='New'/>"),
    ("|a|b|\n|-|-|\n|`|[x](Crypt.md)|\n|`|c|", "Crypt.md", "|a|b|\n|-|-|\n|`|[x](New)|\n|`|c|"),
    ("[x %%y%% z](Crypt.md)", "Crypt.md", "[x %%y%% z](New)"),
    ("!!! tip\n    [x](Crypt.md)", "Crypt.md", "!!! tip\n    [x](New)"),
    ("<aside>[x](Crypt.md)</aside>", "Crypt.md", "<aside>[x](New)</aside>"),
]


@pytest.mark.parametrize(("text", "target", "renamed"), FORMS)
def test_each_form_is_found_and_only_its_address_is_rewritten(text, target, renamed):
    assert [each.target for each in source.references(text)] == [target]
    assert source.relinked(text, lambda each: each.aimed_at("New")) == renamed


@pytest.mark.parametrize(
    "text", ["`a\n[x](y.md)`", r"\[x](y.md)", "[x][none]", "[x](a b.md)", "[x](https://a.example)"]
)
def test_what_commonmark_does_not_link_to_a_page_is_no_reference(text):
    assert source.references(text, unveiled=True) == []


def test_every_form_leads_there_holds_and_is_masked(cast):
    crypt = write(cast.rm, "Crypt [B1]")
    body = (
        "[[Crypt [B1]]] [a [b]](<Crypt [B1].md> 'c') [d\ne](Crypt%20%5BB1%5D.md) [f][id] [id]\n"
        f"[![g](image:{upload(cast.rm)})][id]\n\n[id]: <Crypt [B1].md>"
    )
    inn = write(cast.rm, "Inn", body, shared="on")
    assert "Inn" in cast.ana.read("page", crypt).partition("Mentioned in")[2]
    *words, last = [words for words, _ in links_in(cast.ana, inn)]
    assert (words, last[:4]) == (["Crypt [B1]", "a [b]", "d e", "f", "id"], "<img")
    assert Editor(cast.rm, crypt).save(title=MARKER, audience="secret")
    for person in (cast.rm, cast.ana, cast.ana):
        editor = Editor(person, inn)
        assert editor.save(body=f"More.\n\n{editor.text()}")
    assert [url for _, url in links_in(cast.rm, inn)] == [crypt.get_absolute_url()] * 6
    reads = [cast.ana.read(route, inn) for route in ("page", "page-edit", "page-revisions")]
    assert MARKER not in "".join(reads)


def test_a_definition_that_only_a_secret_uses_is_no_back_link(cast):
    road = write(cast.rm, "Road")
    write(cast.rm, "Inn", "> [!gm]\n> [out][id]\n\n[id]: Road.md")
    assert "Mentioned in" in cast.rm.read("page", road)
    assert "Mentioned in" not in cast.ana.read("page", road)


def test_a_picture_shows_from_a_definition_or_a_tag_and_data_is_never_printed(cast):
    key, data = upload(cast.ana), "data:image/svg+xml;base64," + "QUJD" * 500
    text = f'![][image1] <img src="image:{key}" width="90">\n\n[image1]: <image:{key}>'
    assert shown(cast.ana, text).count("<img") == 2
    for text in (
        f"![]({data})",
        f"![][a]\n\n[a]: <{data}>",
        f'<img src="{data}">',
        f"[a]: {data} b",
    ):
        assert "QUJD" not in shown(cast.ana, text)


def test_a_picture_that_only_a_secret_shows_cannot_be_had_by_its_key(cast):
    key = upload(cast.rm)
    inn = write(cast.rm, "Inn", f"Beds\n\n> [!gm] ![][map]\n\n[map]: image:{key}", shared="on")
    editor = Editor(cast.ana, inn)
    seen = editor.text()
    for typed in ("![][map]", f"![](image&#58;{key})", f"![](image:%%a%%{key})"):
        assert not editor.save(body=f"{typed}\n{seen}")
    assert editor.save(body=f"Warm\n{seen}")
    assert cast.ana.get("image", Image.objects.get()).status_code == 404


def test_links_in_asides_hold_are_exported_and_keep_their_pictures(cast):
    front = '---\nimage: "[[tom.png]]"\nbanner: Art/quay.png\nhome: "[[Quay]]"\n---'
    files = {"Tom.md": f"{front}\nNets. %%[[Quay]]%%", "Quay.md": "Wet."}
    files |= {"Art/tom.png": picture().read(), "Art/quay.png": picture(colour=9).read()}
    bring(cast.rm, zipped(files))
    tom, quay = (Page.objects.get(title=title) for title in ("Tom", "Quay"))
    assert Editor(cast.rm, quay).save(title="Harbour", audience="public")
    assert Editor(cast.rm, tom).save(audience="public", shared="on")
    assert Editor(cast.ana, tom).save(body="Nets and lines.")
    assert {link.part for link in Link.objects.filter(source=tom.key)} == {Link.VEILED}
    assert "Mentioned in" not in cast.ana.read("page", quay)
    assert [cast.ana.get("image", each).status_code for each in Image.objects.all()] == [404, 404]
    text = exported(cast.rm)["Tom.md"].decode()
    assert 'image: "[[tom.webp]]"\nbanner: ' in text
    assert re.search(r"banner: \S*quay.webp\n", text)
    assert text.count("[[Harbour|Quay]]") == 2
    Image.objects.update(uploaded=timezone.now() - timedelta(days=9), path="")
    images.make_room(cast.campaign, 0)
    assert Image.objects.count() == 2


def test_a_players_comment_is_still_theirs_once_its_link_is_respelled(cast):
    town, lair = write(cast.rm, "Town"), write(cast.rm, "Lair")
    diary = write(cast.ana, "Diary", "Rain. %%Ask at [[Town]] or [[Lair]]%%")
    assert Editor(cast.rm, town).save(title="Harrowgate")
    assert Editor(cast.rm, lair).save(title=MARKER, audience="secret")
    editor = Editor(cast.rm, diary)
    assert editor.save(body=f"Snow. {editor.text()}")
    assert "%%Ask at [[Harrowgate|Town]] or" in Editor(cast.ana, diary).text()
    assert MARKER not in cast.ana.read("page", diary) + cast.ana.read("page-edit", diary)


def test_a_players_tick_leaves_the_rms_comment_the_rms(cast):
    town = write(cast.rm, "Town")
    quest = write(cast.rm, "Quest", f"- [ ] Go to [[Town]]\n\n%%{MARKER} [[Town]]%%", shared="on")
    assert Editor(cast.rm, town).save(title="Harrowgate")
    cast.ana.does("page-tick", quest, part="body", number=0, words="Go to Town", done="on")
    assert MARKER not in cast.ana.read("page", quest) + cast.ana.read("page-edit", quest)
    assert "[x]" in Editor(cast.ana, quest).text()


class TestHeadings:
    DUNGEON = (
        "## Hall\n### Treasure\nCopper\n## Crypt\n### Treasure\nGold\n"
        "## 🔥\nFire\n## ❄️\nIce\n## 🔥 Trap\nJet\n## 💧 Trap\nFlood\n## कम\nLess\n## काम\nWork"
    )

    def test_a_link_and_an_embed_mean_the_same_one(self, cast):
        page = write(cast.rm, "Dungeon", self.DUNGEON, secret="## Vault\n### Treasure\nGems")
        html = cast.rm.read("page", page)
        for heading, words in {
            "Treasure": "Copper",
            "Crypt#Treasure": "Gold",
            "treasure-1": "Gold",
            "Vault#Treasure": "Gems",
            "🔥": "Fire",
            "❄": "Ice",
            "💧 Trap": "Flood",
            "काम": "Work",
        }.items():
            embedded = shown(cast.rm, f"![[Dungeon#{heading}]]")
            assert re.findall(r"<p>(\w+)</p>", embedded)[0] == words
            [name] = re.findall(r'#(at-[^"]*)"', embedded)
            assert re.findall(rf'id="{name}">[^<]*</h\d> <p>(\w+)', html) == [words]
        assert "Copper" not in shown(cast.rm, "![[Dungeon#Attic#Treasure]]")

    def test_a_link_within_the_page(self, cast):
        html = shown(cast.ana, f"[[#Crypt#Treasure]]\n{self.DUNGEON}")
        assert 'href="#at-treasure-1"' in html
