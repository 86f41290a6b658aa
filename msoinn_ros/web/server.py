"""Serve the page for running nodes, until a signal ends it."""

import asyncio
import errno
import socket
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import cv2
from aiohttp import web

from msoinn_ros.client import Client, MsoinnError
from msoinn_ros.processes import Processes, check_running, on_termination
from msoinn_ros.web.arm_routes import ArmRoutes
from msoinn_ros.web.guard import Guard
from msoinn_ros.web.live import Live
from msoinn_ros.web.memory_follower import MemoryFollower
from msoinn_ros.web.memory_routes import MemoryRoutes
from msoinn_ros.web.page_routes import PageRoutes
from msoinn_ros.web.worker import Worker

USUAL_PORT = 8642
CALL_TIMEOUT = 5.0  # s
_EVERY_ADDRESS = ("0.0.0.0", "::")


@dataclass(frozen=True)
class Listener:
    socket: socket.socket
    host: str

    @classmethod
    def open(cls, host: str, port: int | None) -> "Listener":
        """Without a `port`, take the usual one or else any that is free."""
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        address = (host, USUAL_PORT if port is None else port)
        try:
            return cls(socket.create_server(address, family=family), host)
        except (OSError, OverflowError) as error:
            if port is None and getattr(error, "errno", 0) == errno.EADDRINUSE:
                return cls.open(host, 0)
            raise MsoinnError(f"cannot listen on {host}, port {address[1]}: {error}") from None

    def address(self, token: str) -> str:
        name = socket.gethostname() if self.host in _EVERY_ADDRESS else self.host
        name = f"[{name}]" if ":" in name else name
        return f"http://{name}:{self.socket.getsockname()[1]}/?token={token}"


def serve(
    client: Client,
    listener: Listener,
    announce: Callable[[str], object],
    sandbox: Sequence[web.RouteDef] = (),
    processes: Processes | None = None,
) -> None:
    """Give `announce` the page's address. Fail as soon as one of `processes` ends.

    `sandbox` has the routes of an on-screen arm and camera, where there are any.
    """
    cv2.setNumThreads(1)
    sys.setswitchinterval(0.001)  # a stop passes three threads, while a fourth may read the memory
    asyncio.run(_serve(client, listener, announce, sandbox, processes or {}))


async def _serve(
    client: Client,
    listener: Listener,
    announce: Callable[[str], object],
    sandbox: Sequence[web.RouteDef],
    processes: Processes,
) -> None:
    guard, watch, memory = Guard(listener.host), client.watch(), MemoryFollower(client)
    live, worker, ending = Live(client, watch, memory, bool(sandbox)), Worker(), asyncio.Event()

    async def supervise() -> None:
        while not ending.is_set():
            check_running(processes)
            await asyncio.sleep(0.1)

    guard.protect(app := web.Application())
    app.add_routes(live.routes())
    app.add_routes(MemoryRoutes(client, memory, worker).routes())
    app.add_routes(ArmRoutes(client, watch, memory, worker).routes())
    app.add_routes([*PageRoutes(guard).routes(), *sandbox])
    app.on_shutdown.append(live.close)
    runner = web.AppRunner(app, access_log=None)
    await runner.setup()
    await web.SockSite(runner, listener.socket, shutdown_timeout=1).start()
    on_termination(lambda *_: ending.set())
    announce(listener.address(guard.token))
    jobs = (supervise(), live.keep_telling(), memory.keep_following())
    tasks = [asyncio.ensure_future(job) for job in jobs]
    try:
        await next(asyncio.as_completed(tasks))
    finally:
        await runner.cleanup()
