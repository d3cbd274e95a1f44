"""What the RM does to a whole folder."""

import pytest

from common import sql
from tests.counting import queries
from tests.journal.desk import Editor, links_in, write


@pytest.fixture
def places(cast):
    folders = {"Inn": "Places", "Mill": "Places/North", "Moon": "Places far"}
    return [write(cast.rm, title, folder=folder) for title, folder in folders.items()]


def folders(cast):
    return dict(cast.campaign.pages.filter(deleted=None).values_list("title", "folder"))


@pytest.mark.parametrize(
    ("path", "inn", "mill"),
    [
        ("World / Towns/", "World/Towns", "World/Towns/North"),
        ("Places/Old", "Places/Old", "Places/Old/North"),
        ("", "", "North"),
    ],
)
def test_a_folder_moves_with_what_is_in_it_and_breaks_no_link(cast, path, inn, mill):
    diary = write(cast.ana, "Diary", "[[Places/North/Mill]] [[Places/Inn]]")
    pages = [write(cast.rm, "Mill", folder="Places/North"), write(cast.rm, "Inn", folder="Places")]
    write(cast.rm, "Moon", folder="Places far")
    cast.rm.does("folder-rename", query="folder=Places", path=path)
    assert folders(cast) == {"Diary": "", "Inn": inn, "Mill": mill, "Moon": "Places far"}
    assert links_in(cast.ana, diary) == [(page.title, page.get_absolute_url()) for page in pages]


def test_a_path_that_would_be_too_long_is_refused(cast, places):
    assert "400" in cast.rm.is_refused("folder-rename", query="folder=Places", path="x" * 398)


def test_a_link_that_is_still_loose_is_read_from_its_pages_new_folder(cast):
    diary = write(cast.rm, "Diary", "[[Inn]]", folder="North")
    assert Editor(cast.rm, diary).save(folder="South")
    north, south = (write(cast.rm, "Inn", folder=folder) for folder in ("North", "South"))
    assert links_in(cast.rm, diary) == [("Inn", south.get_absolute_url())]
    assert ["Diary" in cast.rm.read("page", inn) for inn in (north, south)] == [False, True]


def test_a_deleted_folder_comes_back_at_once_without_what_went_before(cast, places):
    cast.rm.does("page-delete", write(cast.rm, "Ruin", folder="Places"))
    before = folders(cast)
    then = cast.rm.does("folder-delete", folder="Places")["HX-Redirect"]
    assert folders(cast) == {"Moon": "Places far"}
    assert b"2 pages are deleted" in cast.rm.client.get(then).content
    assert "Bring back all 2" in cast.rm.read("journal-deleted")
    cast.rm.does("page-undelete", places[1], all="yes")
    assert folders(cast) == before


def test_hiding_a_folder_leaves_players_their_own(cast, places):
    write(cast.ana, "Sketch", folder="Places")
    assert "Hide 2 pages" in cast.rm.read("folder-hide", folder="Places")
    cast.rm.does("folder-hide", folder="Places")
    public = cast.campaign.pages.filter(audience="public")
    assert [page.title for page in public] == ["Moon", "Sketch"]


@pytest.mark.parametrize("route", ["folder-delete", "folder-hide", "folder-rename"])
def test_with_no_folder_named_nothing_happens(cast, places, route):
    pages = cast.campaign.pages.values_list("folder", "audience", "deleted")
    before = list(pages)
    cast.rm.does(route, path="Elsewhere")
    assert list(pages.all()) == before


def test_moving_a_folder_takes_no_more_queries_for_more_links_that_go_by_name(cast):
    def moving(folder, count):
        titles = [f"{folder} {n}" for n in range(count)]
        write(cast.ana, f"Of {folder}", " ".join(f"[[{title}]]" for title in titles))
        for title in titles:
            write(cast.rm, title, folder=folder)
        return queries(cast.rm.does, "folder-rename", query=f"folder={folder}", path="Old")

    assert moving("Hills", 2) == moving("Towns", 6)
    assert not cast.campaign.links.filter(target="").exists()


def test_hiding_a_folder_rewrites_no_index(cast):
    for number in range(20):
        write(cast.rm, f"Room {number}", "A long hall. " * 60, folder="Barrow")
    counted = "SELECT n_tup_hot_upd FROM pg_stat_xact_user_tables WHERE relname = 'journal_page'"
    [(before,)] = sql.fetch(counted, [])
    cast.rm.does("folder-hide", query="folder=Barrow")
    assert sql.fetch(counted, []) == [(before + 20,)]
