"""A recap's draft tells what happened, in order, as every player may know it."""

import pytest

from campaigns.commands import execute
from campaigns.viewer import Viewer
from nights import story
from nights.models import Night
from scenes.lifecycle import CreateBlankScene, EditScene
from tests.counters.test_challenges import Chase
from tests.journal.desk import Editor, write
from tests.play.games import CASTS

STEPS = "- [x] Ask the way\n- [ ] Cross the *ford*\n\n> [!secret]\n> - [ ] Betray them"


def told():
    return [line[2:] for line in story.draft(Night.objects.get()).split("\n") if line[:1] == "-"]


def send(cast, command):
    return execute(Viewer(cast.campaign.members.get(is_rm=True)), command).value


def shown_scene(cast, name):
    cast.rm.does("scene-show", scene := send(cast, CreateBlankScene(name, 4, 4)))
    return scene


def tick(person, page, number, words, **done):
    person.does("page-tick", page, part="body", number=number, words=words, **done)


def test_a_night_is_told_in_order_and_follows_undo_and_rulings(cast, faces):
    quest = write(cast.rm, "The lamp", STEPS, kind="quest", shared="on")
    cast.rm.does("night-begin")
    road = shown_scene(cast, "The road")
    chase = Chase(cast, faces)
    cast.rm.does("challenge-edit", chase.key, successes=1, failures=1)
    roll = chase.roll(False)
    tick(cast.ana, quest, 1, "Cross the ford", done="on")
    shown_scene(cast, "The yard")
    cast.rm.does("fight-new", creature="goblin", number=1, verb="start")
    cast.rm.does("talishar-wound", cast.named("Goblin"), where="physical", amount=40)
    cast.rm.does("fight-end", cast.fight)
    cast.rm.does("loot", cast.campaign.stores.get(status="loot"))
    looting = cast.last
    cast.rm.does("scene-show", road)
    assert Editor(cast.rm, quest).save(state="done")
    lost = "The chase was lost, with 0 successes and 1 failure."
    assert told()[:8] == [
        "The party came to [[scene:The road]].",
        lost,
        "A step of [[The lamp]] was done: Cross the ford",
        "The party came to [[scene:The yard]].",
        "A fight against Goblin. Fallen: Goblin.",
        "The party took 3 coins.",
        "The party went back to [[scene:The road]].",
        "The quest [[The lamp]] was completed.",
    ]
    cast.rm.does("undo", looting)
    assert "coins" not in str(told())
    cast.rm.does("overrule", roll, result=cast.fighter.key)
    cast.rm.does("challenge-put-away", chase.key)
    assert told()[1] == "The chase was won, with 1 success and 0 failures."
    assert Editor(cast.rm, Night.objects.get(), "night-end").save()
    assert road.get_absolute_url() in cast.ben.read("night", Night.objects.get())


def test_what_is_hidden_or_taken_back_is_left_out(cast):
    quests = [write(cast.rm, name, STEPS, kind="quest") for name in ("One", "Two", "Three")]
    unknown = write(cast.rm, "Four", STEPS, "secret", kind="quest")
    cast.rm.does("challenge-new", name="Last week's")
    cast.rm.does("night-begin")
    for page in (*quests[:2], unknown):
        tick(cast.rm, page, 1, "Cross the ford", done="on")
    tick(cast.rm, quests[0], 1, "Cross the ford")
    assert Editor(cast.rm, quests[1]).save(audience="secret")
    tick(cast.rm, quests[2], 2, "Betray them", done="on")
    editor = Editor(cast.rm, quests[2])
    assert editor.save(body=editor.text().replace("Ask the way", "Ask for the way"))
    send(cast, EditScene(shown_scene(cast, "The crypt").key, "The crypt", known=False))
    cast.rm.does("challenge-new", name="The tail", secret="on")
    cast.rm.does("challenge-new", name="A slip")
    cast.rm.does("undo", cast.last)
    rope = cast.campaign.items.filter(name="Rope")
    rope.update(secret=True)
    cast.rm.does("give", item=rope.get().key, to=cast.fighter.key)
    assert told() == []
    for words in ("Cross the ford", "The crypt"):
        assert words not in cast.ana.read("table") + cast.ana.read("history")


@pytest.mark.parametrize(
    ("game", "coins", "words"),
    [
        ("talishar", {"coins": 5}, "5 coins"),
        ("talislanta", {"coins": 5}, "5 coins"),
        ("terrisi", {"gold": 5}, "5 gold"),
    ],
)
def test_gifts_and_coins_are_one_haul_in_every_game(db, game, coins, words):
    cast = CASTS[game]()
    hero, gear = cast.campaign.characters.party()[0], cast.campaign.items.filter(kind="gear")
    item = gear.filter(secret=False).first()
    cast.rm.does("night-begin")
    cast.rm.does("give", item=item.key, to=hero.key)
    cast.rm.does(f"{game}-coins", who=hero.key, **coins)
    [haul] = told()
    assert haul.startswith(f"{hero.name} received {item.name}")
    assert f" and {words}" in haul
    if game == "talislanta":
        cast.rm.does("talislanta-xp", who=cast.guard.key, amount=50, reason="The road")
        cast.ana.does("talislanta-improve", cast.guard, query="skill=long blades")
        assert told()[1:] == [f"{cast.guard.name} improved Long blades."]
