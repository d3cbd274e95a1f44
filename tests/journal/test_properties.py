"""Properties live in front matter, and players learn only those that the RM has revealed."""

import re
from html import unescape

import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext

from journal.markdown.fields import FrontMatter
from journal.models import Page, Property
from journal.properties import queries
from tests.cast import text_of
from tests.journal.desk import Editor, write
from tests.vaults.carrying import bring, exported, loose, previewed

TOKENS = re.compile(r'name="(?:csrfmiddlewaretoken|once)" value="[^"]*"')


def define(rm, name, kind="text", options="", public=True):
    rm.does(
        "property-new", name=name, kind=kind, options=options, **{"public": "on"} if public else {}
    )
    return Property.objects.latest("id")


def fill_in(person, page, values):
    form = Editor(person, page, "page-properties")
    for select in re.finditer(r'(?s)<select name="(\w+)".*?</select>', form.html):
        form.values[select[1]] = re.findall(r'value="([^"]*)" selected', select[0])
    response = person.post("page-properties", page, **form.values | values)
    page.refresh_from_db()
    return response


def faction(rm, title, fields, **more):
    body = f"---\n{fields}\n---\nThey meet at dusk. #guild"
    return write(rm, title, body, **{"kind": "faction", "folder": "Factions"} | more)


def names_in(html):
    return re.findall(r'<th scope="row"><a [^>]*>([^<]*)', html)


def shown_on(person, page):
    found = re.findall(r"<dt>(.*?)</dt><dd>(.*?)</dd>", person.read("page", page))
    return {re.sub("<.*?>", "", name): re.sub("<.*?>", "", value) for name, value in found}


@pytest.fixture
def guilds(cast):
    define(cast.rm, "Standing", "choice", "Hostile\nWary\nFriendly")
    define(cast.rm, "Members", "number")
    define(cast.rm, "Ruler", "link")
    define(cast.rm, "Aim", public=False)
    write(cast.rm, "Mab", "A queen.")
    return [
        faction(cast.rm, "Bakers", "standing: Friendly\nmembers: 9\naim: arson"),
        faction(cast.rm, "Coopers", 'standing: Hostile\nmembers: 120\nruler: "[[Mab]]"'),
        faction(cast.rm, "Dyers", "standing: Wary\nlair: cistern"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "---\nRuler: [[Mab]]\ncreated: {{date\nold guard:\n  - 1\n  - two\ntags: [a]\n---\n",
        '---\n  Ruler: "[[Mab]]" # So far\n  "old guard": [1, two]\n---',
        '+++\nRuler = "[[Mab]]"\n"old guard" = [1, "two"]\n[extra]\nruler = "no"\n+++\n',
        '{"Ruler": "[[Mab]]", "old guard": [1, "two"], "deep": {"a": 1}}\n',
        ';;;\n{"Ruler": "[[Mab]]", "old guard": [1, "two"]}\n;;;\n',
    ],
)
def test_each_kind_of_front_matter_is_read_and_changed(text):
    before = FrontMatter(text).fields()
    assert (before["ruler"], before["old-guard"]) == (["[[Mab]]"], ["1", "two"])
    for value in ('He said: "no" # ---', "no", "Plain words", "12"):
        changed = FrontMatter(FrontMatter(text).changed("Old Guard", [value])).changed("New", [2.5])
        assert FrontMatter(changed).fields() == before | {"old-guard": [value], "new": ["2.5"]}
    del before["ruler"]
    assert FrontMatter(FrontMatter(text).changed("ruler", None)).fields() == before


def test_each_kind_is_written_to_front_matter_and_checked(cast, guilds):
    sworn, page = define(cast.rm, "Is sworn", "flag"), guilds[2]
    standing, members, ruler, aim, _ = (each.key for each in Property.objects.all())
    mab = Page.objects.get(title="Mab")
    refused = fill_in(cast.rm, page, {members: "lots", aim: "Kept: as typed"})
    assert "Give a number" in refused.text
    assert "Kept: as typed" in refused.text
    values = {standing: "", members: "1,200", ruler: mab.key, aim: "a: b", sworn.key: "yes"}
    fill_in(cast.rm, page, values)
    assert page.body.startswith(
        '---\nlair: cistern\nMembers: 1200\nRuler: "[[Mab]]"\nAim: "a: b"\nIs sworn: true\n---\n'
    )
    assert shown_on(cast.ana, page) == {"Members": "1200", "Ruler": "Mab", "Is sworn": "Yes"}
    assert {"Aim": "a: b", "Lair": "cistern"}.items() < shown_on(cast.rm, page).items()


