"""Importing again is a merge, which undoes nobody's work and shows nothing that was hidden."""

from datetime import timedelta
from io import BytesIO, StringIO

import pytest
from django.core.management import call_command
from django.utils import timezone

from journal.models import Image, Page
from tests.cast import Person
from tests.journal.desk import Editor, links_in, picture, upload, write
from tests.vaults.carrying import bring, exported, loose, paths, previewed, zipped
from transfer.archive.exporting import export_campaign
from transfer.archive.importing import import_campaign
from transfer.shared.text import SECRET_HEADING
from transfer.vaults.models import Version

LICH = "He is the lich."
TOM = (
    f"A fisherman of the quay.\n\n{LICH}\n\nHe mends his nets at dawn.\n\nHe owes the abbot money."
)
VAULT = {
    "People/Tom.md": TOM,
    "People/Abbot.md": "The abbot keeps the bell, and distrusts [[Tom]].",
    "Places/Inn.md": "A low room full of smoke, where [[Tom]] drinks.",
    "Bell.md": "The bell is gone.\n\n- [ ] Ask at the quay\n- [ ] Drag the harbour\n\nWho pays?",
}


def page(title):
    return Page.objects.get(title=title)


def edit(person, title, /, old="", new="", **more):
    editor = Editor(person, page(title))
    assert old in editor.text()
    assert editor.save(body=editor.text().replace(old, new, 1), **more)


def changed(path, old, new, vault=VAULT):
    text = vault[path].decode() if isinstance(vault[path], bytes) else vault[path]
    assert old in text
    return vault | {path: text.replace(old, new)}


def moved(old, new, vault=VAULT):
    return {path.replace(old, new): text for path, text in vault.items()}


def clashes(cast):
    return list(Version.objects.clashes(cast.campaign))


@pytest.fixture
def cast(cast):
    """The vault has come in, and all of it but Tom has been revealed."""
    bring(cast.rm, zipped(VAULT))
    Page.objects.exclude(title="Tom").update(audience="public", shared=True)
    return cast


@pytest.fixture
def tom(cast):
    """His secret has been moved to the RM's part, and then he has been revealed too."""
    edit(cast.rm, "Tom", f"{LICH}\n\n", "", secret=LICH, audience="public")
    return page("Tom")


def test_a_file_that_came_in_before_leaves_its_page_alone(cast, tom):
    report = bring(cast.rm, zipped(VAULT | {"New.md": "Unrelated"}))
    assert "1 new page, 0 changed, 4 unchanged" in report
    assert (page("Tom").body, page("Tom").secret) == (tom.body, LICH)


def test_changes_on_both_sides_both_hold_and_are_previewed(cast, tom):
    cast.ana.does("page-tick", page("Bell"), part="body", number=0, words="Ask at the quay", done=1)
    later = changed(
        "People/Tom.md", "money", "a boat", changed("Bell.md", "Who pays?", "Tom pays.")
    )
    preview = previewed(cast.rm, zipped(later))
    assert "Players would newly read</p> <p>He owes the abbot a boat.</p>" in preview
    assert "<del>He owes the abbot <b>money.</b></del>" in preview
    bring(cast.rm, zipped(later))
    assert page("Bell").body == later["Bell.md"].replace("[ ] Ask", "[x] Ask")
    assert page("Tom").body == tom.body.replace("money", "a boat")
    assert LICH not in cast.ana.read("page", tom)


def test_one_line_can_be_rewritten_again_and_again(cast):
    for answer in ("Tom.", "Nobody.", "The abbot, who has the money."):
        bring(cast.rm, zipped(changed("Bell.md", "Who pays?", answer)))
        assert page("Bell").body.endswith(f"\n{answer}")


def test_a_line_that_the_last_import_added_can_be_corrected(cast):
    for more in (
        "The bell was cast in Dunmarow long ago",
        "The bell was cast in Dunmarow long since",
    ):
        bring(cast.rm, zipped(changed("Bell.md", "pays?", f"pays?\n\n{more}")))
        assert page("Bell").body == f"{VAULT['Bell.md']}\n\n{more}"


