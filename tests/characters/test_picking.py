"""Long lists are searched, so that no form grows with the catalogue."""

import re
from html import unescape
from types import SimpleNamespace
from urllib.parse import urlencode

import pytest
from django.http import QueryDict

from characters.forms import CountedField
from common.forms import Form
from common.pickers import SHOWN
from tests.characters.shelves import multiply
from tests.play.games import CASTS


def found(person, name, *args, **asked):
    header = urlencode(asked, doseq=True)
    text = person.client.get(person.url(name, *args), headers={"Picking": header}).text
    picker = text.partition(f'data-picker="{asked["picker"]}"')[2].partition('role="status"')[0]
    return [unescape(label) for label in re.findall(r"<span>([^<]*)</span>", picker)]


@pytest.mark.parametrize("game", CASTS)
def test_forms_stay_flat_as_the_catalogue_grows(db, game):
    cast = CASTS[game]()
    hero = cast.ana.member.characters.get()
    pages = [("give",), (f"{game}-paper",), (f"{game}-check", hero), ("call",)]

    def sizes():
        return {name: len(cast.rm.read(name, *args)) for name, *args in pages}

    multiply(cast.campaign, 10)
    tenfold = sizes()
    multiply(cast.campaign, 2)
    for name, size in sizes().items():
        assert tenfold[name] < 64_000, name
        assert size < 1.2 * tenfold[name], name


def test_a_search_finds_every_word_as_people_type_it_and_the_best_first(cast):
    for name in ("Broadzword", "Long zword", "Zword", "Zwordfish", "Épée d’Armand <b>"):
        cast.rm.does("item-new", "gear", name=name, quantity=1, cost=0)
    best_first = ["Zword", "Zwordfish", "Long zword", "Broadzword"]
    assert found(cast.rm, "give", picker="item", q=" ZWORD") == best_first
    assert found(cast.rm, "give", picker="item", q="d'armand epee") == ["Épée d’Armand <b>"]
    assert found(cast.rm, "give", picker="item", q="zword nowhere") == []


def test_recent_choices_come_first_if_they_still_exist(cast):
    last = cast.campaign.items.filter(kind="gear").last()
    rows = found(cast.rm, "give", picker="item", row=["gone", last.key])
    assert (rows[0], len(rows)) == (last.name, SHOWN + 1)


def test_a_player_finds_nothing_that_is_kept_from_them(cast):
    multiply(cast.campaign, 4)
    cast.rm.does("item-new", "skill", name="Zymurgy", attribute="mental", role="other", secret="on")
    asked = {"picker": "track", "q": "zym", "row": "skill:zymurgy"}
    assert found(cast.rm, "talishar-check", cast.fighter, **asked) == ["Zymurgy"]
    assert found(cast.ana, "talishar-check", cast.fighter, **asked) == []


def test_a_paper_form_takes_a_skill_that_it_did_not_show_and_keeps_it_on_a_mistake(cast):
    multiply(cast.campaign, 4)
    typed = {"name": "Tam", "kind": "npc", "physical": 9, "mental": 9, "level-swords%204": 3}
    assert "level-swords%204" not in cast.rm.read("talishar-paper")
    assert 'name="level-swords%204" value="3"' in cast.rm.post("talishar-paper", **typed).text
    cast.rm.does("talishar-paper", perception=9, **typed)
    assert cast.named("Tam").sheet.skills["swords 4"].level == 3


def test_quantities_are_read_for_what_is_ticked_and_kept_when_wrong():
    things = {name.lower(): SimpleNamespace(name=name) for name in ("Rope", "Torch", "Oil")}

    def sent(data):
        form = Form(QueryDict(data))
        form.fields["item"] = CountedField(things, most=99)
        return form

    form = sent("item=rope&item=torch&item:rope=&item:torch=12&item:oil=3")
    assert form.is_valid()
    assert form.cleaned_data["item"] == [(things["rope"], 1), (things["torch"], 12)]
    form = sent("item=torch&item:torch=100")
    assert form.errors["item"] == ["Torch: Give 99 or less."]
    assert 'name="item:torch" value="100"' in str(form["item"])
    assert sent("").errors["item"] == ["Choose at least one."]
    assert not sent("item=anvil").is_valid()


def test_a_crowd_of_characters_is_searched_with_the_party_first(cast):
    for number in range(SHOWN):
        typed = {"name": f"Abe {number}", "physical": 9, "mental": 9, "perception": 9}
        cast.rm.does("talishar-paper", kind="npc", **typed)
    rows = found(cast.rm, "give", picker="to")
    assert (rows[:2], len(rows)) == (["Brann", "Ilva"], SHOWN)
    assert found(cast.rm, "give", picker="to", q="abe 23") == ["Abe 23"]
