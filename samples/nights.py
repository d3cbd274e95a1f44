"""A sample campaign's game nights."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.utils import timezone

from nights import story
from nights.actions import BeginNight, EndNight
from nights.models import Answer
from nights.planning import AddNight, AnswerNight, ProposeTimes, When
from nights.schedule import Schedule
from notices.models import Bookmark
from samples import journal
from samples.stage import Stage


@contextmanager
def game_night(stage: Stage) -> Iterator[None]:
    """Record what the block plays as a game night that the last player missed. Plan the next."""
    night = stage.send(stage.rm, BeginNight()).value
    yield
    journal.fill(stage)
    recap = "We took [[The way ahead]] as far as the old tower, and broke off in its yard."
    recap += f"\n\n{story.draft(stage.campaign.nights.get())}"
    present = [player.key for player in stage.players[:-1]]
    stage.send(stage.rm, EndNight(night.key, "Setting out", recap, present))
    read = {True: stage.campaign.length, False: night.first_entry or 0}
    Bookmark.objects.bulk_create(
        Bookmark(member=player, number=read[player.key in present]) for player in stage.players
    )
    evening = timezone.localtime().replace(hour=19, minute=0, second=0, microsecond=0)
    zone = timezone.get_current_timezone_name()
    planned, *proposed = (When(evening + timedelta(days), zone) for days in (7, 14, 15, 17))
    stage.send(stage.rm, AddNight(planned))
    stage.send(stage.rm, ProposeTimes(proposed))
    for player, answers in zip(stage.players[1:], ("yes yes no", "maybe yes yes"), strict=False):
        for time, answer in zip(Schedule(stage.campaign).proposed, answers.split(), strict=True):
            stage.send(player, AnswerNight(time.key, Answer(answer), int(time.starts.timestamp())))
