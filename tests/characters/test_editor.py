"""The editor of abilities and creatures, over HTTP as its script and its Save button use it."""

import pytest

from campaigns.commands import execute
from campaigns.game import GAMES
from campaigns.viewer import Viewer
from characters import catalogue
from characters.catalogue_edits import SaveItem
from characters.edits import EditSheet
from characters.giving import GiveItems
from rules.refusal import Refusal
from talishar_site.benchmark.sweep.forms import Filled
from tests.cast import HTMX, text_of
from tests.play.games import CASTS


class Opened:
    """An editor in someone's browser."""

    def __init__(self, person, route, *args, query=""):
        self.person, self.url = person, f"{person.url(route, *args)}?{query}"
        self._show(person.client.get(self.url, headers=HTMX))

    def _show(self, response):
        assert response.status_code in (200, 422), response.status_code
        self.html, self.text = response.text, text_of(response)
        self.values = Filled(response.text.replace(" required", "")).values
        self.preview = response.context["preview"]

    def fill(self, **typed):
        """`results_0_amount` stands for the input `results-0-amount`."""
        names = {name.replace("-", "_").replace(":", "_"): name for name in self.values}
        self.values |= {names[name]: value for name, value in typed.items()}
        return self.press("redraw")

    def press(self, verb):
        self._show(self.person.client.post(self.url, self.values | {"verb": verb}, headers=HTMX))
        return self

    def shows(self, name):
        return f'<div data-key="{name}">' in self.html

    def save(self):
        response = self.person.client.post(self.url, self.values, headers=HTMX)
        if response.status_code != 204:
            self._show(response)
        return response.status_code == 204


def listed(cast, kind, name):
    return next(i for i in catalogue.listed(cast.campaign, kind) if i.name == name)


@pytest.mark.parametrize("game", CASTS)
def test_every_starter_thing_plays_in_its_preview_and_saves_unchanged(db, game):
    cast, seen = CASTS[game](), set()
    length = cast.campaign.length
    for item in catalogue.listed(cast.campaign):
        results = getattr(item.record, "results", ())
        sort = item.kind, *map(type, results), len(getattr(item.record, "abilities", ()))
        if sort not in seen:
            seen.add(sort)
            editor = Opened(cast.rm, "item-edit", item.kind, item.key)
            assert not results or editor.preview.card, (item.name, editor.preview.notes)
            assert editor.save(), item.name
            assert cast.campaign.length == length, cast.last.report


@pytest.mark.parametrize("game", CASTS)
def test_every_start_makes_a_thing_that_plays(db, game):
    cast = CASTS[game]()
    for kind in (k.slug for k in GAMES[game].kinds if k.slug in ("power", "spell", "gear")):
        for start in ("blow", "blast", "heal", "ward", "curse", "charged")[: 5 + (kind == "gear")]:
            editor = Opened(cast.rm, "item-new", kind).fill(name=start).press(f"start {start}")
            if start == "curse":
                assert editor.preview.notes == ["Fill in “Effect” to see how it plays."]
                editor.fill(results_0_effect="poisoned")
            assert editor.preview.card, (kind, start, editor.preview.notes)
            assert editor.save(), (kind, start)
            assert listed(cast, kind, start).record.results


def send(person, command):
    return execute(Viewer(person.member), command).value


def damage(amount, **how):
    return {"type": "damage", "amount": amount, **how}


def test_a_spell_starts_as_an_attack_of_its_school(cast):
    editor = Opened(cast.rm, "item-new", "power")
    assert (editor.values["roll"], editor.values["attack_type"]) == (["attack"], ["magical"])
    assert editor.fill(name="Pang", school="psionic").save()
    assert listed(cast, "power", "Pang").record.attack_type == "psionic"


def test_only_the_fields_that_matter_are_shown_and_the_rest_keep_what_was_typed(cast):
    editor = Opened(cast.rm, "item-new", "weapon").fill(name="Net", modifier=2)
    assert [editor.shows(n) for n in ("modifier", "save-task", "targets-size")] == [1, 0, 0]
    editor.fill(roll="save", targets_shape="cone").fill(targets_size=15, save_task=2)
    assert [editor.shows(n) for n in ("modifier", "save-task", "targets-size")] == [0, 1, 1]
    assert editor.preview.words == (
        "If they fail, 1 damage · Physical check at own level +2 · a 15-foot cone"
    )
    assert editor.fill(roll="attack").values["modifier"] == ["2"]
    assert editor.values["results-0-when"] == ["success"]


