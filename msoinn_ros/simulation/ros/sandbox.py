"""The real nodes with an on-screen arm and camera, away from any real robot."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from msoinn_ros.client import Client
from msoinn_ros.config.configuration import COMMANDER
from msoinn_ros.nodes.spinning import ros_context, spinning
from msoinn_ros.processes import MSOINN, QUIET, Processes, isolate, run_words, running
from msoinn_ros.simulation.footage import Footage
from msoinn_ros.simulation.held_cards import Cards
from msoinn_ros.simulation.ros.sandbox_arm import COMMANDER_SETTINGS, SandboxArm
from msoinn_ros.simulation.ros.sandbox_camera import SandboxCamera
from msoinn_ros.waiting import wait_while_running

NAMESPACE = "try"


class Sandbox(NamedTuple):
    client: Client
    arm: SandboxArm
    camera: SandboxCamera
    processes: Processes


@contextmanager
def open_sandbox(memory: Path, source: Cards | Footage | None, timeout: float) -> Iterator[Sandbox]:
    """Start it all, and wait until the nodes report. `timeout` is the client's, in seconds."""
    isolate()
    settings = [
        f"{COMMANDER}.{name}={','.join(value) if isinstance(value, tuple) else value}"
        for name, value in COMMANDER_SETTINGS.items()
    ]
    command = [*MSOINN, *run_words(NAMESPACE, [], settings), "--memory", memory, *QUIET]
    with ros_context(), Client(NAMESPACE, timeout) as client:
        arm, camera = SandboxArm(NAMESPACE), SandboxCamera(NAMESPACE, source)
        with spinning(*arm.nodes), camera.filming(), running(command) as nodes:
            processes = {"the pipeline": nodes}
            wait_while_running(processes, lambda: client.mode and client.motion, "the nodes")
            yield Sandbox(client, arm, camera, processes)
