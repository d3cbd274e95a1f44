import asyncio
from typing import Any

from channels.generic.websocket import AsyncWebsocketConsumer
from django.http import QueryDict

from play.live.hub import hub
from play.live.screens import Screen

MOST_UNSENT = 50


class ScreenConsumer(AsyncWebsocketConsumer):
    """Updates go down the socket. Nothing is read from it: actions are ordinary POSTs."""

    campaign_id = 0
    sender: "asyncio.Task[None] | None" = None

    async def connect(self) -> None:
        scope: Any = self.scope
        missed = None
        if scope["user"].is_authenticated:
            self.campaign_id = scope["url_route"]["kwargs"]["campaign_id"]
            self.screen = Screen.asked_for(
                scope["user"].pk, QueryDict(scope["query_string"]).dict()
            )
            self.unsent: asyncio.Queue[str] = asyncio.Queue(MOST_UNSENT)
            missed = await hub.join(self)
        if missed is None:
            await self.close()
        else:
            self.sender = asyncio.create_task(self._send_all(missed))

    async def disconnect(self, code: int) -> None:
        hub.leave(self)
        if self.sender:
            self.sender.cancel()

    def push(self, text: str) -> None:
        """Never waits. A page that has stopped reading is dropped, and can catch up later."""
        try:
            self.unsent.put_nowait(text)
        except asyncio.QueueFull:
            hub.leave(self)
            self.drop()

    def drop(self) -> None:
        if self.sender:
            self.sender.cancel()
            self.sender = asyncio.create_task(self.close())

    async def _send_all(self, first: str) -> None:
        await self.accept()
        await self.send(first)
        while True:
            await self.send(await self.unsent.get())
