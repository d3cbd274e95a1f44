"""An area starts on one foe, offers them all, and has a chance for each."""

from tests.monsters.fights import begin, feats


def test_it_starts_on_one_foe_and_offers_all(cast, boss):
    copy, (area, _) = begin(cast, boss), feats(boss)
    response = cast.rm.client.get(cast.rm.url("act", copy), {"action": area}, follow=True)
    form = response.context["form"]
    assert len(form["target" if "target" in form.fields else "targets"].value()) == 1
    assert "All foes" in response.text
