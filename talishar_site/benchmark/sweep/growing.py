"""Makes a campaign large by copying its rows, since playing for years would take too long."""

from collections.abc import Iterable, Sequence
from copy import copy
from itertools import cycle, islice
from random import Random
from typing import Any, TypeVar

from django.db.models import Model

from campaigns.game import GAMES
from campaigns.models import Audience, Campaign, new_key
from characters.models import Character, Item
from journal.editing import CreatePage, Draft
from journal.markdown.references import leaf
from journal.models import Link, Page
from notices.models import Bookmark
from play.models import Encounter, Store
from rules.names import in_order
from rules.shops import Shop
from samples.stage import Stage
from scenes.models import Token
from talishar_site.benchmark import lore
from talishar_site.benchmark.sweep import long_log
from talishar_site.benchmark.sweep.furnishing import Named
from talishar_site.benchmark.sweep.sizes import Sizes

WRITTEN_PAGES = 8  # The rest are copies of these.
LINKS = 4  # In each, besides one to the hub.
VOCABULARY = 2_000
TOKENS_ON_OTHER_SCENES = 10

RowT = TypeVar("RowT", bound=Model)


def grow(stage: Stage, named: Named, sizes: Sizes) -> None:
    campaign = stage.campaign
    _catalogue(campaign, sizes)
    npc = campaign.characters.get(key=named["npc"])
    _insert(_keyed(npc, name=f"Villager {n}") for n in range(sizes.npcs))
    _shops(campaign, sizes)
    _journal(stage, campaign.pages.get(key=named["page"]), sizes)
    _scenes(campaign, sizes)
    _fights(campaign, Encounter.Status.PREPARED, sizes.prepared_fights)
    past = _fights(campaign, Encounter.Status.ENDED, sizes.past_fights)
    _nights(campaign, long_log.lengthen(stage.campaign, sizes.entries, past), sizes)
    _other_campaigns(stage, sizes)
    # Everyone has read all but the last night.
    read = stage.campaign.length - sizes.entries // sizes.nights
    for member in campaign.members.all():
        Bookmark.objects.update_or_create(member=member, defaults={"number": read})


