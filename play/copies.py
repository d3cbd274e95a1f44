"""The copies of catalogue items that are in the stash, in loot, in fights and in called rolls."""

from collections.abc import Iterator
from typing import Any

from django.dispatch import receiver
from msgspec import structs

from campaigns.game import CREATURE, SKILL
from campaigns.log.changes import as_json
from campaigns.models import Undoable
from characters.copies import Revision
from characters.models import Character
from characters.signals import revised
from play.calls import ask_of
from play.combat.lineup import Lineup
from play.combat.numbering import rename_copies
from play.models import Encounter, Store
from rules import things


@receiver(revised)
def _revise(revision: Revision, changed: list[Undoable], **kwargs: Any) -> None:
    rows = [*_stores(revision), *_fights(revision), *_calls(revision)]
    changed.extend(row for row in rows if row.state() != row.logged)


def _stores(revision: Revision) -> Iterator[Undoable]:
    kept = (Store.Status.STASH, Store.Status.LOOT)
    for store in revision.campaign.stores.filter(void=False, status__in=kept):
        if (goods := revision.applied_to(store.goods)) != store.goods:
            store.goods = goods
            yield store


def _fights(revision: Revision) -> Iterator[Undoable]:
    campaign = revision.campaign
    encounters = list(campaign.encounters.unfinished())
    keys = {key for encounter in encounters for key in encounter.fight.order}
    characters = {row.key: row for row in campaign.characters.filter(key__in=keys).order_by()}
    for encounter in encounters:
        lineup = Lineup(encounter, characters)
        if revision.kind == CREATURE and encounter.status == Encounter.Status.PREPARED:
            rename_copies(lineup, revision.before.name, revision.after.name)
            yield encounter
        for each in lineup.characters.values():
            if each.kind == Character.Kind.CREATURE:
                if (sheet := revision.applied_to(each.sheet, creature=True)) != each.sheet:
                    each.sheet = sheet
                yield each


def _calls(revision: Revision) -> Iterator[Undoable]:
    def follow(record: Any) -> Any:
        new = revision.after.ref
        fields = structs.asdict(record).items()
        named = (
            name for name, value in fields if type(value) is things.Ref and value.key == new.key
        )
        return structs.replace(record, **dict.fromkeys(named, new))

    # An ask refers to nothing but skills.
    for call in revision.campaign.calls.waiting() if revision.kind == SKILL else ():
        if (ask := things.throughout(revision.applied_to(ask_of(call)), follow)) != ask_of(call):
            call.ask = as_json(ask)
            yield call
