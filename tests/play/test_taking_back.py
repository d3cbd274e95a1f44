"""Whatever one tap destroys is offered back on the spot."""

import json

import pytest

from campaigns.models import Campaign
from play.live.screens import Screen, updates
from rules.talishar.items import SkillKind, Weapon
from rules.things import Ref
from tests.characters.shelves import record_as_sent
from tests.play.test_queries import queries

HTMX = {"HX-Request": "true"}


def take_back(person, answer):
    url = json.loads(answer["HX-Trigger"])["done"]["undo"]
    return person.client.post(url, headers=HTMX)


def remove_climbing(cast):
    return cast.ana.does("sheet-edit", cast.fighter, "skills", query="item=climbing", verb="remove")


def test_a_player_takes_back_the_removal_of_a_skill(cast):
    before = cast.sheet(cast.fighter)
    removed = remove_climbing(cast)

    assert take_back(cast.ben, removed).status_code == 404
    assert take_back(cast.ana, removed).status_code == 204
    assert cast.sheet(cast.fighter) == before


def test_a_player_takes_back_giving_up_a_course(cast):
    cast.ben.does("talishar-train", cast.mage, track="skill:magic")
    cast.rm.does("talishar-course", cast.mage, price=3)
    priced, before = cast.last, cast.sheet(cast.mage)

    assert take_back(cast.ben, cast.ben.does("talishar-abandon", cast.mage)).status_code == 204
    assert cast.sheet(cast.mage) == before
    assert cast.ben.post("undo", priced).status_code == 403


def test_a_player_undoes_no_roll_and_nothing_that_more_rests_on(cast, faces):
    cast.ana.does("sheet-add", cast.fighter, "skills", item="stealth")
    added = cast.last
    faces(1)
    cast.ana.does("talishar-check", cast.fighter, track="skill:stealth")

    assert cast.ana.post("undo", cast.last).status_code == 403
    assert "only the RM" in cast.ana.is_refused("undo", added)


def test_a_secret_roll_is_not_betrayed_by_a_refused_undo(cast, faces):
    cast.ana.does("sheet-add", cast.fighter, "skills", item="stealth")
    added = cast.last
    faces(5)
    cast.rm.does("talishar-check", cast.fighter, track="skill:stealth", audience="secret")
    secret = cast.last

    assert secret.report.title not in cast.ana.read("undo", added)
    cast.ana.does("undo", added)
    cast.rm.does("reveal", secret)


def test_an_undo_is_no_way_round_the_settings(cast):
    removed = remove_climbing(cast)
    cast.rm.does("settings", name="The Salt Road")

    assert take_back(cast.ana, removed).status_code == 422


def test_a_preset_gives_back_the_house_rules_that_it_replaced(cast):
    one, other, *_ = cast.campaign.system.presets
    cast.rm.does("house-rules", preset=other)
    before = cast.campaign.house_rules
    page = cast.rm.client.post(cast.rm.url("house-rules"), {"preset": one}, follow=True)
    assert cast.campaign.house_rules != before

    assert f'data-undo="{cast.rm.url("undo", cast.last)}"' in page.text
    cast.rm.does("undo", cast.last)
    assert Campaign.objects.get().house_rules == before


@pytest.fixture
def bolas(cast):
    """A weapon, and a skill that nothing else uses."""
    cast.rm.does("item-new", "skill", **record_as_sent(SkillKind(name="Whirling")))
    cast.rm.does(
        "item-new", "weapon", **record_as_sent(Weapon(name="Bolas", skill=Ref(name="Whirling")))
    )
    return cast.campaign.items.get(name="Bolas")


def test_a_catalogue_item_comes_back_with_what_it_used(cast, bolas):
    cast.rm.does("item-edit", "weapon", bolas, verb="remove")
    removal = cast.last
    cast.rm.does("item-edit", "skill", cast.campaign.items.get(name="Whirling"), verb="remove")
    assert "Bolas" not in cast.rm.read("catalogue", "weapon")

    cast.rm.does("undo", removal, through=cast.last.key)
    assert cast.campaign.items.filter(name__in=["Bolas", "Whirling"]).count() == 2
    assert cast.campaign.items.get(name="Bolas").key == bolas.key


