"""A bag's inputs through the live nodes, on its own clock, in a namespace without a commander."""

import shlex
from typing import Any

from launch import LaunchDescription
from launch.actions import DeclareLaunchArgument, OpaqueFunction, Shutdown
from launch.substitutions import TextSubstitution
from launch_ros.actions import Node, SetRemap

from msoinn_ros.bags import replay
from msoinn_ros.config.configuration import COMMANDER, load_configuration
from msoinn_ros.nodes.launching import config_files, declare_arguments, pipeline_processes

_MODES = ("teach", "observe", "record")
_OPTIONS = {  # passed on to `msoinn replay`
    "rate": "Times real time",
    "start": "Seconds into the bag at which to start",
    "end": "Seconds into the bag at which to end",
}


def generate_launch_description() -> LaunchDescription:
    return LaunchDescription(
        [
            DeclareLaunchArgument("bag", description="The recording"),
            *(
                DeclareLaunchArgument(
                    mode,
                    default_value="false",
                    choices=["true", "false"],
                    description=f"{mode} mode",
                )
                for mode in _MODES
            ),
            *(
                DeclareLaunchArgument(name, default_value="", description=description)
                for name, description in _OPTIONS.items()
            ),
            *declare_arguments(namespace=replay.NAMESPACE, use_sim_time="true"),
            OpaqueFunction(function=_processes),
        ]
    )


def _processes(context: Any) -> list[Any]:
    given = context.launch_configurations
    files, settings = config_files(given["config"]), shlex.split(given["set"])
    words = ["replay", "--no-nodes"]
    words += [f"--{mode}" for mode in _MODES if given[mode] == "true"]
    words += [f"--{n}={given[n]}" for n in (*_OPTIONS, "memory", "namespace") if given[n]]
    words += [f"--config={file}" for file in files]
    words += [*(f"--set={setting}" for setting in settings), given["bag"]]
    player = Node(
        package="msoinn_ros",
        executable="msoinn",
        exec_name="player",
        arguments=[TextSubstitution(text=word) for word in words],
        output="screen",
        on_exit=Shutdown(reason="the replay has ended"),
    )
    configuration = load_configuration(files, settings, given["namespace"])
    given["set"] = shlex.join(settings + replay.node_settings(configuration, given["memory"]))
    return [
        SetRemap("/clock", replay.clock_topic(given["namespace"])),
        *pipeline_processes(context, leave_out=[COMMANDER]),
        player,
    ]
