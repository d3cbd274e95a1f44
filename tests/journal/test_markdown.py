"""Markdown as people write it in Obsidian."""

from unittest.mock import Mock

import pytest
from markdown_it.parser_inline import ParserInline

from common.heavy import jobs
from journal.markdown.document import Document
from tests.cast import text_of
from tests.journal.desk import Editor, Taps, links_in, upload, write

MARKER = "Xyzzy"


def shown(person, text):
    return text_of(person.post("page-preview", text=text))


def test_each_mark_is_laid_out(cast):
    for text, html in {
        "2d6*10 and 3d6*5": "<p>2d6*10 and 3d6*5</p>",
        "one\ntwo": "one<br> two",
        "a ==bright **idea**== and 1 == 2": "<mark>bright <strong>idea</strong></mark> and 1 == 2",
        "#npc/Élan, not #3 or a#b": "#npc/Élan</a>, not #3 or a#b",
        "|a|b|\n|:-:|--:|\n|x<br>y|z|": '<td class="to-center">x<br>y</td> <td class="to-right">',
        "- [x] Done\n- [ ] Not": 'aria-label="Done" checked="" disabled=""> Done',
        "Odd.[^1]\n\n[^1]: Very.": 'class="footnote-item"><p>Very.',
        "> [!warning] Mind *it*\n> Steep": 'title">Mind <em>it</em></p> <p>Steep',
        "> [!NOTE]-\n> Inside": '<summary class="callout-title">Note</summary> <p>Inside',
        "> [!quote|wide]+ Said\n> > [!tip]\n> > Deep": '<p class="callout-title">Tip</p> <p>Deep',
        "```dataview\nLIST [[x]]\n```": '<code class="language-dataview">LIST [[x]]',
        "# A title!\n[[#A title]]": '<h2 id="at-a-title">A title!</h2> <p><a href="#at-a-title"',
        "Said. ^a1": '<p id="at-a1">Said.</p>',
        "See https://example.com/a or Notes.md": "example.com/a</a> or Notes.md",
        "---\nA rule, and no front matter\n\n---": "<hr> <p>A rule, and no front matter</p> <hr>",
        "#हिन्दी #தமிழ்.": "#தமிழ்</a>.",
        "- [-] Off\n- [/] Half": 'cancelled"><input type="checkbox" aria-label="Off"',
        "<aside>\n💡 *Mind*\n\n</aside>\nOn": 'note"> <p>💡 <em>Mind</em></p> </div> <p>On</p>',
        "<aside>Mind</aside>": '<div class="callout tone-note"> <p>Mind</p> </div>',
        "```ad-tip\ntitle: Hint\nUp\n```": 'good"> <p class="callout-title">Hint</p> <p>Up</p>',
        "[[Nowhere|*so* far]]": "<p><em>so</em> far</p>",
    }.items():
        assert html in shown(cast.ana, text)


def test_a_picture_takes_a_width(cast):
    key = upload(cast.ana)
    for text in (f"![[image:{key}|right|190]]", f"![A map|190x40](image:{key})"):
        assert 'width="190"' in shown(cast.ana, text)


def test_a_picture_takes_a_side_which_is_not_its_description(cast):
    html = shown(cast.ana, f"![[image:{upload(cast.ana)}|right|190|A map]]")
    assert 'class="picture right"' in html
    assert 'alt="A map"' in html


def test_an_embedded_link_to_a_heading_names_it_once(cast):
    write(cast.ana, "Inn", "See [[#Rooms]].\n\n## Rooms")
    assert '#at-rooms" rel="noopener noreferrer">Rooms</a>' in shown(cast.ana, "![[Inn]]")


