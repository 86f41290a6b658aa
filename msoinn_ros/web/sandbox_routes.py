"""The page's hands on the on-screen arm and camera of `msoinn try`."""

import asyncio
import math
from contextlib import suppress
from typing import Any

from aiohttp import WSMsgType, web

from msoinn_ros.errors import MsoinnError
from msoinn_ros.simulation.ros.sandbox import Sandbox
from msoinn_ros.web.inputs import LARGEST_MESSAGE, field, read_body

_GIVE_UP = 10.0  # s without a frame, after which a webcam is disconnected


class SandboxRoutes:
    def __init__(self, sandbox: Sandbox) -> None:
        self._arm, self._camera = sandbox.arm, sandbox.camera

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/api/sandbox", self._describe),
            web.post("/api/sandbox/pose", self._pose),
            web.post("/api/sandbox/card", self._show),
            web.get("/api/sandbox/cards/{number:[0-9]{1,9}}", self._card),
            web.get("/api/sandbox/webcam", self._film),
        ]

    async def _describe(self, _: web.Request) -> web.Response:
        camera = self._camera
        return web.json_response(
            {
                "sliders": [
                    {"label": label, "joints": names, "lower": joint.lower, "upper": joint.upper}
                    for label, names, joint in self._arm.controls
                ],
                "cards": camera.cards.names if camera.cards else [],
                "shown": camera.shown,
                "takes_webcam": camera.takes_webcam,
            }
        )

    async def _pose(self, request: web.Request) -> web.Response:
        joints = {name: _number(name, value) for name, value in (await read_body(request)).items()}
        return web.json_response({"obstruction": await asyncio.to_thread(self._arm.lead, joints)})

    async def _show(self, request: web.Request) -> web.Response:
        fields = await read_body(request)
        card = None if fields.get("card") is None else field(fields, "card", int)
        await asyncio.to_thread(self._camera.show, card)
        return web.json_response({})

    async def _card(self, request: web.Request) -> web.Response:
        png = await asyncio.to_thread(self._camera.thumbnail, int(request.match_info["number"]))
        return web.Response(body=png, content_type="image/png")

    async def _film(self, request: web.Request) -> web.WebSocketResponse:
        """Take a JPEG a message, and answer each, so that the page never gets ahead."""
        socket = web.WebSocketResponse(
            timeout=1, receive_timeout=_GIVE_UP, compress=False, max_msg_size=LARGEST_MESSAGE
        )
        with self._camera.webcam() as publish, suppress(asyncio.TimeoutError, ConnectionError):
            await socket.prepare(request)
            async for message in socket:
                if message.type is not WSMsgType.BINARY or not publish(message.data):
                    break
                await socket.send_str("")
        return socket


def _number(name: str, value: Any) -> float:
    if type(value) not in (int, float) or not -math.tau <= value <= math.tau:
        raise MsoinnError(f"{name:.40} is {value!r:.40}, which is no position of a joint")
    return value
