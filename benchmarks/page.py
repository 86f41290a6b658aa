"""Delays and load of the page, in a real Chromium: `python -m benchmarks.page`."""

import asyncio
import math
import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

import aiohttp
import cv2
import numpy as np
from playwright.sync_api import Browser, Page, expect, sync_playwright
from rclpy.node import Node

from benchmarks.driver import FRAME_RATE, SECONDS, Driver, driven
from benchmarks.film import Film
from benchmarks.live import dropped, percentile_95, usage
from benchmarks.synthetic import DRAWN, JOINTS, description, taught_memory
from benchmarks.tables import print_table
from msoinn_ros.client import Client, Kind, Reason
from msoinn_ros.memory.store import MemoryStore
from msoinn_ros.nodes.spinning import ros_context, spinning
from msoinn_ros.processes import MSOINN, isolate, run_words, running
from msoinn_ros.simulation.ros.stand_ins import KinematicArm

SIZES, STOPS, OPENINGS = (50, 1000), 40, 5
SETTINGS = [
    f"arm_commander.joints={','.join(JOINTS)}",
    "arm_commander.stale_after=2",
    "joint_listener.topic=guided/joint_states",
    "joint_listener.description_topic=guided/robot_description",
    "arm_commander.topic=guided/joint_trajectory_controller/joint_trajectory",
]
# Both are in milliseconds. A frame counts once the screen has been drawn anew with it.
_STOPWATCHES = """async () => {
    const { frame } = await import("/core/signals.js");
    Object.assign(window, { delays: [], pressedAt: 0 });
    const note = ({ stamp }) => delays.push(Date.now() - 1000 * stamp);
    frame.on((now) => now && requestAnimationFrame(() => note(now)));
    onkeydown = (key) => (pressedAt = Date.now() - performance.now() + key.timeStamp);
}"""
_OPENED = """(count) => {
    const pictures = [...document.querySelectorAll(".card img")];
    const isThere = pictures.length >= count && pictures.slice(0, 12).every((p) => p.naturalWidth);
    return isThere && performance.now();
}"""


def guided_arm() -> Node:
    """Return an arm that goes to a new pose in two seconds, rests for two, and so on."""
    arm, rng = KinematicArm("guided", JOINTS, description()), np.random.default_rng(0)
    arm.create_timer(4, lambda: arm.lead(rng.uniform(-1, 1, len(JOINTS)), 2))
    return arm


def spread(milliseconds: Any) -> str:
    return f"{np.median(milliseconds):.0f}; {percentile_95(milliseconds):.0f}"


def load(driver: Driver, pids: list[int]) -> tuple[np.ndarray, str]:
    """Return each process's cores, and how late and how many of the frames were judged."""
    start, before = time.monotonic(), np.array([usage(pid)[0] for pid in pids])
    delays = driver.measure()
    cores = (np.array([usage(pid)[0] for pid in pids]) - before) / (time.monotonic() - start)
    return cores, f"{spread(delays)}; {dropped(delays)}"


def opening_time(browser: Browser, address: str, entries: int) -> float:
    """Return the milliseconds from asking for the page, with nothing cached, to its gallery."""
    with closing(browser.new_page()) as page:
        page.goto(address, wait_until="commit")
        return page.wait_for_function(_OPENED, arg=entries).json_value()


def stop_times(page: Page, client: Client) -> Iterator[float]:
    """Yield the milliseconds from the space bar to the commander's stamp on its stop."""
    rng = np.random.default_rng(0)
    client.wait_until_ready()
    client.stop()
    for _ in range(STOPS):
        client.take_events()
        page.locator("#motion-on").press("Enter")
        expect(page.locator("#motion")).not_to_have_text("Motion off")
        time.sleep(rng.uniform(0, 0.2))
        page.keyboard.press("Space")
        stop = client.wait_for(Kind.STOPPED, timeout=30)
        expect(page.locator("#motion")).to_have_text("Motion off")
        if stop.reason is Reason.ASKED:  # and not for a move that the guided arm did not follow
            yield stop.stamp / 1e6 - page.evaluate("pressedAt")


async def ask_without_reading(address: str, seconds: float) -> None:
    """Be the slowest of browsers: one that asks for every frame, and takes none."""
    live = address.replace("/?", "/api/live?")
    async with aiohttp.ClientSession() as session, session.ws_connect(live) as socket:
        for _ in range(math.ceil(seconds * FRAME_RATE)):
            await socket.send_json({"type": "alive", "camera": "camera"})
            await socket.send_json({"type": "drawn"})
            await asyncio.sleep(1 / FRAME_RATE)


def measure(browser: Browser, entries: int) -> dict[str, str]:
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        with closing(MemoryStore(Path(folder))) as store:
            store.save(taught_memory(entries), {})
        stack.enter_context(spinning(guided_arm()))
        nodes = [*MSOINN, *run_words("", [], SETTINGS), "--memory", folder]
        film = Film("fixed", FRAME_RATE, len(DRAWN))
        driver, pid, *_ = stack.enter_context(driven([nodes], film, 1))
        web = [*MSOINN, "web", "--port=0"]
        server = stack.enter_context(running(web, stdout=subprocess.PIPE, text=True))
        assert server.stdout
        address, pids = server.stdout.readline().split()[-1], [pid, server.pid]
        driver.measure()  # meanwhile the server reads the memory

        alone, judged_alone = load(driver, pids)
        openings = [opening_time(browser, address, entries) for _ in range(OPENINGS)]
        with closing(browser.new_page()) as page:
            page.goto(address)
            expect(page.locator("#freshness")).to_have_text("Live")
            page.evaluate(_STOPWATCHES)
            watched, judged_watched = load(driver, pids)
            frames = page.evaluate("delays")
            with Client() as client:
                stops = list(stop_times(page, client))
        with ThreadPoolExecutor() as threads:
            threads.submit(asyncio.run, ask_without_reading(address, SECONDS + 2))
            _, judged_stalled = load(driver, pids)
    return {
        "Frame published to drawn, ms: median; 95%": spread(frames),
        "Frames drawn a second": f"{len(frames) / (SECONDS + 1):.1f}",
        "Space bar to commander, ms: median; 95%; most": f"{spread(stops)}; {max(stops):.0f}",
        "Cores with no page: nodes; server": "{:.3f}; {:.3f}".format(*alone),
        "Cores with a page open: nodes; server": "{:.3f}; {:.3f}".format(*watched),
        "The page's cost, with all of the server's": f"{watched.sum() - alone[0]:.3f}",
        "Frame to judgement with no page, ms: median; 95%; dropped": judged_alone,
        "The same with a page open": judged_watched,
        "The same with a browser that has stalled": judged_stalled,
        "Opening the gallery, ms: median; most": f"{np.median(openings):.0f}; {max(openings):.0f}",
        "Load average at the end": f"{os.getloadavg()[0]:.1f}",
    }


def main() -> None:
    isolate()
    cv2.setNumThreads(1)
    expect.set_options(timeout=30_000)
    with ros_context(), sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        columns = [measure(browser, entries) for entries in SIZES]
    print_table(
        ["The page", *(f"{entries:,} entries" for entries in SIZES)],
        ([name, *(column[name] for column in columns)] for name in columns[0]),
    )


if __name__ == "__main__":
    main()
