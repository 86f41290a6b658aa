"""Find Gazebo and its Python bindings, and say how it is started."""

import importlib
import os
import shutil
from contextlib import suppress
from pathlib import Path
from types import ModuleType

from msoinn_ros.errors import MsoinnError

PARTS = Path(__file__).resolve().parent / "world"
NAMESPACE = "sim"
BRIDGE = "msoinn_ros.simulation.ros.bridge"  # the module that stands in for ros_gz_bridge
DESCRIBER = "msoinn_ros.simulation.ros.describer"  # and the one that publishes the URDF

# The names of gz.transport and gz.msgs end in these in Jetty, Ionic and Harmonic.
_VERSIONS = (("", ""), ("14", "11"), ("13", "10"))


def bindings() -> tuple[ModuleType, ModuleType]:
    """Return Gazebo's transport and message packages."""
    for transport, messages in _VERSIONS:
        with suppress(ModuleNotFoundError):
            return (
                importlib.import_module(f"gz.transport{transport}"),
                importlib.import_module(f"gz.msgs{messages}"),
            )
    raise MsoinnError("this Python lacks Gazebo's bindings; `make sim` installs them")


def commands(world: Path, headless: bool) -> dict[str, list[str]]:
    """Return the command of each of Gazebo's processes. Without a display there is no window.

    One `gz sim` for both would move them out of its process group, where they could outlive it.
    """
    if not shutil.which("gz"):
        raise MsoinnError("Gazebo's `gz` is not on the PATH; `make sim` installs it")
    server = ["gz", "sim", "-s", "-r", "-v", "1", str(world)]
    if headless or not os.environ.get("DISPLAY"):
        return {"gazebo": [*server, "--headless-rendering"]}
    window = ["gz", "sim", "-g", "-v", "1", "--gui-config", str(PARTS / "window.config")]
    return {"gazebo": server, "gazebo_window": window}
