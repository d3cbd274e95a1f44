"""What shared code expects of every game. Nothing here knows more of one than its `Game` tells."""

import ast
import re
from contextlib import contextmanager, nullcontext
from copy import deepcopy
from importlib import import_module, reload
from pathlib import Path
from unittest.mock import patch

import pytest
from django.conf import settings
from django.db import transaction
from django.template.loader import get_template
from django.test import modify_settings
from django.urls import clear_url_caches, reverse

from accounts.models import User
from campaigns.commands import Command, game_of
from campaigns.game import CREATURE, GAMES, register
from common import jinja
from rules.dice import Dice
from samples.making import make_sample
from talishar_site.benchmark.sweep import finding
from talishar_site.benchmark.sweep.forms import Filled
from tests.archive.files import exported, imported, open_every_page
from tests.cast import Cast, Person
from tests.packs import carrying as packs
from tests.play.games import routes_of
from transfer.packs.models import Delivery

ROUTES = ("create", "paper", "draft", "attack", "wound")
TEMPLATES, PANELS = ("create", "paper", "strike", "reference"), ("sheet", "tools")


def load_urls():
    reload(import_module(settings.ROOT_URLCONF))
    clear_url_caches()


@contextmanager
def installed(app):
    """As if its folder were in games/."""
    try:
        with patch.dict(GAMES), modify_settings(INSTALLED_APPS={"append": app}):
            register(import_module(f"{app}.game").GAME)  # Only a first import would do it unasked.
            load_urls()
            yield
    finally:
        load_urls()


@pytest.fixture(scope="module", params=[*GAMES, "tiny"])
def game(request):
    with installed("tests.games.tiny") if request.param == "tiny" else nullcontext():
        yield GAMES[request.param]


class Sampled(Cast):
    """A game's sample campaign. Ana has the first of the party, who is the `hero`."""

    def __init__(self, game):
        rm, *players = map(User.objects.create_user, ("Rae", "Ana", "Ben", "Cy", "Di"))
        self.slug = game.system.slug
        members = make_sample(self.slug, rm, players).members
        self.rm, self.ana, self.ben = (Person(members.get(user=u)) for u in (rm, *players[:2]))
        self.hero = self.campaign.characters.party().get(player=self.ana.member)

    def fills(self, person, /, *route, **typed):
        """Send a form as it opens, but for what is `typed`. The RM overrules any objection."""
        person.does(*route, **Filled(person.get(*route).text).values | typed | {"overrule": ""})

    def items(self, kind):
        return self.campaign.items.filter(kind=kind).order_by("name")

    def state(self):
        campaign = self.campaign
        tables = (campaign.characters, campaign.encounters, campaign.calls)
        rows = {row.key: row.state() for rows in tables for row in rows.filter(void=False)}
        return rows | {"campaign": campaign.state()}


@pytest.fixture(scope="module")
def played(game, django_db_setup, django_db_blocker):
    with django_db_blocker.unblock(), transaction.atomic():
        yield Sampled(game)
        transaction.set_rollback(True)


@pytest.fixture
def sample(played, db, monkeypatch):
    """It is played once, and each test's changes are rolled back."""
    monkeypatch.setattr("campaigns.commands.Dice", lambda: Dice(1))
    return deepcopy(played)


def packages_of(game):
    return {module.rpartition(".")[0] for module in (game.urls, game.system.sheet.__module__)}


