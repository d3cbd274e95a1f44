"""No save and no deletion loses a page's text."""

from datetime import timedelta

from django.utils import timezone

from journal.models import Page
from tests.cast import text_of
from tests.journal.desk import Editor, links_in, write

MARKER = "Xyzzy"


def test_what_was_saved_over_is_compared_and_restored(cast):
    page = write(cast.ana, "Inn", "It has two beds.", shared="on")
    assert Editor(cast.ben, page).save(body="It has nine beds.")
    bens = page.revisions.first()
    assert Editor(cast.ana, page).save(title="Tavern", body="Shut.")
    compared = cast.ana.read("page-revision", page, bens)
    assert "<del>It has <b>two</b> beds.</del> <ins>It has <b>nine</b> beds.</ins>" in compared
    assert "<h2>Ben" in compared
    cast.ana.does("page-restore", page, bens)
    page.refresh_from_db()
    assert (page.title, page.body, page.revisions.count()) == ("Inn", "It has nine beds.", 4)


def test_a_player_sees_no_draft_from_before_it_was_revealed_and_no_secret_edit(cast):
    page = write(cast.rm, MARKER, MARKER, "secret")
    draft = page.revisions.get()
    assert Editor(cast.rm, page).save(title="Letter", body="Come at once.")
    assert cast.ana.get("page-revisions", page).status_code == 404
    assert Editor(cast.rm, page).save(secret=MARKER)
    assert Editor(cast.rm, page).save(audience="public", shared="on")
    sent = cast.ana.read("page-revisions", page)
    assert "Come at once." in sent
    assert MARKER not in sent
    assert sent.count("<b>Rae</b>") == 1
    assert cast.ana.post("page-restore", page, draft).status_code == 404
    assert "shows its text to every player" in cast.rm.read("page-revision", page, draft)


def test_a_players_restore_leaves_what_is_the_rms(cast):
    page = write(cast.rm, "Inn", "One %%old%%", secret="Old", shared="on")
    first = page.revisions.get()
    assert Editor(cast.rm, page).save(body="Two %%new%%", secret="New")
    cast.ana.does("page-restore", page, first)
    page.refresh_from_db()
    assert (page.body, page.secret) == ("One %%new%%", "New")


def test_a_restored_link_leads_where_it_did(cast):
    town, page = write(cast.rm, "Town"), write(cast.rm, "Diary", "[[Town]]")
    first = page.revisions.get()
    assert Editor(cast.rm, town).save(title="Harrowgate")
    write(cast.rm, "Town")
    assert Editor(cast.rm, page).save(body="Another [[Town]]")
    cast.rm.does("page-restore", page, first)
    assert links_in(cast.rm, page) == [("Town", town.get_absolute_url())]


def test_a_deletion_is_undone_on_the_spot_or_for_thirty_days(cast):
    page, old = write(cast.ana, "Diary", "Dear diary"), write(cast.ana, "Old")
    cast.ana.does("page-delete", old)
    Page.objects.filter(pk=old.pk).update(deleted=timezone.now() - timedelta(days=31))
    after = cast.ana.does("page-delete", page)["HX-Redirect"]
    assert "“Diary” is deleted" in text_of(cast.ana.client.get(after))
    assert "Diary" not in text_of(cast.ben.client.get(after)) + cast.ben.read("journal-deleted")
    assert cast.ben.post("page-undelete", page).status_code == 404
    cast.ana.does("page-undelete", page)
    assert "Dear diary" in cast.ben.read("page", page)
    assert list(Page.objects.all()) == [page]


def test_a_reader_sees_the_page_though_only_quiet_revisions_are_left(cast, monkeypatch):
    monkeypatch.setattr("journal.revisions.MOST_KEPT", 1)
    page = write(cast.rm, "Town", "Quiet streets", audience="public")
    assert Editor(cast.rm, page).save(secret="A cult")
    read = cast.ana.read("page-revisions", page)
    assert "Quiet streets" in read
    assert "A cult" not in read