@pytest.mark.parametrize(
    "text",
    [
        TOM.replace(LICH, "He is the lich of old."),
        TOM.replace(f"{LICH}\n\n", "") + f"\n\n{LICH}",
        TOM + f"\n\nEveryone knows it: {LICH}",
    ],
)
def test_a_file_that_would_bring_a_hidden_line_back_is_a_clash(cast, tom, text):
    assert "1 page with a clash" in bring(cast.rm, zipped(VAULT | {"People/Tom.md": text}))
    assert page("Tom").body == tom.body


def test_marks_from_the_two_sides_cannot_cancel_out(cast):
    editor = Editor(cast.rm, page("Tom"))
    body = TOM.replace(LICH, f"%%\n{LICH}").replace("dawn.", "dawn.\n%%")
    assert editor.save(body=body, audience="public")
    bring(cast.rm, zipped(changed("People/Tom.md", "lich.\n\n", "lich.\n\n%%Xyzzy%%\n\n")))
    assert "Xyzzy" not in cast.ana.read("page", editor.page)


def test_an_export_that_has_lost_its_heading_shows_nothing(cast, tom):
    bring(cast.rm, zipped(changed("People/Tom.md", SECRET_HEADING, "## Mine", exported(cast.rm))))
    assert LICH not in cast.ana.read("page", tom)
    assert len(clashes(cast)) == 1


@pytest.mark.parametrize("edit_of_old_copy", [("gone", "gone"), ("gone", "stolen")])
def test_an_old_copy_of_the_vault_never_wins(cast, edit_of_old_copy):
    bring(cast.rm, zipped(newer := changed("Bell.md", "Who pays?", "Who pays?\n\nTen crowns.")))
    bring(cast.rm, zipped(changed("Bell.md", *edit_of_old_copy)))
    assert page("Bell").body == newer["Bell.md"]
    assert len(clashes(cast)) == len(set(edit_of_old_copy)) - 1


def test_an_older_export_merges_from_what_it_held(cast):
    older = exported(cast.rm)
    edit(cast.ana, "Bell", "Who pays?", "Who pays?\n\nAna's note")
    exported(cast.rm)
    bring(cast.rm, zipped(changed("Bell.md", "gone", "stolen", older)))
    assert page("Bell").body == VAULT["Bell.md"].replace("gone", "stolen") + "\n\nAna's note"


def test_an_export_kept_as_a_backup_does_not_confuse_the_rms_own_vault(cast):
    edit(cast.ana, "Bell", "Who pays?", "Who pays?\n\nAna's note")
    exported(cast.rm)
    bring(cast.rm, zipped(changed("Bell.md", "gone", "stolen")))
    assert page("Bell").body == VAULT["Bell.md"].replace("gone", "stolen") + "\n\nAna's note"


def test_links_that_an_export_or_the_editor_respelled_are_no_change(cast):
    key = upload(cast.rm)
    plot = write(cast.rm, "Plot", f"See ![a sketch](image:{key}) at the [[Inn]].\n\nAnd [[Inn]].")
    edit(cast.rm, "Inn", title="Tavern?")
    file = changed("Plot.md", "See", "Look at", exported(cast.rm))["Plot.md"]
    assert "1 changed" in bring(cast.rm, loose("Plot.md", file))
    plot.refresh_from_db()
    assert plot.body.startswith("Look at")
    assert plot.body.endswith("And [[Inn]].")
    assert links_in(cast.ana, plot)[-2:] == [("Inn", page("Tavern?").get_absolute_url())] * 2
    assert cast.ana.get("image", key).status_code == 200


def test_a_players_guess_at_a_pictures_name_gains_nothing_by_a_round_trip(cast):
    bring(cast.rm, picture())
    edit(cast.ana, "Bell", "Who pays?", "![[map.png]]")
    later = changed("Bell.md", "gone", "stolen", exported(cast.rm)) | {"map.png": picture().read()}
    assert "1 changed" in bring(cast.rm, zipped(later))
    assert cast.ana.get("image", Image.objects.get()).status_code == 404


