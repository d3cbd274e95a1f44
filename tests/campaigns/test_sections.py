from common.sections import divided

LONG = "words " * 40


def test_a_screen_is_sent_only_the_sections_that_it_lacks():
    old, new = (
        divided(f"<ul><li>same {LONG}</li><li>{n} {LONG}</li></ul>") for n in ("old", "new")
    )
    sent = new.beyond(old.versions)
    assert f"new {LONG}" in sent
    assert "same words" not in sent
    assert f"<template data-same={old.sections[1].version}></template>" in sent
    assert "same words" in new.beyond()


def test_html_with_a_tag_left_open_goes_whole():
    html = f"<ul><li>{LONG}<li>{LONG}</li></ul>"
    assert divided(html).beyond(divided(html).versions) == html
