"""Turn motion on for one page, and keep it on only while that page is heard."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

from msoinn_ros.client import Client, Event, Kind, MsoinnError, Reason


class MotionSwitch:
    """The commander itself ends motion that nobody attends, so it ends also if this process dies.

    A stop has threads of its own, so that it never waits its turn.
    """

    def __init__(self, client: Client) -> None:
        self._client, self._stops = client, ThreadPoolExecutor(8)
        self._stop_count = 0
        self._attendant: object = None  # the page that turned motion on

    async def turn_on(self, page: object) -> str:
        stop_count, self._attendant = self._stop_count, page
        try:
            return await asyncio.to_thread(self._client.enable_motion, attended=True)
        except MsoinnError:
            self._attendant = None
            raise
        finally:
            if stop_count != self._stop_count:  # a stop wins over what was pressed before it
                await self.stop()

    async def stop(self) -> str:
        self._stop_count, self._attendant = self._stop_count + 1, None
        try:
            return await asyncio.wrap_future(self._stops.submit(self._client.stop))
        except MsoinnError as error:
            raise MsoinnError(
                f"the stop was not confirmed ({error}); if the arm moves, use its emergency stop"
            ) from None

    def hear(self, page: object) -> None:
        if page is self._attendant:
            self._client.attend()

    def follow(self, event: Event) -> None:
        """Once motion has gone off, the page no longer answers for it."""
        if event.kind is Kind.STOPPED and event.reason is not Reason.REPLACED:
            self._attendant = None

    async def release(self, page: object) -> None:
        """Stop at once if a page that has gone had turned motion on."""
        if page is self._attendant:
            await self.stop()
