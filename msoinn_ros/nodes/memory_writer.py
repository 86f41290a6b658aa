"""Save the memory on a thread of its own, so that a slow disk never holds up a frame."""

from collections.abc import Callable
from concurrent import futures

from rclpy.node import Node

from msoinn_ros.errors import MsoinnError
from msoinn_ros.memory.memory import Change, Memory
from msoinn_ros.memory.store import MemoryStore


class MemoryWriter:
    """Saves one change at a time. While it is `busy`, the memory must not be changed."""

    def __init__(self, node: Node, store: MemoryStore, memory: Memory) -> None:
        self._store, self._memory = store, memory
        self._thread = futures.ThreadPoolExecutor(1)
        self._wake = node.create_guard_condition(self._finish)
        self._job: tuple[futures.Future[None], Callable[[str], None]] | None = None

    @property
    def busy(self) -> bool:
        return self._job is not None

    def save(self, change: Change, then: Callable[[str], None], whole: bool = False) -> None:
        """Start a save. `then` is called on the node's thread, with "" or why it failed."""
        writing = self._thread.submit(self._store.save, self._memory, change, whole)
        self._job = (writing, then)
        writing.add_done_callback(lambda _: self._wake.trigger())

    def close(self) -> None:
        """Finish the save that is under way, and any that follow from it."""
        while self._job:
            futures.wait([self._job[0]])
            self._finish()
        self._thread.shutdown()
        self._store.close()

    def _finish(self) -> None:
        if self._job is None or not self._job[0].done():
            return
        (writing, then), self._job, trouble = self._job, None, ""
        try:
            writing.result()
        except MsoinnError as error:
            trouble = str(error)
        then(trouble)