@pytest.mark.parametrize(
    "text",
    [
        f"[a]: http://example.com/{'x' * 20_000}\n\n{'[a] ' * 4900}",
        ("|a" * 250 + "\n" + "|-" * 250 + "\n" + "|\n" * 250 + "\n") * 5,
        "![" * 20_000,
    ],
    ids=["references", "cells", "brackets"],
)
def test_a_text_that_would_swell_is_refused_and_one_already_stored_is_plain(cast, text):
    assert "50,000 steps" in cast.ana.is_refused("page-preview", text=text)
    assert "50,000 steps" in cast.ana.is_refused("page-new", title="A", body=text)
    page = write(cast.rm, "Old")
    page.body = f"{text}\n\n%%{MARKER}%% [[{MARKER}|Label]]"
    page.save()
    outer = write(cast.rm, "Outer", "![[Old]] " * 50)
    for route, read in (("page", page), ("page-beside", page), ("page-beside", outer)):
        html = cast.ana.read(route, read)
        assert "Label" in html
        assert MARKER not in html
        assert len(html) < 3 * len(text) + 20_000


@pytest.mark.parametrize("bracket", ["![", "[", "[a ", "^["])
def test_each_look_for_the_end_of_a_bracket_counts_as_a_step(bracket, monkeypatch):
    looks, look = [], ParserInline.skipToken
    monkeypatch.setattr(ParserInline, "skipToken", lambda *args: looks.append(look(*args)))
    document = Document(bracket * 1000)
    assert 0 < len(looks) <= document.steps


def test_a_long_text_is_parsed_in_a_process_of_its_own(
    transactional_db, cast, settings, monkeypatch
):
    settings.HEAVY_WORK_APART = True
    monkeypatch.setattr("journal.markdown.parsing.ON_THE_SPOT", 100)
    run = Mock(wraps=jobs.run)
    monkeypatch.setattr(jobs, "run", run)
    page = write(cast.rm, "Long", "A *long* [[Long]] page.\n\n" * 20)
    assert cast.ana.read("page", page).count("<em>long</em>") == 20
    assert run.call_count == 1


class TestEmbeds:
    def test_a_page_a_section_or_a_block(self, cast):
        write(
            cast.rm, "Inn", "Top\n## Rooms\nBeds\n### Attic\nBats\n## Yard\n|Hens|\n|-|\n|3|\n^hens"
        )
        for target, words in {
            "Inn": "Top Beds Bats Hens",
            "Inn#rooms": "Beds Bats",
            "Inn#^hens": "Hens",
        }.items():
            html = shown(cast.ana, f"![[{target}]]")
            assert [w for w in ("Top", "Beds", "Bats", "Hens", "^") if w in html] == words.split()

    def test_only_what_the_reader_may_see_of_its_source(self, cast):
        write(cast.rm, f"{MARKER} lair", "Bones", "secret")
        write(cast.rm, "Inn", f"Beds %%{MARKER}%% ![[{MARKER} lair]]", secret="Trap")
        page = write(cast.rm, "Town", f"![[Inn]] ![[{MARKER} lair#Hall]]", shared="on")
        for person, route in (
            *((cast.ana, route) for route in ("page", "page-beside", "page-edit", "handout")),
            (cast.rm, "handout"),
        ):
            sent = person.read(route, page)
            assert [word for word in (MARKER, "Bones", "Trap") if word in sent] == []
        assert all(word in cast.rm.read("page", page) for word in ("Beds", "Bones", "Trap"))

    def test_the_rm_is_told_which_links_and_embeds_players_lack(self, cast):
        write(cast.rm, "Lair", "Bones", "secret")
        write(cast.rm, "Inn", "Beds")
        page = write(cast.rm, "Town", "[[Lair]] [[Inn]]\n\n![[Lair]]\n\n![[Inn]]")
        html = cast.rm.read("page", page)
        assert (html.count('class="kept-back"'), html.count('class="embed veiled"')) == (2, 1)
        assert "unseen" not in cast.ana.read("page", page) + cast.rm.read("handout", page)

    def test_pages_that_embed_each_other_come_to_an_end(self, cast):
        pages = [write(cast.rm, n, "Word " + "![[A]] ![[B]] ![[C]] " * 30) for n in "ABC"]
        assert 3 <= cast.ana.read("page", pages[0]).count("Word") <= 61


