"""Quick jobs go one at a time, and neither a slow job nor a crowd keeps another table waiting."""

import asyncio

import pytest

from common.heavy.scheduler import Scheduler
from play.live.batches import Batches

NEVER = 60


def test_each_finishes_before_the_next_and_a_crowd_has_one_place_in_the_queue():
    order = []

    async def job(name):
        order.append(name)
        await asyncio.sleep(0)
        assert order[-1] == name

    async def main():
        turns, names = Scheduler(NEVER), ["a1", "a2", "a3", "b1"]
        await asyncio.gather(*(turns.take(name[0], lambda name=name: job(name)) for name in names))

    asyncio.run(main())
    assert order == ["a1", "b1", "a2", "a3"]


def test_a_job_that_waits_for_the_next_is_not_waited_for():
    async def main():
        turns, lock = Scheduler(0.01), asyncio.Event()

        async def release():
            lock.set()
            return "released"

        both = asyncio.gather(turns.take("a", lock.wait), turns.take("a", release))
        return await asyncio.wait_for(both, NEVER)

    assert asyncio.run(main()) == [True, "released"]


def test_a_job_that_fails_gives_up_its_turn():
    async def main():
        turns = Scheduler(NEVER)
        with pytest.raises(ZeroDivisionError):
            await turns.run("a", divmod, 1, 0)
        return await turns.run("a", divmod, 7, 2)

    assert asyncio.run(main()) == (3, 1)


def test_those_who_wait_together_are_answered_together_each_with_their_own():
    jobs = []

    async def double(asked):
        jobs.append(asked)
        return [2 * each for each in asked]

    async def main():
        batches = Batches(double, asyncio.Lock())
        return await asyncio.gather(*map(batches.ask, [1, 2, 3])), await batches.ask(4)

    assert asyncio.run(main()) == ([2, 4, 6], 8)
    assert jobs == [[1, 2, 3], [4]]