def test_a_link_holds_through_renames_and_is_a_back_link_once_revealed(cast, guilds):
    mab, ruler = Page.objects.get(title="Mab"), Property.objects.get(name="Ruler")
    assert Editor(cast.rm, mab).save(title="Titania")
    impostor = write(cast.rm, "Mab")
    cast.rm.does("property-edit", ruler, name="Leader", kind="link", public="on")
    fill_in(cast.rm, guilds[1], {Property.objects.get(name="Members").key: "3"})
    assert shown_on(cast.ana, guilds[1])["Leader"] == "Titania"
    assert "Coopers" in cast.ana.read("page", mab)
    assert "Coopers" in cast.ana.read("search", q="titania")
    assert "Coopers" not in cast.ana.read("search", q="mab")
    assert not names_in(cast.ana.read("journal-table", by="ruler", value="mab"))
    who = write(cast.rm, "Who", "```dataview\nTABLE WHERE ruler = [[Mab]]\n```")
    assert names_in(cast.ana.read("page", who)) == ["Coopers"]
    assert "Coopers" not in cast.ana.read("page", impostor)
    cast.rm.does("property-edit", ruler, name="Leader", kind="link")
    assert "Coopers" not in cast.ana.read("page", mab)
    assert "Coopers" in cast.rm.read("page", mab)


def test_a_value_can_be_kept_back_on_one_page(cast, guilds):
    page, key = guilds[1], Property.objects.get(name="Ruler").key
    fill_in(cast.rm, page, {f"{key}-withheld": "on"})
    assert "Ruler" not in shown_on(cast.ana, page)
    assert "Coopers" not in cast.ana.read("page", Page.objects.get(title="Mab"))
    assert shown_on(cast.rm, page)["Ruler"] == "Mab"
    fill_in(cast.rm, page, {f"{key}-withheld": []})
    assert (shown_on(cast.ana, page)["Ruler"], page.secret) == ("Mab", "")


def test_only_a_change_that_readers_see_counts_as_an_edit(cast, guilds):
    page, (_, members, _, aim) = guilds[0], Property.objects.all()
    edited = page.edited
    fill_in(cast.rm, page, {aim.key: "peace"})
    assert page.edited == edited
    fill_in(cast.rm, page, {members.key: "10"})
    assert page.edited > edited
    cast.rm.does("property-edit", aim, name="Aim", kind="text", public="on")
    assert Page.objects.get(pk=page.pk).edited > page.edited


def test_a_player_fills_in_their_own_page_and_never_sees_what_the_rm_adds(cast, guilds):
    standing, members, _, aim = (each.key for each in Property.objects.all())
    page = write(cast.ana, "Our band", "---\ntags: [ours]\n---\nWe sing.", shared="on")
    fill_in(cast.ana, page, {members: "4", standing: "Wary"})
    fill_in(cast.rm, page, {aim: "treason", standing: "Hostile"})
    fill_in(cast.ana, page, {members: "5", standing: "Friendly", aim: "nothing"})
    theirs = Editor(cast.ben, page)
    assert theirs.save(body=f"---\nmembers: 99\n---\n{theirs.text()}")
    assert shown_on(cast.ben, page) == {"Standing": "Hostile", "Members": "5"}
    assert shown_on(cast.rm, page)["Aim"] == "treason"
    assert Editor(cast.ana, page).text().startswith("---\ntags: [ours]\n")
    for route in ("page", "page-edit", "page-properties", "page-revisions"):
        assert "treason" not in cast.ana.read(route, page)


def test_a_table_is_sorted_and_filtered(cast, guilds):
    def names(person=cast.ana, **query):
        return "".join(name[0] for name in names_in(person.read("journal-table", **query)))

    assert names(folder="Factions", sort="standing") == "CDB"
    assert names(tag="guild", sort="members", down="on") == "CBD"
    assert names(kind="faction", by="members", test=">=", value="10") == "C"
    assert names(by="standing", test=">=", value="wary") == "BD"
    assert names(by="ruler", test="=", value="mab") == "C"
    assert (names(by="lair", value="cist"), names(cast.rm, by="lair", value="cist")) == ("", "D")


def test_a_dataview_block_is_a_table(cast, guilds):
    for query, names in [
        ('TABLE members AS "Heads" FROM "Factions" SORT members DESC LIMIT 2', "CB"),
        ("table without id file.link, ruler\nfrom #guild\nwhere ruler = [[Mab]]", "C"),
        ('TABLE FROM #guild AND -"Elsewhere" WHERE !members OR members < 10', "BD"),
        ('TABLE WHERE contains(standing, "r") AND standing != "Wary"', "B"),
        ('TABLE WHERE file.kind = "faction" SORT file.name DESC', "DCB"),
    ]:
        page = write(cast.rm, "Who", f"```dataview\n{query}\n```")
        assert "".join(name[0] for name in names_in(cast.ana.read("page", page))) == names


