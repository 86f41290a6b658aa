"""Save the memory on a thread of its own, so that a slow disk never holds up a frame."""

from collections.abc import Callable
from concurrent import futures
from typing import NamedTuple

from rclpy.node import Node
from rclpy.task import Future

from msoinn_ros.errors import MsoinnError
from msoinn_ros.pipeline.associator import Change
from msoinn_ros.pipeline.storage import MemoryStore


class Outcome(NamedTuple):
    saved: bool
    trouble: str  # why not, or what went wrong after the memory was saved


class MemoryWriter:
    """Saves one change at a time, then calls `on_saved` on the node's own thread."""

    def __init__(
        self, node: Node, store: MemoryStore, on_saved: Callable[[Change, Outcome], None]
    ) -> None:
        self._store, self._on_saved = store, on_saved
        self._thread = futures.ThreadPoolExecutor(1)
        self._wake = node.create_guard_condition(self._finish)
        self._job: tuple[Change, futures.Future[str], Future] | None = None

    @property
    def busy(self) -> bool:
        return self._job is not None

    def save(self, change: Change) -> Future:
        """Start a save. The future's result is its `Outcome`."""
        writing, done = self._thread.submit(self._store.save, change.memory), Future()
        self._job = (change, writing, done)
        writing.add_done_callback(lambda _: self._wake.trigger())
        return done

    async def idle(self) -> None:
        while self._job:
            await self._job[2]

    def close(self) -> None:
        self._thread.shutdown()
        self._finish()
        self._store.close()

    def _finish(self) -> None:
        if self._job is None or not self._job[1].done():
            return
        (change, writing, done), self._job = self._job, None
        try:
            outcome = Outcome(True, writing.result())
        except MsoinnError as error:
            outcome = Outcome(False, str(error))
        self._on_saved(change, outcome)
        done.set_result(outcome)
