"""Makes sample campaigns, by sending the same commands that players would."""

from collections.abc import Sequence

from django.db import transaction

from accounts.models import User
from campaigns.calendar import SetCalendar
from campaigns.game import GAMES
from campaigns.models import Campaign
from samples import counters, extras, maps, nights
from samples.stage import Stage


@transaction.atomic
def make_sample(game: str, rm: User, players: Sequence[User] = ()) -> Campaign:
    sample = GAMES[game].sample
    stage = Stage(game, sample.name, rm, players)
    stage.send(stage.rm, SetCalendar(sample.calendar))
    extras.write_house_rules(stage)
    with nights.game_night(stage):
        counters.start_challenge(stage)
        sample.play(stage)
        counters.hand_out(stage)
    extras.hire(stage)
    maps.lay_out(stage)
    return stage.campaign
