"""What its writer meant to hide is hidden, and stays where it was."""

import re
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from journal import markup, reindexing, restoring_asides
from journal.markdown import hiding, source
from journal.markdown.digest import aliases_in, digest, tags_in
from journal.markdown.document import Document
from journal.models import Link, Page
from tests.journal.desk import Editor, links_in, write
from tests.journal.test_markdown import MARKER, shown
from tests.vaults.test_vaults import bring, zipped

FRONT_MATTER = [
    '---\n{"aliases": ["@"], "tags": ["traitor"]}\n---',
    '---\n{\n  "aliases": [\n    "@"\n  ],\n  "tags": "traitor"\n}\n---',
    '---json\n{"aliases": "@", "tags": ["traitor"]}\n---',
    ';;;\n{"aliases": ["@"], "tags": ["traitor"]}\n;;;',
    '{\n"aliases": ["@"],\n"tags": ["traitor"]\n}',
    "---\n  aliases:\n    - @\n  tags: traitor\n---",
    "  ---\n  aliases: [@]\n  tags: [traitor]\n  ---",
    "\n \n---\n\naliases: @\ntags: #traitor\n---",
    "<!-- From a template -->\n---\nalias: @\ntag: traitor\n---",
    "---\nnotes: |\n  ---\naliases: [@]\ntags: [traitor]\n---",
    "+++\naliases = ['@']\ntags = [\n  'traitor',\n]\n+++",
]
BLOCKS = [
    "> [!secret]\n> @",
    "> [!spoiler]- Title\n> @\n>\n> @",
    "> [!GM Notes] @",
    "> [!info|gm-only]\n> @",
    "> [!warning]- Spoilers!\n> @",
    "- > [!keeper]\n  > @",
    ">! @\n>! @",
    "```ad-secret\n@\n\n@\n```",
    "~~~ad-gm\ntitle: @\n@\n~~~",
    "````ad-spoiler\n```\n@\n```\n@\n````",
    "```ad-secret\n```statblock\n@\n```\n@\n```",
    "```ad-note\ntitle: GM only\n@\n```",
    "```spoiler Title\n@\n```",
    ":::secret\n@\n:::",
    "::: spoiler Title\n:::info\n@\n:::\n@\n:::",
    "::: {.gm}\n@\n:::",
    "/// secret | Title\n@\n///",
    '!!! secret "Title"\n    @\n\n    @',
    '??? note "Spoiler"\n    @',
    "%%\n@\n\n@\n%%",
    "[//]: # (@)",
    "||\n@\n\n@\n||",
    "<div hidden>\n<div>@</div>\n\n@\n</div>",
    "<details>\n<summary>Spoiler</summary>\n\n@\n</details>",
    '<section class="secret">@</section>',
]
INLINE = [
    "%%@%%",
    "<!-- @ -->",
    '<span style="display:none">@</span>',
    "<font style='color: red; VISIBILITY: hidden'>@</font>",
    '<p id="a" hidden="hidden">@</p>',
    '<b class="big spoiler">@</b>',
    '<img alt="@" hidden src="a.png">',
    "||@||",
    ">!@!<",
    "[spoiler=Why]@[/SPOILER]",
    "<spoiler>@</spoiler>",
    "[@]{.secret}",
    "{% comment %}@{% endcomment %}",
]


@pytest.mark.parametrize("mark", FRONT_MATTER)
def test_front_matter_in_any_spelling(mark):
    read = digest(f"{mark}\nOne\n\n---\n\nTwo".replace("@", MARKER))
    assert (read.words, read.tags) == ("One · Two", [])
    assert (aliases_in(read.front_matter), tags_in(read.front_matter)) == (["xyzzy"], ["traitor"])


@pytest.mark.parametrize(
    "text",
    [
        *(f"One\n\n{mark}\n\nTwo" for mark in BLOCKS),
        *(f"One {mark} Two" for mark in INLINE),
        "| One | ||@|| |\n|-|-|\n|Two||",
        "One || Two %% || @ %%",
        "```ad-note\ntitle: One\nTwo %%@%%\n```",
    ],
)
def test_each_mark_hides_what_it_holds_and_no_more(text):
    document = Document(text.replace("@", MARKER))
    words = document.words(document.tokens)
    assert MARKER not in words
    assert "One" in words
    assert "Two" in words or "One ||" in text


