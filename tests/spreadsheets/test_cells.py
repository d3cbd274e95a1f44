"""Cells as people type them, and as spreadsheets save them."""

import io
from datetime import date

import openpyxl
import pytest

from characters import catalogue
from tests.cast import Cast, text_of
from tests.spreadsheets.test_lists import confirm, preview


def book(*rows, merge="", headings=("Name", "Damage", "Modifier")):
    made, file = openpyxl.Workbook(), io.BytesIO()
    for row in (headings, *rows):
        made.active.append(row)
    if merge:
        made.active.merge_cells(merge)
    made.save(file)
    return file.getvalue()


def record(cast, content, kind="weapon"):
    assert confirm(cast, preview(cast, content, kind), kind).status_code == 204
    return catalogue.record_of(cast.campaign.game, cast.campaign.items.get(name="Thing"))


@pytest.mark.parametrize(
    ("cell", "modifier"),
    [
        ("7.0000000000000009", 7),
        ("-2.9999999999999996", -3),
        ("—", 0),
        ("1.2E+01", 12),
        ("-", 0),
        ("N/A", 0),
    ],
)
def test_a_number_is_read_as_it_was_meant(cast, cell, modifier):
    assert record(cast, f"Name,Modifier\nThing,{cell}\n,FALSE\nFALSE,").modifier == modifier


def test_either_spelling_heads_a_column(cast):
    assert record(cast, "Name,Defence\nThing,7", "creature").defense == 7


def test_a_price_may_name_its_coin(db):
    cast = Cast("terrisi")
    for cell, price in {
        "2 gp": (2, "gold"),
        "5sc": (5, "silver"),
        "3 Copper": (3, "copper"),
    }.items():
        gear = record(cast, f"Name,Price,Coin\nThing,{cell},", "gear")
        assert (gear.price, gear.coin) == price
    for row, problem in {"2 gp,silver": "two values for Coin", "2 pp,": "Use one of"}.items():
        assert problem in text_of(preview(cast, f"Name,Price,Coin\nThing,{row}", "gear"))


@pytest.mark.parametrize(
    ("content", "column", "cause"),
    [
        (book(["Thing", "=1+2"]), "B: Damage", "B2 holds a formula whose result was not saved"),
        (book(["Thing", 1, "#REF!"]), "C: Modifier", "gives the error #REF!"),
        ("Name\n#N/A", "A: Name", "gives the error #N/A"),
        (book(["Thing", date(2027, 1, 2)]), "B: Damage", "a date or a time"),
        ("Name,Damage\nThing,2-Jan", "B: Damage", "a date or a time"),
        (book(["Thing", 3], merge="B2:C2"), "C: Modifier", "C2 is part of the merged cell B2:C2"),
    ],
    ids=["formula", "error", "error in CSV", "date", "date in CSV", "merged"],
)
def test_a_cell_that_cannot_be_trusted_is_named_with_its_cause(cast, content, column, cause):
    [problem] = preview(cast, content).context["plan"].problems
    assert (problem.row, problem.column) == (2, column)
    assert cause in problem.message


def test_the_preview_says_when_an_empty_cell_clears_a_value(cast):
    record(cast, "Name,Modifier\nThing,2")
    assert "2 → 0, cleared by an empty cell" in text_of(preview(cast, "Name,Modifier\nThing,"))
    assert "cleared by" not in text_of(preview(cast, "Name,Modifier\nThing,0"))


def prices(cast, cells):
    rows = "".join(f"\nThing {n};{cell}" for n, cell in enumerate(cells))
    return preview(cast, f"Name;Price{rows}", "gear").context["plan"]


def test_a_price_is_read_however_it_is_grouped(cast):
    spaced = [f"1{space}250" for space in " \u00a0\u202f\u2009'\u2019"]
    marked = ["1,250.00", "1.250,00", "1 250,00", "1.250,-", "1250.000", "1.25E+03"]
    cells = [*spaced, *marked, "$1,250.00", "1 250 €", "1250 coins"]
    cells += ["1,250", "$1.250", "1,250 coins each"]
    large = ["1,250,000", "1.250.000", "1 250 000", "12,50,000"]
    read = [change.item.data["price"] for change in prices(cast, cells + large).changes]
    assert read == [1250] * len(cells) + [1_250_000] * len(large)


def test_only_a_typed_price_is_taken_to_have_thousands(cast):
    [problem] = preview(cast, "Name;Quantity\nThing;1.000", "gear").context["plan"].problems
    assert "thousands or for decimals" in problem.message
    typed_and_not = book(["Thing", "1.125"], ["Other", 1.125], headings=["Name", "Price"])
    [problem] = preview(cast, typed_and_not).context["plan"].problems
    assert (problem.row, problem.message) == (3, "This has a fraction. Write a whole number.")


def test_a_price_list_may_use_a_shopkeepers_words(cast):
    assert record(cast, "Item,Cost\nThing,7", "gear").price == 7
    assert record(cast, "Item,Cost\nThing,Free", "gear").price == 0
    plan = preview(cast, "Item,Name,Cost,Price\n1,Thing,2,3", "gear").context["plan"]
    assert (plan.ignored, plan.changes[0].item.data["price"]) == (["Item", "Cost"], 3)


def test_a_heading_among_the_rows_is_queried(cast):
    rows = "Name,Price\nCAMP GEAR,\nTNT,4\nLights:,\nPebble,"
    plan = preview(cast, rows, "gear").context["plan"]
    assert [query.name for query in plan.queries] == ["CAMP GEAR", "Lights:"]
    assert not preview(cast, "Name\nTNT", "gear").context["plan"].queries


def test_a_price_that_is_unclear_is_refused_with_its_cause(cast):
    causes = {
        "0.125": "has a fraction",
        "1.250,50": "has a fraction",
        "1.25E+00": "has a fraction",
        "12 50": "Write a whole number",
        "1,250,00": "Write a whole number",
        "12 gp": "one kind of coin",
        "2 gp 5 sp": "several coins",
    }
    for problem, cause in zip(prices(cast, causes).problems, causes.values(), strict=True):
        assert cause in problem.message


def test_a_row_of_totals_is_queried_and_left_out_unless_it_is_ticked(cast):
    sums = ["Total", "TOTAL:", "Sub-total", "Subtotal (melee)", "Melee total", "Sum", "Grand total"]
    rows = "".join(f"\n{name},999999" for name in sums)
    shown = preview(cast, f"Name,Damage\nTotal eclipse,3\nSummoner's totem,2{rows}")
    assert [query.name for query in shown.context["plan"].queries] == ["Total eclipse", *sums]
    assert "Row 4: “Total”" in text_of(shown)
    cast.rm.does("catalogue-import", "weapon", previewed=shown.context["form"].token(), kept=2)
    added = cast.campaign.items.filter(starter=False).values_list("name", flat=True)
    assert set(added) == {"Total eclipse", "Summoner's totem"}
    assert not preview(cast, "Name,Damage\nTotal eclipse,4").context["plan"].queries
