"""A page that reads slowly, and a stop that overtakes the turning on of motion."""

import asyncio
import json
import threading
from types import SimpleNamespace

from msoinn_ros.web.connection import Connection
from msoinn_ros.web.motion_switch import MotionSwitch


def test_a_slow_page_gets_only_the_latest_and_one_frame_at_a_time():
    async def run():
        sent = asyncio.Queue()
        page = Connection(SimpleNamespace(send_str=sent.put))

        async def take(count):
            messages = [json.loads(await sent.get()) for _ in range(count)]
            await asyncio.sleep(0)
            assert sent.empty()
            return [(message["type"], message["n"]) for message in messages]

        for n in range(1000):
            page.update("frame", {"n": n})
            page.notify({"n": n})
        sending = asyncio.ensure_future(page.keep_sending())
        assert await take(21) == [*(("notice", n) for n in range(980, 1000)), ("frame", 999)]
        for n in range(3):
            page.update("frame", {"n": n})
            page.update("state", {"n": n})
        assert await take(1) == [("state", 2)]
        page.allow_frame()
        assert await take(1) == [("frame", 2)]
        sending.cancel()

    asyncio.run(asyncio.wait_for(run(), 30))


def test_a_stop_wins_over_a_slow_turning_on():
    calls, has_stopped = [], threading.Event()

    def enable_motion(attended):
        assert has_stopped.wait(30)
        calls.append("on")

    def stop():
        calls.append("off")
        has_stopped.set()

    async def run():
        switch = MotionSwitch(SimpleNamespace(enable_motion=enable_motion, stop=stop))
        await asyncio.gather(switch.turn_on("page"), switch.stop())

    asyncio.run(run())
    assert calls == ["off", "on", "off"]
