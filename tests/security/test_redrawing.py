import random

import pytest

from campaigns import commands
from tests.live.watching import Watch
from tests.security.test_commands import send_every_command

execute = commands.execute


@pytest.mark.slow
def test_screens_keep_up_with_every_command(world, monkeypatch):
    watch = Watch(world.cast, world.keys["scene"], monkeypatch, random.Random(1))

    def checked(route, viewer, command, **options):
        watch.catch_up()  # The last one was rolled back.
        result = execute(viewer, command, **options)
        watch.check(command)
        return result

    send_every_command(world, monkeypatch, checked)
    assert not watch.faults, "\n".join(watch.faults)
    assert watch.kinds[False] > 10
