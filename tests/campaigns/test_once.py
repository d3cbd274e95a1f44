"""A POST that arrives twice acts once, whether or not it makes an entry."""

import re
from pathlib import Path

from django.conf import settings
from django.urls import reverse

from campaigns.commands import execute
from campaigns.models import Campaign
from campaigns.viewer import Viewer
from games.talishar.checks import MakeCheck
from rules.dice import TypedDice
from talishar_site.benchmark.sweep.forms import Filled


def test_a_double_tap_founds_one_campaign(cast):
    url, form = reverse("campaign-new"), {"name": "Twice", "game": "terrisi", "once": "a"}
    first, second = (cast.ana.client.post(url, form) for _ in range(2))

    assert first["Location"] == second["Location"]
    assert Campaign.objects.filter(name="Twice").count() == 1
    cast.ana.client.post(url, form | {"once": "b"})
    assert Campaign.objects.filter(name="Twice").count() == 2


def test_a_retry_writes_one_page(cast):
    form = {"title": "The ford", "kind": "note", "state": "open", "audience": "secret", "once": "a"}
    answers = [cast.rm.does("page-new", **form) for _ in range(2)]

    assert len({answer.get("Location") or answer["HX-Redirect"] for answer in answers}) == 1
    assert cast.campaign.pages.count() == 1


def test_a_key_is_its_senders_own_and_a_refusal_does_not_spend_it(cast):
    length = cast.campaign.length
    cast.ana.is_refused("say", text="/nonsense", once="a")
    for person in (cast.ana, cast.ben, cast.ana):
        person.does("say", text="Hello", once="a")

    assert cast.campaign.length == length + 2


def test_a_form_sent_without_scripts_has_a_key_too(cast):
    page = cast.ana.client.get(reverse("campaign-new")).text
    assert re.search(r'name="once" value="[^"]+"', page)


def test_every_form_that_posts_by_itself_has_the_tag_that_gives_it_a_key():
    [templates] = settings.TEMPLATES[0]["DIRS"][:1]
    forms = {
        f"{path.name}: {form[:80]}"
        for path in Path(templates).rglob("*.*")
        for form in re.findall(r'(?s)<form[^>]* method="post".*?</form>', path.read_text())
        if "csrf_token" not in form and "hx-post" not in form
    }
    assert not forms


def test_an_action_needs_no_request(cast):
    check = MakeCheck(cast.fighter.key, "skill:climbing")
    [entry] = execute(Viewer(cast.ana.member), check, dice=TypedDice([5])).entries

    assert (cast.last, entry.report.verdict) == (entry, "Success")


def test_a_retried_deal_buys_once_and_shows_the_shop_again(cast):
    cast.rm.does("talishar-coins", coins=999, who=cast.fighter.key)
    cast.rm.does("shops", name="The tinker", kinds="gear")
    shop = cast.campaign.stores.get()
    buy = re.search(r'value="(buy:gear:rope[^"]*)"', cast.ana.read("shop", shop))[1]
    form, before = Filled(cast.ana.read("shop", shop)).values | {"verb": buy}, cast.campaign.length
    url = cast.ana.url("shop", shop)
    first, again = (cast.ana.client.post(url, form | {"once": "tap"}) for _ in range(2))
    assert (first.status_code, cast.campaign.length) == (200, before + 1)
    assert again.content == first.content
