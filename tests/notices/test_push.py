import json
import time

import pytest
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.asymmetric.utils import encode_dss_signature
from cryptography.hazmat.primitives.hashes import SHA256
from django.urls import reverse

from accounts import actions as accounts
from campaigns import membership
from samples.founding import found_campaign
from tests.cast import PASSWORD, Person, text_of
from tests.notices.conftest import in_days, leaves, looks
from tests.notices.services import Browser, decoded


@pytest.fixture
def phone(cast):
    """Ana's."""
    browser = Browser()
    browser.device = browser.subscribe(cast.ana)
    return browser


@pytest.fixture
def told(phone, services):
    return lambda: [notice["body"] for notice in phone.reads(services.send())]


def whisper(cast, text="Psst."):
    cast.rm.does("say", text=text, to=cast.ana.member.key)


def test_a_push_is_sealed_for_its_browser_and_signed_for_its_service(cast, phone, services):
    whisper(cast, "The ferryman lies.")
    [request] = services.send()
    [notice] = phone.reads([request])
    assert (notice["title"], notice["body"], notice["url"]) == (
        "The Salt Road",
        "Rae whispered to you: The ferryman lies.",
        f"{cast.ana.url('table')}#entry-{cast.last.key}",
    )
    assert request.headers["Content-Encoding"] == "aes128gcm"
    assert int(request.headers["TTL"]) >= 24 * 3600

    scheme, _, rest = request.headers["Authorization"].partition(" ")
    given = dict(part.split("=") for part in rest.split(","))
    assert (scheme, given["k"]) == ("vapid", cast.ana.client.post("/notices/key/").json()["key"])
    signed, _, signature = given["t"].rpartition(".")
    r, s = (int.from_bytes(decoded(signature)[at : at + 32]) for at in (0, 32))
    key = ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), decoded(given["k"]))
    key.verify(encode_dss_signature(r, s), signed.encode(), ec.ECDSA(SHA256()))
    claims = json.loads(decoded(signed.split(".")[1]))
    assert (claims["aud"], claims["sub"]) == ("https://fcm.googleapis.com", "https://testserver")
    assert 0 < claims["exp"] - time.time() < 24 * 3600
    assert services.send() == []


@pytest.mark.parametrize("letter", ["\N{DRAGON}", "\x01", "\N{COMBINING ACUTE ACCENT}"])
def test_the_longest_message_fits(cast, phone, services, letter):
    whisper(cast, "a" + letter * 1990)
    [request] = services.send()
    assert len(request.body) <= 4096
    assert phone.reads([request])


def test_only_the_chosen_kinds_go_to_each_device(cast, phone, services):
    laptop = Browser("updates.push.services.mozilla.com")
    laptop.subscribe(Person(cast.ana.member))
    cast.ana.client.post(reverse("device", args=[phone.device.key]), {"reasons": ["mention"]})
    whisper(cast)
    whisper(cast, "And again.")
    cast.ben.does("say", text="@Ana?")
    cast.rm.does("say", text="Not for @Ana.", to=cast.ben.member.key)
    sent = services.send()
    assert [notice["body"] for notice in phone.reads(sent)] == ["Ben mentioned you: @Ana?"]
    assert [notice["body"] for notice in laptop.reads(sent)] == [
        "Rae whispered to you: Psst.\nRae whispered to you: And again.",
        "Ben mentioned you: @Ana?",
    ]


def test_a_turn_is_told_once_and_again_in_the_next_round(skirmish, phone, services, faces):
    bens = Browser()
    bens.subscribe(skirmish.ben)
    skirmish.rm.does("say", text="Anyone?")
    assert services.send() == []  # It was Brann's turn before she asked to be told.
    for character in (skirmish.fighter, *skirmish.goblins):
        skirmish.rm.does("end-turn", character)
    [request] = services.send()
    assert bens.reads([request])[0]["body"] == "It is Ilva's turn"
    skirmish.rm.does("say", text="Still waiting.")
    assert services.send() == []
    skirmish.ben.does("end-turn", skirmish.mage)
    faces(20, 15, 10, 1)
    skirmish.rm.does("round-new")
    assert [each["body"] for each in phone.reads(services.send())] == ["It is Brann's turn"]


def test_it_is_quiet_at_the_table_and_what_was_seen_there_is_never_sent(cast, told):
    looks(cast.ana)
    cast.rm.does("call", track="perception", who=cast.fighter.key)
    whisper(cast)
    cast.rm.does("say", text="d20", to="secret")
    assert told() == []
    leaves(cast.ana)
    assert told() == []
    cast.ben.does("say", text="Where did she go?")
    assert told() == []


def test_one_screen_leaving_does_not_speak_for_another_but_a_silent_one_lapses(cast, told, later):
    looks(cast.ana, "laptop"), looks(cast.ana, "tablet"), leaves(cast.ana, "tablet")
    whisper(cast)
    assert told() == []
    later(minutes=2)
    assert told() == ["Rae whispered to you: Psst."]