def test_results_are_added_moved_and_taken_out(cast):
    editor = Opened(cast.rm, "item-new", "weapon").fill(name="Barb")
    editor.press("add results words").fill(results_1_text="It sticks")
    editor.press("add results inflict").fill(results_2_effect="bleeding", results_2_amount="1d4")
    editor.press("up results 1")
    assert editor.preview.words == (
        "“It sticks”, 1 damage a success; if damage gets through, gives Bleeding for 1d4 rounds"
    )
    assert not editor.press("down results 0").save()
    assert '_results-2-when_error"' in editor.html
    assert "must come after the damage" in editor.text
    assert editor.press("drop results 2").save()
    assert listed(cast, "weapon", "Barb").record.terms == "“It sticks”, 1 damage a success"


def test_a_mistake_in_a_formula_is_pointed_at(cast):
    editor = Opened(cast.rm, "item-new", "weapon").fill(name="A", results_0_amount="2 * levl <b>")
    assert "<code>2 * <mark>levl</mark> &lt;b&gt;</code>" in editor.html
    assert not editor.save()
    assert editor.values["results-0-amount"] == ["2 * levl <b>"]


@pytest.mark.parametrize(
    ("values", "reason"),
    [
        ({"results": [damage("2 * levl")]}, "Did you mean level?"),
        ({"results": [damage("50d1000 * 50d1000")]}, "too many ways"),
        ({"results": [damage(1, colour="red")]}, "no field called"),
        ({"results": [{"type": "luck"}]}, "known type"),
        ({"results": [damage(1)] * 21}, "20 at most"),
        ({"results": [{"type": "inflict", "effect": "nothing"}]}, "no longer among"),
        ({"cost": {"points": "1d4"}}, "known beforehand"),
        ({"targets": 3}, "must be a record"),
    ],
)
def test_a_command_checks_what_is_inside_a_thing(cast, values, reason):
    with pytest.raises(Refusal) as refusal:
        send(cast.rm, SaveItem("weapon", {"name": "Odd", **values}))
    assert reason in str(refusal.value)


def test_cost_is_one_choice(cast):
    editor = Opened(cast.rm, "item-new", "gear").fill(name="Horn").press("start heal")
    assert editor.values["cost-by"] == ["consumed"]
    editor.fill(cost_by="ammunition").fill(cost_ammunition="arrows").fill(cost_by="uses")
    assert editor.fill(counter_most=2, counter_refills="midnight").save()
    horn = listed(cast, "gear", "Horn").record
    assert (horn.limits, horn.counter.value, horn.cost.consumed) == ("2 uses a day", 2, False)


def test_things_are_made_on_the_spot(cast):
    editor = Opened(cast.rm, "item-new", "creature").fill(name="Ooze", effects=["New"])
    editor.fill(effects_new_name="Oozing", effects_new_healing=2)
    assert "Heals 2 a round" in editor.text
    for kind in ("Acid", "Salt"):
        editor.values["resistances-resists"].append("New")
        editor.press("redraw").fill(resistances_resists_new_name=kind)
        editor.press("make resistances-resists")
    editor.fill(loot=["dagger", "New"]).fill(loot_new_name="Slime", loot_dagger=2)
    assert editor.save()
    ooze = listed(cast, "creature", "Ooze").record
    assert str(ooze.resistances) == "resists acid and salt"
    assert sorted(map(str, ooze.loot)) == ["Dagger", "Dagger", "Slime"]
    assert listed(cast, "effect", "Oozing").secret
    assert listed(cast, "damage-kind", "Salt").record.ref in ooze.resistances.resists


def test_a_kind_of_damage_that_a_command_names_is_put_in_the_catalogue(cast):
    item = send(cast.rm, SaveItem("weapon", {"name": "Ray", "results": [damage(1, kind="Sun")]}))
    assert listed(cast, "damage-kind", "Sun").record.key == item.data["results"][0]["kind"]["key"]


def test_anything_can_be_copied_and_a_routine_follows_its_abilities(cast):
    editor = Opened(cast.rm, "item-new", "creature").fill(name="Adept", actions=2)
    editor.fill(abilities_source="power:fire dart").press("copy abilities")
    editor.fill(routine_0="row-abilities-1")
    editor.fill(routine_1="row-abilities-0", abilities_1_name="Spark")
    editor.press("add skills").fill(skills_0_skill="climbing", skills_0_level=4)
    assert editor.save()
    adept = listed(cast, "creature", "Adept")
    assert adept.record.routine == ("ability:spark", "ability:natural weapons")
    editor = Opened(cast.rm, "item-edit", "creature", adept.key).fill(abilities_1_name="Flare")
    assert (
        editor.fill(abilities_1_results_0_amount="1d6 + Climbing").press("drop abilities 0").save()
    )
    assert listed(cast, "creature", "Adept").record.routine == ("ability:spark",)
    lines = [line.text for line in cast.last.report.parts]
    assert "Removed: Natural weapons (2 damage a success)" in lines
    assert any(line.startswith("Flare, damage: ") and "→ 1d6 + Climbing" in line for line in lines)
    twin = Opened(cast.rm, "item-new", "creature", query="source=creature:adept").fill(name="Twin")
    assert twin.save()
    assert listed(cast, "creature", "Twin").record.routine == ("ability:flare",)


