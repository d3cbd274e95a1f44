"""The summary at a fight's end, from the entries that have not been undone."""

from collections import Counter
from typing import Any

from campaigns.log.events import BLOWS, EntryKind, FightEnded, Left, Who
from campaigns.models import Audience
from campaigns.writing import Action
from play.combat.lineup import Lineup
from rules.outcome import Outcome
from rules.report import EVERYONE, RM, Line
from rules.words import count, listed


def summary(action: Action, lineup: Lineup) -> tuple[Outcome[Any], FightEnded]:
    outcome: Outcome[Any] = Outcome("The fight ends", count(lineup.fight.round, "round"))
    entries = action.campaign.entries.filter(fight=lineup.encounter.key).counted()
    rolled: Counter[str] = Counter()
    passed: Counter[str] = Counter()
    xp: Counter[str] = Counter()
    levels, left_unseen = [], {}
    for entry in entries.filter(kind__in=[*BLOWS, EntryKind.FIGHT]).iterator(200):
        if isinstance(entry.happened, Left):
            left_unseen[entry.happened.character] = entry.audience != Audience.PUBLIC
        report = entry.amounts_to
        # Leave out rolls that only one player saw, such as a fate roll.
        rolls = [r for r in report.rolls if r.passed is not None and r.seen_by in (EVERYONE, RM)]
        rolled.update(roll.character for roll in rolls)
        passed.update(roll.character for roll in rolls if roll.passed)
        for award in report.awards:
            xp[award.character] += award.amount
        levels += [p for p in report.parts if isinstance(p, Line) and p.topic == "level"]

    removed = action.campaign.characters.filter(key__in=left_unseen.keys() - lineup.characters)
    fallen, standing, left = [], [], []
    for character in (*lineup.characters.values(), *(lineup.away.get(c.key, c) for c in removed)):
        key, here = character.key, character.key in lineup.characters
        who = Who(key, character.name, lineup.is_hidden(key) if here else left_unseen[key])
        if character.is_with_party:
            facts = [character.condition.word]
            if rolled[key]:
                facts.append(f"{passed[key]} of {count(rolled[key], 'roll')} succeeded")
            if xp[key]:
                facts.append(f"{xp[key]} XP")
            outcome.tell(character.actor(hidden=who.unseen), f"{who.name}: {'; '.join(facts)}.")
        elif not character.condition.able:
            fallen.append(who)
        elif here:
            standing.append(who)
        else:
            left.append(who)
    ended = FightEnded(lineup.fight.round, tuple(fallen), tuple(standing), tuple(left))
    outcome.parts += [Line(line.text, line.topic, line.seen_by, line.about) for line in levels]
    outcome.parts += fates(ended)
    return outcome, ended


def fates(ended: FightEnded) -> list[Line]:
    groups = {
        "Fallen": ended.fallen,
        "Still standing": ended.standing,
        "Left the fight": ended.left,
    }
    return [
        Line(f"{title}{', unseen' if unseen else ''}: {listed(names)}.", "", RM if unseen else "")
        for unseen in (False, True)
        for title, group in groups.items()
        if (names := [who.name for who in group if who.unseen == unseen])
    ]
