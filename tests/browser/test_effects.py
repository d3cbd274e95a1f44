"""A fight and the shopping after it, in each game, with no sheet edited by hand.

The server's dice are real, so whatever a step depends on is typed in or cannot go otherwise.
"""

import re
from typing import NamedTuple

import pytest
from playwright.sync_api import expect

from campaigns.log.events import EntryKind
from campaigns.models import Campaign
from play.table import TableState
from tests.browser.seats import (
    PHONE,
    budget,
    dialog,
    figure,
    follow,
    newest,
    press,
    prompts,
    scrolls_sideways,
    submit,
)
from tests.play.games import CASTS
from tests.play.test_effects import give
from tests.selection import talishar_and


class Script(NamedTuple):
    foe: str
    learns: list[str]  # The last two bless and heal.
    faces: str  # On which either spell works.
    lost: tuple[int, int, int]  # To a fall, with the poison too, and after the spell.
    coins: int  # With a share of the loot, less a rope.


SCRIPTS = {
    "talishar": Script("bandit", ["Blessing", "Mend flesh"], "6 1", (3, 9, 4), 15 + 3 - 2),
    "talislanta": Script(
        "toll robber",
        ["Glamours", "Emberwork", "Fair omen", "Hearth touch"],
        "20",
        (4, 10, 3),
        3 - 2,
    ),
    "terrisi": Script("bandit", ["Sun's favour", "Knit flesh"], "6 6 6", (2, 5, 2), 300 + 22 - 30),
}


class Night:
    """Ana, on a phone, plays the hero. Ben plays the healer."""

    def __init__(self, seats, game):
        self.cast = cast = CASTS[game]()
        self.game, self.script = game, SCRIPTS[game]
        self.hero, self.healer = cast.campaign.characters.party()
        Campaign.objects.update(typed_dice=True)
        for name in (*self.script.learns, "Healing potion"):
            give(cast, name, self.healer)
        self.wound(self.hero, self.script.lost[0])
        cast.rm.does("fight-new", creature=self.script.foe, verb="start")
        self.rm, self.ben = seats.at_table(cast.rm), seats.at_table(cast.ben)
        self.ana = seats.at_table(cast.ana, PHONE)

    def wound(self, character, amount):
        self.cast.rm.does(f"{self.game}-wound", character, amount=amount)

    def expect_lost(self, lost):
        """In the bar on the phone's log tab."""
        vitals = self.cast.campaign.system.vitals(self.hero.sheet)
        name, _, full = vitals[self.game == "terrisi"]
        expect(prompts(self.ana)).to_contain_text(f"{name} {full - lost}/{full}")

    def play_until(self, condition):
        while not condition(current := TableState(self.cast.campaign).fighting().current()):
            self.cast.rm.does(*(("end-turn", current) if current else ("round-new",)))

    def cast_on_the_hero(self, spell):
        self.play_until(lambda current: current == self.healer.key)
        with budget(self.ben, 3):
            follow(prompts(self.ben), spell)
            dialog(self.ben).get_by_label(self.hero.name, exact=True).check()
            for level in dialog(self.ben).get_by_label("Power level").all():
                level.fill("")  # In full, even if that strains.
            dialog(self.ben).locator("summary").press("Enter")
            dialog(self.ben).get_by_label("Physical dice").fill(self.script.faces)
            submit(self.ben, re.compile("^(Cast|Use it)$"))
        expect(self.ana.locator("#entries")).to_contain_text(spell)


def poison_bless_and_heal(night):
    rm, ana, hero, script = night.rm, night.ana, night.hero, night.script
    with budget(rm, 3):
        follow(rm, f"Effects on {hero.name}")
        dialog(rm).get_by_label("Poisoned").check()
        expect(dialog(rm)).to_contain_text("damage a round")
        submit(rm, "Give it")
    expect(prompts(ana)).to_contain_text("Poisoned 3 rounds")
    night.cast_on_the_hero(script.learns[-2])
    expect(figure(rm, hero.name)).to_contain_text("Blessed")

    night.play_until(lambda _: "poisoned" not in night.cast.sheet(hero).effects)
    expect(ana.locator("#entries")).to_contain_text(f"Poisoned ends for {hero.name}.")
    expect(prompts(ana)).not_to_contain_text("Poisoned")
    night.expect_lost(script.lost[1])
    night.cast_on_the_hero(script.learns[-1])
    night.expect_lost(script.lost[2])


def hand_over_a_potion(night):
    ana, ben, hero = night.ana, night.ben, night.hero
    with budget(ben, 3):
        follow(ben, "Give Healing potion")
        dialog(ben).get_by_label(hero.name).check()
        submit(ben, "Give")
    night.play_until(lambda current: current == hero.key)
    with budget(ana, 2):
        follow(prompts(ana), "Healing potion")
        assert not scrolls_sideways(ana)
        submit(ana, "Use it")
    night.expect_lost(0)
    expect(ana.locator("#desk")).not_to_contain_text("Healing potion")


def flee_share_and_spend(night):
    rm, ana, ben, cast = night.rm, night.ana, night.ben, night.cast
    night.play_until(lambda current: current == night.healer.key)
    with budget(ben, 2):
        follow(prompts(ben), "Flee")
        submit(ben, "Flee")
    night.wound(cast.campaign.characters.get(kind="creature"), 99)
    press(rm.locator("#desk"), "End the fight")
    press(prompts(rm), "Into the stash")
    expect(newest(ben)).to_contain_text("Loot goes into the stash")
    with budget(ben, 3):
        follow(ben, "The party's stash")
        submit(ben, "Split the coins")
    follow(rm, "Shops")
    dialog(rm).get_by_label("Name").fill("The tinker")
    submit(rm, "Open it")
    with budget(ana, 2):
        follow(prompts(ana), "Shop at The tinker")
        press(dialog(ana), re.compile("^Buy Rope"))
    expect(dialog(ana)).to_contain_text("buys Rope")
    assert not scrolls_sideways(ana)
    submit(ana, "Done")
    assert cast.campaign.system.trade.coins(cast.sheet(night.hero)) == night.script.coins


@pytest.mark.slow
@pytest.mark.parametrize("game", talishar_and(SCRIPTS, pytest.mark.drill))
def test_poison_a_blessing_healing_and_loot_need_no_sheet_edited(seats, game):
    night = Night(seats, game)
    poison_bless_and_heal(night)
    hand_over_a_potion(night)
    flee_share_and_spend(night)
    assert not night.cast.campaign.entries.filter(kind=EntryKind.EDIT)


@pytest.mark.slow
def test_open_forms_follow_what_happens_around_them(seats):
    cast = CASTS["talishar"]()
    ana = seats.at_table(cast.ana)
    follow(ana, "Roll Climbing, level 1")
    expect(dialog(ana).get_by_label("Task level")).to_be_visible()
    dialog(ana).locator("summary").click()
    dialog(ana).get_by_label("Opposed by").select_option("Ilva")
    expect(dialog(ana).get_by_label("Task level")).to_be_hidden()

    cast.ana.does("talishar-create", name="Newt")
    ana.goto(cast.ana.url("talishar-draft", cast.named("Newt")))
    cast.rm.does("talishar-reroll", cast.named("Newt"))
    expect(ana.locator("body")).to_contain_text("Newt is granted a re-roll")
