"""A second process, for work in libraries that would hold Python's lock and so delay a stop."""

import asyncio
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Any, TypeVar

from msoinn_ros.errors import MsoinnError

T = TypeVar("T")


class Worker:
    """It runs one call at a time, gives way to the nodes, and ends with the server."""

    def __init__(self) -> None:
        self._pool = _start()

    async def call(self, function: Callable[..., T], *arguments: Any) -> T:
        pool = self._pool
        try:
            return await asyncio.wrap_future(pool.submit(function, *arguments))
        except BrokenProcessPool:
            self._pool = _start() if self._pool is pool else self._pool
            raise MsoinnError("the server's worker has crashed; try again") from None


def _start() -> ProcessPoolExecutor:
    pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _settle_in)
    pool.submit(int)  # so that it starts now
    return pool


def _settle_in() -> None:
    def end_with_server() -> None:
        if server := multiprocessing.parent_process():
            server.join()
            os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.nice(5)
    threading.Thread(target=end_with_server, daemon=True).start()