@pytest.mark.parametrize(
    "text",
    [
        "|a||@||b|\n|-|-|-|-|-|\n||c||d|e|",
        "a || @\n\nb || c",
        "[@](<A hidden door.md>) and <a hidden door>",
        '<p class="overflow-hidden" aria-hidden="true" style="opacity: 0.5">@</p>',
        ">![@](https://a.example/b.png) @",
        "> [!note] Secret doors\n> @",
        "````\n:::secret\n@\n:::\n````",
        "`||@||` and a <secret> word",
        "{@} went by",
        "50\\%% @",
    ],
)
def test_what_only_looks_like_one_is_shown(text):
    assert hiding.asides(text) == ()


def test_the_opening_of_a_recap_has_none_of_a_long_spoiler():
    text = f"Rain. [spoiler]{MARKER} " + "word\n\n" * 900 + "[/spoiler]"
    assert markup.opening(text, 100) == "Rain."


def test_the_rm_reads_every_kind_of_box_in_place(cast):
    text = "```ad-secret\n2d6 *rats*\n```\n\n:::gm\nB\n:::\n\n!!! spoiler\n    C"
    text += "\n\n:::tip Hint\nD\n:::"
    page = write(cast.rm, "Inn", text)
    html = cast.rm.read("page", page)
    assert (html.count('class="callout veiled"'), html.count("<em>rats</em>")) == (3, 1)
    assert cast.ana.read("page", page).count('class="callout ') == 1


class TestFrontMatter:
    TOM = "---\naliases: [The Lich King]\ntags: [traitor]\n---\nA fisherman. #fisher"

    def knows(self, person, tom):
        """By each road that starts from the name."""
        reads = [
            person.read(route, q=q)
            for route in ("journal", "search")
            for q in ("lich king", "traitor", "traitr")
        ]
        reads += [person.read("page-links", q="lich"), person.read("journal", tag="traitor")]
        found = ["Old Tom" in each for each in reads]
        found += ["traitor" in person.read("journal"), "traitor" in person.read("page", tom)]
        return {*found, tom.key in shown(person, "[[The Lich King]] ![[The Lich King]]")}

    def test_its_names_work_for_its_writer_and_the_rm_alone(self, cast):
        tom = write(cast.ana, "Old Tom", self.TOM)
        assert [self.knows(p, tom) for p in (cast.ana, cast.rm)] == [{True}, {True}]
        assert self.knows(cast.ben, tom) == {False}
        assert "Old Tom" in cast.ben.read("journal", tag="fisher")

    def test_the_rms_on_a_players_page_is_not_that_players(self, cast):
        tom = write(cast.ana, "Old Tom", "A fisherman.")
        assert Editor(cast.rm, tom).save(body=self.TOM)
        assert Editor(cast.ana, tom).save(body="An old fisherman.")
        assert (self.knows(cast.rm, tom), self.knows(cast.ana, tom)) == ({True}, {False})

    def test_no_link_by_an_alias_leads_a_player_to_the_page(self, cast):
        diary = write(cast.ana, "Diary", "Who is [[The Lich King]]?")
        bring(cast.rm, zipped({"Old Tom.md": self.TOM, "Lore.md": "Fear [[The Lich King]]."}))
        tom, lore = (Page.objects.get(title=title) for title in ("Old Tom", "Lore"))
        assert Editor(cast.rm, lore).save(audience="public", shared="on")
        assert Editor(cast.rm, tom).save(title="Tom", audience="public")
        for page in (diary, lore):
            for person in (cast.ana, cast.rm):
                editor = Editor(person, page)
                assert editor.save(body=editor.text() + ".")
            assert links_in(cast.rm, page) == [("The Lich King", tom.get_absolute_url())]
            assert "kept-back" in cast.rm.read("page", page)
        cast.rm.does("say", text="Beware [[The Lich King]]")
        assert "Lich King</a>" in cast.rm.read("table")
        assert "Lich King</a>" not in cast.ana.read("table")
        assert Editor(cast.rm, tom).save(body="A fisherman.")
        for page in (diary, lore):
            assert links_in(cast.ana, page) == []
            assert "[[The Lich King]]" in Editor(cast.ana, page).text()
            assert "Tom" not in cast.ana.read("page-revisions", page)
        assert "Mentioned in" not in cast.ana.read("page", tom)


def put_back(stored, edited):
    return restoring_asides.put_back(stored, hiding.asides(stored), edited)


