"""Any file gives a campaign whose pages open, or a reason and no change."""

import json
from copy import deepcopy
from functools import cache, reduce
from operator import getitem
from zipfile import ZIP_BZIP2

import pytest
from django.conf import settings as site
from django.db import transaction
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from campaigns.game import GAMES
from campaigns.models import Campaign
from tests.archive.files import (
    FIXTURES,
    exported,
    fixture,
    newest_seat,
    open_every_page,
    packed,
    picture,
    send,
    upload,
)
from tests.cast import Cast, text_of
from tests.selection import talishar_and

GONE = object()
NOBODY = "zzzzzzzzzz"
ODD = st.sampled_from(
    [GONE, None, True, False, 0, 1, -1, 99, 10**12, 10**40, 0.5, "", "x", NOBODY, "\0", "\ud800",
     "x" * 300, "0001-01-01T00:00:00+14:00", [], [NOBODY], {}, {"x": 1}]
)  # fmt: skip


def examples(number):
    quiet = list(HealthCheck)
    return settings(
        max_examples=number, deadline=None, derandomize=True, database=None,
        suppress_health_check=quiet,
    )  # fmt: skip


def paths(value, path=()):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield (*path, key)
            yield from paths(value[key], (*path, key))


def altered(parts, path, value):
    parts = deepcopy(parts)
    holder = reduce(getitem, path[:-1], parts)
    if value is GONE:
        del holder[path[-1]]
    else:
        holder[path[-1]] = value
    return parts


@cache
def places(game):
    """One path of each shape in the fixture, so that the log does not crowd out the rest."""
    shapes = {tuple(k for k in p if not isinstance(k, int)): p for p in paths(fixture(game))}
    return [path for shape, path in shapes.items() if not {"before", "after"} & set(shape[:-1])]


def stored():
    return Campaign.objects.count(), sorted(site.MEDIA_ROOT.rglob("*.webp"))


def refusal(cast, content):
    before = stored()
    response = send(cast.rm, content)
    assert response.status_code == 422
    assert stored() == before
    return text_of(response)


def imports_or_is_refused(cast, content):
    with transaction.atomic():
        before, response = stored(), send(cast.rm, content)
        if response.status_code == 302:
            open_every_page(newest_seat(cast.rm), cast.ana.member.user)
        else:
            assert response.status_code == 422
            assert stored() == before
        transaction.set_rollback(True)


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        (("manifest.json", "version"), 99, "newer Talishar"),
        (("manifest.json", "game"), "chess", "a game that this server lacks"),
        (("manifest.json", "format"), "other", "not a campaign"),
        (("manifest.json", "seat"), NOBODY, "it has no RM"),
        (("manifest.json", "rows", "entries"), 10**7, "limit on entries is 1,000,000"),
        (("nights.jsonl",), GONE, "nights.jsonl is missing"),
        (("xp.jsonl", -1), GONE, "xp.jsonl should have"),
        (("campaign.jsonl", 0, "house_rules"), {"combat_face": 9}, "$.house_rules.combat_face"),
        (("campaign.jsonl", 0, "fight"), NOBODY, "the fight that is on"),
        (("items.jsonl", 0, "kind"), "spaceship", "no list of “spaceship”"),
        (("characters.jsonl", 0, "key"), "../../etc/", "characters.jsonl, line 1"),
        (("characters.jsonl", 0, "player"), NOBODY, "its player is not in the file"),
        (("characters.jsonl", 0, "kind"), "npc", "contradict"),
        (("characters.jsonl", 0, "notes"), "\0", "null character"),
        (("characters.jsonl", 0, "data", "attributes"), {}, "Brannoch's sheet does not fit"),
        (("characters.jsonl", 0, "data", "used_today"), {"magic": 10**12}, "too large"),
        (("encounters.jsonl", -1, "data", "order"), [NOBODY], "turn order"),
        (("calls.jsonl", 0, "ask", "task", "level"), 10**12, "$.ask.task.level"),
        (("calls.jsonl", 0, "ask", "modifier"), 10**12, "$.ask.modifier"),
        (("entries.jsonl", 3, "number"), 9, "entry 4 is missing"),
        (("entries.jsonl", 3, "about"), NOBODY, "its about is not in the file"),
        (("entries.jsonl", 3, "at"), "9999-12-31T23:59:59-12:00", "date is out of range"),
        (
            ("entries.jsonl", 3, "changes"),
            [{"model": "accounts.user", "key": "", "path": ["is_host"], "before": True}],
            "does not track",
        ),
        (
            ("entries.jsonl", 3, "facts", "parts"),
            [{"type": "roll", "name": "", "subject": "", "dice": [{"sides": 6, "faces": [7]}]}],
            "a d6 shows [7]",
        ),
    ],
)
def test_a_damaged_file_is_told_where(cast, path, value, message):
    assert message in refusal(cast, packed(altered(fixture("talishar"), path, value)))


