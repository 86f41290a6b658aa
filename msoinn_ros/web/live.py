"""Keep each open page up to date over a WebSocket, and carry out what it asks."""

import asyncio
import base64
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Any

from aiohttp import WSMsgType, web

from msoinn_ros.client import Client, MsoinnError, Preview, Watch
from msoinn_ros.config.configuration import COMMANDER
from msoinn_ros.web import advice
from msoinn_ros.web.connection import Connection
from msoinn_ros.web.inputs import LARGEST_MESSAGE, field, read_object
from msoinn_ros.web.memory_follower import MemoryFollower
from msoinn_ros.web.motion_switch import MotionSwitch

_LOOK_PERIOD, _BEAT_PERIOD = 0.05, 0.2  # s; a page answers each state that it is sent
_GIVE_UP = 10.0  # s of silence, after which a page is disconnected


class Live:
    def __init__(
        self, client: Client, watch: Watch, memory: MemoryFollower, is_sandbox: bool
    ) -> None:
        self._client, self._watch, self._memory = client, watch, memory
        self._switch, self._is_sandbox = MotionSwitch(client), is_sandbox
        self._pages: set[Connection] = set()
        self._tasks: set[asyncio.Future[None]] = set()

    def routes(self) -> list[web.RouteDef]:
        return [web.get("/api/live", self._connect), web.post("/api/stop", self._stop)]

    async def keep_telling(self) -> None:
        """Send the state when it changes, and otherwise as a sign of life."""
        told, told_at = None, 0.0
        while True:
            for event in self._client.take_events():
                self._switch.follow(event)
                if notice := advice.notice(event):
                    for page in self._pages:
                        page.notify(notice)
            state = self._state() if self._pages else None
            if state and (state != told or time.monotonic() - told_at >= _BEAT_PERIOD):
                told, told_at = state, time.monotonic()
                self._broadcast("state", state)
            await asyncio.sleep(_LOOK_PERIOD)

    async def close(self, _: web.Application) -> None:
        """Turn off any motion that a page turned on."""
        for page in list(self._pages):
            await self._leave(page)
            await page.socket.close()

    def _state(self) -> dict[str, Any]:
        client, reports = self._client, self._client.reports
        troubles = list(advice.troubles(reports, client.namespace))
        if self._memory.trouble:
            troubles.append({"place": "memory", "cause": self._memory.trouble, "remedy": ""})
        return {
            "is_sandbox": self._is_sandbox,
            "mode": client.mode,
            "motion": client.motion,
            "commander": client.says(COMMANDER),
            "cameras": self._watch.cameras,
            "troubles": troubles,
            "memory": "" if self._memory.trouble else str(self._memory.revision),
            "scene": str(hash((self._watch.urdfs, COMMANDER in reports, tuple(self._watch.pose)))),
        }

    def _broadcast(self, kind: str, fields: dict[str, Any]) -> None:
        for page in self._pages:
            page.update(kind, fields | {"at": time.monotonic()})

    def _on_pose(self, pose: dict[str, float]) -> None:
        self._broadcast("pose", {"joints": pose})

    def _on_frame(self, preview: Preview) -> None:
        frame = {
            "at": time.monotonic(),
            "stamp": preview.stamp / 1e9,
            "lag": preview.lag,
            "jpeg": base64.b64encode(preview.jpeg).decode(),
            "box": preview.box,
            "standing": preview.standing,
            "verdict": advice.verdict(preview, self._client.mode, self._client.motion),
        }
        for page in self._pages:
            if page.camera == preview.camera:
                page.update("frame", frame)

    async def _connect(self, request: web.Request) -> web.WebSocketResponse:
        socket = web.WebSocketResponse(
            timeout=1, receive_timeout=_GIVE_UP, compress=False, max_msg_size=LARGEST_MESSAGE
        )
        await socket.prepare(request)
        page = Connection(socket)
        sending = asyncio.ensure_future(page.keep_sending())
        self._join(page)
        try:
            with suppress(asyncio.TimeoutError):
                async for message in socket:
                    if message.type is WSMsgType.TEXT:
                        self._hear(page, message.data)
        finally:
            sending.cancel()
            await asyncio.shield(self._leave(page))
        return socket

    def _join(self, page: Connection) -> None:
        call = asyncio.get_running_loop().call_soon_threadsafe
        if not self._pages:
            self._watch.start(lambda f: call(self._on_frame, f), lambda p: call(self._on_pose, p))
        self._pages.add(page)
        self._memory.is_watched = True
        page.update("state", self._state() | {"at": time.monotonic()})

    async def _leave(self, page: Connection) -> None:
        self._pages.discard(page)
        if not self._pages:
            self._watch.stop()
            self._memory.is_watched = False
        with suppress(MsoinnError):  # the commander then finds that nobody attends
            await self._switch.release(page)

    def _hear(self, page: Connection, text: str) -> None:
        try:
            message = read_object(text)
            match message.get("type"):
                case "alive":
                    self._switch.hear(page)
                    page.camera = field(message, "camera", str)
                case "drawn":
                    page.allow_frame()
                case "stop":
                    stopping = self._carry_out(page, "page", self._switch.stop)
                    stopping.add_done_callback(lambda _: page.update("stop_answered", {}))
                case "motion_on":
                    self._carry_out(page, "arm", partial(self._switch.turn_on, page))
                case "mode":
                    mode = field(message, "mode", str)
                    switch = partial(asyncio.to_thread, self._client.set_mode, mode)
                    self._carry_out(page, "page", switch)
                case other:
                    raise MsoinnError(f"there is no message {other!r:.40}")
        except MsoinnError as error:
            page.notify(advice.failure(error, "page"))

    def _carry_out(
        self, page: Connection, place: str, act: Callable[[], Awaitable[object]]
    ) -> asyncio.Future[None]:
        """Go on listening meanwhile, so that a stop can overtake it."""

        async def attempt() -> None:
            try:
                await act()
            except MsoinnError as error:
                page.notify(advice.failure(error, place))

        self._tasks.add(task := asyncio.ensure_future(attempt()))
        task.add_done_callback(self._tasks.discard)
        return task

    async def _stop(self, _: web.Request) -> web.Response:
        return web.json_response({"words": await self._switch.stop()})