def test_a_tick_survives_the_rewording_of_its_step(cast):
    cast.ana.does("page-tick", page("Bell"), part="body", number=0, words="Ask at the quay", done=1)
    bring(cast.rm, zipped(changed("Bell.md", "quay", "pier")))
    assert "- [x] Ask at the pier" in page("Bell").body


def test_a_file_that_has_gone_back_to_an_older_text_is_named(cast):
    bring(cast.rm, zipped(changed("Bell.md", "gone", "stolen")))
    assert cast.rm.url("page-revisions", page("Bell")) in previewed(cast.rm, zipped(VAULT))


def test_the_rms_heading_counts_without_its_comment(cast):
    bring(cast.rm, zipped(changed("Bell.md", "pays?", "pays?\n\n## For the RM only\nXyzzy")))
    assert (page("Bell").body, page("Bell").secret) == (VAULT["Bell.md"], "Xyzzy")


# Clashes


@pytest.fixture
def clash(cast):
    edit(cast.ana, "Bell", "Who pays?", "Ana pays.")
    later = changed("Bell.md", "gone", "stolen", changed("Bell.md", "Who pays?", "Tom pays."))
    assert "The same lines were changed" in bring(cast.rm, zipped(later))
    assert "1 page with a clash" in bring(cast.rm, zipped(later | {"New.md": ""}))
    [waiting] = clashes(cast)
    waiting.vault = later
    return waiting


def settle(cast, clash, verb, **more):
    seen = cast.rm.get("clash", clash).context["seen"]
    return cast.rm.post("clash", clash, **{"verb": verb, "seen": seen} | more)


def test_a_clash_keeps_the_page_and_is_listed_for_the_rm_alone(cast, clash):
    assert page("Bell").body == VAULT["Bell.md"].replace("Who pays?", "Ana pays.")
    for route, *args in (("journal",), ("page", page("Bell")), ("clashes",)):
        assert clash.get_absolute_url() in cast.rm.read(route, *args)
    assert "clash" not in cast.ana.read("journal") + cast.ana.read("page", page("Bell"))
    export_campaign(cast.rm.member, archive := BytesIO())
    copy = Person(import_campaign(archive, cast.rm.member.user).members.get(is_rm=True))
    assert "Tom pays." in copy.read("clash", clash).replace("<b>", "").replace("</b>", "")


@pytest.mark.parametrize(
    ("verb", "first", "last"),
    [("page", "gone", "Ana pays."), ("file", "stolen", "Tom pays."), ("merge", "lost", "Both.")],
)
def test_a_settled_clash_stays_settled_and_later_changes_merge(cast, clash, verb, first, last):
    typed = VAULT["Bell.md"].replace("gone", "lost").replace("Who pays?", "Both.")
    assert settle(cast, clash, verb, body=typed).status_code == 302
    cast.rm.does("clash", clash, verb="file")  # A second tap.
    assert "0 changed, 4 unchanged" in previewed(cast.rm, zipped(clash.vault))
    bring(cast.rm, zipped(changed("Bell.md", "harbour", "river", clash.vault)))
    wanted = VAULT["Bell.md"].replace("gone", first).replace("Who pays?", last)
    assert (page("Bell").body, clashes(cast)) == (wanted.replace("harbour", "river"), [])


def test_settling_refuses_left_marks_and_an_edit_made_meanwhile(cast, clash):
    opened = cast.rm.get("clash", clash).context
    marked = opened["merging"].initial["body"]
    assert "⟦ The file ⟧\nTom pays.\n⟦ The page ⟧\nAna pays." in marked
    assert "without the ⟦ marks ⟧" in settle(cast, clash, "merge", body=marked).text
    edit(cast.ben, "Bell", "quay", "well")
    refused = settle(cast, clash, "merge", body="Typed with care", seen=opened["seen"])
    assert "changed the page meanwhile" in refused.text
    assert "Typed with care" in refused.text
    assert "well" in page("Bell").body


def test_a_later_edit_of_the_file_takes_the_place_of_its_clash(cast, clash):
    bring(cast.rm, zipped(changed("Bell.md", "harbour", "river", clash.vault)))
    [later] = clashes(cast)
    assert "river" in later.body
    bring(cast.rm, zipped(changed("Bell.md", "Who pays?", "The king, who can afford it.")))
    _, latest = sorted(clashes(cast), key=lambda each: each.pk)
    settle(cast, latest, "page")
    assert clashes(cast) == []


