"""Abilities and creatures, which are more than a row of numbers."""

import csv
import io
import random

import pytest
from msgspec import structs

from campaigns.game import GAMES
from characters import catalogue
from rules import written
from rules.abilities.model import Ability
from rules.counters import Charges, Counter
from rules.resistances import DamageKind
from rules.things import Ref
from tests.cast import Cast, text_of
from tests.rules.abilities.invented import EFFECTS, KINDS, invent
from tests.spreadsheets.test_lists import confirm, preview


def things(cast, kind):
    items = cast.campaign.items.filter(kind=kind)
    return {item.name: catalogue.record_of(cast.campaign.game, item) for item in items}


def as_csv(*rows):
    text = io.StringIO()
    writer = csv.DictWriter(text, rows[0])
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def imported(cast, kind, **cells):
    """The thing that one row makes or changes."""
    row = {"Name": "Thing"} | {name.replace("_", " "): cell for name, cell in cells.items()}
    shown = preview(cast, as_csv(row), kind)
    assert not shown.context["plan"].problems
    assert confirm(cast, shown, kind).status_code == 204
    return things(cast, kind)[row["Name"]]


def exported(cast, kind, name="Thing"):
    text = cast.rm.get("catalogue-export", kind).content.decode("utf-8-sig")
    return next(row for row in csv.DictReader(io.StringIO(text)) if row["Name"] == name)


def problem(cast, kind, **cells):
    [found] = preview(cast, as_csv({"Name": "Thing"} | cells), kind).context["plan"].problems
    return found


def rename(cast, kind, old, new):
    item = cast.campaign.items.get(kind=kind, name=old)
    item.name, item.data = new, item.data | {"name": new}
    item.save()


def an_ability(rng, kind, name, skill):
    rolls = written.fields_of(kind)["roll"].type.type.values
    fields = invent(rng, rolls).fields
    if rng.random() < 0.2:
        fields["counter"] = Charges(name="Heat", value=1, least=rng.choice([0, -2]), most=3)
    if written.fields_of(kind).get("skill") and written.fields_of(kind)["skill"].required:
        fields["skill"] = skill
    return kind(name=name, description="One line.\nAnd “another”, too", **fields)


@pytest.mark.parametrize("game", GAMES)
def test_whatever_abilities_hold_comes_back(db, game):
    cast, rng, kind_of = Cast(game), random.Random(game), GAMES[game].kind
    needed = {"counter": [Counter(name="Luck")]}
    needed["damage-kind"] = [DamageKind(name=name) for name in KINDS]
    needed["effect"] = [kind_of("effect").record(name=name) for name in EFFECTS]
    for slug, records in needed.items():
        catalogue.stock(cast.campaign, [r for r in records if r.name not in things(cast, slug)])
    skill = next(iter(things(cast, "skill").values())).ref
    lists = [kind for kind in GAMES[game].kinds if issubclass(kind.record, Ability)]
    for kind in lists:
        made = (an_ability(rng, kind.record, f"Made {n}", skill) for n in range(30))
        catalogue.stock(cast.campaign, made)
    for n in range(15):
        names = rng.sample(["Natural weapons", "Bite, then shake", '"Hush"', "Tail"], n % 4)
        own = tuple(an_ability(rng, kind_of("ability").record, name, skill) for name in names)
        creature = kind_of("creature").record(
            name=f"Made {n}",
            abilities=own,
            routine=tuple(f"ability:{each.key}" for each in reversed(own)),
            traits="Flies.\nHates bells.",
            loot=(Ref(name="Rope, long"),),
        )
        catalogue.stock(cast.campaign, [creature])

    for slug in [*(kind.slug for kind in lists), "creature"]:
        before, file = things(cast, slug), cast.rm.get("catalogue-export", slug).content
        assert "already says all of this" in text_of(preview(cast, file, slug))
        cast.campaign.items.filter(kind=slug).delete()
        shown = preview(cast, file, slug)
        assert not shown.context["plan"].problems
        confirm(cast, shown, slug)
        assert things(cast, slug) == before