@pytest.mark.parametrize(
    "query",
    [
        "TASK",
        "TABLE a + b",
        "LIST FROM [[Mab]]",
        "LIST WHERE a AND b OR c",
        "LIST WHERE a = b",
        "LIST WHERE date(a) > 1",
        "TABLE a GROUP BY b",
        "LIST LIMIT 1 SORT a",
        'LIST FROM "a',
    ],
)
def test_a_query_that_is_not_understood_whole_is_left_as_code(query):
    assert queries.parse(query) is None


def test_a_table_follows_its_folder_but_never_names_a_hidden_one(cast, guilds):
    faction(cast.rm, "Spies", "members: 2", folder="Others", audience="secret")
    text = '```dataview\nTABLE FROM "Factions" OR "Others" WHERE standing != "Factions"\n```'
    page = write(cast.rm, "Who", text, secret=text)
    cast.rm.does("folder-rename", query="folder=Factions", path="Town/Guilds")
    cast.rm.does("folder-rename", query="folder=Others", path="Traitors")
    page.refresh_from_db()
    assert page.body == text.replace("Factions", "Town/Guilds", 1)
    assert page.secret == page.body.replace("Others", "Traitors")
    assert len(names_in(cast.ana.read("page", page))) == 3


def test_the_offered_block_gives_the_same_table_in_a_fixed_number_of_queries(cast, guilds):
    asked = {"tag": "guild", "kind": "faction", "by": "ruler", "test": "!=", "value": 'a "b"'}
    table = unescape(cast.ana.get("journal-table", **asked, sort="standing").text)
    page = write(cast.rm, "Who", re.search("(?s)```dataview.*```", table)[0])
    counts = []
    for number in range(2):
        cast.ana.read("page", page)
        with CaptureQueriesContext(connection) as made:
            html = cast.ana.read("page", page)
        counts.append(len(made))
        assert number or names_in(html) == names_in(table) == ["Coopers", "Dyers", "Bakers"]
        faction(cast.rm, "More", f'ruler: "[[{write(cast.rm, f"King {number}")}]]"')
    assert counts[0] == counts[1]


def test_campaigns_that_differ_only_in_secrets_give_a_player_the_same_bytes(cast, guilds):
    blocks = (
        "TABLE FROM #guild OR #cult SORT aim DESC",
        "TABLE aim, lair, plot, members WHERE !aim SORT plot LIMIT 2",
        'LIST ruler FROM -#cult WHERE aim = "arson" OR ruler = [[Mab]]',
    )
    who = write(cast.rm, "Who", "\n".join(f"```dataview\n{each}\n```" for each in blocks))
    tables = [{}, {"tag": "cult"}, {"sort": "aim"}, {"sort": "plot"}, {"by": "aim", "value": "r"}]
    tables += [{"sort": "ruler"}, {"by": "ruler", "value": "ass"}]
    ruler = Property.objects.get(name="Ruler")
    mab, bakers = Page.objects.get(title="Mab"), guilds[0]

    def seen():
        pages = [cast.ana.get("journal-table", **query) for query in tables]
        pages += [cast.ana.get(r, p) for r in ("page", "page-beside") for p in (who, bakers, mab)]
        pages += [
            cast.ana.get(r, q=q)
            for r in ("search", "journal")
            for q in ("regicide", "assassins", "wary")
        ]
        pages += [cast.rm.get("handout", each) for each in (who, bakers)]
        assert {each.status_code for each in pages} == {200}
        return [TOKENS.sub("", each.text) for each in pages]

    with transaction.atomic():
        define(cast.rm, "Plot", "link", public=False)
        faction(cast.rm, "Assassins", 'standing: Wary\nruler: "[[Mab]]"', audience="secret")
        fill_in(cast.rm, guilds[2], {ruler.key: Page.objects.get(title="Assassins").key})
        faction(cast.ben, "Ben's own", "members: 2", audience="private")
        editor = Editor(cast.rm, bakers)
        body = editor.text().replace("aim: arson", 'aim: regicide\ntags: [cult]\nplot: "[[Mab]]"')
        assert editor.save(body=body, secret="---\nmembers: 900\nruler: '[[Mab]]'\n---")
        npc = cast.add(cast.rm, "Vizier", cast.sheet(cast.campaign.characters.first()), npc=True)
        cast.rm.does("page-sheet", bakers, character=npc.key)
        with_secrets = seen()
        assert "Assassins" in cast.rm.read("page", who)
        transaction.set_rollback(True)
    assert seen() == with_secrets
    assert "Coopers" in with_secrets[len(tables)]


def test_search_finds_values_for_those_who_may_see_them(cast, guilds):
    assert "Standing: <mark>Hostile" in cast.ana.read("search", q="hostile")
    for query, finders in {"dusk hostle": "rm ana", "arson": "rm", "cistern": "rm"}.items():
        for name in ("rm", "ana"):
            found = getattr(cast, name).read("journal", q=query)
            assert ("leaflet" in found) == (name in finders)


