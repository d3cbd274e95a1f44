"""A whisper is one with or without dice, an edit is read as sending is, and a reply goes back."""

import re
from itertools import permutations

import pytest

from accounts.models import User
from campaigns import membership
from tests.cast import PASSWORD, Person, text_of
from tests.journal.desk import Editor, write
from tests.notices.conftest import looks
from tests.notices.test_reading import waiting
from tests.play.test_role_play import MARKER, everything, newest, words


def seat(cast, name, *, rm=False):
    person = Person(membership.join(cast.campaign, User.objects.create_user(name, PASSWORD)))
    if rm:
        cast.rm.does("member-role", person.member, role="rm")
    return person


def plain(card):
    return " ".join(re.sub(r"<[^>]+>", " ", card).split())


class TestWithDice:
    @pytest.mark.parametrize(
        "typed",
        [
            "I pick his pocket [[d20]]",
            "/me picks his pocket [[d20]]",
            "/ic I pick his pocket [[d20]]",
            "d20 his pocket",
            "/r d20 # I pick @Ben's pocket",
        ],
    )
    @pytest.mark.parametrize("name", ["gm", "ben"])
    def test_it_names_its_reader_waits_and_asks_before_it_is_revealed(self, cast, name, typed):
        reader, called = (cast.rm, "the RM") if name == "gm" else (cast.ben, "Ben")
        looks(reader)
        cast.ana.does("say", text=f"/w {name} {typed}")
        card, reveal = newest(reader), cast.ana.url("reveal", cast.last)
        assert f"to {called}" in plain(card)
        assert waiting(reader) == ["Ana whispered to you"]
        assert f'data-to="{cast.ana.member.key}"' in card
        assert f'hx-post="{reveal}"' not in newest(cast.ana)
        assert "pocket" in cast.ana.read("reveal", cast.last)
        assert cast.last.kind == "dice"

    @pytest.mark.parametrize(
        ("data", "waits"),
        [
            ({"text": "I listen [[d20]]", "to": "private"}, True),
            ({"text": "I listen [[d20]]", "to": "secret"}, True),
            ({"text": "/gmroll d20 listening"}, True),
            ({"text": "/w gm d20"}, True),
            ({"text": "/gmroll d20"}, False),
        ],
    )
    def test_the_rm_is_waited_for_unless_dice_are_only_hidden(self, cast, data, waits):
        looks(cast.rm)
        cast.ana.does("say", **data)
        assert waiting(cast.rm) == ["Ana whispered to you"] * waits

    @pytest.mark.parametrize("verb", ["dice", ""])
    def test_the_roll_can_be_revealed_without_the_words(self, cast, faces, verb):
        faces(13)
        cast.ana.does("say", text=f"/w gm {MARKER} [[d20+4]]")
        cast.ana.does("reveal", whisper := cast.last, verb=verb)
        card = cast.ana.read("entry", whisper)
        assert ("Words still private" in card) == (verb == "dice")
        assert ("Since revealed" in card) == (verb != "dice")
        assert "13 + 4 = 17" in newest(cast.ben)
        assert (MARKER in everything(cast.ben)) == (verb != "dice")

    @pytest.mark.parametrize("typed", ["d20", "d20 for luck", "Like so [[d20]]"])
    def test_a_roll_can_be_a_reply(self, cast, typed):
        cast.ben.does("say", text="Show me.")
        question = cast.last
        cast.ana.does("say", text=typed, reply=question.key)
        assert cast.ben.url("message-quote", question) in newest(cast.ben)
        assert waiting(cast.ben) == ["Ana replied"]

    def test_a_label_has_mentions_and_links_as_a_sentence_does(self, cast):
        write(cast.rm, MARKER, audience="secret")
        looks(cast.ben)
        cast.rm.does("say", text=f"/r d20 [[{MARKER}|the lock]], d6 # for @Ben")
        assert words(cast.ben) == 'the lock; for <b class="said-mention">@Ben</b>'
        assert waiting(cast.ben) == ["Rae mentioned you"]
        assert MARKER not in everything(cast.ben)

    def test_successes_are_counted_in_the_sentence(self, cast, faces):
        faces(5, 6, 1)
        cast.ana.does("say", text="I get [[3d6>=5]]")
        assert words(cast.ben) == 'I get <b class="said-roll">2 successes</b>'


