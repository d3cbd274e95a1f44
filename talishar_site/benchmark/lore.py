"""Made-up writing to search: a few of its words are everywhere and most are rare, as in prose."""

from io import BytesIO
from itertools import accumulate, product
from random import Random
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

import pyvips

from campaigns.commands import execute
from campaigns.log.events import EntryKind
from campaigns.models import Campaign, Entry, Member
from campaigns.viewer import Viewer
from play.chat.talk import Say
from talishar_site.benchmark import seeding
from talishar_site.benchmark.seeding import Seeded
from transfer.shared.text import Text

_SYLLABLES = ["".join(each) for each in product("bdfghklmnprstv", "aeiou")]
# The commonest first.
WORDS = Random(0).sample(["".join(each) for each in product(_SYLLABLES, repeat=3)], 20_000)
_WEIGHTS = list(accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))

HUB = "Harrowgate"  # Every page links to it.
KNOWN, HIDDEN = "Known", "Hidden"
PARAGRAPHS, WORDS_IN_PARAGRAPH, WORDS_IN_MESSAGE = 6, 60, 12
PICTURE_SIZE = 1600, 1200
SPELLS = 10  # Of talk, each followed by nine times as much fighting.


def title(number: int) -> str:
    return f"{WORDS[-1 - number]} of {WORDS[number % 300]}".capitalize()


def vault(pages: int, pictures: int) -> bytes:
    """A zip. Each page has some 400 words, seven links, a tag and a part for the RM."""
    chance = Random(pages)
    with ZipFile(file := BytesIO(), "w", ZIP_DEFLATED) as archive:
        archive.writestr(f"{KNOWN}/{HUB}.md", _prose(chance, WORDS_IN_PARAGRAPH))
        for number in range(1, pages):
            paragraphs = [f"---\ntags: {WORDS[number % 40]}\n---\nNear [[{HUB}]]."]
            paragraphs += [
                f"{_prose(chance, WORDS_IN_PARAGRAPH)} See [[{title(chance.randrange(1, pages))}]]."
                for _ in range(PARAGRAPHS)
            ]
            paragraphs += [f"![[{number}.jpg|300]]"] * (number <= pictures)
            text = str(Text("\n\n".join(paragraphs), _prose(chance, WORDS_IN_PARAGRAPH)))
            folder = f"{KNOWN if number % 2 else HIDDEN}/{WORDS[number % 30]}"
            archive.writestr(f"{folder}/{title(number)}.md", text)
        for number in range(1, pictures + 1):
            archive.writestr(f"Pictures/{number}.jpg", _picture(number), ZIP_STORED)
    return file.getvalue()


def talk_and_fight(played: Seeded, table: Seeded, length: int) -> Seeded:
    """Fill a table's log to `length`, a tenth of it with messages that are all different."""
    chance, rm = Random(length), Member.objects.get(campaign=table.campaign_id, is_rm=True)
    [said] = execute(Viewer(rm), Say("Listen.")).entries
    table = table._replace(length=said.number)
    for spell in range(1, SPELLS + 1):
        numbers = range(table.length + 1, table.length + 1 + length // SPELLS // 10)
        messages = (_message(said, n, _prose(chance, WORDS_IN_MESSAGE)) for n in numbers)
        Entry.objects.bulk_create(messages)
        Campaign.objects.filter(pk=table.campaign_id).update(length=numbers.stop - 1)
        talked = table._replace(length=numbers.stop - 1)
        table = seeding.lengthen(played, talked, max(numbers.stop, length * spell // SPELLS))
    return table


def _message(like: Entry, number: int, text: str) -> Entry:
    return Entry(
        campaign_id=like.campaign_id,
        number=number,
        kind=EntryKind.CHAT,
        clock=like.clock,
        author_id=like.author_id,
        event=like.event,
        facts=like.facts | {"parts": [like.facts["parts"][0] | {"text": text}]},
    )


def _prose(chance: Random, length: int) -> str:
    return " ".join(chance.choices(WORDS, cum_weights=_WEIGHTS, k=length)).capitalize() + "."


def _picture(seed: int) -> bytes:
    """Blotches, which take about as long to encode as a painting does."""
    width, height = PICTURE_SIZE
    red, *others = (
        pyvips.Image.gaussnoise(width // 20, height // 20, seed=3 * seed + band)
        for band in range(3)
    )
    blotches = red.bandjoin(others).cast("uchar").copy(interpretation="srgb").resize(20)
    return bytes(blotches.write_to_buffer(".jpg"))
