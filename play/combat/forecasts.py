"""Simulates a fight in a child process, since a thread would slow every table's rolls."""

from collections.abc import Iterator
from hashlib import blake2b
from typing import Any

import msgspec
from django.core.cache import cache

from campaigns.game import GAMES
from characters import catalogue
from common.heavy import jobs, queues
from play.combat import fights
from play.combat.lineup import Lineup
from rules import things
from rules.counters import COUNTER
from rules.effects import EFFECT


def forecast(lineup: Lineup) -> Any:
    """This adds the party to `lineup`, which must not be saved afterwards."""
    campaign = lineup.encounter.campaign
    fights.add_party(lineup)
    actors = lineup.actors()
    named = {ref.key for actor in actors.values() for ref in _named_by(actor.sheet)}
    known = {
        kind: {key: each for key, each in catalogue.by_key(campaign, kind).items() if key in named}
        for kind in (EFFECT, COUNTER)
    }
    question = (campaign.house, lineup.fight, actors, known)
    key = blake2b(msgspec.json.encode(question, order="deterministic")).hexdigest()
    simulate: Any = GAMES[campaign.game].forecast
    return cache.get_or_set(key, lambda: jobs.run(queues.SUMS, simulate, *question))


def _named_by(sheet: Any) -> Iterator[things.Ref]:
    for ability in sheet.offered.values():
        yield from (ref for _, ref in things.references(ability))
