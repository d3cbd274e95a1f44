import json
import logging
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from notices.announcing import literal
from tests.archive.files import exported
from tests.cast import text_of
from tests.journal.desk import write
from tests.notices.conftest import in_days, leaves, looks
from tests.notices.services import TOKEN, WEBHOOK

EVERYTHING = ["nights", "polls", "recaps", "turns", "rolls", "chat"]


@pytest.fixture
def posts(cast, services):
    cast.rm.does("discord", address=WEBHOOK, topics=EVERYTHING)
    return lambda: "\n".join(services.posts())


@pytest.mark.parametrize(
    ("typed", "query"),
    [
        (f" {WEBHOOK}/\n", ""),
        (f"<https://ptb.discordapp.com/api/v9/webhooks/123/{TOKEN}>", ""),
        (f"{WEBHOOK}?thread_id=45", "&thread_id=45"),
    ],
)
def test_the_test_button_posts_to_the_address_however_it_was_copied(cast, services, typed, query):
    cast.rm.does("discord", address=typed)
    assert "on its way" in text_of(cast.rm.post("discord-test"))
    [request] = services.send()
    assert request.url == f"https://discord.com/api/v10/webhooks/123/{TOKEN}?wait=true{query}"
    assert json.loads(request.body)["allowed_mentions"] == {"parse": []}
    assert "Last delivered" in cast.rm.read("discord")


def test_another_address_is_refused(cast, services):
    for typed in (services.url, WEBHOOK.replace("https", "http"), f"{WEBHOOK}/../../x"):
        told = cast.rm.is_refused("discord", address=typed)
        assert "not a webhook’s address" in told
        assert TOKEN not in told


def test_the_address_is_not_shown_logged_or_exported(cast, services, posts, caplog):
    caplog.set_level(logging.DEBUG)
    cast.rm.does("discord", topics=["chat"])
    cast.ana.does("say", text="Hello.")
    services.will_answer(500)
    assert "Hello" in posts()
    assert "posts chat to Discord" in cast.ana.read("table")
    pages = [cast.rm.read(name) for name in ("discord", "settings", "history")]
    assert TOKEN not in "".join([*pages, caplog.text, str(exported(cast.rm))])


def test_nights_polls_and_recaps_go_by_default_and_talk_does_not(cast, services, later):
    cast.rm.does("discord", address=WEBHOOK, topics=EVERYTHING[:4])
    cast.ana.does("say", text="Hello.")
    cast.ana.does("say", text="d20")
    cast.rm.does("night-poll", time1=in_days(3))
    link = f"<http://testserver{cast.rm.url('nights')}>"
    assert services.posts() == [f"1 time proposed for a game night. Say when you can play: {link}"]
    night = cast.campaign.nights.get()
    cast.rm.does("night-choose", night)
    when = f"<t:{night.date.timestamp():.0f}:F>"
    assert services.posts() == [f"Night 1 is set for {when}. {link}"]
    cast.rm.does("undo", cast.last)
    assert services.posts() == [f"Undone: Night 1 is set for {when}. {link}"]
    cast.rm.does("night-choose", night)
    services.send()
    later(days=2, hours=1)
    [reminder] = services.posts()
    assert reminder.startswith("Game night is")
    assert services.posts() == []


def test_a_long_recap_is_cut_and_linked_and_the_rm_sees_a_refusal(cast, services, posts):
    cast.rm.does("night-begin")
    night = cast.campaign.nights.get()
    services.send()
    services.will_answer(400)
    cast.rm.does("night-end", night, recap="So it went. " * 217)
    [post] = services.posts()
    assert len(post) <= 2000
    assert post.endswith(f"…\n<http://testserver{night.get_absolute_url()}>")
    assert "Posting to Discord has had trouble" in cast.rm.client.get("/").text
    assert "would not take the last message" in cast.rm.read("discord")


def test_it_gets_only_what_every_player_may_see(cast, posts):
    rm = cast.rm
    rm.does("night-begin")
    page = write(rm, "Zplot", "Zbody")
    rm.does("page-show", page)
    cast.campaign.pages.update(audience="secret")
    rm.does("say", text="Zwhisper", to=cast.ana.member.key)
    rm.does("say", text="d20 + 777", to="secret")
    rm.does("say", text="Zslip")
    rm.does("withdraw", cast.last)
    rm.does("say", text="d20 + 777")
    rm.does("undo", cast.last)
    rm.does("say", text="Zfirst")
    rm.does("message-edit", cast.last, text="As corrected")
    rm.does("say", text="d2 + 40")
    recap = "They *won*. %%Zaside%%\n\n![[Zplot|a map]]\n\n## Shown\n- [[Zplot]]"
    rm.does("night-end", cast.campaign.nights.get(), recap=recap)
    said = posts()
    assert "**Rae**: As corrected" in said
    assert re.search(r"Rae.*: 4[12]", said)
    assert "They won." in said
    assert not re.findall(r"Z[a-z]{4,}\b(?<!Zplot)|777|• Zplot", re.sub("<http.*>", "", said))