@pytest.mark.parametrize(
    ("cell", "said"),
    [
        ("2d6 + level", "2d6 + level damage"),
        ("2d6 fire", "2d6 fire damage"),
        ("1d4 + swords holy light damage", "1d4 + Swords holy light damage"),
        ("3 decay", "3 decay damage"),
        ("=2d6", "2d6 damage"),
        ('="2 × level"', "2 × level damage"),
        ("'1d6", "1d6 damage"),
        ("’1d6", "1d6 damage"),
        ("4.0", "4 damage"),
        ("", "1 damage"),
        ("None", ""),
    ],
)
def test_damage_is_read_as_it_was_typed(cast, cell, said):
    assert imported(cast, "weapon", Damage=cell).terms.removesuffix(" a success") == said


@pytest.mark.parametrize(
    ("column", "cell", "message"),
    [
        ("Damage", "2d6 + levle", "“levle” is not level, dealt, or a skill"),
        ("Damage", "2 level", "See “"),
        ("Damage", "1/2", "Write dice, such as 1d6"),
        ("Damage", "02-Jan", "Format the cell as text"),
        ("Damage", "-1", "below 0"),
        ("Healing", "50d100 * 50d100", "too many ways"),
        ("Uses", "2 a week", "a fight, between rests, a day"),
        ("More", "results = [", "This cannot be read"),
        ("More", 'results = [{type = "healing", amount = "Swrods"}]', "Did you mean Swords?"),
    ],
)
def test_a_mistake_is_named_with_its_cell(cast, column, cell, message):
    found = problem(cast, "weapon", **{column: cell})
    assert (found.row, found.column) == (2, f"B: {column}")
    assert message in found.message


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ("coast = 1", "“coast” is not one of the fields"),
        ("level = 3", "belongs in the column Level"),
        ('key = "sword"', "“key” is not one of the fields"),
        ("targets = 3", "as fields between"),
        ("results = [1]", "Expected `object`"),
        ('results = [{type = "inflict", effect = "Poisned"}]', "Did you mean Poisoned?"),
    ],
)
def test_more_takes_nothing_that_it_would_have_to_drop(cast, more, message):
    assert message in problem(cast, "weapon", More=more).message


def test_editing_a_cell_of_a_complex_thing_changes_that_alone(cast):
    more = """results = [{type = “words”, text = “Hiss.”}, {type = “damage”, half = true},
        {type = “healing”, to = “user”, amount = “dealt / 2”}]"""
    first = imported(cast, "weapon", Damage="1d6 fire", Lays="Poisoned", Uses="2/day", More=more)
    row = exported(cast, "weapon")
    assert (row["Damage"], row["Kind"], row["Uses"]) == ("1d6", "Fire", "2 a day")

    edited = imported(cast, "weapon", **row | {"Damage": "2d8 cold"})

    words, damage, *rest = edited.results
    assert (str(damage.amount), damage.kind.name, damage.half) == ("2d8", "Cold", True)
    assert structs.replace(edited, results=(words, first.results[1], *rest)) == first
    assert imported(cast, "weapon", Price=9) == structs.replace(edited, price=9)
    assert len(imported(cast, "weapon", Gives="").results) == 3


def test_the_preview_says_what_more_changes_in_words(cast):
    imported(cast, "weapon", Damage=3)
    more = 'results = [{type = "damage", amount = "1d6", kind = "sonic"}]'
    shown = text_of(preview(cast, as_csv({"Name": "Thing", "More": more})))
    assert "What it does: 3 damage a success → 3 damage a success, 1d6 sonic damage" in shown
    assert "new, and will be added to the catalogue: Sonic." in shown
    assert "Sonic" not in things(cast, "damage-kind")


