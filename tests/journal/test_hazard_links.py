"""Links to hazards and creatures, which are secret and may be renamed."""

import pytest

from characters import catalogue
from tests.journal.desk import write

pytestmark = pytest.mark.django_db

WARNING = "Players read the name of something secret"


@pytest.fixture
def pit(cast):
    hazard = catalogue.list_of(cast.campaign, "hazard").record(name="Corpse pit")
    (item := catalogue.item_for(cast.campaign, hazard)).save()
    return item


def test_a_button_and_an_embed_have_its_present_name(cast, pit):
    page = write(cast.rm, "Yard", "Mind the [[Corpse pit]].\n\n![[Corpse pit]]", "secret")
    pit.name, pit.data = "Bone well", pit.data | {"name": "Bone well"}
    pit.save()
    at_the_table = cast.rm.read("page-beside", page)
    assert "Bone well</a>." in at_the_table
    assert '<article class="stat-block" aria-label="Bone well">' in at_the_table


@pytest.mark.parametrize(
    ("body", "audience", "warns"),
    [
        ("Mind the [[Corpse pit]].", "public", True),
        ("Mind the [[Corpse pit]].", "secret", False),
        ("Mind the [[Corpse pit|step]].", "public", False),
        ("Mind it. %%[[Corpse pit]]%%", "public", False),
    ],
)
def test_the_rm_is_told_if_players_read_its_name(cast, pit, body, audience, warns):
    page = write(cast.rm, "Yard", body, audience)
    assert (WARNING in cast.rm.read("page", page)) is warns
    if warns:
        assert WARNING not in cast.ana.read("page", page)
