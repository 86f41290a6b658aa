"""The pipeline in Gazebo, in a namespace of its own. See docs/simulation.md."""

import os
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

from launch import LaunchDescription
from launch.actions import (
    DeclareLaunchArgument,
    ExecuteProcess,
    OpaqueFunction,
    SetEnvironmentVariable,
    Shutdown,
)
from launch.event_handlers import OnShutdown
from launch_ros.actions import Node

from msoinn_ros.nodes.launching import declare_arguments, pipeline_processes
from msoinn_ros.simulation import gazebo
from msoinn_ros.simulation.routes import shipped_routes
from msoinn_ros.simulation.scene import write_world
from msoinn_ros.simulation.tasks import CAMERAS, TASKS, Setup

_BRIDGES: dict[str, dict[str, Any]] = {
    "ros_gz": {"package": "ros_gz_bridge", "executable": "parameter_bridge"},
    "python": {"executable": sys.executable, "arguments": ["-m", gazebo.BRIDGE]},
}
_CHOICES = {  # the first is the default
    "task": (list(TASKS), "Signs recall poses, or sort blocks"),
    "camera": (list(CAMERAS), "On a stand, or on the arm"),
    "headless": (["false", "true"], "true to open no window"),
    "bridge": (list(_BRIDGES), "ros_gz_bridge, or the stand-in on Gazebo's Python bindings"),
    "teacher": (["false", "true", "short"], "Play the script, or its short version, and then end"),
}


def generate_launch_description() -> LaunchDescription:
    return LaunchDescription(
        [
            *declare_arguments(namespace=gazebo.NAMESPACE),
            *(
                DeclareLaunchArgument(name, default_value=of[0], choices=of, description=words)
                for name, (of, words) in _CHOICES.items()
            ),
            DeclareLaunchArgument("seed", default_value="0", description="The teacher's seed"),
            SetEnvironmentVariable("GZ_PARTITION", f"msoinn_{os.getpid()}"),
            OpaqueFunction(function=_processes),
        ]
    )


def _processes(context: Any) -> list[Any]:
    given = context.launch_configurations
    setup = Setup(given["task"], given["camera"])
    folder = Path(tempfile.mkdtemp(prefix="msoinn_world_"))
    context.register_event_handler(
        OnShutdown(on_shutdown=lambda *_: shutil.rmtree(folder, ignore_errors=True))
    )
    commands = gazebo.commands(write_world(folder, setup), given["headless"] == "true")
    if given["teacher"] != "false":
        given["memory"] = given["memory"] or str(folder / "memory")  # it starts from nothing
    vital = {"output": "screen", "on_exit": Shutdown()}
    actions = [
        Node(
            **_BRIDGES[given["bridge"]],
            exec_name="bridge",
            namespace=given["namespace"],
            parameters=[{"config_file": str(shipped_routes())}],
            **vital,
        ),
        Node(
            executable=sys.executable,
            arguments=["-m", gazebo.DESCRIBER],
            exec_name="describer",
            namespace=given["namespace"],
            **vital,
        ),
        *(ExecuteProcess(cmd=command, name=name, **vital) for name, command in commands.items()),
        *pipeline_processes(context, setup.files, memory=setup.default_memory(given["namespace"])),
    ]
    if given["teacher"] != "false":
        words = ["sim", "--attach"]
        words += [f"--{name}={given[name]}" for name in ("namespace", "seed", "task", "camera")]
        if given["teacher"] == "short":
            words.append("--short")
        teacher = Node(
            package="msoinn_ros", executable="msoinn", exec_name="teacher", arguments=words, **vital
        )
        actions.append(teacher)
    return actions
