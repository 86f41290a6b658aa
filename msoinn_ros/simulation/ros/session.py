"""Start Gazebo, the bridge and the pipeline, connect to them, and end them all afterwards."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from msoinn_ros.client import Client
from msoinn_ros.errors import MsoinnError
from msoinn_ros.nodes.spinning import ros_context, spinning
from msoinn_ros.processes import MSOINN, QUIET, Processes, isolate, running
from msoinn_ros.simulation import gazebo
from msoinn_ros.simulation.ros.scene_control import SceneControl
from msoinn_ros.simulation.scene import write_world
from msoinn_ros.simulation.tasks import Setup


@contextmanager
def simulating(
    namespace: str, setup: Setup, headless: bool, words: Sequence[str]
) -> Iterator[Processes]:
    """Run everything, out of any other ROS system's hearing. `words` start the pipeline."""
    gazebo.bindings()
    isolate()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="msoinn_world_")))
        commands = gazebo.commands(write_world(folder, setup), headless)
        remap = ["--ros-args", "-r", f"__ns:=/{namespace.strip('/')}"]
        commands["the bridge"] = [sys.executable, "-m", gazebo.BRIDGE, *remap]
        commands["the describer"] = [sys.executable, "-m", gazebo.DESCRIBER, *remap]
        commands["the pipeline"] = [*MSOINN, *words, *QUIET]
        print("Starting Gazebo and the nodes...", flush=True)
        yield {
            name: stack.enter_context(running(command, stdin=subprocess.DEVNULL))
            for name, command in commands.items()
        }


@contextmanager
def connected(
    namespace: str, setup: Setup, processes: Processes
) -> Iterator[tuple[SceneControl, Client]]:
    """Wait until frames and joint states flow."""
    with ros_context(), Client(namespace) as client:
        scene = SceneControl(namespace, setup, processes)
        with spinning(scene):
            scene.wait(scene.is_ready, f"the simulation in {scene.get_namespace()}")
            if scene.arm.reports_fingers != setup.is_sorting:
                raise MsoinnError(f"the simulation runs another task than --task {setup.task}")
            scene.wait(client.is_ready, "the nodes to start")
            yield scene, client