# Whose file it is


@pytest.mark.parametrize("was_exported", [False, True])
@pytest.mark.parametrize("send", [loose, lambda name, text: zipped(VAULT | {name: text})])
def test_a_file_never_lands_in_a_players_page_of_its_name(cast, send, was_exported):
    theirs = write(cast.ana, "The Cult", "The cult meets at night.")
    if was_exported:
        exported(cast.rm)
    for secret in ("The cult serves the lich at night.", "The cult serves Xyzzy."):
        bring(cast.rm, send("The Cult.md", secret), replace="on")
        assert Page.objects.get(title="The Cult", audience="secret").body == secret
    theirs.refresh_from_db()
    assert theirs.body == "The cult meets at night."


@pytest.mark.parametrize("verb", ["page", "both"])
def test_another_note_put_in_an_exported_files_place_is_asked_about(cast, verb):
    theirs = write(cast.ana, "The Cult", "They meet at night.")
    vault = exported(cast.rm) | {"The Cult.md": "Xyzzy leads them.\n\nHe is old."}
    assert "may be a different note" in bring(cast.rm, zipped(vault))
    settle(cast, *clashes(cast), verb)
    assert "clash" not in previewed(cast.rm, zipped(vault))
    bring(cast.rm, zipped(changed("The Cult.md", "old.", "old.\n\nXyzzy again.", vault)))
    assert "Xyzzy" not in cast.ana.read("page", theirs)
    assert Page.objects.filter(body__endswith="Xyzzy again.").count() == (verb == "both")


@pytest.mark.parametrize(
    ("old", "new", "place"),
    [
        ("Inn", "Tavern", "Places/Tavern"),
        ("Places/Inn", "People/Inn", "People/Inn"),
        ("Places/", "Town/Houses/", "Town/Houses/Inn"),
        ("Places/", "", "/Inn"),
    ],
)
@pytest.mark.parametrize("more", ["", " It leaks."])
@pytest.mark.parametrize("is_export", [False, True])
def test_a_page_follows_its_file_with_its_readers_and_links(cast, old, new, place, more, is_export):
    inn, diary = page("Inn"), write(cast.ana, "Diary", "We slept at the [[Inn]].")
    vault = exported(cast.rm) if is_export else VAULT
    later = moved(old, new, changed("Places/Inn.md", "drinks.", f"drinks.{more}", vault))
    assert "0 new pages, 1 changed" in bring(cast.rm, zipped(later))
    inn.refresh_from_db()
    assert (f"{inn.folder}/{inn.title}", inn.body) == (place, VAULT["Places/Inn.md"] + more)
    assert links_in(cast.ana, diary) == [("Inn", inn.get_absolute_url())]
    for again in (later, vault):
        assert "0 new pages, 0 changed" in previewed(cast.rm, zipped(again))


def test_a_title_that_was_changed_here_stays(cast):
    edit(cast.rm, "Inn", title="The Eel")
    bring(cast.rm, zipped(moved("Places/Inn", "Lairs/The lich's inn")))
    assert page("The Eel").folder == "Lairs"


def test_a_new_note_that_takes_a_renamed_ones_name_is_new(cast):
    inn = page("Inn")
    bring(cast.rm, zipped(moved("Inn", "Old inn") | {"Places/Inn.md": "Xyzzy built it."}))
    assert (page("Old inn"), page("Inn").audience) == (inn, "secret")


def test_a_note_that_took_another_in_is_not_that_one_renamed(cast):
    secrets = VAULT["Places/Inn.md"] + "\n\nXyzzy owns it, and keeps the bell under the floor." * 2
    later = moved("Inn", "Secrets") | {"Places/Secrets.md": secrets + " Nobody in town knows that."}
    assert "Pages whose files have gone, which stay (1)" in bring(cast.rm, zipped(later))
    assert page("Secrets").audience == "secret"