def test_edits_inside_one_thing_merge_or_show_their_conflict(cast):
    troll = listed(cast, "creature", "Bell-ringer troll")
    mine, theirs, late = (Opened(cast.rm, "item-edit", "creature", troll.key) for _ in range(3))
    assert theirs.fill(abilities_0_results_0_amount=9).save()
    assert mine.fill(abilities_1_targets_size=30).save()
    first, second = listed(cast, "creature", troll.name).record.abilities
    assert (first.results[0].amount, second.targets.size) == (9, 30)
    assert not late.fill(abilities_0_results_0_amount=7).save()
    assert "Someone changed this" in late.text
    assert late.save()
    assert listed(cast, "creature", troll.name).record.abilities[0].results[0].amount == 7


def test_taking_away_uses_that_another_has_changed_is_a_conflict(cast):
    rod = send(cast.rm, SaveItem("weapon", {"name": "Rod", "counter": {"most": 5}}))
    editor = Opened(cast.rm, "item-edit", "weapon", rod.key).fill(cost_by="nothing")
    send(cast.rm, SaveItem("weapon", {"counter": {"most": 6}}, rod.key))
    assert not editor.save()
    assert "Someone changed this to “highest 6" in editor.text.replace("now at 6, ", "")
    assert editor.save()
    assert listed(cast, "weapon", "Rod").record.counter is None


def test_a_player_learns_no_secret_from_their_editor(cast):
    hero, sword = cast.fighter.key, "short sword"
    send(cast.rm, SaveItem("effect", {"name": "Doom", "damage": 77}, secret=True))
    send(
        cast.rm,
        EditSheet(hero, "counters", {"name": "Taint", "most": 99, "value": 61, "seen_by": "rm"}),
    )
    send(cast.rm, EditSheet(hero, "counters", {"value": 62}, "taint"))
    editor = Opened(cast.ana, "sheet-edit", hero, "weapons", query=f"item={sword}")
    editor.press("add results inflict").press("add results count")
    for secret in ("Doom", "Taint", "Bandit", "Ilva", "New effect"):
        assert secret not in editor.text + cast.ana.read("sheet-history", cast.fighter)
    for result in (damage("Taint"), {"type": "inflict", "effect": "doom"}):
        with pytest.raises(Refusal):
            send(cast.ana, EditSheet(hero, "weapons", {"results": [result]}, sword))
    with pytest.raises(Refusal, match="no longer on"):
        send(cast.ana, EditSheet(hero, "counters", {"seen_by": "holder"}, "taint"))

    send(cast.rm, EditSheet(hero, "weapons", {"results": [damage("Taint / 20")]}, sword))
    editor = Opened(cast.ana, "sheet-edit", hero, "weapons", query=f"item={sword}")
    assert (editor.preview, editor.shows("results-0-amount")) == (None, False)
    assert "Taint" not in editor.text + cast.ana.read("sheet-history", cast.fighter)
    assert "Damage: 3 → Taint / 20" in cast.rm.read("sheet-history", cast.fighter)
    assert editor.fill(name="Old sword").save()
    assert cast.sheet(cast.fighter).weapons[sword].terms == "Taint / 20 damage a success"


def test_a_new_name_reaches_everything_that_uses_it_and_nothing_in_use_is_removed(cast):
    made = {kind: {"name": f"Old {kind}"} for kind in ("skill", "effect", "counter", "damage-kind")}
    items = {kind: send(cast.rm, SaveItem(kind, values)) for kind, values in made.items()}
    results = [
        damage("Old skill + Old counter", kind="old damage-kind"),
        {"type": "inflict", "effect": "old effect"},
    ]
    send(cast.rm, EditSheet(cast.fighter.key, "abilities", {"name": "Jinx", "results": results}))
    beast = {
        "name": "Beast",
        "abilities": [{"name": "Jinx", "results": results}],
        "skills": [{"skill": "old skill"}],
        "resistances": {"weak_to": ["old damage-kind"]},
    }
    beast = send(cast.rm, SaveItem("creature", beast))
    for kind, item in items.items():
        send(cast.rm, SaveItem(kind, {"name": f"New {kind}"}, item.key))
        assert "is used by Beast" in cast.rm.is_refused("item-edit", kind, item, verb="remove")
    assert "Old " not in repr((listed(cast, "creature", "Beast"), cast.sheet(cast.fighter)))
    cast.rm.does("item-edit", "creature", beast, verb="remove")
    assert "used by Brann" in cast.rm.is_refused(
        "item-edit", "effect", items["effect"], verb="remove"
    )


