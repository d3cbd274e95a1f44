"""A fight's turn order and turn bar leave everything readable."""

import pytest
from playwright.sync_api import expect

from rules.abilities.results import Damage
from rules.counters import Charges
from rules.terrisi.items import Gear
from tests.browser.seats import PHONE, newest, press, prompts, submit
from tests.counters.helpers import hold
from tests.monsters.fights import hero_of, lead_with
from tests.mould import Mould
from tests.play.games import CASTS

pytestmark = pytest.mark.slow

LIMBS = ("left_arm", "right_arm", "left_leg", "right_leg")


@pytest.fixture(scope="session")
def mould(django_db_setup, django_db_blocker):
    return Mould(CASTS["terrisi"], django_db_blocker)


@pytest.fixture
def cast(cast):
    cast.rm.does("fight-new", creature="bandit", number=6, verb="start")
    lead_with(cast, hero_of(cast))
    return cast


def test_the_numbers_of_four_wounded_limbs_do_not_overprint(cast, seats):
    hero = hero_of(cast)
    for limb in LIMBS:
        hero.sheet = hero.sheet.with_wounds_left(limb, 1)
    hero.save()
    rm = seats.at_table(cast.rm)
    parts = rm.locator("#order .figure", has_text=hero.name).locator(".vitals > span")
    expect(parts).to_have_count(6)
    assert parts.evaluate_all("all => all.every(each => each.scrollWidth <= each.clientWidth)")


def test_a_phone_has_room_for_the_turn_bar_and_a_card(cast, seats):
    burn = (Damage(when="failure", amount=2),)
    wands = [
        Gear(name=f"Wand of cinders {n}", roll="save", results=burn, counter=Charges())
        for n in "123"
    ]
    hold(cast, hero_of(cast), gear=wands)
    ana = seats.at_table(cast.ana, PHONE)
    expect(prompts(ana).locator("#turn")).to_be_in_viewport(ratio=1)
    assert ana.locator("#log").bounding_box()["height"] > 200
    press(prompts(ana), "Wand of cinders 3", "link")
    submit(ana, "Use it")
    expect(newest(ana)).to_contain_text("Wand of cinders 3")
    expect(newest(ana).get_by_text("3 → 2")).to_be_in_viewport()