def imports_in(package):
    for file in Path(import_module(package).__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                base = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                yield from (base + alias.name for alias in node.names)


def test_it_uses_nothing_of_another_game(game, db):
    others = [other for other in GAMES.values() if other is not game]
    theirs = tuple(f"{package}." for other in others for package in packages_of(other))
    names = {name for package in packages_of(game) for name in imports_in(package)}
    assert "campaigns.game.register" in names
    assert [name for name in names if f"{name}.".startswith(theirs)] == []

    slugs = "|".join(other.system.slug for other in others)
    folder = Path(get_template(f"games/{game.system.slug}/paper.html").origin.name).parent
    for file in folder.rglob("*.*"):
        assert not re.search(rf"games/({slugs})/|['\"]({slugs})-", file.read_text()), file


def test_its_commands_are_tagged_with_its_slug(game, db):
    import_module(game.urls)
    package = game.urls.removesuffix("urls")
    own = [kind for kind in finding.leaves(Command) if kind.__module__.startswith(package)]
    assert {game_of(kind) for kind in own} == {game.system.slug}


def test_it_has_the_routes_and_templates_that_shared_pages_name(game, db):
    slug = game.system.slug
    assert {name for name, _ in routes_of(slug)} >= {f"{slug}-{route}" for route in ROUTES}
    for name in TEMPLATES:
        get_template(f"games/{slug}/{name}.html")
    for name in PANELS:
        jinja.environment().get_template(f"games/{slug}/{name}.jinja")


def test_anyone_may_read_its_rules(game, client, db):
    url = reverse("reference", args=[game.system.slug])
    assert url in client.get(reverse("rules")).text
    assert f"How to play {game.system.name}" in client.get(url).text


def test_its_sample_has_a_party_amid_a_fight(game, sample):
    assert (sample.campaign.name, sample.campaign.game) == (game.sample.name, game.system.slug)
    assert sample.campaign.characters.party().count() == 4
    assert sample.fight.fight.round
    for person in (sample.rm, sample.ana):
        assert 'class="die' in person.read("table")
        assert sample.hero.name in person.read("sheet", sample.hero)
    assert sample.ben.get("sheet", sample.hero).status_code in (403, 404)


def test_other_games_routes_are_not_there(sample):
    others = [route for other in GAMES if other != sample.slug for route in routes_of(other)]
    before = sample.state()
    assert len(others) > 25
    for name, parameters in others:
        arguments = [sample.hero, "race"][: len(parameters) - 1]
        assert sample.rm.get(name, *arguments).status_code == 404, name
        assert sample.rm.post(name, *arguments).status_code == 404, name
    assert sample.state() == before


def test_every_list_of_the_catalogue_is_stocked_and_opens(game, sample):
    assert game.kind(CREATURE)
    for kind in game.kinds:
        item = sample.items(kind.slug).first()
        if item is None and kind.slug == "ability":  # Starter creatures have their own.
            continue
        assert item.name in sample.rm.read("catalogue", kind.slug)
        assert item.name in sample.rm.read("item-edit", kind.slug, item)


def test_every_section_of_the_sheet_opens(game, sample):
    for section in game.sections:
        held = getattr(sample.hero.sheet, section.field)
        item = next(iter(held), "") if isinstance(held, dict) else ""
        assert "Save" in sample.rm.read("sheet-edit", sample.hero, section.field, item=item)
        assert not section.kind or game.kind(section.kind)


def test_a_character_is_begun_or_typed_in_from_paper(sample):
    sample.fills(sample.ana, f"{sample.slug}-create", name="Wren")
    draft = sample.ana.client.get(sample.named("Wren").get_absolute_url(), follow=True)
    assert f"/{sample.slug}/" in draft.redirect_chain[0][0]
    assert "Wren" in draft.text

    sample.fills(sample.rm, f"{sample.slug}-paper", name="Tam", other_gear="A bent spoon")
    assert "A bent spoon" in sample.rm.read("sheet", sample.named("Tam"))


def test_every_starter_creature_has_a_sheet_and_can_attack(sample):
    for item in sample.items(CREATURE):
        sample.rm.does("fight-add", sample.fight, creature=item.name.lower())
        creature = sample.campaign.characters.latest("id")
        assert item.name in sample.rm.read("sheet", creature)
        assert "%" in sample.rm.read(f"{sample.slug}-attack", creature)


def test_what_every_game_can_do_is_undone_exactly(game, sample):
    rm, hero, slug = sample.rm, sample.hero, sample.slug
    section = next(s for s in game.sections if s.kind and game.kind(s.kind).givable)
    held = {thing.name for thing in getattr(hero.sheet, section.field).values()}
    thing = sample.items(section.kind).exclude(name__in=held).first()
    steps = [
        lambda: sample.fills(rm, "sheet-add", hero, section.field, item=thing.name.lower()),
        lambda: sample.fills(rm, "call", who=hero.key),
        lambda: sample.ana.does("call-answer", hero.campaign.calls.waiting().latest("id")),
        lambda: sample.fills(rm, f"{slug}-attack", hero),
        lambda: sample.fills(rm, f"{slug}-wound", hero),
        lambda: rm.does("round-new"),
        lambda: rm.does("fight-end", sample.fight, blows="drop", effects="end"),
        lambda: rm.does("clock", amount=30),
    ]
    done = []
    for step in steps:
        before = sample.state()
        step()
        assert sample.state() != before
        done.append((sample.last, before))
    for entry, before in reversed(done):
        rm.does("undo", entry)
        assert sample.state() == before


@pytest.mark.slow
def test_its_sample_goes_out_and_comes_back_whole(sample):
    first = exported(sample.rm)
    rm = imported(sample.rm, first)
    assert exported(rm) == first
    open_every_page(rm, sample.ana.member.user)


@pytest.mark.drill
def test_its_sample_is_packed_imported_whole_and_taken_back(sample):
    other = packs.elsewhere(sample.rm, sample.slug, only_essentials=True)
    file = packs.packed(sample.rm, "all")
    packs.bring(other, file)
    assert "It has nothing that this campaign lacks" in packs.previewed(other, file).text
    there = packs.campaign_of(other)
    assert there.pages.count() == sample.campaign.pages.filter(author__is_rm=True).count()
    for scene in there.scenes.all():
        other.read("scene", scene)
    other.does("pack-take-back", Delivery.objects.get(campaign=there))
    assert not (there.pages.exists())
    assert not (there.encounters.plans().exists())