@pytest.mark.parametrize(
    ("stored", "edited", "result"),
    [
        ("A\n\n> [!gm] s\n\nB", "A\n\nnew\nB", "A\n\n> [!gm] s\n\nnew\nB"),
        ("A\n\n> [!gm] s\n\nB", "A\nnew\n\nB", "A\nnew\n\n> [!gm] s\n\nB"),
        ("A\n\n> [!gm] s\n\nB", "A\n\n> new\n\nB", "A\n\n> [!gm] s\n\n> new\n\nB"),
        ("A\n\n> [!gm] s", "A\n\n## New", "A\n\n> [!gm] s\n## New"),
        ("> A\n> > [!gm] s\n>\n> B", "> A\n> new\n> B", "> A\n> > [!gm] s\n>\n> new\n> B"),
        ("A\n\nB %%s%% C", "A\n\n```\nB  C\n```", "A\n\n%%s%%\n```\nB  C\n```"),
        ("A\n\n> [!gm] s\n\n> [!gm] t\n\nB", "A\nB", "A\n> [!gm] s\n\n> [!gm] t\n\nB"),
        ("A %%s%%", "A\n\nB", "A %%s%%\n\nB"),
        ("# A\n%%s%%\n\n# B\nb", "# B\nb\n\n# A", "# B\nb\n\n# A\n%%s%%"),
        ("A\n\nB 50%% each", "Z\n\nA\n\nB 50", "Z\n\nA\n\nB 50%% each"),
        ("A\n\nB 50%% each", "A\n\nB 50\n\nC", "A\n\nB 50%% each %%\n\nC"),
        ("A\n\nB\n\n%%s%%", "A\n\nB\n\n50%% each", "A\n\nB\n\n%%s%%\n50%% each"),
    ],
)
def test_a_secret_keeps_its_place_and_takes_in_nothing(stored, edited, result):
    assert put_back(stored, edited) == result


def test_secrets_keep_their_places_in_a_long_page_that_is_edited_at_both_ends():
    rooms = "\n\n".join(f"Room {n}\n\n> [!gm] Trap {n}" for n in range(900))
    stored = f"Top\n\n{rooms}\n\nEnd"
    seen = source.without(stored, hiding.asides(stored)).text
    edited = seen.replace("Top", "First").replace("End", "Last")
    assert put_back(stored, edited) == f"First\n\n{rooms}\n\nLast"


class TestUnclosedMarks:
    def test_its_writer_is_shown_what_it_hides(self, cast):
        text = f"Rope, 50%% each\n\n{MARKER}"
        page = write(cast.ana, "Shop", text, shared="on")
        reads = [cast.ana.read(route, page) for route in ("page", "page-beside", "page-edit")]
        for html in (*reads, shown(cast.ana, text), cast.rm.read("page", page)):
            assert "Nothing closes" in html
            assert MARKER in html
        for html in (cast.ben.read("page", page), cast.rm.read("handout", page)):
            assert "Nothing closes" not in html
            assert MARKER not in html

    @pytest.mark.parametrize("mark", ["50%% each", "<!-- hm", ":::secret", "<div hidden>"])
    @pytest.mark.parametrize("rest", ["\n\nAle", " Ale", "\n\nAle\n\nBeds %%mine%%"])
    def test_it_cannot_hide_what_was_there(self, cast, mark, rest):
        page = write(cast.rm, "Inn", "Rope\n\nAle", shared="on")
        editor = Editor(cast.ana, page)
        assert not editor.save(body=(typed := f"Rope\n{mark}{rest}"))
        assert "is not closed" in editor.html
        assert editor.text() == typed
        assert editor.save(body=re.sub("[%<:]", r"\\\g<0>", typed, count=1))
        assert "Ale" in cast.ben.read("page", page)


def test_nothing_stale_costs_one_query(cast, django_assert_num_queries):
    write(cast.rm, "Inn")
    with django_assert_num_queries(1):
        reindexing.stale_journals()


def test_rereading_gives_what_the_rm_hid_in_a_players_page_to_the_rm(cast):
    road, page = write(cast.rm, "Road"), write(cast.ana, "Diary", "Rain")
    assert Editor(cast.rm, page).save(body=f"Rain ||{MARKER} [[Road]]||")
    Page.objects.update(reader=0, aside_writers={})
    Link.objects.update(part="body")
    reindexing.stale_journals()
    assert MARKER not in cast.ana.read("page", page)
    assert list(Link.objects.values_list("part", "target")) == [("veiled", f"page:{road.key}")]


