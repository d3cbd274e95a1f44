import io
from zipfile import ZIP_DEFLATED, ZipFile

import openpyxl
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from campaigns.game import GAMES
from characters import catalogue
from tests.cast import Cast, text_of

CLEAN = "Name,Skill,Damage,Modifier,Attack type\nÉpée,Swords,3,-1,magical\nFlail,,4,,\n"
WEAPONS = {"Épée": ("Swords", 3, -1, "magical"), "Flail": ("", 4, 0, "physical")}


def preview(cast, content, kind="weapon"):
    content = content.encode() if isinstance(content, str) else content
    return cast.rm.post("catalogue-import", kind, file=SimpleUploadedFile("list", content))


def confirm(cast, previewed, kind="weapon"):
    return cast.rm.post("catalogue-import", kind, previewed=previewed.context["form"].token())


def imported(cast, content):
    assert confirm(cast, preview(cast, content)).status_code == 204
    records = (
        catalogue.record_of("talishar", i) for i in cast.campaign.items.filter(starter=False)
    )
    return {
        w.name: (str(w.skill or ""), w.damage[0].amount, w.modifier, w.attack_type) for w in records
    }


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def zipped(name, content):
    file = io.BytesIO()
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return file.getvalue()


SAVED = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "from Excel": "\ufeffsep=,\r\n" + CLEAN.replace("\n", ",,\r\n"),
    "spaces": CLEAN.replace(",", " ,\u00a0 "),
    "title and blank rows": "Our weapons, by name\n\n" + CLEAN.replace("\n", "\n,,,\n\n"),
    "order": "ATTACK_TYPE,modifier,damage,name,skill\nMagical,−1,3.0,Épée,Swords\n,,+4,Flail",
    "workbook": workbook(
        Gear=[["Name"], ["Rope"]],
        Arms=[
            ["Our weapons"],
            [],
            ["Name", "Skill", "Damage", "Modifier", "Attack type"],
            ["Épée", "Swords", 3.0, -1, "Magical"],
            ["Flail", None, 4],
        ],
    ),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_list_reads_alike_however_it_was_saved(cast, form):
    assert imported(cast, SAVED[form]) == WEAPONS


@pytest.mark.parametrize("game", GAMES)
def test_every_list_comes_back_as_it_went_out(db, game):
    cast = Cast(game)
    before = {
        (item.kind, item.name): (item.data, item.secret) for item in cast.campaign.items.all()
    }
    for kind in (each for each in GAMES[game].kinds if any(k == each.slug for k, _ in before)):
        exported = cast.rm.get("catalogue-export", kind.slug).content
        assert "already says all of this" in text_of(preview(cast, exported, kind.slug))
        cast.campaign.items.filter(kind=kind.slug).delete()
        assert confirm(cast, preview(cast, exported, kind.slug), kind.slug).status_code == 204

    assert {(i.kind, i.name): (i.data, i.secret) for i in cast.campaign.items.all()} == before


def test_a_preview_writes_nothing_and_a_change_keeps_the_other_columns(cast):
    sword = cast.campaign.items.filter(kind="weapon").filter(data__skill__has_key="key").first()

    shown = preview(cast, f"Name,Damage,Weight,Secret\n{sword.name},77,3,x")

    assert f"Damage: {sword.data['results'][0]['amount']} → 77" in text_of(shown)
    assert "no place for Weight" in text_of(shown)
    assert cast.campaign.items.get(pk=sword.pk).data == sword.data
    confirm(cast, shown)
    changed = cast.campaign.items.get(key=sword.key)
    harder = {"type": "damage", "amount": 77}
    assert (changed.data, changed.secret) == (sword.data | {"results": [harder]}, True)
    assert cast.last.audience == "secret"


