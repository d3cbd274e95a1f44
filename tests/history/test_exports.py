import csv
import io
import json

import httpx
import pytest

from journal.history.exports import BATCH
from tests.planting import write


def rows_for(person, **query):
    content = person.get("history-export", "csv", **query).getvalue()
    assert content.startswith(b"\xef\xbb\xbf")
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def entries_for(person, **query):
    return json.loads(person.get("history-export", "json", **query).getvalue())


def test_a_kind_that_has_not_happened_yet_is_an_empty_list(cast):
    assert entries_for(cast.ana, kind="death") == []
    assert cast.ana.get("history-export", "json", kind="deaths").status_code == 422


def test_an_exported_check_keeps_its_meaning(cast, faces):
    faces(6, 3, 4, 1)
    cast.ana.does("talishar-check", cast.fighter, track="skill:swords", task=8)
    report = cast.last.report
    [roll], [award] = report.rolls, report.awards

    [row] = rows_for(cast.ana, kind="check")
    [entry] = entries_for(cast.ana, kind="check")

    assert (row["Character"], row["Skill"], row["Verdict"]) == ("Brann", "Swords", "Success")
    assert row["Dice"] == "d6: 6+3, 4, 1"
    assert f"CN {roll.numbers['CN']}" in row["Numbers"]
    assert int(row["XP"]) == award.amount > 0
    assert [die["faces"] for die in entry["parts"][0]["dice"]] == [[6, 3], [4], [1]]
    assert entry["awards"][0]["amount"] == award.amount


@pytest.mark.parametrize("text", ["=HYPERLINK(A1)", "+x", "-x", "@SUM(A1)", "'=x"])
def test_no_cell_becomes_a_formula(cast, text):
    cast.ana.does("say", text=text)

    assert rows_for(cast.ben, kind="chat")[0]["Text"] == f"'{text}"


def test_a_player_exports_only_what_they_see(cast, climb, ambush):
    secret, _ = climb(5, by=cast.rm, audience="secret"), climb(5)

    for extension in ("csv", "json"):
        everything = cast.rm.read("history-export", extension)
        ours = cast.ben.read("history-export", extension)
        for marker in (secret.key, "Stealth", "Quince"):
            assert marker in everything
            assert marker not in ours
    assert [row["XP"] for row in rows_for(cast.ben, kind="check")] == [""]
    assert not {"number", "cast", "readers"} & entries_for(cast.ben)[0].keys()


def test_an_undone_roll_says_so_and_its_xp_adds_up(cast, climb):
    cast.rm.does("undo", climb(5))

    roll, undo = rows_for(cast.rm)[-2:]

    assert (roll["Undone"], undo["About"]) == ("yes", roll["Entry"])
    assert int(roll["XP"]) == -int(undo["XP"])


def test_nothing_found_is_an_empty_list(cast):
    assert entries_for(cast.ana, q="nowhere") == []


def test_the_server_streams_a_long_history(transactional_db, cast, server):
    with write(cast.rm.member) as action:
        keys = [action.note("settings", f"No. {n}").key for n in range(2 * BATCH + 1)]
    url = server + cast.ana.url("history-export", "json")
    cookies = {"sessionid": cast.ana.client.cookies["sessionid"].value}

    response = httpx.get(url, params={"kind": "settings"}, cookies=cookies, trust_env=False)

    assert response.headers["transfer-encoding"] == "chunked"
    assert [entry["key"] for entry in response.json()] == keys
