"""A campaign in its sixth month: importing a vault, searching, and reading and renaming a page."""

import re
from collections.abc import Callable
from functools import partial
from statistics import median
from urllib.parse import urlencode

from django.core.files.base import ContentFile
from uvloop import run

from journal.models import Page
from talishar_site.benchmark import lore, seeding, servers
from talishar_site.benchmark.browser import Browser, Failure, Fetched, multipart
from talishar_site.benchmark.group import Group
from talishar_site.benchmark.noise import renaming_form
from talishar_site.benchmark.plan import Figures, Plan
from talishar_site.benchmark.rolls import play_out
from talishar_site.benchmark.seeding import Seeded
from talishar_site.benchmark.years import watching

QUERIES = {
    "name": lore.HUB,
    "common": lore.WORDS[0],
    "rare": lore.WORDS[500],
    "two": f"{lore.WORDS[1]} {lore.WORDS[30]}",
    "begun": lore.WORDS[0][:2],
    "fight": "goblin",
    "typo": lore.HUB.replace("rr", "r"),
    "nothing": "basilisk",
}
UPLOAD = re.compile(r'name="upload" value="(\w+)"')


def notebook(plan: Plan) -> Figures:
    played, small, large = plan.seed(3)
    figures: Figures = {}
    for table, share in ((small, 10), (large, 1)):
        figures |= _import(plan, table, plan.pages // share, plan.pictures // share)
    figures["vault_s"] = figures.pop(f"vault_{plan.pages}_s")
    with servers.talishar() as server:
        run(play_out(Group(server, played)))
        plan.say(f"Writing {plan.lengths[-1]:,} entries")
        group = Group(server, lore.talk_and_fight(played, large, plan.lengths[-1]))
        seeding.settle()
        plan.say("Searching, reading and renaming")
        found = {name: _find_ms(plan, group, query) for name, query in QUERIES.items()}
        figures["find_ms"] = max(found.values())
        figures |= {f"find_{name}_ms": ms for name, ms in found.items()}
        return figures | _ratios(plan, Group(server, small), group)


def _import(plan: Plan, table: Seeded, pages: int, pictures: int) -> Figures:
    """Its preview and then its import, on a new server. Half of the pages are then revealed."""
    plan.say(f"Importing {pages:,} pages and {pictures} pictures")
    file = ContentFile(lore.vault(pages, pictures), "vault.zip")
    with servers.talishar() as server:
        rm = Group(server, table).rm
        url = rm.url("journal-import")
        preview, first_peak = watching(server, partial(_post, rm, url, file=file))
        [upload] = UPLOAD.findall(preview.body.decode())
        done, peak = watching(server, partial(_post, rm, url, upload=upload))
        if f"{pages} new page" not in done.body.decode().replace(",", ""):
            raise Failure("The vault was not imported whole.")
        _post(rm, rm.url("folder-reveal"), folder=lore.KNOWN)
    seconds, megabytes = preview.seconds + done.seconds, max(first_peak, peak) / 1000
    return {f"vault_{pages}_s": seconds, f"vault_{pages}_mb": megabytes}


def _find_ms(plan: Plan, group: Group, query: str) -> float:
    """The median, for the RM or for a player, whichever waits longer."""

    def seconds(screen: Browser) -> float:
        found = screen.fetch(f"{screen.url('search')}?{urlencode({'q': query})}")
        if (b"<mark>" in found.body) == (query == QUERIES["nothing"]):
            raise Failure(f"A search for “{query}” went wrong.")
        return found.seconds

    repeats = range(max(1, plan.repeats // 4))
    return 1000 * max(median(seconds(each) for _ in repeats) for each in (group.rm, group.player))


def _ratios(plan: Plan, small: Group, large: Group) -> Figures:
    """Times in the large journal divided by those in the small, measured alternately."""

    def key(group: Group, title: str) -> str:
        return Page.objects.get(campaign=group.table.campaign_id, title=title).key

    def ratio(request: Callable[[Group, int], Fetched]) -> float:
        turns = [[request(g, n).seconds for g in (small, large)] for n in range(plan.repeats)]
        return median(long for _, long in turns) / median(short for short, _ in turns)

    def read(keys: dict[Group, str], group: Group, number: int) -> Fetched:
        return group.player.fetch(group.player.url("page", keys[group]))

    def rename(group: Group, number: int) -> Fetched:
        form = renaming_form(group.rm, hubs[group], f"Town {number}")
        return group.rm.fetch(group.rm.url("page-edit", hubs[group]), form)

    pages, hubs = ({g: key(g, name) for g in (small, large)} for name in (lore.title(1), lore.HUB))
    return {
        "large_vs_small_page": ratio(partial(read, pages)),
        "large_vs_small_hub": ratio(partial(read, hubs)),
        "large_vs_small_rename": ratio(rename),
    }


def _post(screen: Browser, url: str, **fields: object) -> Fetched:
    answer = screen.ask(url, multipart(**fields))
    if answer.status not in (200, 302):
        raise Failure(f"{url} answered {answer.status}.")
    return answer
