"""Batching, so that when many sockets reconnect at once, one job answers them all."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import Generic, TypeVar

AskedT = TypeVar("AskedT")
AnswerT = TypeVar("AnswerT")


class Batches(Generic[AskedT, AnswerT]):
    """A batch collects requests while it waits for the `gate`. It fails or succeeds as a whole."""

    def __init__(
        self, work: Callable[[list[AskedT]], Awaitable[Sequence[AnswerT]]], gate: asyncio.Lock
    ) -> None:
        self._work, self._gate = work, gate
        self._asked: list[AskedT] = []
        self._next: asyncio.Task[Sequence[AnswerT]] | None = None

    async def ask(self, asked: AskedT) -> AnswerT:
        self._next = answers = self._next or asyncio.create_task(self._answer())
        place = len(self._asked)
        self._asked.append(asked)
        return (await asyncio.shield(answers))[place]

    async def _answer(self) -> Sequence[AnswerT]:
        async with self._gate:
            # Drop the task, or its results, which can be whole pages, would stay in memory.
            asked, self._asked, self._next = self._asked, [], None
            return await self._work(asked)