def test_a_vault_keeps_them_hidden_until_revealed_and_merges_them(cast):
    note = "---\ncreated: {{date}}\nruler: [[Mab]]\nmotto: Ever on\n\nsize: 3\n---\nA town.\n"
    bring(cast.rm, loose("Town.md", note), loose("Mab.md", "A queen."))
    town = Page.objects.get(title="Town")
    cast.rm.does("page-show", town)
    assert shown_on(cast.ana, town) == {}
    assert "Motto" in cast.rm.read("properties")
    assert re.search(r'value="number"[^>]* checked', cast.rm.read("property-new", field="size"))
    size, _ = define(cast.rm, "Size", "number"), define(cast.rm, "Motto")
    assert exported(cast.rm)["Town.md"].decode() == note
    fill_in(cast.rm, town, {size.key: "4"})
    newer = note.replace("Ever on", "Never again")
    assert "Motto: Never again" in previewed(cast.rm, loose("Town.md", newer))
    bring(cast.rm, loose("Town.md", newer))
    assert shown_on(cast.ana, town) == {"Size": "4", "Motto": "Never again"}
    assert exported(cast.rm)["Town.md"].decode() == newer.replace("3", "4")
    cast.rm.does("property-edit", size, verb="remove")
    assert shown_on(cast.ana, town) == {"Motto": "Never again"}


def test_a_name_that_front_matter_cannot_tell_apart_is_refused(cast, guilds):
    for name in ["Tags", "a: b", "standing", "Ruler!"]:
        assert f'value="{name}"' in cast.rm.is_refused("property-new", name=name, kind="text")


def test_a_page_and_its_sheet_lead_to_each_other(cast):
    npc = cast.add(cast.rm, "Vizier", cast.sheet(cast.campaign.characters.first()), npc=True)
    for _ in range(2):
        cast.rm.does("persons-page", npc)
    page = Page.objects.get(kind="person", audience="secret", title="Vizier")
    assert Editor(cast.rm, page).save(title="A stranger", audience="public")
    cast.rm.does("sheet-name", npc, name="Jafar")
    assert page.get_absolute_url() in cast.rm.read("sheet", npc)
    assert npc.get_absolute_url() in cast.rm.read("page", page)
    assert npc.key not in text_of(cast.ana.get("page", page))
    cast.rm.does("companions", who=npc.key, player=cast.ana.member.key)
    assert cast.ben.url("profile", npc) in cast.ben.read("page", page)
    assert page.get_absolute_url() in cast.ben.read("profile", npc)


@pytest.mark.parametrize(
    "block",
    [
        '```dataview\nTABLE FROM "Factions" WHERE aim != "regicide"\n```',
        '> ~~~Dataview\n> TABLE FROM "Factions"\n> WHERE aim != "regicide"\n> ~~~',
        '- ```dataview\n  TABLE FROM "Factions"\n  ```\n\n```dataview\nTASK WHERE regicide\n```',
    ],
)
def test_a_player_gets_the_table_of_the_rms_query_but_never_its_text(cast, guilds, block):
    rm, ana = cast.rm, cast.ana
    page = write(rm, "Who", f"Before\n\n{block}\n\nAfter", shared="on")
    assert len(names_in(ana.read("page", page))) == 3
    ana.does("duplicate", "page", keys=page.key)
    assert "regicide" not in Page.objects.latest("pk").body
    sent = [ana.read(route, page) for route in ("page", "page-edit", "page-revisions")]
    sent += [ana.read("search", q="before"), rm.get("handout", page).text]
    assert all("Before" in each and "regicide" not in each for each in sent)
    assert page.key not in ana.read("search", q="regicide")
    assert page.key in rm.read("search", q="regicide")
    Editor(ana, page).save(body="Before\n\nAfter\n\nMore")
    page.refresh_from_db()
    assert "regicide" in page.body
    assert "More" in page.body
    assert len(names_in(ana.read("page", page))) == 3


def test_a_players_copy_has_the_values_they_read_and_leaves_the_rms_folder(cast, guilds):
    write(cast.rm, "Oberon", audience="secret")
    spies = faction(cast.rm, "Spies", 'members: 4\nruler: "[[Oberon]]"\naim: regicide')
    for page in (guilds[1], spies):
        cast.ana.does("duplicate", "page", keys=page.key)
        copy = Page.objects.latest("pk")
        assert shown_on(cast.ana, copy) == shown_on(cast.ana, page) != {}
        assert copy.folder == ""
    assert not re.search("Oberon|regicide", copy.body)
    for route in ("journal", "journal-table"):
        assert cast.rm.read(route).count(f"By {cast.ana.member}") == 2
