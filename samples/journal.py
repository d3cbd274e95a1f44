"""A sample campaign's journal: what the party knows, and what the RM has ready for tonight."""

from io import BytesIO
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

from campaigns.game import GAMES, HAZARD, Sample
from campaigns.models import Audience, Member
from journal.counters import AddCounter
from journal.editing import CreatePage, Draft
from journal.images import AddPicture
from journal.models import Page, Property
from journal.pages import PinPage
from journal.properties.definitions import DefineProperty
from journal.reminders import SetReminder
from rules.clock import DAY
from rules.counters import Counter
from samples.stage import Stage

INK, PAPER, WATER, RED = "#4a3a28", "#eadcb9", "#7fa3ad", "#8c2f1b"
SKETCH_SIZE = 1500, 760

TONIGHT = """\
{errand} This page runs the night: tap its dice, checks, tables and links.

> [!quote] As they come over the rise
> The tower leans a little toward the river. High up, behind a broken shutter, a lamp is burning.

Show [[The yard]]. The door is barred, the ivy is a Climbing check, and a fall costs 1d6.{trap}

## Noises on the stair

| d6 | They hear |
| --- | --- |
| 1-2 | Wind, and a loose slate |
| 3-4 | 2d4 pigeons, leaving in a hurry |
| 5-6 | Something that rolls down to them: [[#Lost things]] |

## Lost things

| d4 | It is |
| --- | --- |
| 1 | A candle end, still soft |
| 2 | A ferry token with a hole in it |
| 3-4 | A purse of 2d6*10 coins |

## The lamp room

The [[Lantern]] hangs in the window, where [[The ferrywoman]] can see it. {truth}

{trouble} Afterwards, tick off [[Who lights the tower?]] and open a shop.

> [!tip]- If they search the bank instead
> ![[The drowned stair]]
"""


WHO_IS_WHO = """\
Who has a say on the river, and what they think of us.

```dataview
TABLE
FROM "Factions"
SORT standing DESC
```
"""


class Note(NamedTuple):
    """A page that the sample campaign and the sample adventure's pack both have."""

    path: str
    kind: Page.Kind
    body: str
    secret: str = ""


STAIR = Note(
    "Places/The drowned stair",
    Page.Kind.PLACE,
    "Steps lead down into the river, dry on one side. Someone has swept them.",
    "Show this if they search the bank below the ford.",
)


def fill(stage: Stage) -> None:
    _who_is_who(stage)
    _what_is_known(stage)
    _what_is_ready(stage)


def way_ahead(picture: str) -> Note:
    return Note(
        "Places/The way ahead",
        Page.Kind.PLACE,
        f"![A map of the road, the ford and the old tower]({picture})\n\n"
        "[[The ferrywoman]] drew this for us. Two days to the ford, and one more to the tower.\n\n"
        "> Cross before dark, and light no fire on the far bank.\n\n#river",
        "She left out [[The drowned stair]], which would save them a day.",
    )


def ferrywoman(hero: str) -> Note:
    return Note(
        "People/The ferrywoman",
        Page.Kind.PERSON,
        f"Grey, quick and hard to cheat. She seemed to know {hero} by sight. #river",
        "She is paid to report who crosses, and would like a reason to stop.",
    )


def quest(sample: Sample, hero: str, *, is_begun: bool) -> Note:
    box = "[x]" if is_begun else "[ ]"
    return Note(
        "Who lights the tower?",
        Page.Kind.QUEST,
        f"A lamp burns in the old tower, which has stood empty for years. {sample.errand}\n\n"
        f"- {box} Find someone who knows the road\n- {box} Follow [[The way ahead]]\n"
        f"- [ ] Ask [[The ferrywoman]] what she owes {hero}",
    )


def tower(sample: Sample, fight: str, hazard: str) -> Note:
    trouble = fight and f"Putting the lamp out brings trouble: [[{fight}]]."
    trap = hazard and f" Whoever forces the door meets the [[{hazard}]]."
    body = TONIGHT.format(errand=sample.errand, truth=sample.truth, trouble=trouble, trap=trap)
    return Note("Places/The old tower", Page.Kind.PLACE, body)