def test_notes_from_one_template_are_not_taken_for_each_other(cast):
    form = "## What they look like\n{}\n## What they want from the party\n## What they hide\n"
    people = {f"People/{name}.md": form.format(name) for name in ("Miller", "Smith")}
    bring(cast.rm, zipped(VAULT | people))
    edit(cast.rm, "Miller", audience="public")
    del people["People/Miller.md"]
    bring(cast.rm, zipped(VAULT | people | {"People/Xyzzy.md": form.format("Tall")}))
    assert (page("Miller").audience, page("Xyzzy").audience) == ("public", "secret")


@pytest.mark.parametrize(
    "send",
    [
        lambda text: loose("Tom.md", text),
        lambda text: zipped({"Tom.md": text, "Mayor.md": "New"}),
        lambda text: zipped({"People/Tom.md": text, "People/Mayor.md": "New"}, "People.zip"),
    ],
)
def test_one_file_or_one_folder_can_be_brought(cast, tom, send):
    before, report = paths(cast.campaign), bring(cast.rm, send(TOM.replace("dawn", "dusk")))
    assert page("Tom").body == tom.body.replace("dawn", "dusk")
    assert set(paths(cast.campaign)) - {"People/Mayor"} == set(before)
    assert "Places/Inn" not in report


def test_a_loose_file_that_could_be_either_of_two_pages_is_skipped(cast):
    bring(cast.rm, zipped(VAULT | {"North/Inn.md": "Cold."}))
    assert "it could be Places/Inn or North/Inn" in previewed(cast.rm, loose("Inn.md", "Burnt."))
    bring(cast.rm, loose("Inn.md", "Cold.\nAnd damp."))
    assert Page.objects.get(folder="North").body == "Cold.\nAnd damp."


@pytest.mark.parametrize("for_good", [False, True])
def test_a_page_deleted_here_stays_deleted_unless_chosen(cast, for_good):
    cast.rm.does("page-delete", page("Inn"))
    if for_good:
        Page.objects.filter(title="Inn").update(deleted=timezone.now() - timedelta(days=31))
        cast.rm.does("page-delete", write(cast.rm, "Scrap"))
        assert not Version.objects.filter(body__contains="smoke").exists()
    later = changed("Places/Inn.md", "smoke", "song")
    assert "Pages deleted here, which stay deleted (1)" in bring(cast.rm, zipped(later))
    assert not Page.objects.existing().filter(title="Inn").exists()
    bring(cast.rm, zipped(later), bring_back="Places/Inn.md")
    inn = Page.objects.existing().get(title="Inn")
    assert (inn.body, inn.audience) == (later["Places/Inn.md"], "secret")
    assert "4 unchanged" in previewed(cast.rm, zipped(later))


def test_any_page_can_be_left_out_and_is_offered_again(cast, tmp_path):
    later = changed("Bell.md", "gone", "stolen", changed("Places/Inn.md", "low", "high"))
    later |= {"New.md": "Draft"}
    bring(cast.rm, zipped(later), leave_out=["New.md", "Bell.md"])
    assert ("high" in page("Inn").body, page("Bell").body) == (True, VAULT["Bell.md"])
    (file := tmp_path / "notes.zip").write_bytes(zipped(later).read())
    flags = ["--preview", "--leave-out", "New.md"]
    call_command("import_journal", cast.campaign.pk, file, *flags, stdout=(said := StringIO()))
    assert "Players newly read: The bell is stolen." in said.getvalue()
    assert "Would import 0 new pages, 1 changed" in said.getvalue()


def test_an_old_copy_does_not_put_a_picture_back_and_a_new_one_is_announced(cast):
    first = VAULT | {"Places/Inn.md": "![[map.png]]", "Art/map.png": picture().read()}
    second = first | {"Art/map.png": picture(colour=200).read()}
    bring(cast.rm, zipped(first))
    assert "Players can see the old one" in previewed(cast.rm, zipped(second))
    for vault in (second, first, moved("Art/", "Maps/", second)):
        bring(cast.rm, zipped(vault))
        assert Image.objects.latest("pk").key in cast.ana.read("page", page("Inn"))
    assert [image.path for image in Image.objects.order_by("pk")] == ["", "Maps/map.png"]
