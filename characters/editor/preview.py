"""What a thing would be like in play: its card, its growth and its odds, from the real rules."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from django.utils import timezone
from msgspec import structs

from campaigns.game import CREATURE
from campaigns.log.cards import Card
from campaigns.log.events import EntryKind
from campaigns.models import Audience
from characters import stat_blocks
from characters.editor.forms import Maker, PartForm
from characters.editor.scope import Scope
from characters.loading import with_sheets
from rules import effects, formulas, tactics
from rules.abilities import using
from rules.abilities.leanings import Leaning, leaning
from rules.abilities.model import Ability
from rules.abilities.odds import Odds, odds, save_landings
from rules.abilities.results import Count, Damage, Healing
from rules.abilities.working import worked_out
from rules.counters import COUNTER, Counter
from rules.creatures import Creature
from rules.dice import Dice
from rules.effects import EFFECT, Effect
from rules.outcome import EVERY_OBJECTION, Actor, Outcome, RuleContext
from rules.refusal import Refusal
from rules.sheets import SHELVES, UNARMED, is_active
from rules.things import key_of
from rules.words import percent

# It is worked out at every pause in the typing, so these keep it quick.
MOST_OF_THE_PARTY = 8
MOST_ABILITIES = 12
CREATURES_COMPARED = 15
SEEDS = range(12)
LEVELS = (1, 2, 3, 5, 8, 12)
SUCCESS = {"attack": "Hits", "casting": "Is cast", "save": "They fail"}


class Specimen(Card):
    """The card of a roll that has not been made."""

    template = "characters/editor/card.jinja"


class Table(NamedTuple):
    caption: str
    headings: list[str]
    rows: list[list[str]]


@dataclass
class Preview:
    words: str = ""
    gives: list[stat_blocks.Given] = field(default_factory=list)
    card: Card | None = None
    block: stat_blocks.StatBlock | None = None
    tables: list[Table] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def preview(form: PartForm, holder: Actor[Any] | None = None) -> Preview | None:
    """`holder` has the thing on their sheet. None if there is nothing to show of such a record."""
    scope, kind = form.scope, form.record_type
    if not (scope.game.tactics and issubclass(kind, Ability | Creature | Effect | Counter)):
        return None
    if not form.is_valid() or (record := form.record) is None:
        lacking = [label for each in form.within() for label in each.lacking]
        to_do = f"Fill in “{lacking[0]}”" if lacking else "Mend what is marked"
        return Preview(notes=[f"{to_do} to see how it plays."])
    if isinstance(record, Effect | Counter):
        return Preview(words=record.summary)
    if scope.closed or not (isinstance(record, Creature) or is_active(record)):
        return None
    try:
        trial = Trial(scope, [each for each in form.within() if isinstance(each, Maker)])
        return (
            trial.of_creature(record) if isinstance(record, Creature) else trial.of(record, holder)
        )
    except Refusal as refusal:
        return Preview(notes=[str(refusal)])


class Trial:
    """Tries things out on copies of the sheets that the viewer holds."""

    def __init__(self, scope: Scope, makers: Sequence[Maker]) -> None:
        assert scope.game.tactics is not None
        self.scope, self.game, self.tactics = scope, scope.game, scope.game.tactics
        self.campaign, self.shelves = scope.viewer.campaign, dict(scope.shelves)
        for maker in makers:
            if made := maker.record:
                self.shelves[maker.kind.slug] = {**self.shelves[maker.kind.slug], made.key: made}
        self.house, self.known = self.campaign.house, self.shelves[EFFECT]
        self.party: list[Actor[Any]] = []
        if scope.viewer.is_rm:
            rows = self.campaign.characters.party().order_by("pk")
            self.party = [
                each.actor() for each in with_sheets(self.campaign, rows)[:MOST_OF_THE_PARTY]
            ]

    def of_creature(self, creature: Creature) -> Preview:
        found = Preview(block=stat_blocks.of_creature(self.scope.viewer, creature, self.shelves))
        found.warnings = [f"{a.name}: {each}" for a in creature.abilities for each in _warnings(a)]
        user = self._spawned(creature)
        actions = [action for action in user.sheet.offered if action != UNARMED]
        for action in actions[:MOST_ABILITIES]:
            if self._harms(ability := user.sheet.ability(action)):
                found.tables += self._odds(ability.name, user, action, ability, self.party)
        if not self.party:
            found.notes.append("Its odds against the party will be here, once there is one.")
        elif len(actions) > MOST_ABILITIES:
            found.notes.append(f"Those are the odds of its first {MOST_ABILITIES} abilities.")
        return found

    def of(self, ability: Ability, holder: Actor[Any] | None) -> Preview:
        stranger = self._typical_creature()
        user, action = self._user(ability, holder, stranger)
        if user and ability.roll != "attack" and not ability.touches_targets:
            targets = shown = [user]
        elif self._harms(ability):
            others = [each for each in self.party if user is None or each.key != user.key]
            targets = [stranger, *others] if user else others or [stranger]
            shown = targets[: 1 if user else 2]
        else:
            is_own = ability.targets.who == "self" or not self.party
            targets = [user or stranger] if is_own else self.party
            targets = (
                [self._wounded(each) for each in targets] if ability.does(Healing) else targets
            )
            shown = targets[-1:]
        if user and any(
            isinstance(each, Healing) and each.to == "user" for each in ability.results
        ):
            user = self._wounded(user)
            shown = [user if each.key == user.key else each for each in shown]
        found = Preview(
            words=ability.summary(self.known),
            gives=stat_blocks.given_by(ability, self.known),
            card=self._card(user, action, ability, shown),
            warnings=list(_warnings(ability)),
        )
        caption = f"In the hands of {user.name}" if user else "Against each"
        found.tables += self._odds(caption, user, action, ability, targets)
        found.tables += self._growth(user, ability)
        return found

    # Who takes part

    def _spawned(self, creature: Creature) -> Actor[Any]:
        sheet = self.game.spawn(creature, self.shelves)
        return Actor("creature", creature.name, sheet, "creature", side="foes")

    def _typical_creature(self) -> Actor[Any]:
        """The middle one by toughness. A player, who may see none, gets the game's plainest."""
        listed, spawned = list(self.shelves[CREATURE].values()), []
        for creature in listed[:: len(listed) // CREATURES_COMPARED + 1]:
            with suppress(Refusal):
                spawned.append(self._spawned(creature))
        spawned.sort(key=lambda each: sum(v.full for v in self.game.system.vitals(each.sheet)))
        kind = self.game.kind(CREATURE)
        assert kind is not None
        plainest: Any = kind.record(name="Stranger")
        return spawned[len(spawned) // 2] if spawned else self._spawned(plainest)

    def _user(
        self, ability: Ability, holder: Actor[Any] | None, stranger: Actor[Any]
    ) -> tuple[Actor[Any] | None, str]:
        """Its holder, or whoever of the party does best with it, and the action that uses it."""
        section = next((s for s in self.game.sections if s.record is type(ability)), None)
        if section is None:
            return None, ""
        prefix = next(prefix for prefix, shelf in SHELVES.items() if shelf == section.field)
        action = f"{prefix}:{ability.key}"
        if hasattr(ability, "quantity"):
            ability = structs.replace(ability, quantity=1)

        def given(actor: Actor[Any]) -> Actor[Any]:
            held = getattr(actor.sheet, section.field) | {ability.key: ability}
            spent = self.shelves[COUNTER].get(key_of(ability.cost.counter))
            counters = ({spent.key: spent} if spent else {}) | actor.sheet.counters
            changes = {section.field: held, "counters": counters}
            return actor.having(structs.replace(actor.sheet, **changes))

        def worth(actor: Actor[Any]) -> tuple[Any, ...]:
            found = self._odds_on(actor, action, ability, stranger)
            is_able = self.tactics.safe_level(self.house, actor.sheet, action) is not None
            return is_able, found.mean_damage if found else 0, found.success if found else 0

        anyone = structs.replace(stranger, key="user", true_name="Someone", side="party")
        return max(map(given, [holder] if holder else self.party or [anyone]), key=worth), action

    def _harms(self, ability: Ability) -> bool:
        return Leaning.HARMS in leaning(ability, self.known)

    def _wounded(self, actor: Actor[Any]) -> Actor[Any]:
        """Down to about half, so that there is something to heal."""
        outcome: Outcome[Any] = Outcome("")
        vital, body = self.game.system.vitals(actor.sheet)[0], self.tactics.arts.body
        if (spare := vital.current - (vital.full + 1) // 2) > 0:
            effects.shift(body, outcome, actor, -spare, actor.sheet.unarmed.USUAL_PLACE, "")
        return outcome.latest(actor)

    # What is shown

    def _card(
        self, user: Actor[Any] | None, action: str, ability: Ability, on: list[Actor[Any]]
    ) -> Card:
        """The first of a few rolls in which it takes effect."""
        if user and (own := next((each for each in on if each.key == user.key), None)):
            kept = {
                name: getattr(user.sheet, name, None) for name in ("counters", *SHELVES.values())
            }
            kept = {name: held for name, held in kept.items() if held is not None}
            user = user.having(structs.replace(own.sheet, **kept))
            on = [user if each.key == user.key else each for each in on]
        for seed in SEEDS:
            context = RuleContext(
                Dice(seed),
                self.house,
                self.campaign.clock,
                waived=EVERY_OBJECTION,
                effects=self.known,
                counters=self.shelves[COUNTER],
            )
            if user is None:
                outcome = using.resolve(self.tactics.arts, context, None, ability, on)
            else:
                outcome = self.tactics.act(context, user, action, on)
            if outcome.tone in ("", "bad" if ability.roll == "save" else "good"):
                break
        readers = [each.key for each in (user, *on) if each and each.kind == "player"]
        report = outcome.report()
        flags = [name for name, kind in Card.__annotations__.items() if kind is bool]
        return Specimen.within(
            self.campaign,
            key=f"preview-{self.scope.stored.key if self.scope.stored else ''}".replace(" ", "-"),
            kind=EntryKind.ATTACK if ability.roll == "attack" else EntryKind.POWER,
            at=timezone.now(),
            date=self.campaign.almanac.date(self.campaign.clock),
            author="",
            audience=Audience.PUBLIC,
            report=report if self.scope.viewer.is_rm else report.as_seen_with(readers[:1]),
            referee=self.game.system.referee,
            rulings=[],
            **dict.fromkeys(flags, False),
        )

    def _odds_on(
        self, user: Actor[Any] | None, action: str, ability: Ability, target: Actor[Any]
    ) -> Odds | None:
        if user is not None:
            return self.tactics.odds(self.house, user, action, target, self.known)
        landings = save_landings(self.tactics.arts, self.house, ability, target)
        use = using.unrolled(None, ability, 1)
        return odds(self.game.system, use, landings, target, self.known)

    def _odds(
        self,
        caption: str,
        user: Actor[Any] | None,
        action: str,
        ability: Ability,
        targets: Sequence[Actor[Any]],
    ) -> Iterator[Table]:
        rows: list[dict[str, str]] = []
        for target in targets if ability.touches_targets else ():
            if (found := self._odds_on(user, action, ability, target)) is None:
                yield Table(f"{caption}: its dice fall in too many ways to count", [], [])
                return
            rows.append({"On": target.name} | _figures(ability, found))
        headings = list(dict.fromkeys(heading for row in rows for heading in row))
        if len(headings) > 1:
            yield Table(caption, headings, [[row.get(h, "0%") for h in headings] for row in rows])

    def _growth(self, user: Actor[Any] | None, ability: Ability) -> Iterator[Table]:
        if user is None or not self.tactics.has_levels:
            return
        rows = []
        for level in sorted({*LEVELS, user.sheet.level_of(ability)}):
            at_level = worked_out(ability, user.sheet, level)
            said = [at_level.terms_with(self.known), str(at_level.targets)]
            mean = sum(tactics.means(ability, user.sheet, level))
            is_rolled = mean and any(map(formulas.has_dice, at_level.amounts))
            average = f"averaging {mean:.1f}" if is_rolled else ""
            rows.append([str(level), " · ".join(filter(None, [*said, average]))])
        if len({words for _, words in rows}) > 1:
            yield Table("How it grows", ["Level", "What it does"], rows)


def _warnings(ability: Ability) -> Iterator[str]:
    for result in ability.results:
        amount = result.formula
        # An attack's roll can add to its damage, so a plain 0 there may be meant.
        if amount is None or (amount == 0 and ability.roll == "attack" and type(result) is Damage):
            continue
        is_open = isinstance(amount, formulas.Formula) and (
            any(amount.references) or formulas.uses_level(amount) or formulas.uses_dealt(amount)
        )
        if not is_open and formulas.most(amount) <= 0:
            advice = " To take points away, tick “It lowers the counter”."
            warning = f"“{amount}” always counts as 0, since no amount goes below that."
            yield warning + advice * isinstance(result, Count)


def _figures(ability: Ability, found: Odds) -> dict[str, str]:
    figures = {}
    if heading := SUCCESS.get(ability.roll):
        figures[heading] = percent(found.failure if ability.roll == "save" else found.success)
    if ability.damage:
        figures |= {"Mean damage": f"{found.mean_damage:.1f}", "Fells": percent(found.fell)}
    if any(isinstance(each, Healing) and each.to == "target" for each in ability.results):
        figures["Mean healing"] = f"{found.mean_healing:.1f}"
    return figures | {name: percent(chance) for name, chance in found.effects.items()}