def _what_is_known(stage: Stage) -> None:
    first, second, *_ = stage.campaign.characters.party()
    _write(
        stage,
        "The great flood",
        Page.Kind.NOTE,
        "The river took the bridge, and the last keeper left the tower. There has been a ferry "
        "ever since. #river",
        date="Day -4100",
    )
    picture = stage.send(stage.rm, AddPicture(sketch())).value
    _write(stage, *way_ahead(str(picture)))
    _write(stage, *ferrywoman(f"[[{first.name}]]"))
    _write(stage, *quest(GAMES[stage.campaign.game].sample, f"[[{second.name}]]", is_begun=True))
    _write(
        stage,
        "Party funds",
        Page.Kind.NOTE,
        "| What | Coins |\n| --- | --: |\n| Advance | 30 |\n| Rope and oil | −6 |\n| Map | −4 |",
        author=stage.players[0],
    )


def _what_is_ready(stage: Stage) -> None:
    _write(stage, *STAIR, audience=Audience.SECRET)
    fight = stage.campaign.encounters.plans().filter(runs=0).first()
    hazard = next(iter(stage.shelves.get(HAZARD, {}).values()), None)
    names = (each.name if each else "" for each in (fight, hazard))
    note = tower(GAMES[stage.campaign.game].sample, *names)
    tonight = _write(stage, *note, audience=Audience.SECRET)
    stage.send(stage.rm, PinPage(tonight.key))
    due = stage.campaign.clock + DAY
    stage.send(stage.rm, SetReminder("Whoever tends the lamp comes back.", due, tonight.key))


def _who_is_who(stage: Stage) -> None:
    standings = ["Hostile", "Wary", "Friendly"]
    for definition in (
        DefineProperty("Leader", Property.Kind.LINK, public=True),
        DefineProperty("Standing", Property.Kind.CHOICE, standings, public=True),
        DefineProperty("Members", Property.Kind.NUMBER, public=True),
        DefineProperty("Wants"),
    ):
        stage.send(stage.rm, definition)
    _write(
        stage,
        "Factions/The ferry guild",
        Page.Kind.FACTION,
        '---\nleader: "[[The ferrywoman]]"\nstanding: Friendly\nmembers: 14\n'
        "wants: No bridge, ever\n---\nNobody crosses the river without paying them.",
    )
    wardens = _write(
        stage,
        "Factions/The toll wardens",
        Page.Kind.FACTION,
        "---\nstanding: Wary\nmembers: 40\nwants: The ford for themselves\n---\n"
        "They keep the road, and write down who uses it.",
        secret="It is they who pay [[The ferrywoman]].",
    )
    plan = Counter(name="The wardens close the ford", value=2, most=6, drawn="clock", seen_by="rm")
    stage.send(stage.rm, AddCounter(plan, wardens.key))
    _write(stage, "Who is who", Page.Kind.NOTE, WHO_IS_WHO)


def _write(
    stage: Stage,
    path: str,
    kind: Page.Kind,
    body: str,
    secret: str = "",
    *,
    audience: Audience = Audience.PUBLIC,
    author: Member | None = None,
    date: str = "",
) -> Page:
    folder, _, title = path.rpartition("/")
    draft = Draft(title, folder, kind, body=body, secret=secret, audience=audience, date=date)
    draft.shared = author is not None
    page: Page = stage.send(author or stage.rm, CreatePage(draft)).value
    return page


def sketch() -> bytes:
    sheet = Image.new("RGB", SKETCH_SIZE, PAPER)
    pen, font = ImageDraw.Draw(sheet), ImageFont.load_default(38)
    pen.line([(860, 0), (790, 170), (830, 380), (720, 560), (750, 760)], WATER, 34, "curve")
    pen.line([(190, 560), (420, 470), (640, 490), (830, 380), (1260, 230)], INK, 6, "curve")
    for x, y in ((260, 220), (370, 180), (470, 240), (1060, 590), (1170, 550), (1280, 610)):
        pen.line([(x - 55, y), (x, y - 70), (x + 55, y)], INK, 5, "curve")
    for name, x, y in (("Town", 190, 560), ("The ford", 830, 380), ("Old tower", 1260, 230)):
        pen.circle((x, y), 16, RED)
        pen.text((x + 16, y + 24), name, INK, font)
    pen.rectangle((18, 18, 1481, 741), outline=INK, width=4)
    sheet.save(file := BytesIO(), "WEBP", quality=85, method=2)
    return file.getvalue()
