"""A baseline server that does the minimum: insert a row, notify, and tell the sockets."""

import asyncio
import os
import sys
from collections.abc import Callable
from typing import Any

import uvicorn
from psycopg import AsyncConnection

Scope = dict[str, Any]


class Floor:
    def __init__(self) -> None:
        self.sockets: set[Callable[..., Any]] = set()

    async def __call__(self, scope: Scope, receive: Any, send: Any) -> None:
        await getattr(self, scope["type"])(receive, send)

    async def lifespan(self, receive: Any, send: Any) -> None:
        await receive()
        url = os.environ["DATABASE_URL"]
        self.db = await AsyncConnection.connect(url, autocommit=True)
        await self.db.execute("CREATE TABLE IF NOT EXISTS floor (id serial PRIMARY KEY, form text)")
        listener = await AsyncConnection.connect(url, autocommit=True)
        await listener.execute("LISTEN floor")
        await send({"type": "lifespan.startup.complete"})
        relay = asyncio.create_task(self._relay(listener))
        await receive()
        relay.cancel()
        await send({"type": "lifespan.shutdown.complete"})

    async def http(self, receive: Any, send: Any) -> None:
        form = (await receive())["body"].decode()
        async with self.db.transaction():
            await self.db.execute("INSERT INTO floor (form) VALUES (%s)", [form])
            await self.db.execute("NOTIFY floor")
        await send({"type": "http.response.start", "status": 204})
        await send({"type": "http.response.body"})

    async def websocket(self, receive: Any, send: Any) -> None:
        await receive()
        await send({"type": "websocket.accept"})
        self.sockets.add(send)
        await send({"type": "websocket.send", "text": "{}"})
        await receive()
        self.sockets.remove(send)

    async def _relay(self, listener: AsyncConnection[Any]) -> None:
        card = r'{"cards": [{"html": "<article id=\"entry-floor\"></article>"}]}'
        async for _ in listener.notifies():
            for send in list(self.sockets):
                await send({"type": "websocket.send", "text": card})


if __name__ == "__main__":
    uvicorn.run(
        Floor(),
        port=int(sys.argv[1]),
        log_level="warning",
        ws="websockets-sansio",
        ws_per_message_deflate=False,
    )