ASIDES = [
    f"---\nvillain: {MARKER}\ntags: #town\n---\nOne\nTwo",
    f"One %%{MARKER}%%\nTwo",
    f"One\n%%\n{MARKER}\n\n```\n%%\nTwo %%{MARKER} [[Road]]%%",
    f"One\nTwo\n%% {MARKER} and all the rest",
    f"One <!-- {MARKER}\n-->\nTwo",
    f"One\n\n[//]: # ({MARKER})\n\nTwo",
    f"One\n[comment]: <> ({MARKER})\nTwo",
    f"One\n\n    %%{MARKER}%%\n\nTwo",
    f"\ufeff---\r\nvillain: {MARKER}\r\n---\r\nOne\r\nTwo",
    f"\n---\nvillain: {MARKER}\n...\nOne\nTwo",
    f"+++\nvillain = '{MARKER}'\n+++\nOne\nTwo",
    f"---\ncast:\n- {MARKER}\n---\nOne\nTwo",
    f"One {{>>{MARKER}<<}}\nTwo",
    f'One\n\n[//]: # "{MARKER}"\n\nTwo',
    f"One\n\n[comment]: {MARKER}\n\nTwo",
    f"> [!note] One <!--{MARKER}-->\n> Two",
    f"| One %%{MARKER} | x%% | Two |\n|-|-|",
    f"# One %%{MARKER}%%\n[[Nowhere|a %%{MARKER}%% b]] Two",
    f"One[^1] Two\n\n[^1]: Note %%{MARKER}%%",
    f"One [a %%{MARKER}%% b](https://example.com) `` ` ``\nTwo",
    f"One\n\n> [!secret] {MARKER}\n> [[Road]]\n>\n> {MARKER}\n{MARKER}\n\nTwo",
    f"One\n> [!GM]- {MARKER}\n## Two",
    f"> [!note] One\n> > [!dm-only|wide]\n> > {MARKER}\n>\n> Two",
    f"- One\n  > [!gm]\n  > {MARKER}\n- Two",
    f"One\n\nTwo\n\n> [!secret]\n> ```\n> {MARKER}\n> ```",
    f"> [!secret] %%\n\n{MARKER}%%\nOne Two",
    f'One\n<section class="secret" id="a">\n\n<section></section>{MARKER}</section>\nTwo',
    f"One Two <SECTION id=a class='wide secret'><p>{MARKER}",
]


class TestAsides:
    @pytest.mark.parametrize(
        "text",
        [pytest.param(t, marks=[pytest.mark.slow] * bool(n % 3)) for n, t in enumerate(ASIDES)],
    )
    def test_they_are_their_writers_alone_and_outlast_anothers_edit(self, cast, text):
        road, page = write(cast.rm, "Road"), write(cast.ben, "Inn", text, shared="on")
        editor = Editor(cast.ana, page)
        assert editor.save(body=editor.text().replace("Two", "Too") + "\n\nThree")
        routes = ("page", "page-beside", "page-edit", "handout", "page-revisions")
        sent = [cast.ana.read(route, page) for route in routes] + [cast.ana.read("journal")]
        sent += [shown(cast.ana, "![[Inn]]"), cast.ana.read("search", q="three")]
        assert all("Three" in each and MARKER not in each for each in sent)
        assert "No page has" in cast.ana.read("journal", q=MARKER)
        assert "Nothing has" in cast.ana.read("search", q=MARKER)
        assert "Mentioned in" not in cast.ana.read("page", road)
        assert MARKER in cast.ben.read("page", page)
        assert Editor(cast.ben, page).text().count(MARKER) == text.count(MARKER)

    def test_the_rm_plays_from_a_secret_callout_but_cannot_read_it_aloud(self, cast):
        lair = write(cast.rm, "Lair")
        body = "Calm\n\n> [!gm] Trap\n> 2d6 from [[Lair]]\n> - [ ] Sprung"
        page = write(cast.rm, "Inn", body, shared="on")
        assert Editor(cast.ana, page).save(body="Calmer\n\nStill")
        assert Editor(cast.rm, lair).save(title="Den")
        assert links_in(cast.rm, page) == [("Lair", lair.get_absolute_url())]
        assert "Inn" in cast.rm.read("page", lair).partition("Mentioned in")[2]
        assert 'class="callout veiled"' in cast.rm.read("page", page)
        taps = Taps(cast.rm, page)
        assert taps.words("dice") == ["2d6"]
        assert not any("2d6" in tap.get("aria-description", "") for tap in taps.found)
        cast.rm.does("page-tick", page, part="body", number=0, words="Sprung", done="on")
        assert "Trap" not in cast.rm.read("handout", page) + cast.ana.read("page", page)

    def test_one_keeps_its_place(self, cast):
        page = write(cast.rm, "Inn", "One %%a%% two\nThree\n%%b%%\nFour", shared="on")
        assert Editor(cast.ana, page).save(body="Zero\nOne  two more\nThree\nFour")
        assert page.body == "Zero\nOne %%a%% two more\nThree\n%%b%%\nFour"

    @pytest.mark.parametrize(
        "typed", ["```\nOne two\n```", "`One two`", "%% One two %%", "One \\two"]
    )
    def test_no_edit_round_one_lays_it_open(self, cast, typed):
        page = write(cast.rm, "Inn", f"One %%{MARKER}%%two", shared="on")
        assert Editor(cast.ana, page).save(body=typed)
        assert MARKER in page.body
        assert MARKER not in cast.ana.read("page", page) + cast.ana.read("page-edit", page)

    def test_the_rms_on_a_players_page_is_not_that_players(self, cast):
        page = write(cast.ana, "Diary", "Dear diary %%mine%%")
        edited, editor = page.edited, Editor(cast.rm, page)
        assert editor.save(body=f"{editor.text()}\n%%{MARKER}%%")
        assert Editor(cast.ana, page).text() == "Dear diary %%mine%%"
        assert "Rae" not in cast.ana.read("page-revisions", page)
        assert page.edited == edited


