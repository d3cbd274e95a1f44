"""A creature as a game book would print it."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from django.urls import reverse

from campaigns.game import GAMES, Stat
from campaigns.viewer import Viewer
from characters import catalogue
from characters.dials import Dial, named_dials
from characters.effect_labels import Chip, chips
from characters.models import Character
from characters.npcs import creature_sheet
from characters.secrecy import sheet_seen
from rules.abilities import costs
from rules.abilities.model import Ability
from rules.abilities.results import Inflict
from rules.abilities.working import worked_sheet
from rules.belongings import contents, pooled, tally
from rules.counters import Counter
from rules.creatures import Creature, Shelves
from rules.effects import EFFECT, Effect
from rules.sheets import UNARMED, actions_a_turn
from rules.words import count, listed

TIMES = {2: "twice", 3: "three times", 4: "four times", 5: "five times"}


class Given(NamedTuple):
    name: str
    duration: str
    terms: str


class Feat(NamedTuple):
    """One ability, as its user would use it."""

    action: str
    name: str
    roll: str
    terms: str
    limits: str
    description: str
    gives: list[Given]
    left: str  # How many uses, once some are gone.
    is_spent: bool


class StatBlock(NamedTuple):
    name: str
    picture_url: str
    description: str
    scores: list[Stat]
    defences: list[Stat]
    skills: list[Stat]
    responses: list[Stat]  # To kinds of damage.
    effects: tuple[Chip, ...]
    dials: list[Dial]
    traits: str
    routine: str
    feats: list[Feat]
    carries: str  # What it would leave as loot.
    state: str = ""  # A living copy's condition.
    # Where taps lead. Without them, it is only for reading.
    use_url: str = ""  # It takes an `action`.
    check_url: str = ""


def of_creature(viewer: Viewer, creature: Creature, shelves: Shelves | None = None) -> StatBlock:
    """As a new copy would be. Raises a `Refusal` if it names what the catalogue lacks."""
    shelves = shelves or catalogue.shelves(viewer)
    sheet = creature_sheet(viewer.campaign, creature, shelves)
    lasting = (each.effect for each in sheet.effects.values())
    return _of_sheet(viewer, creature.name, creature.picture, sheet, shelves[EFFECT])._replace(
        effects=tuple(Chip(e.key, e.name, terms=e.terms or e.description) for e in lasting),
    )


def of_character(viewer: Viewer, character: Character) -> StatBlock:
    """For someone who holds the sheet."""
    sheet = character.sheet
    known = catalogue.shelves(viewer, EFFECT)[EFFECT]
    args = [viewer.campaign.pk, character.key]
    return _of_sheet(viewer, character.name, character.portrait, sheet, known)._replace(
        effects=chips(viewer, character),
        state=character.condition.word,
        dials=named_dials(viewer, character),
        use_url=reverse("act", args=args),
        check_url=reverse(f"{viewer.campaign.game}-check", args=args),
    )


def feat_of(viewer: Viewer, sheet: Any, action: str, known: Mapping[str, Effect]) -> Feat:
    figures, ability = GAMES[viewer.campaign.game].figures, sheet.ability(action)
    assert figures is not None
    own = ability.counter if ability.counter and _is_seen(viewer, ability.counter) else None
    shots = costs.shots(sheet, ability)
    left = f"{own.left} left" if own and own.value < own.most else ""
    return Feat(
        action=action,
        name=tally(ability.name, getattr(ability, "quantity", 1)),
        roll=figures.roll(viewer.campaign.house, sheet, action),
        terms=ability.terms_with(known),
        limits=ability.limits,
        description=ability.description,
        gives=given_by(ability, known),
        left=left or ("" if shots is None else f"{count(shots, 'shot')} left"),
        is_spent=bool(costs.lacking(sheet, ability, sheet.level_of(ability))),
    )


def given_by(ability: Ability, known: Mapping[str, Effect]) -> list[Given]:
    """The effects that it gives, among those that are `known`, for the time that it gives them."""
    given = (
        Given(effect.name, each.duration(effect), effect.terms)
        for each in ability.results
        if isinstance(each, Inflict) and (effect := known.get(each.effect.key))
    )
    return list(dict.fromkeys(given))


def routine_of(sheet: Any) -> str:
    """'2 actions a turn: Toll, then Clapper'. Nothing for one action that is freely chosen."""
    allowed, runs = actions_a_turn(sheet), list[tuple[str, int]]()
    for action in sheet.nature.routine[:allowed]:
        name = ability.name if (ability := sheet.ability(action)) else "its strongest"
        times = runs.pop()[1] if runs and runs[-1][0] == name else 0
        runs.append((name, times + 1))
    steps = ", then ".join(f"{name} {TIMES.get(times, '')}".strip() for name, times in runs)
    if allowed == 1 and not steps:
        return ""
    return f"{count(allowed, 'action')} a turn" + (f": {steps}" if steps else "")


def responses_of(thing: Any) -> list[Stat]:
    given = thing.resistances
    lists = {"Resists": given.resists, "Weak to": given.weak_to, "Immune to": given.immune_to}
    return [Stat(label, listed(kinds).lower()) for label, kinds in lists.items() if kinds]


def _of_sheet(
    viewer: Viewer, name: str, portrait: str, sheet: Any, known: Mapping[str, Effect]
) -> StatBlock:
    campaign, trade = viewer.campaign, viewer.campaign.system.trade
    sheet = worked_sheet(sheet_seen(viewer, sheet))
    figures = GAMES[campaign.game].figures
    assert figures is not None
    return StatBlock(
        name=name,
        picture_url=portrait and reverse("image", args=[campaign.pk, portrait]),
        description=sheet.nature.description,
        scores=figures.scores(sheet),
        defences=figures.defences(campaign.house, sheet),
        skills=figures.skills(sheet),
        responses=responses_of(sheet.nature),
        effects=(),
        dials=[Dial.of(each) for each in sheet.counters.values() if _is_seen(viewer, each)],
        traits=sheet.nature.traits,
        routine=routine_of(sheet),
        feats=list(_feats(viewer, sheet, known)),
        carries=contents(trade, pooled(trade, trade.stash(), sheet)) if trade else "",
    )


def _feats(viewer: Viewer, sheet: Any, known: Mapping[str, Effect]) -> Iterator[Feat]:
    """Bare hands are listed only for those who have no other attack."""
    offered = sheet.offered
    is_armed = sum(each.roll == "attack" for each in offered.values()) > 1
    for action in offered:
        if action != UNARMED or not is_armed or action in sheet.nature.routine:
            yield feat_of(viewer, sheet, action, known)


def _is_seen(viewer: Viewer, counter: Counter) -> bool:
    return viewer.is_rm or counter.seen_by != "rm"