def test_a_secret_roll_that_could_not_be_revealed_is_refused(cast):
    parts = altered(fixture("talishar"), ("entries.jsonl", 3, "audience"), "secret")
    held = [{"character": NOBODY, "track": "physical", "amount": 1}]
    parts = altered(parts, ("entries.jsonl", 3, "facts", "held"), held)
    assert "a secret roll does not fit" in refusal(cast, packed(parts))


def test_files_that_are_no_archive_of_ours(cast):
    parts = exported(cast.rm)
    whole, character = packed(parts), cast.ana.get("character-export", cast.fighter).content
    for message, content in {
        "not a campaign exported": b"Name,Damage\n",
        "That is one character": character,
        "cannot be unpacked": whole[: len(whole) // 2],
        "too large once it is unpacked": packed(parts | {"entries.jsonl": b" " * 30 * 2**20}),
        "is over 4 MB": packed(parts | {"entries.jsonl": b" " * 5 * 2**20}),
        "nested too deeply": packed(parts | {"entries.jsonl": b'{"x":' + b"[" * 100_000}),
        "packed again": packed(parts, ZIP_BZIP2),
    }.items():
        assert message in refusal(cast, content)


def test_pictures_are_checked_and_a_refused_file_leaves_none_behind(cast):
    cast.ana.does("portrait", cast.fighter, picture=upload(picture()))
    parts = exported(cast.rm)
    name = f"images/{parts['images.jsonl'][0]['key']}.webp"

    for content in (b"<svg onload=alert(1)>", picture("PNG"), picture("WEBP", 2401)):
        assert "not WebP of 2400 pixels" in refusal(cast, packed(parts | {name: content}))
    assert "xp.jsonl" in refusal(cast, packed(parts | {"xp.jsonl": b""}))


@pytest.mark.parametrize("game", talishar_and(GAMES, pytest.mark.drill))
@examples(10)
@given(data=st.data(), value=ODD)
def test_any_one_value_may_be_wrong(cast, game, data, value):
    path = data.draw(st.sampled_from(places(game)))
    imports_or_is_refused(cast, packed(altered(fixture(game), path, value)))


@examples(15)
@given(back=st.integers(1, 1000), byte=st.integers(0, 255))
def test_any_byte_of_the_zips_contents_list_may_be_wrong(cast, back, byte):
    content = bytearray((FIXTURES / "talishar-1.zip").read_bytes())
    content[-back] = byte
    assert send(cast.rm, bytes(content)).status_code in (302, 422)


@pytest.fixture(params=GAMES)
def traveller(db, request):
    """A cast in one game, and the file of a character for it."""
    game = request.param
    [row, *_] = fixture(game)["characters.jsonl"]
    label = {"format": "talishar-character", "version": 1, "game": game}
    return Cast(game), label | {"name": row["name"], "notes": "", "sheet": row["data"]}


@examples(40)
@given(data=st.data(), value=ODD)
def test_any_one_value_of_a_character_may_be_wrong(traveller, data, value):
    cast, file = traveller
    content = json.dumps(altered(file, data.draw(st.sampled_from(list(paths(file)))), value))
    with transaction.atomic():
        response = cast.ana.post("character-import", file=upload(content.encode()))
        assert response.status_code in (302, 422)
        assert cast.campaign.characters.count() == (response.status_code == 302)
        for character in cast.campaign.characters.all():
            cast.ana.read("sheet", character)
            cast.ana.read("table")
            cast.rm.read("table")
        transaction.set_rollback(True)