def test_a_removed_item_does_not_come_back_beside_a_namesake(cast, bolas):
    cast.rm.does("item-edit", "weapon", bolas, verb="remove")
    removal = cast.last
    cast.rm.does("item-new", "weapon", **record_as_sent(Weapon(name="BOLAS")))

    assert "has BOLAS in its place" in cast.rm.is_refused("undo", removal)


def offers_undo(person, entry, page="table"):
    return person.url("undo", entry) in person.read(page)


def test_a_card_offers_undo_only_while_its_player_can(cast, faces):
    cast.ana.does("sheet-add", cast.fighter, "skills", item="stealth")
    skill = cast.last
    cast.ana.does("sheet-add", cast.fighter, "gear", item="rope")
    rope = cast.last
    faces(1, 1)
    cast.rm.does("talishar-check", cast.fighter, track="skill:stealth", audience="secret")
    assert offers_undo(cast.ana, skill)

    cast.ana.does("talishar-check", cast.fighter, track="skill:stealth")
    check = cast.last
    assert [offers_undo(cast.ana, each) for each in (skill, rope)] == [False, True]
    assert cast.ana.url("undo", skill) not in cast.ana.read("entry", skill)
    assert offers_undo(cast.rm, skill)
    cast.rm.does("undo", check)
    assert offers_undo(cast.ana, skill)
    cast.rm.does("settings", name="The Salt Road")
    assert [offers_undo(cast.ana, each) for each in (skill, rope)] == [False, False]


def test_a_later_change_to_the_same_thing_ends_the_offer_and_costs_no_query_for_each_card(cast):
    def edit_and_count():
        cast.ana.does("sheet-add", cast.fighter, "gear", item="rope")
        edit = cast.last
        cast.ana.does("say", text="More rope.")
        cast.ana.read("table")
        return edit, queries(lambda: cast.ana.read("table"))

    edits, counts = zip(*(edit_and_count() for _ in range(3)), strict=True)
    assert [offers_undo(cast.ana, each) for each in edits] == [False, False, True]
    assert len(set(counts)) == 1


def test_a_player_undoes_their_last_deal_until_the_shop_closes(cast):
    cast.rm.does("sheet-edit", cast.fighter, "purse", coins=200)
    cast.rm.does("shops", name="The tinker", kinds="gear")
    shop, deals = cast.campaign.stores.get(), []
    for _ in range(2):
        before = cast.sheet(cast.fighter)
        cast.ana.post("shop", shop, verb="buy:gear:rope")
        deals.append(cast.last)
    assert [offers_undo(cast.ana, each) for each in deals] == [False, True]
    assert cast.ben.post("undo", deals[1]).status_code == 403
    cast.ana.does("undo", deals[1])
    assert cast.sheet(cast.fighter) == before

    cast.rm.does("shop-door", shop, status="closed")
    assert "only the RM" in cast.ana.is_refused("undo", deals[0])


@pytest.mark.parametrize("polls", [False, True])
def test_an_open_page_loses_and_regains_its_undo(cast, faces, polls):
    screen = Screen(cast.ana.member.user_id, "", "", cast.last.key)

    def offered():
        """Whether the edit's card has Undo, if it is sent."""
        nonlocal screen
        [update] = updates(cast.campaign.pk, [screen])
        if polls:
            screen = Screen(screen.user_id, "", "", update.cursor or screen.after)
        sent = [card.html for card in update.cards if f'id="entry-{edit.key}"' in card.html]
        return [cast.ana.url("undo", edit) in html for html in sent]

    cast.ana.does("sheet-add", cast.fighter, "skills", item="stealth")
    edit = cast.last
    assert offered() == [True]
    faces(1, 1, 1)
    cast.rm.does("talishar-check", cast.fighter, track="skill:stealth", audience="secret")
    assert offered() == []
    checks = []
    for expected in ([False], []):
        cast.ana.does("talishar-check", cast.fighter, track="skill:stealth")
        checks.append(cast.last)
        assert offered() == expected
    for check, expected in zip(checks[::-1], ([], [True]), strict=True):
        cast.rm.does("undo", check)
        assert offered() == expected
    cast.rm.does("settings", name="The Salt Road")
    assert offered() == [False]