def test_a_step_is_ticked_by_whoever_may_edit_it(cast):
    body = "%%\n- [ ] Not one\n%%\n- [x] [[Road|Go]]\n> 1. [ ] Ask\n\n```\n- [ ] Code\n```"
    quest = write(cast.rm, "Quest", body, kind="quest", secret="- [ ] Ask", shared="on")
    step = {"part": "body", "number": 1, "words": "Ask", "done": "on"}
    assert "Open, 1 of 2" in cast.ana.read("journal")
    assert "changed these steps" in cast.ana.is_refused("page-tick", quest, **step | {"number": 0})
    assert cast.ana.post("page-tick", quest, **step | {"part": "secret"}).status_code == 403
    cast.ana.does("page-tick", quest, **step)
    quest.refresh_from_db()
    assert quest.body == body.replace("[ ] Ask", "[x] Ask")
    assert Editor(cast.rm, quest).save(state="done")
    assert "Done</span>" in cast.ben.read("page", quest)


def test_any_sign_makes_a_step_and_a_cancelled_one_is_not_counted(cast):
    body = "- [x] Go\n- [-] Swim\n- [/] Ask\n- [>] Pay\n- [1] A source"
    quest = write(cast.rm, "Quest", body, kind="quest")
    assert "Open, 1 of 3" in cast.ana.read("journal")
    cast.rm.does("page-tick", quest, part="body", number=2, words="Ask", done="on")
    quest.refresh_from_db()
    assert quest.body == body.replace("[/]", "[x]")


def test_a_tag_with_combining_marks_finds_its_page(cast):
    write(cast.rm, "Inn", "#हिन्दी")
    assert "Inn" in cast.ana.read("journal", tag="हिन्दी")


def test_the_footnotes_and_addresses_of_a_secret_are_secret(cast):
    body = (
        "A fisherman.[^1] %%See [the deed][d]%%\n\n> [!secret]\n> The heir[^heir]\n\n"
        "[^1]: Of the quay.\n[^heir]: Xyzzy,\nand Xyzzy.\n\n    Xyzzy too.\n\n[d]: https://x.test/Xyzzy"
    )
    editor = Editor(cast.ana, page := write(cast.rm, "Tom", body, shared="on"))
    assert editor.save(body=f"Mine[^heir]. {editor.text()}")
    for route in ("page", "page-edit"):
        assert "Of the quay" in cast.ana.read(route, page)
        assert "Xyzzy" not in cast.ana.read(route, page)
    assert page.body.count("Xyzzy") == 4


def test_a_colour_is_no_tag(cast):
    assert write(cast.rm, "Tom", '<span style="color: #c0392b">Red</span> Tags: #bad').tags == [
        "bad"
    ]
