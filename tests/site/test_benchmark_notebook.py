"""What the notebook's part of the benchmark measures is as large as it says."""

from collections import Counter
from io import BytesIO
from zipfile import ZipFile

from campaigns.models import Entry, Member
from talishar_site.benchmark import lore, seeding
from tests.planting import write


def test_the_vault_has_the_pages_and_pictures_asked_for():
    names = ZipFile(BytesIO(lore.vault(20, 2))).namelist()
    assert Counter(name.rpartition(".")[2] for name in set(names)) == {"md": 20, "jpg": 2}


def test_a_tenth_of_the_long_log_is_messages_that_all_differ(db):
    played, table = seeding.copies(seeding.first_table(), 2)
    with write(Member.objects.get(campaign=played.campaign_id, is_rm=True)) as action:
        action.note("round", "Again")
    lore.talk_and_fight(played, table, 1000)
    log = Entry.objects.filter(campaign=table.campaign_id)
    assert log.count() == 1000
    assert len({entry.report.parts[0].text for entry in log.filter(kind="chat")}) == 1 + 100