def test_names_find_their_keys_however_deep_after_a_rename(cast):
    rename(cast, "skill", "Swords", "Blades")
    rename(cast, "damage-kind", "Fire", "Flame")
    rename(cast, "effect", "Poisoned", "Sick")
    more = """abilities = [{name = "Spit", results = [{type = "inflict", effect = "sick"},
        {type = "damage", amount = "Blades", kind = "flame"}]}]""".replace("\n", "")

    creature = imported(cast, "creature", Resists="fire, FLAME", More=more)

    gives, damage = creature.abilities[1].results
    assert (gives.effect.key, damage.kind.key) == ("poisoned", "fire")
    assert damage.amount.skills == (Ref(key="swords", name="Blades"),)
    kinds = things(cast, "damage-kind")
    assert creature.resistances.resists == (kinds["Fire"].ref, kinds["Flame"].ref)
    assert kinds["Fire"].key != "fire"


def test_a_routine_is_written_by_name_and_follows_a_renamed_weapon(cast):
    power = next(iter(things(cast, "power").values()))
    routine = f"{power.name}, claw, Claw"
    made = imported(cast, "creature", Weapon="Claw", Powers=power.name, Routine=routine)
    assert (made.actions, made.routine) == (3, (f"power:{power.key}", *["ability:claw"] * 2))

    renamed = imported(cast, "creature", **exported(cast, "creature") | {"Weapon": "Talon"})

    assert renamed.routine == made.routine
    assert exported(cast, "creature")["Routine"] == f"{power.name}, Talon, Talon"
    assert "names “Bite”" in problem(cast, "creature", Routine="Bite").message


def test_a_row_keeps_a_creatures_picture(cast):
    imported(cast, "creature", Melee=2)
    item = cast.campaign.items.get(name="Thing")
    item.data |= {"picture": "abc"}
    item.save()
    assert imported(cast, "creature", Melee=3).picture == "abc"


def test_a_trap_needs_only_simple_cells(cast):
    cells = {"Damage": "2d4", "Gives": "Poisoned", "Check: Attribute": "Perception"}
    trap = imported(cast, "hazard", **cells)
    assert trap.terms == "If they fail, 2d4 damage, gives Poisoned"
    assert (trap.save.attribute, exported(cast, "hazard")["More"]) == ("perception", "")


def test_a_powers_effect_says_which_amount_counts(cast):
    cells = {"Damage": 3, "Healing": 2, "Protection": 1, "Damage type": "mental"}
    shown = preview(cast, as_csv({"Name": "Thing", "Effect": "heal"} | cells), "power")
    assert "no use: Damage in row 2 and Protection in row 2" in text_of(shown)
    power = imported(cast, "power", Effect="heal", Most_targets=3, **cells)
    assert (power.roll, power.terms, power.targets.number) == (
        "casting",
        "Heals 2 Mental a success",
        3,
    )
    assert imported(cast, "power", Effect="attack", Damage=4).roll == "attack"


def test_skills_may_have_one_level_or_their_own(db):
    cast = Cast("talislanta")
    cells = {"Other skills": "Stealth; Swimming 8", "Level in those skills": 3}
    ranks = imported(cast, "creature", **cells).skills
    assert [(rank.skill.name, rank.level) for rank in ranks] == [("Stealth", 3), ("Swimming", 8)]
    assert exported(cast, "creature")["Other skills"] == "Stealth: 3, Swimming: 8"


def test_all_of_a_row_s_problems_are_told_at_once(cast):
    row = {"Name": "Thing", "Damage": "1d4+", "Lays": "Wobbly", "Lifts": "Giddy"}
    formula, *names = preview(cast, as_csv(row), "weapon").context["plan"].problems
    assert (formula.cell, "See" in formula.message) == ("1d4+", False)
    assert sorted(each.message.split("“")[1][:5] for each in names) == ["Giddy", "Wobbl"]


def test_a_prepared_fight_follows_an_imported_creature(cast):
    creature = imported(cast, "creature", Physical=9)
    cast.rm.does("fight-new", creature=creature.key)
    imported(cast, "creature", Physical=14)
    assert cast.named("Thing").sheet.score("physical") == 14
