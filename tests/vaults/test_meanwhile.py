"""What others do during an import is merged, or refused at once with their text kept."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from campaigns.models import Campaign
from journal.models import Page
from rules.refusal import Refusal
from tests.cast import text_of
from tests.journal.desk import Editor, picture, write
from tests.vaults.carrying import bring, zipped
from transfer.vaults import importing

FIRST = {"Town/Inn.md": "Warm.\n\nRun by [[Brann]].\n\n- [ ] Pay"}
SECOND = {"Town/Inn.md": FIRST["Town/Inn.md"].replace("Warm", "Burnt"), "Town/Well.md": "Dry."}


@pytest.fixture
def importing_with(cast, monkeypatch, tmp_path):
    """Imports the second vault, and calls a function on another connection at some point in it."""
    bring(cast.rm, zipped(FIRST))
    (file := tmp_path / "vault.zip").write_bytes(zipped(SECOND).read())

    def elsewhere(meanwhile):
        try:
            # A request that waited for the import would fail here, and not hang.
            connection.cursor().execute("SET lock_timeout = '2s'")
            meanwhile()
        finally:
            connection.close()

    def run(meanwhile, after):
        real, waiting = getattr(importing, after), [meanwhile]

        def interrupted(*args, **kwargs):
            result = real(*args, **kwargs)
            with ThreadPoolExecutor(1) as thread:
                list(thread.map(elsewhere, [waiting.pop()] if waiting else []))
            return result

        monkeypatch.setattr(importing, after, interrupted)
        return importing.import_journal(cast.rm.member.pk, file)

    return run


def test_an_edit_made_while_the_vault_is_read_is_merged(transactional_db, cast, importing_with):
    editor = Editor(cast.rm, Page.objects.get())
    importing_with(
        lambda: editor.save(title="Eel", body=f"{editor.text()} twice"), after="ImportPlan"
    )
    assert Page.objects.get(title="Eel").body == f"{SECOND['Town/Inn.md']} twice"


def test_a_campaign_deleted_while_the_vault_is_read(transactional_db, cast, importing_with):
    with pytest.raises(Refusal, match="has been deleted"):
        importing_with(
            lambda: cast.rm.does("campaign-delete", name="The Salt Road"), after="ImportPlan"
        )


def test_while_it_writes_the_journal_says_wait_and_play_goes_on(
    transactional_db, cast, importing_with
):
    rm, inn, binned = cast.rm, Page.objects.get(), write(cast.rm, "Scrap")
    rm.does("page-delete", binned)
    editor = Editor(rm, inn)

    def meanwhile():
        assert not editor.save(body=f"{editor.text()} twice")
        assert "Wait a moment" in editor.html
        for response in (
            rm.post("page-new", title="New", kind="note", state="open", audience="secret"),
            rm.post("page-tick", inn, part="body", number=0, words="Pay", done="on"),
            rm.post("page-restore", inn, inn.revisions.get()),
            *(rm.post(f"page-{verb}", inn) for verb in ("delete", "pin", "show")),
            rm.post("page-undelete", binned),
            *(
                rm.post(f"folder-{verb}", query="folder=Town", path="City")
                for verb in ("reveal", "hide", "rename", "delete")
            ),
            rm.post("image-new", picture=picture()),
            rm.post("sheet-name", cast.fighter, name="Bran"),
            rm.post("campaign-delete", name="The Salt Road"),
        ):
            assert "Wait a moment" in text_of(response), response.request["PATH_INFO"]
        cast.ana.does("say", text="d20")

    importing_with(meanwhile, after="_write")
    assert Campaign.objects.exists()
    assert editor.save()
    assert inn.body == f"{SECOND['Town/Inn.md']} twice"
