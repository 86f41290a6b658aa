"""The arm's drawing, and an entry's way, over HTTP."""

import asyncio
from typing import Any

from aiohttp import web

from msoinn_ros.arm.settings import CommanderSettings
from msoinn_ros.client import Client, MsoinnError, Watch
from msoinn_ros.memory.edits import find_entry
from msoinn_ros.web.gallery import Gallery
from msoinn_ros.web.ghost import GhostPlanner
from msoinn_ros.web.live import Live
from msoinn_ros.web.memory_follower import MemoryFollower
from msoinn_ros.web.scene import describe_scene


class ArmRoutes:
    def __init__(self, client: Client, watch: Watch, live: Live, memory: MemoryFollower) -> None:
        self._client, self._watch, self._live, self._memory = client, watch, live, memory
        self._planner = GhostPlanner()
        self._basis: object = None  # of the scene
        self._scene: dict[str, Any] = {}

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/api/scene", self._draw),
            web.get("/api/entries/{id:[0-9]+}/way", self._plan),
        ]

    async def _draw(self, _: web.Request) -> web.Response:
        settings = await self._settings()
        basis = (self._watch.urdfs, settings.joints or tuple(self._live.pose), settings)
        if basis != self._basis:
            self._scene, self._basis = await asyncio.to_thread(describe_scene, *basis), basis
        return web.json_response(self._scene)

    async def _plan(self, request: web.Request) -> web.Response:
        settings, pose, urdfs = await self._settings(), self._live.pose, self._watch.urdfs

        def plan(gallery: Gallery) -> dict[str, Any]:
            if not (entry := find_entry(gallery.memory, request.match_info["id"])).steps:
                raise MsoinnError(f"{entry.name} leads to no pose")
            return self._planner.plan(gallery.memory, entry, pose, urdfs, settings)

        return web.json_response(await self._memory.read(plan))

    async def _settings(self) -> CommanderSettings:
        """Without a commander, as in a replay, there are no obstacles and nothing can move."""
        if self._client.motion is None:
            return CommanderSettings()
        return await asyncio.to_thread(self._client.commander_settings)