class TestEditing:
    @pytest.mark.parametrize(
        "typed",
        [
            "Hello %%hidden%%",
            "Hello <!-- hidden -->",
            "Hello\n/w gm hidden",
            "/wisper gm hidden",
            "/w nobody hidden",
            "/w ben Hello %%hidden%%",
            '/as "The guard" hidden',
            "!check hidden",
        ],
    )
    def test_what_cannot_be_sent_cannot_be_edited_in(self, cast, typed):
        reason = cast.ana.is_refused("say", text=typed)
        cast.ana.does("say", text="Hello")
        assert reason in cast.ana.is_refused("message-edit", cast.last, text=typed)

    @pytest.mark.parametrize("typed", ["2d6", "/r d20", "/gmroll d20 hidden", "/w gm So [[d6]]"])
    def test_dice_are_neither_rolled_nor_published(self, cast, typed):
        cast.ana.does("say", text="Hello")
        assert "Roll them" in cast.ana.is_refused("message-edit", cast.last, text=typed)

    @pytest.mark.parametrize("to", ["everyone", "ben"])
    def test_a_whisper_takes_the_earlier_words_from_the_others(self, cast, to):
        chosen = {"to": cast.ben.member.key} if to == "ben" else {}
        cast.ana.does("say", text=f"{MARKER} one", voice=cast.fighter.key, **chosen)
        message = cast.last
        cast.ana.does("message-edit", message, text=f"{MARKER} two")
        looks(cast.rm)
        cast.ana.does("message-edit", message, text=f"/w gm {MARKER} three")
        assert MARKER not in everything(cast.ben) + cast.ben.read("updates", after=message.key)
        assert "Brann, to the RM" in newest(cast.rm)
        assert words(cast.rm) == f"{MARKER} three"
        assert waiting(cast.rm) == ["Ana whispered to you"]

    def test_no_command_makes_a_whisper_public(self, cast):
        cast.rm.does("say", text=f"/w ana /as Ghost {MARKER}")
        cast.rm.does("message-edit", cast.last, text=f"/me mutters {MARKER}")
        assert words(cast.ana) == f"Ghost mutters {MARKER}"
        assert MARKER not in everything(cast.ben)

    @pytest.mark.parametrize("typed", ["/say 2d6", "/say /w is to whisper", "/say 5%% or 6%%"])
    def test_what_was_said_as_it_is_can_be_edited(self, cast, typed):
        cast.ana.does("say", text=typed)
        editor = Editor(cast.ana, cast.last, "message-edit")
        assert editor.text("text") == typed
        assert editor.save(text=f"{typed}!")
        assert words(cast.ben).startswith(f"{typed.removeprefix('/say ')}! <small")


class TestReplying:
    def test_between_any_two_it_reaches_the_other_and_no_other_player(self, cast):
        people = [cast.rm, seat(cast, "Rae2", rm=True), cast.ana, seat(cast, "Ana2")]
        for number, (author, reader) in enumerate(permutations(people, 2)):
            author.does("say", text="Psst", to=reader.member.key)
            whisper = cast.last
            for replier, other in ((reader, author), (author, reader)):
                card = replier.read("entry", whisper)
                [to] = re.findall(rf'data-reply="{whisper.key}" data-to="(\w*)"', card)
                composer = text_of(replier.get("table")) if number % 3 == 0 else None
                assert not composer or f'name="to" value="{to}"' in composer
                replier.does("say", text="Yes", to=to, reply=whisper.key)
                players = {p.member.key for p in (replier, other) if p in people[2:]}
                rms = {p.member.key for p in people[:2]}
                assert (cast.last.audience, set(cast.last.readers) - rms) == ("private", players)
                assert other.member.key in cast.last.happened.hails or replier is author

    def test_the_box_names_every_rm_who_would_read(self, cast):
        cal = seat(cast, "Cal", rm=True)
        for person, text, says in (
            (cast.ana, "/w gm Hm", "Whispers it to the RMs (Cal and Rae) alone."),
            (cast.ana, "/w ben Hm", "Whispers it to Ben and the RMs (Cal and Rae)."),
            (cast.ana, "/w rae Hm", "Whispers it to Rae and the other RM (Cal)."),
            (cast.rm, "/w ana d6", "Rolls 1d6, for Ana and the other RM (Cal)."),
            (cal, "/w rae Hm", "Whispers it to Rae."),
            (cal, "/gmroll d6", "Rolls 1d6, for the other RM (Rae) alone."),
        ):
            assert person.post("say-preview", text=text).json()["says"] == says