def test_problems_are_named_by_row_and_column_and_nothing_is_imported(cast):
    rows = "T\nName,Damage,Attack type\nGood,1,\n\nBad,lots,loud\ngood,2,\n---,1\nBig,1.000\nA,1,,b"

    shown = preview(cast, rows)

    assert [problem[:3] for problem in shown.context["plan"].problems] == [
        (5, "B: Damage", "lots"),
        (5, "C: Attack type", "loud"),
        (6, "", "good"),
        (7, "A: Name", "---"),
        (8, "B: Damage", "1.000"),
        (9, "D", "b"),
    ]
    assert "Use one of: magical, physical, psionic." in text_of(shown)
    confirm(cast, shown)
    assert not cast.campaign.items.filter(name="Good").exists()


def test_a_creature_may_name_only_powers_that_exist(cast):
    [problem] = preview(cast, "Name,Powers\nImp,Nonsense", "creature").context["plan"].problems
    assert (problem.row, "Nonsense" in problem.message) == (2, True)


def test_a_name_like_a_formula_is_text_in_the_file_and_itself_again_after(cast):
    imported(cast, "Name\n=1+1")
    exported = cast.rm.get("catalogue-export", "weapon").content

    assert b"\n'=1+1," in exported
    assert not preview(cast, exported).context["plan"].changes


REFUSED = {
    "Save it as “CSV UTF-8”": CLEAN.encode("cp1252"),
    "not UTF-8": "Name\nAxe".encode("utf-16-le"),
    "no row of headings": "Thing,Damage\nAxe,1",
    "no rows below": "Name,Damage\n",
    "Two columns are headed “Damage”": "Name,Damage,damage\nAxe,1,2",
    "Row 2 has a quotation mark": 'Name,Skill\nAxe,"Axes\nMace,Maces\n',
    "too many rows": "Name\n" + "Axe\n" * 5001,
    "over 2 MB": "Name\n" + "x" * 2**21,
    "no Excel workbook": zipped("content.xml", "<office/>"),
    "workbook is too large": zipped("xl/workbook.xml", b" " * 21 * 2**20),
    "old Excel file": b"\xd0\xcf\x11\xe0\xa1\xb1",
    "empty": b"",
}


@pytest.mark.parametrize("message", REFUSED)
def test_a_file_that_cannot_be_read_is_told_why(cast, message):
    response = preview(cast, REFUSED[message])
    assert response.status_code == 422
    assert message in text_of(response)


def test_a_full_catalogue_takes_none_of_it(cast, monkeypatch):
    monkeypatch.setattr(catalogue, "MAX_ITEMS", cast.campaign.items.count() + 1)

    assert "items at most" in text_of(confirm(cast, preview(cast, CLEAN)))
    assert not cast.campaign.items.filter(starter=False).exists()


def test_names_that_differ_only_in_an_accent_are_one_name(cast):
    assert "Row 2 has the same name" in text_of(preview(cast, "Name\nİ\ni"))


def test_lists_are_the_rms(cast):
    assert cast.ana.get("catalogue-export", "creature").status_code == 403
    assert cast.ana.post("catalogue-import", "weapon").status_code == 403


CELLS = st.text(max_size=8) | st.sampled_from(["1", "-1", "9" * 5000, "yes", '"', "İ", "i", "ß"])
ROWS = st.lists(st.lists(CELLS, max_size=4).map(",".join), max_size=4).map("\n".join)
BOOK = SAVED["workbook"]


@settings(
    max_examples=40,
    deadline=None,
    derandomize=True,
    database=None,
    suppress_health_check=list(HealthCheck),
)
@given(
    ROWS.map("Name,Skill,Damage,Secret\n".__add__)
    | st.binary()
    | st.integers(0, len(BOOK) - 1).map(lambda at: BOOK[:at] + b"\xff" + BOOK[at + 1 :])
)
def test_any_file_gets_a_result_or_a_reason(cast, content):
    shown = preview(cast, content)
    assert shown.status_code in (200, 422)
    if shown.status_code == 200:
        assert confirm(cast, shown).status_code in (200, 204, 422)
        cast.rm.read("catalogue", "weapon")
