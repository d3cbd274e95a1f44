"""Simulates a fight in a child process, since a thread would slow every table's rolls."""

from hashlib import blake2b
from typing import Any

import msgspec
from django.core.cache import cache

from campaigns.game import GAMES
from characters import catalogue
from common.heavy import jobs, queues
from play.combat import fights
from play.combat.lineup import Lineup
from rules import impacts


def forecast(lineup: Lineup) -> Any:
    """This adds the party to `lineup`, which must not be saved afterwards."""
    campaign = lineup.encounter.campaign
    fights.add_party(lineup)
    actors, known = lineup.actors(), catalogue.effects_of(campaign)
    laid = {key for actor in actors.values() for key in impacts.laid_by(actor.sheet)}
    effects = {key: known[key] for key in laid if key in known}
    question = (campaign.house, lineup.fight, actors, effects)
    key = blake2b(msgspec.json.encode(question, order="deterministic")).hexdigest()
    simulate: Any = GAMES[campaign.game].forecast
    return cache.get_or_set(key, lambda: jobs.run(queues.SUMS, simulate, *question))
