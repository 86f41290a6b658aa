"""What the launch files share: their arguments, and a process for each node."""

import shlex
import tempfile
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

from launch.actions import DeclareLaunchArgument, Shutdown
from launch.conditions import IfCondition
from launch.logging import launch_config
from launch.substitutions import TextSubstitution
from launch_ros.actions import Node
from launch_ros.utilities import prefix_namespace

from msoinn_ros.config.configuration import (
    load_configuration,
    with_default_memory,
    write_assignments,
)
from msoinn_ros.config.yaml_files import locate
from msoinn_ros.errors import USER_ERROR

_ARGUMENTS = {
    "config": "ROS parameter files or shipped ones such as ur5e, separated by commas",
    "set": "NODE.PARAMETER=VALUE settings, separated by spaces",
    "namespace": "The robot's namespace",
    "memory": "The memory's folder",
    "nodes": "The nodes to start on this host, separated by spaces; by default all",
    "use_sim_time": "true to take the time from /clock",
    "web": "true to serve the page, whose address is printed",
    "web_host": "The address on which the page is served; by default only to this machine",
    "web_port": "The page's port",
}


def declare_arguments(**defaults: str) -> list[Any]:
    return [
        DeclareLaunchArgument(name, default_value=defaults.get(name, ""), description=description)
        for name, description in _ARGUMENTS.items()
    ]


def config_files(argument: str) -> list[str]:
    """Return the files of `config:=`, which commas separate unless the whole is one file's path."""
    if Path(argument).expanduser().is_file():
        return [argument]
    return [name.strip() for name in argument.split(",") if name.strip()]


def pipeline_processes(
    context: Any,
    files: Sequence[str] = (),
    leave_out: Collection[str] = (),
    memory: Path | None = None,
) -> list[Any]:
    """Return an action per node, and one for the page. `files` are read before the user's `config`.

    `memory` is the folder to use if the user names none. A node that crashes is started again.
    One that refuses its settings ends the launch.
    """
    given = context.launch_configurations
    files = [*files, *config_files(given["config"])]
    assignments = shlex.split(given["set"]) + [
        f"associator.{name}={given[name]}" for name in ("memory", "use_sim_time") if given[name]
    ]
    namespace = prefix_namespace(given.get("ros_namespace"), given["namespace"] or None) or ""
    if memory:
        assignments = with_default_memory(files, assignments, namespace, memory)
    configuration = load_configuration(files, assignments, namespace)
    typed = Path(tempfile.mkdtemp(prefix="msoinn_", dir=launch_config.log_dir), "set.yaml")
    write_assignments(typed, assignments, configuration)
    actions = [
        _process(
            ["run", "--only", name],
            exec_name=name,
            namespace=given["namespace"] or None,
            parameters=[*map(locate, files), typed],
        )
        for name in configuration.choose(given["nodes"].split())
        if name not in leave_out
    ]
    if given["web"] and IfCondition(given["web"]).evaluate(context):
        address = [f"--{n}={given[f'web_{n}']}" for n in ("host", "port") if given[f"web_{n}"]]
        actions.append(_process(["web", f"--namespace={namespace}", *address], exec_name="web"))
    return actions


def _process(words: Sequence[str], **options: Any) -> Any:
    return Node(
        package="msoinn_ros",
        executable="msoinn",
        arguments=[TextSubstitution(text=word) for word in words],
        output="screen",
        respawn=True,
        respawn_delay=1.0,
        on_exit=_end_if_refused,
        **options,
    )


def _end_if_refused(event: Any, _: Any) -> Any:
    return Shutdown(reason="a node refused to start") if event.returncode == USER_ERROR else None