def test_a_change_on_the_sheets_keeps_each_count(cast):
    hero = cast.fighter.key
    luck = send(cast.rm, SaveItem("counter", {"name": "Pluck", "most": 5, "value": 5}))
    rod = send(cast.rm, SaveItem("gear", {"name": "Rod", "counter": {"most": 5}}))
    send(cast.rm, GiveItems({luck.key: 1, rod.key: 1}, [hero]))
    send(cast.rm, EditSheet(hero, "counters", {"value": 2}, "pluck"))
    send(cast.rm, EditSheet(hero, "gear", {"counter": {"value": 2}}, "rod"))
    for most, left in ((9, 2), (1, 1)):
        send(cast.rm, SaveItem("counter", {"most": most, "value": most}, luck.key, copies=True))
        send(cast.rm, SaveItem("gear", {"counter": {"most": most}}, rod.key, copies=True))
        sheet = cast.sheet(cast.fighter)
        counters = sheet.counters["pluck"], sheet.gear["rod"].counter
        assert {(each.value, each.most) for each in counters} == {(left, most)}


def test_a_race_s_resistances_reach_its_people_beside_their_own(cast):
    hero, race = cast.fighter.key, cast.campaign.items.filter(kind="race")[0]
    send(cast.rm, EditSheet(hero, "lineage", {"race": race.name}))
    editor = Opened(cast.rm, "sheet-edit", hero, "nature")
    assert editor.fill(resistances_resists=["cold"], routine_0="weapon:short sword").save()
    for kinds, said in ((["fire"], "resists cold and fire"), ([], "resists cold")):
        send(cast.rm, SaveItem("race", {"resistances": {"resists": kinds}}, race.key))
        assert str(cast.sheet(cast.fighter).nature.resistances) == said
    assert cast.sheet(cast.fighter).nature.routine == ("weapon:short sword",)
    assert not cast.sheet(cast.mage).nature.resistances


def test_the_lists_say_things_in_words(cast):
    send(cast.rm, SaveItem("effect", {"name": "Scalded", "damage": 2, "breaks": True}))
    page = cast.rm.read("catalogue", "effect")
    assert "2 damage a round for 3 rounds, unless ended by any damage" in page
    assert "2 actions a turn · Regenerating · Resists cold" in cast.rm.read("catalogue", "creature")
    assert '<td data-label="Physical">0<' not in cast.rm.read("catalogue", "race")


def test_a_start_keeps_the_cost_and_can_be_undone(cast):
    send(cast.rm, SaveItem("counter", {"name": "Verve"}))
    editor = Opened(cast.rm, "item-new", "gear").fill(name="Horn").press("add results words")
    editor.fill(results_0_text="It blares", cost_by="points")
    typed = editor.fill(cost_counter="verve", cost_points=2).preview.words
    assert "Undo the start" not in editor.text
    for start in ("blast", "charged"):
        assert "osts 2 Verve" in editor.press(f"start {start}").preview.words
    assert "3 uses" in editor.preview.words
    assert editor.press("undo").press("undo").preview.words == typed
    assert "Undo the start" not in editor.text
    assert editor.save()
    assert listed(cast, "gear", "Horn").record.terms == "“It blares”"


def test_healing_that_is_added_to_an_attack_is_for_its_user(cast):
    editor = Opened(cast.rm, "item-new", "weapon").press("add results healing")
    assert (editor.values["results-1-to"], editor.values["results-1-when"]) == (
        ["user"],
        ["through"],
    )
    potion = Opened(cast.rm, "item-new", "gear").press("add results healing")
    assert potion.values["results-0-to"] == ["target"]


def test_a_preview_reads_as_play_does_and_warns_of_an_amount_that_is_always_nothing(cast):
    send(cast.rm, SaveItem("counter", {"name": "Taint", "seen_by": "rm", "value": 0}))
    editor = Opened(cast.rm, "item-new", "gear").fill(name="Idol").press("add results count")
    report = editor.fill(results_0_counter="taint", results_0_to="user").preview.card.report
    assert report.title.endswith("uses Idol")
    assert "Taint" in " ".join(line.text for line in report.parts)
    assert not editor.preview.warnings
    assert "always counts as 0" in editor.fill(results_0_amount="-3").text


def test_a_copy_of_a_creature_has_its_picture(cast):
    item = cast.campaign.items.filter(kind="creature")[0]
    cast.campaign.items.filter(pk=item.pk).update(data=item.data | {"picture": "abc"})
    editor = Opened(cast.rm, "item-new", "creature").fill(name="Twin")
    editor.values["source"] = f"creature:{item.thing}"
    assert editor.press("copy").save()
    assert listed(cast, "creature", "Twin").record.picture == "abc"
