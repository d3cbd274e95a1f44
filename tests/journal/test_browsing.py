import pytest

from tests.journal.desk import Editor, write

MARKER = "Xyzzy"


@pytest.mark.parametrize(
    ("query", "marked"),
    [
        ("widow's", "Widow"),
        ("ELODIE walk", "Élodie"),
        ("smugg", "smugglers"),
        ("smuglers", "smugglers"),
        ("elodei", "Élodie"),
        ("北京", "北"),
    ],
)
def test_a_search_folds_forgives_and_shows_its_match(cast, query, marked):
    write(cast.rm, "Inn", "On Widow’s Walk, **Élodie** meets smugglers. 我在北京")
    assert f"<mark>{marked}</mark>" in cast.ana.read("journal", q=query)


@pytest.mark.parametrize("query", ["'", "\\", "a:* & !b", "()", "x" * 200, "\u0301", "%"])
def test_a_query_is_only_words(cast, query):
    write(cast.rm, "Inn", "It's \\ (odd) 'here'")
    assert "No page has" in cast.ana.read("journal", q=query)


def test_folders_and_tags_count_only_what_the_reader_may_see(cast):
    write(cast.rm, "Inn", "#Town/inn", secret=f"#{MARKER}", folder="World/North")
    write(cast.rm, "Lair", "#town", "secret", folder="World")
    write(cast.rm, "Plot", "", "secret", folder=MARKER)
    top = cast.ana.read("journal")
    assert '>World</a></h2> <small class="muted">1<' in top
    assert MARKER.lower() not in top.lower()
    assert ">North</a>" in cast.ana.read("journal", folder="World")
    assert ">Inn</a>" in cast.ana.read("journal", tag="TOWN")
    assert ">Inn</a>" not in cast.ana.read("journal", tag=MARKER)
    assert ">Inn</a>" in cast.rm.read("journal", tag=MARKER)


def test_pages_are_in_a_persons_order(cast):
    for title in ("Room 10", "zed", "Room 9", "Élodie"):
        write(cast.rm, title)
    listed = cast.ana.read("journal")
    places = [listed.index(title) for title in ("Élodie", "Room 9", "Room 10", "zed")]
    assert places == sorted(places)


def test_a_new_page_starts_from_a_template(cast):
    assert "What they hide" in cast.rm.read("page-new", template="person")
    assert "What they hide" not in cast.ana.read("page-new", template="person")
    own = write(cast.rm, "Ship", f"Masts: %%{MARKER}%%", secret=MARKER, folder="Templates")
    assert "Masts:" in cast.ana.read("page-new", template=own.key)
    assert MARKER not in cast.ana.read("page-new", template=own.key)
    assert Editor(cast.rm, own).save(audience="secret")
    assert "Masts:" not in cast.ana.read("page-new", template=own.key)


def test_a_link_to_nothing_offers_to_make_the_page(cast):
    page = write(cast.rm, "Inn", "[[Town/The well#Depth|it]]")
    assert "journal/new/?title=The+well&folder=Town" in cast.rm.read("page", page)


def test_an_opening_keeps_items_and_cells_apart(cast):
    write(cast.rm, "Quest", "Go north.\n\n- Find Osk\n- Pay him\n\n|Rope|6|\n|-|-|")
    assert "Go north. Find Osk · Pay him · Rope · 6<" in cast.ana.read("journal")