@pytest.mark.parametrize("change", ["undo", "withdraw", "remove", "archive"])
def test_what_no_longer_holds_is_dropped_even_after_a_failed_try(
    cast, services, told, later, change
):
    if change == "undo":
        cast.rm.does("call", track="perception", who=cast.fighter.key)
    else:
        whisper(cast)
    services.will_answer(503)
    assert len(told()) == 1
    if change == "remove":
        cast.rm.does("member-remove", cast.ana.member)
    elif change == "archive":
        cast.rm.does("campaign-archive")
    else:
        cast.rm.does(change, cast.last)
    later(hours=1)
    assert told() == []


def test_a_campaign_that_is_joined_later_is_told_of_too(cast, told):
    rm = Person(found_campaign(cast.ben.member.user, "Another", "terrisi"))
    seat = membership.join(rm.member.campaign, cast.ana.member.user)
    rm.does("say", text="Welcome.", to=seat.key)
    assert told() == ["Ben whispered to you: Welcome."]


def test_a_night_is_told_in_the_devices_zone_and_again_the_day_before(cast, services, later):
    cast.ana.client.cookies["zone"] = "Asia/Tokyo"
    anas, bens, day = Browser(), Browser(), in_days(4)[:10]
    anas.subscribe(cast.ana), bens.subscribe(cast.ben)
    cast.rm.does("night-add", date=f"{day}T10:00")
    [notice] = anas.reads(services.send())
    assert notice["body"].startswith("Night 1 is set for")
    assert notice["body"].endswith("at 19:00 JST")
    night = cast.campaign.nights.get()
    cast.ben.post("night-answer", night, answer="no", to=int(night.date.timestamp()))
    leaves(cast.ana)
    later(seconds=night.date.timestamp() - time.time() - 25 * 3600)
    assert services.send() == []
    later(hours=2)
    [request] = services.send()
    [reminder] = anas.reads([request])
    assert reminder["body"].startswith("Game night is on")
    assert reminder["url"] == cast.ana.url("nights")
    later(hours=2)
    cast.ben.does("say", text="Have fun.")
    assert services.send() == []


def test_the_rm_is_told_when_a_poll_has_every_answer(cast, services):
    phone = Browser()
    phone.subscribe(cast.rm)
    cast.rm.does("night-poll", time1=in_days(5))
    leaves(cast.rm)
    for person in (cast.ana, cast.ben):
        assert services.send() == []
        night = cast.campaign.nights.get()
        person.post("night-answer", night, answer="yes", to=int(night.date.timestamp()))
    [notice] = phone.reads(services.send())
    assert notice["body"] == "Everyone has answered: choose a night"


def test_a_time_that_is_added_to_a_poll_is_news_and_one_taken_out_is_not(cast, told):
    cast.rm.does("night-poll", time1=in_days(5), time2=in_days(6))
    assert told() == ["Say when you can play"]
    cast.rm.does("night-call-off", cast.campaign.nights.last())
    assert told() == []
    cast.rm.does("night-poll", time1=in_days(7))
    assert told() == ["Say when you can play"]


def test_a_test_goes_even_while_they_look(cast, phone, told):
    looks(cast.ana)
    url = reverse("device-test", args=[phone.device.key])
    assert "on its way" in text_of(cast.ana.client.post(url))
    assert told() == ["Notices reach this device."]
    assert "Last delivered" in text_of(cast.ana.client.get(url))


@pytest.mark.parametrize("end", ["sign out", "password", "another account", "turn off"])
def test_notices_end_with_the_sign_in(cast, phone, told, end):
    client = cast.ana.client
    if end == "sign out":
        client.post(reverse("logout"))
    elif end == "password":
        accounts.set_password(cast.ana.member.user, "a new one entirely")
    elif end == "another account":
        del client.cookies["sessionid"]
        client.post(reverse("login"), {"username": "Ben", "password": PASSWORD})
    else:
        client.post(reverse("device", args=[phone.device.key]), {"verb": "remove"})
    whisper(cast)
    assert told() == []


@pytest.mark.parametrize(
    "changed",
    [
        {"endpoint": "http://fcm.googleapis.com/send/x"},
        {"endpoint": "https://fcm.googleapis.com:8443/send/x"},
        {"endpoint": "https://fcm.googleapis.com.invalid/x"},
        {"endpoint": "https://fcm.googleapis.com@push.invalid/x"},
        {"endpoint": "https://push.invalid/.push.apple.com"},
        {"endpoint": "https://["},
        {"p256dh": "B" * 87},
        {"auth": "short"},
    ],
    ids=str,
)
def test_a_subscription_that_no_known_service_gave_is_refused(cast, changed):
    assert Browser().offer(cast.ana, **changed).status_code == 422
    assert not cast.ana.member.user.devices.exists()


def test_each_known_service_is_accepted(cast):
    for host in ("jmt17.google.com", "web.push.apple.com", "wns2-ln2p.notify.windows.com"):
        assert Browser(host).offer(cast.ana).status_code == 204
    assert cast.ana.member.user.devices.count() == 1  # One browser's, each replacing the last.
