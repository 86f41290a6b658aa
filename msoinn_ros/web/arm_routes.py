"""The arm's drawing, and an entry's way, over HTTP."""

import asyncio

from aiohttp import web

from msoinn_ros.arm.settings import CommanderSettings
from msoinn_ros.client import Client, Watch
from msoinn_ros.web.ghost import Errand, plan_way
from msoinn_ros.web.memory_follower import MemoryFollower
from msoinn_ros.web.scene import scene_json
from msoinn_ros.web.worker import Worker


class ArmRoutes:
    def __init__(
        self, client: Client, watch: Watch, memory: MemoryFollower, worker: Worker
    ) -> None:
        self._client, self._watch, self._memory, self._worker = client, watch, memory, worker

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/api/scene", self._draw),
            web.get("/api/entries/{id:[0-9]+}/way", self._plan),
        ]

    async def _draw(self, _: web.Request) -> web.Response:
        settings = await self._settings()
        joints = settings.joints or tuple(self._watch.pose)
        scene = await self._worker.call(scene_json, self._watch.urdfs, joints, settings)
        return web.json_response(text=scene)

    async def _plan(self, request: web.Request) -> web.Response:
        number, settings = request.match_info["id"], await self._settings()
        errand = await self._memory.read(lambda gallery: Errand.of(gallery.memory, number))
        way = await self._worker.call(
            plan_way, errand, self._watch.pose, self._watch.urdfs, settings
        )
        return web.json_response(way)

    async def _settings(self) -> CommanderSettings:
        """Without a commander, as in a replay, there are no obstacles and nothing can move."""
        if self._client.motion is None:
            return CommanderSettings()
        return await asyncio.to_thread(self._client.commander_settings)
