"""The written part of the house rules."""

from journal.models import Page


def write(cast, text, seen=None):
    seen = {} if seen is None else {"initial-text": seen}
    return cast.rm.post("written-rules", text=text, **seen)


def test_players_read_it_beside_the_settings(cast):
    assert "Our own rules" not in cast.ana.read("house-rules")
    write(cast, "No **metagaming**. <script>x</script>\n\n%%Ben cheats%%")
    page = cast.ana.read("house-rules")
    assert "No <strong>metagaming</strong>" in page
    assert "In force now" in page
    assert "<script>x" not in cast.ana.get("house-rules").text
    assert "cheats" not in page + cast.ana.read("table") + cast.ana.read("history")
    assert cast.ana.post("written-rules", text="Ana wins.").status_code == 403


def test_a_change_is_logged_and_can_be_undone(cast):
    write(cast, "- Dice on the table.\n- No phones.")
    write(cast, "- Dice on the table.\n- Phones are fine.")
    entry = cast.last
    assert (entry.kind, entry.audience) == ("settings", "public")
    assert [line.text for line in entry.report.parts] == [
        "Removed: No phones.",
        "Added: Phones are fine.",
    ]
    cast.rm.does("undo", entry)
    assert "No phones." in cast.ana.read("house-rules")


def test_two_edits_merge_and_a_clash_keeps_both(cast):
    write(cast, seen := "One.\n\nTwo.\n\nThree.")
    write(cast, "First.\n\nTwo.\n\nThree.", seen)
    write(cast, "One.\n\nTwo.\n\nThird.", seen)
    assert cast.campaign.written_rules.get().text == "First.\n\nTwo.\n\nThird."
    clash = write(cast, "Foremost.\n\nTwo.\n\nThree.", seen)
    assert clash.status_code == 422
    assert all(words in clash.text for words in ("Foremost.", "First."))


def test_a_link_follows_a_rename_and_names_no_hidden_page(cast):
    for title, audience in (("Duels", "public"), ("The traitor", "secret")):
        cast.rm.does(
            "page-new", title=title, kind="note", state="open", body="…", audience=audience
        )
    write(cast, "See [[Duels]] and [[The traitor|this]].")
    duels = Page.objects.get(title="Duels")
    cast.rm.does("page-edit", duels, title="Affairs of honour", body="…")
    page = cast.ana.read("house-rules")
    assert duels.get_absolute_url() in page
    assert "traitor" not in page + cast.ana.read("table")


def test_an_embedded_creature_leaves_a_player_its_word(cast):
    creature = cast.campaign.items.filter(kind="creature")[0]
    write(cast, f"See ![[{creature.name}]] and more.")
    assert f"See {creature.name} and more." in cast.ana.read("house-rules")
    assert creature.key not in cast.ana.get("house-rules").text
