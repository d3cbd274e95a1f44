"""Whatever goes into the chat box comes back as a card or as a reason."""

from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

PIECES = [*"dD%!x+-−*()#:,<>=≥ \n\x00٣²", "kh", "kl", "dl", "cs", ">=", "/r ", "<script>", "2d6"]
NUMBERS = st.sampled_from([0, 1, 2, 6, 20, 100, 101, 1000, 10**6, 10**30]).map(str)
DICE_LIKE = st.lists(st.sampled_from(PIECES) | NUMBERS, max_size=8).map("".join)
ROLLS = st.builds("{}d{}{}".format, st.integers(1, 100), st.integers(2, 20), DICE_LIKE)


@settings(
    max_examples=150,
    deadline=None,
    derandomize=True,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
@given(
    text=ROLLS | DICE_LIKE | st.text(),
    faces=st.just("") | DICE_LIKE,
    to=st.sampled_from(["", "private", "secret"]),
    once=st.just("") | st.text(min_size=20),
)
@example(text="100d2!", faces="", to="", once="\x00")
@example(text="d6", faces="9" * 1000, to="", once="")
@example(text="d" + "9" * 5000, faces="", to="", once="")
@example(text="2d6 # \x00", faces="", to="", once="")
@example(text="<script>alert(1)</script>", faces="", to="", once="")
def test_the_chat_box_gives_a_result_or_a_refusal(cast, text, faces, to, once):
    before = cast.last
    response = cast.rm.post("say", text=text, faces=faces, to=to, once=once)
    if response.status_code == 422:
        assert response.text.strip()
        assert cast.last == before
    else:
        assert response.status_code == 204
        cards = cast.rm.get("updates", after=before.key).json().get("cards", [])
        assert len(cards) == 1 or (once and not cards)
        assert not any("<script" in card["html"] for card in cards)


def test_a_form_that_is_refused_before_it_begins_is_told_why(cast):
    check = {"track": "physical", "audience": "public"}
    assert "not a face" in cast.rm.is_refused("talishar-check", cast.mage, faces="six", **check)
    assert "on the server" in cast.ben.is_refused("talishar-check", cast.mage, faces="6", **check)
    without_scripts = cast.rm.client.post(
        cast.rm.url("say"), {"to": "", "text": "d6", "faces": "six"}
    )
    assert without_scripts.status_code == 422
    assert "not a face" in without_scripts.text
    assert "d6</textarea>" in without_scripts.text