def _catalogue(campaign: Campaign, sizes: Sizes) -> None:
    def variant(item: Item, number: int) -> Item:
        name = f"{item.name[:50]} {number}"
        data = item.data | {"name": name, "key": f"{item.thing} {number}"}
        return _keyed(item, name=name, data=data, starter=False)

    kinds = GAMES[campaign.game].kinds
    for kind in kinds:
        models = _repeated(campaign.items.filter(kind=kind.slug), sizes.items // len(kinds) + 1)
        _insert(variant(item, number) for number, item in models)


def _shops(campaign: Campaign, sizes: Sizes) -> None:
    shop = campaign.stores.get(status=Store.Status.OPEN)
    closed = {"status": Store.Status.CLOSED}
    _insert(_keyed(shop, name=f"Stall {n}", **closed) for n in range(sizes.shops))
    added = campaign.items.filter(kind__in=["weapon", "armour", "gear"], starter=False)
    wares = [f"{item.kind}:{item.thing}" for item in added.filter(secret=False)[: sizes.wares]]
    shop.goods = Shop(shop.goods.markup, {**shop.goods.stock, **dict.fromkeys(wares)})
    shop.save()


def _journal(stage: Stage, hub: Page, sizes: Sizes) -> None:
    campaign, chance = stage.campaign, Random(0)
    written = [_written(stage, chance, number) for number in range(WRITTEN_PAGES)]
    links = {page: list(campaign.links.filter(source=page.key)) for page in written}
    revisions = {page: page.revisions.get() for page in written}
    copies: dict[str, tuple[Page, Page]] = {}
    for number, model in _repeated(written, sizes.pages):
        title = lore.title(WRITTEN_PAGES + number)
        in_the_big_one = number < sizes.pages / 4
        folder = hub.folder if in_the_big_one else lore.WORDS[number % sizes.folders].title()
        page = _keyed(model, title=title, folder=folder, order=in_order(title))
        page.leaves = [leaf(title)]
        copies[page.key] = page, model
    _insert(page for page, _ in copies.values())
    _insert(_keyed(revisions[m], page=page, title=page.title) for page, m in copies.values())
    Link.objects.bulk_create(
        _copy(link, source=page.key, folder=page.folder)
        for page, model in copies.values()
        for link in links[model]
    )
    revision, reminder = hub.revisions.get(), campaign.reminders.get()
    _insert(_keyed(revision) for _ in range(sizes.revisions))
    _insert(_keyed(reminder, due=reminder.due * (2 + n)) for n in range(sizes.reminders))


def _written(stage: Stage, chance: Random, number: int) -> Page:
    """Half are hidden. The first links to a copy that is not there yet, and so goes by name."""
    names = [*stage.campaign.pages.values_list("title", flat=True)]
    linked = chance.sample(names, LINKS) + [lore.title(WRITTEN_PAGES)] * (number == 0)
    paragraphs = [f"Near [[{lore.HUB}]]. #{lore.WORDS[number]}"]
    paragraphs += (f"{_prose(chance)} See [[{name}]]." for name in linked)
    draft = Draft(lore.title(number), body="\n\n".join(paragraphs), secret=_prose(chance))
    draft.audience = Audience.PUBLIC if number % 2 else Audience.SECRET
    return Page.objects.get(pk=stage.send(stage.rm, CreatePage(draft)).value.pk)


def _prose(chance: Random) -> str:
    return " ".join(chance.choices(lore.WORDS[:VOCABULARY], k=lore.WORDS_IN_PARAGRAPH))


def _scenes(campaign: Campaign, sizes: Sizes) -> None:
    shown, chance = campaign.scenes.get(key=campaign.scene), Random(0)

    def token(**fields: Any) -> Token:
        return Token(x=chance.randrange(shown.width), y=chance.randrange(shown.height), **fields)

    npcs = campaign.characters.filter(name__startswith="Villager")
    _insert(token(scene=shown, character=npc) for npc in npcs[: sizes.tokens])
    pages = campaign.pages.listed()[: sizes.pins]
    _insert(token(scene=shown, leads_to=f"page:{page.key}") for page in pages)
    others = _insert(
        _keyed(shown, name=f"Room {n}", picture="", size=0, fights=[], known=bool(n % 2))
        for n in range(sizes.scenes)
    )
    present = [*campaign.characters.party(), *npcs[:TOKENS_ON_OTHER_SCENES]]
    _insert(token(scene=scene, character=each) for scene in others for each in present)


def _fights(campaign: Campaign, status: str, count: int) -> list[str]:
    """Each has creatures of its own."""
    model = campaign.encounters.filter(status=status).latest("pk")
    foes = list(campaign.characters.filter(key__in=model.fight.order, kind="creature"))
    fights: list[Encounter] = []
    creatures: list[Character] = []
    for number in range(count):
        twins = {foe.key: _keyed(foe) for foe in foes}
        data = _rekeyed(model.data, {key: twin.key for key, twin in twins.items()})
        fights.append(_keyed(model, name=f"{model.name} {number}", data=data))
        creatures += twins.values()
    _insert(creatures)
    return [fight.key for fight in _insert(fights)]


def _nights(campaign: Campaign, numbers: range, sizes: Sizes) -> None:
    """They divide those entries of the log among them."""
    first, each = campaign.nights.begun().get(), len(numbers) // sizes.nights
    _insert(
        _keyed(first, number=2 + n, first_entry=start, last_entry=start + each - 1)
        for n, start in enumerate(numbers[::each][: sizes.nights])
    )


def _other_campaigns(stage: Stage, sizes: Sizes) -> None:
    """Each has the same people and party, and a night ahead."""
    model = stage.campaign
    members, party = list(model.members.all()), list(model.characters.party())
    nights = list(model.nights.filter(began=None))
    for number in range(sizes.campaigns):
        campaign = Campaign.objects.create(name=f"Another road {number}", game=model.game)
        seats = _insert(_copy(member, campaign=campaign) for member in members)
        twin = {member.pk: seat for member, seat in zip(members, seats, strict=True)}
        _insert(_copy(each, campaign=campaign, player=twin[each.player_id or 0]) for each in party)
        _insert(_copy(night, campaign=campaign) for night in nights)


def _rekeyed(data: Any, keys: dict[str, str]) -> Any:
    match data:
        case dict():
            return {keys.get(key, key): _rekeyed(value, keys) for key, value in data.items()}
        case list():
            return [_rekeyed(each, keys) for each in data]
    return keys.get(data, data)


def _repeated(rows: Iterable[RowT], count: int) -> Iterable[tuple[int, RowT]]:
    return enumerate(islice(cycle(rows), count))


def _keyed(row: RowT, **fields: Any) -> RowT:
    return _copy(row, key=new_key(), **fields)


def _copy(row: RowT, **fields: Any) -> RowT:
    twin = copy(row)
    for name, value in {"pk": None, **fields}.items():
        setattr(twin, name, value)
    return twin


def _insert(rows: Iterable[RowT]) -> Sequence[RowT]:
    listed = list(rows)
    return type(listed[0])._base_manager.bulk_create(listed, 500) if listed else []
