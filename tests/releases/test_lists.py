"""The spreadsheets that version 2 wrote give the things that its campaigns are upgraded to."""

import json

import pytest

from characters import catalogue
from tests.archive.files import upload
from tests.cast import Cast, Person
from tests.releases.conftest import VERSION_2
from tests.spreadsheets.test_lists import confirm, preview
from transfer.archive.importing import import_campaign

LISTS = json.loads((VERSION_2 / "lists.json").read_text())


@pytest.mark.parametrize("game", LISTS)
def test_its_lists_make_the_same_things_anew(db, game):
    cast = Cast(game)
    archive = upload((VERSION_2 / f"{game}-campaign.zip").read_bytes())
    campaign = import_campaign(archive, cast.rm.member.user)
    cast.rm = Person(campaign.members.get(user=cast.rm.member.user))

    def things(kind):
        return {i.name: catalogue.record_of(game, i) for i in campaign.items.filter(kind=kind)}

    for kind, text in LISTS[game].items():
        upgraded = things(kind)
        plan = preview(cast, text, kind).context["plan"]
        assert (plan.problems, plan.ignored, plan.changes) == ([], [], [])
        campaign.items.filter(kind=kind).delete()
        confirm(cast, preview(cast, text, kind), kind)
        assert things(kind) == upgraded
