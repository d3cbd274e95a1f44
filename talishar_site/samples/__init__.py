"""Lived-in campaigns to look round, played through the same actions as any other."""

from collections.abc import Sequence

from django.db import transaction

from accounts.models import User
from campaigns.models import Campaign
from talishar_site.samples import memory, talishar, talislanta, terrisi
from talishar_site.samples.stage import Stage

SCRIPTS = {"talishar": talishar, "talislanta": talislanta, "terrisi": terrisi}


@transaction.atomic
def make_sample(game: str, rm: User, players: Sequence[User] = ()) -> Campaign:
    stage = Stage(game, SCRIPTS[game].NAME, rm, players)
    with memory.remembered(stage):
        SCRIPTS[game].play(stage)
    return stage.campaign