def test_a_turn_is_posted_for_a_player_who_is_away_and_has_not_seen_it(skirmish, posts, later):
    assert posts().startswith("Brann (Ana), it is your turn.")
    looks(skirmish.ben)
    for character in (skirmish.fighter, *skirmish.goblins):
        skirmish.rm.does("end-turn", character)
    assert posts() == ""
    later(minutes=2)
    assert posts().startswith("Ilva (Ben), it is your turn.")
    skirmish.rm.does("call", track="perception", who=skirmish.fighter.key)
    leaves(skirmish.ana)
    assert posts() == ""


def test_a_backlog_goes_in_order_in_posts_that_fit(cast, services, posts):
    for number in range(5):
        cast.ana.does("say", text=f"line{number} " + "*\N{DRAGON}" * (900 if number == 2 else 200))
    sent = [post for _ in range(6) for post in services.posts()]
    assert max(len(post.encode("utf-16-le")) // 2 for post in sent) <= 2000
    assert re.findall(r"line(\d)", "".join(sent)) == list("01234")
    assert len(sent) < 5


@settings(derandomize=True, max_examples=200)
@given(st.lists(st.sampled_from([*"\\*_~`|<>[]()#@:-+.1 \na", "@everyone", "https://a.b"])))
def test_typed_text_has_no_mark_that_discord_would_act_on(pieces):
    text = "".join(pieces)
    sent = literal(text)
    shown = re.sub(r"\\([^a-z0-9\s])", r"\1", sent).replace("\N{ZERO WIDTH SPACE}", "")
    assert shown.split() == text.split()
    live = re.sub(r"\\.", "x", sent)
    assert not re.search(r"[*_~`|<>\[\]]|://|:\w+:|^ *(#|[-+] |\d+\. )", live, re.MULTILINE)
    assert "@everyone" not in sent


def test_it_stops_when_whoever_set_it_up_no_longer_runs_the_campaign(cast, posts):
    cast.rm.does("member-role", cast.ana.member, role="rm")
    cast.ana.does("member-remove", cast.rm.member)
    cast.ana.does("say", text="Now that she has gone.")
    assert posts() == ""
    assert "Rae set it up" in cast.ana.read("discord")


def test_withdrawn_words_are_taken_out_of_the_channel(cast, services, posts, faces):
    faces(13)
    cast.ana.does("say", text="Zpoison [[d20]]")
    roll = cast.last
    cast.ben.does("say", text="Cheers.")
    assert "Zpoison" in posts()
    cast.ana.does("say", text="Zoops")
    slip = cast.last
    assert "Zoops" in posts()
    cast.ana.does("withdraw", roll)
    cast.ana.does("message-edit", slip, text="/w gm Zoops")
    edit, deletion = services.send()
    hook = f"https://discord.com/api/v10/webhooks/123/{TOKEN}"
    assert (edit.method, edit.url) == ("PATCH", f"{hook}/messages/1?wait=true")
    assert json.loads(edit.body)["content"] == "Ana rolls 1d20: 13\n**Ben**: Cheers."
    assert (deletion.method, deletion.url) == ("DELETE", f"{hook}/messages/2?wait=true")
    assert services.send() == []


def test_a_post_that_was_deleted_on_discord_does_not_stop_the_channel(cast, services, posts):
    cast.ana.does("say", text="Zoops")
    assert "Zoops" in posts()
    cast.ana.does("withdraw", cast.last)
    cast.ana.does("say", text="Onward.")
    services.will_answer(404)
    assert [request.method for request in services.send()] == ["DELETE", "POST"]


def test_without_chat_a_roll_goes_without_its_sentence(cast, services, faces):
    cast.rm.does("discord", address=WEBHOOK, topics=["rolls"])
    faces(13)
    cast.ana.does("say", text="Zpoison [[d20]]")
    assert services.posts() == ["Ana rolls 1d20: 13"]