SHAPES = ["@", "@", "- @", "> @", "## @", "    @", "| @ | b |\n|-|-|", "```\n@\n```", "`@` \\"]
STRAYS = ["", "```", "`", "\\", "%", "%%", "||", ">!", "<!--", "-->", ":::", "---", "> ", "    "]
PARTS = st.sampled_from([*SHAPES * 3, *BLOCKS, *(f"@ {mark} @" for mark in INLINE), *INLINE])
EDITS = st.tuples(
    st.sampled_from(["insert", "insert", "type", "drop", "move"]),
    st.integers(0, 99),
    st.sampled_from([*SHAPES, *STRAYS, "%%@%%", "> [!secret] @", "---\na: @\n---"]),
)


def numbered(text, letter, first=0):
    parts = text.split("@")
    return "".join(f"{p}{letter}{first + n}z" for n, p in enumerate(parts[:-1])) + parts[-1]


def edited_by(text, edits, first):
    lines = text.split("\n")
    for number, (how, at, typed) in enumerate(edits):
        line, new = at % len(lines), numbered(typed, "P", first + 10 * number)
        if how == "insert":
            lines.insert(line, new)
        elif how == "type":
            cut = lines[line].rfind(" ", 0, at) + 1
            lines[line] = lines[line][:cut] + new + lines[line][cut:]
        elif how == "move":
            lines.append(lines.pop(line))
        else:
            lines[line] = ""
    return "\n".join(lines).strip()


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(
    st.sampled_from(["", "", *FRONT_MATTER]),
    st.lists(st.tuples(PARTS, st.sampled_from(["\n", "\n\n", "\n\n"])), min_size=1, max_size=6),
    st.lists(st.lists(EDITS, max_size=4), min_size=1, max_size=3),
)
def test_no_edit_shows_a_player_a_hidden_line_or_loses_one(front, parts, sittings):
    stored = numbered("\n".join([front, "".join(map("".join, parts))]), "R").strip()
    secrets = {aside.mark: aside.text.strip() for aside in hiding.asides(stored)}
    for number, edits in enumerate(sittings):
        withheld = [aside for aside in hiding.asides(stored) if aside.mark in secrets]
        if not withheld:
            return
        seen = source.without(stored, withheld).text.strip()
        if not number and not withheld[-1].closer:
            # Adding to the end moves nothing.
            longer = restoring_asides.put_back(stored, withheld, f"{seen}\n\nMore")
            assert longer.split() == [*stored.split(), "More"]
        typed = edited_by(seen, edits, 100 * number)
        stored = restoring_asides.put_back(stored, withheld, typed)
        hidden = hiding.asides(stored)
        # Every secret is whole and hidden, and all that the player typed comes back to them.
        assert secrets.keys() <= {aside.mark for aside in hidden}
        seen = source.without(stored, (aside for aside in hidden if aside.mark in secrets)).text
        assert "".join(seen.replace(">", "").split()) == "".join(typed.replace(">", "").split())


def test_random_edits_in_the_editor_show_no_secret_and_lose_none(cast):
    random = Random(3)
    marks = [random.choice(FRONT_MATTER), *random.sample([*BLOCKS, *INLINE], 20)]
    body = numbered("\n\nShown\n\n".join(marks), "Hidden")
    page, secrets = write(cast.rm, "Inn", body, shared="on"), re.findall(r"Hidden\d+z", body)
    for sitting in range(12):
        editor = Editor(random.choice([cast.ana, cast.ben]), page)
        edits = [
            (random.choice(["insert", "type", "drop", "move"]), random.randrange(99), typed)
            for typed in random.sample([*SHAPES, *STRAYS], 3)
        ]
        typed = edited_by(editor.text(), edits, 100 * sitting)
        if not editor.save(body=typed):
            assert "is not closed" in editor.html
            continue
        assert sorted(re.findall(r"Hidden\d+z", page.body)) == sorted(secrets)
        assert {*re.findall(r"P\d+z", typed)} <= {*re.findall(r"P\d+z", page.body)}
        for route in ("page", "page-edit", "page-revisions"):
            assert not re.search(r"Hidden\d", editor.person.read(route, page))
    assert page.revisions.count() > 6


def test_revisions_call_a_hidden_embed_hidden(cast):
    write(cast.rm, "The vault", audience="secret")
    page = write(cast.rm, "Yard", "![[The vault]] and [[The vault|a door]]")
    assert "![[hidden]] and [[hidden|a door]]" in cast.ana.read("page-revisions", page)
