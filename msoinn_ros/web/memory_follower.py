"""The server's copy of the robot's memory, which one thread keeps up to date and reads."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import TypeVar

from msoinn_ros.client import Client, MsoinnError
from msoinn_ros.memory.memory import Memory
from msoinn_ros.memory.store import MemoryReader, has_memory
from msoinn_ros.web.gallery import Gallery

T = TypeVar("T")

_SHORTEST_REST = 0.2  # s
_REST = 15  # times as long as a change took to take in; so a large memory costs little of a core


class MemoryFollower:
    """`revision` counts the changes. `trouble` says why the memory cannot be read, if it cannot."""

    def __init__(self, client: Client) -> None:
        self._client, self._thread = client, ThreadPoolExecutor(1)
        self._reader: MemoryReader | None = None
        self.gallery = Gallery(Memory())
        self.revision, self.trouble, self.is_watched = 0, "", False

    async def read(self, look: Callable[[Gallery], T]) -> T:
        """Return what `look` finds in the memory as it was last saved."""

        def work() -> T:
            self._refresh()
            return look(self.gallery)

        return await asyncio.wrap_future(self._thread.submit(work))

    async def keep_following(self) -> None:
        """Read it once at the start, so that a page opens at once, and then while one is open."""
        while True:
            start, is_first = time.monotonic(), not self.revision
            if self.is_watched or is_first:
                with suppress(MsoinnError):
                    await self.read(Gallery.overview)
            work = 0 if is_first else time.monotonic() - start
            await asyncio.sleep(max(_REST * work, _SHORTEST_REST))

    def _refresh(self) -> None:
        try:
            folder = self._client.memory_folder()
            if self._reader is None or self._reader.folder != folder:
                self._reader = self._client.open_memory()
                self.gallery = Gallery(self._reader.memory)
            # New nodes write their first file within a moment.
            if has_memory(folder) and self._reader.refresh():
                self.gallery.take_change()
                self.revision += 1
            self.trouble = ""
        except MsoinnError as error:
            self.trouble = str(error)
            raise
