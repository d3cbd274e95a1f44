"""Someone with no rulebook can follow the cards, and call for a roll."""

import re

import pytest
from django.test import Client
from django.urls import reverse

from campaigns.game import GAMES
from campaigns.glossary import explained, terms_of
from rules.dice import Dice
from tests.cast import text_of
from tests.play.games import CASTS


def verdict_classes(person, entry):
    return set(re.search(r'class="verdict ([^"]*)"', person.read("entry", entry))[1].split())


def test_a_foes_success_is_bad_news_and_a_blow_on_a_friend_is_neither(skirmish, monkeypatch):
    monkeypatch.setattr("campaigns.commands.Dice", lambda: Dice(1))
    cast, (goblin, _) = skirmish, skirmish.goblins

    def strike(who, target):
        cast.rm.does("talishar-attack", who, action="unarmed", targets=target.key, overrule="")
        return verdict_classes(cast.ana, cast.last) - {"good", "mixed", "bad"}

    assert strike(cast.fighter, goblin) == set()
    assert strike(goblin, cast.fighter) == {"foes"}
    assert strike(cast.mage, cast.fighter) == {"neither"}


def test_a_foes_death_is_marked_as_the_foes(skirmish):
    skirmish.rm.does("talishar-wound", skirmish.goblins[0], where="physical", amount=50)
    assert 'class="line death foes"' in skirmish.ana.read("table")


@pytest.mark.parametrize("game", CASTS)
def test_each_term_has_a_page_that_anyone_can_read(db, game):
    assert terms_of(game)
    for slug, term in terms_of(game).items():
        page = text_of(Client().get(reverse("terms", args=[game]), {"of": slug}))
        assert f"<h1>{term.name}</h1>" in page
        assert f"<p>{term.meaning}</p>" in page


def test_a_term_is_linked_once_and_the_rest_stays_text():
    linked = explained("<b>XP</b> & more XP, not EXPERT", "talishar")
    link = '<a class="term" href="/rules/talishar/terms/?of=xp" data-dialog>XP</a>'
    assert linked == f"&lt;b&gt;{link}&lt;/b&gt; &amp; more XP, not EXPERT"


def test_a_card_links_its_terms(cast):
    cast.ana.does("talishar-check", cast.fighter, track="skill:climbing")
    assert '?of=challenge-number" data-dialog>needing 4</a>' in cast.ben.get("table").text


@pytest.mark.parametrize("game", CASTS)
def test_a_call_says_why_and_each_harder_word_has_a_lower_chance(db, game):
    cast = CASTS[game]()
    shown = re.findall(r'id="chance-\w+">\D*([\d.]+)%', cast.rm.read("call"))
    chances = list(map(float, shown))
    assert len(chances) == 5
    assert chances == sorted(chances, reverse=True)
    assert chances[0] > chances[-1] + 30

    hero = cast.ana.member.characters.get()
    form = GAMES[game].call_form
    subject = cast.rm.get("call").context["form"][form.subject].value()
    cast.rm.does("call", **{form.subject: subject}, who=hero.key, why="To dodge <it>")
    call = cast.campaign.calls.get()
    assert "<i>To dodge &lt;it&gt;</i>" in cast.ana.get("table").text
    cast.ana.does("call-answer", call)
    assert "To dodge <it>" in cast.ben.read("entry", cast.last)


@pytest.mark.parametrize(("exact", "title"), [("", "(Hard)"), ("7", "at task level 7")])
def test_an_exact_number_counts_before_a_word(cast, exact, title):
    cast.rm.does("call", track="physical", degree="hard", task=exact, who=cast.fighter.key)
    assert f"Physical {title} from" in cast.last.report.title
