"""One open page. However slowly it reads, nothing queues up for it and nothing waits for it."""

import asyncio
import json
from collections import deque
from contextlib import suppress
from typing import Any

from aiohttp import web

_MOST_NOTICES = 20  # that wait to be sent; older ones are dropped


class Connection:
    """Of each type of message only the latest waits, and a frame goes once the last was drawn."""

    def __init__(self, socket: web.WebSocketResponse) -> None:
        self.socket = socket
        self.camera = ""  # whose frames it shows
        self._latest: dict[str, dict[str, Any]] = {}
        self._notices: deque[dict[str, Any]] = deque(maxlen=_MOST_NOTICES)
        self._awaits_frame, self._news = True, asyncio.Event()

    def update(self, kind: str, fields: dict[str, Any]) -> None:
        self._latest[kind] = fields
        self._news.set()

    def notify(self, notice: dict[str, Any]) -> None:
        self._notices.append(notice)
        self._news.set()

    def allow_frame(self) -> None:
        self._awaits_frame = True
        self._news.set()

    async def keep_sending(self) -> None:
        with suppress(ConnectionError):
            while await self._news.wait():
                self._news.clear()
                while message := self._next():
                    await self.socket.send_str(json.dumps(message))

    def _next(self) -> dict[str, Any] | None:
        if self._notices:
            return {"type": "notice", **self._notices.popleft()}
        for kind in self._latest:
            if kind != "frame" or self._awaits_frame:
                self._awaits_frame &= kind != "frame"
                return {"type": kind, **self._latest.pop(kind)}
        return None
