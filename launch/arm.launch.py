"""The pipeline beside a real arm and camera, one process for each node."""

from launch import LaunchDescription
from launch.actions import OpaqueFunction

from msoinn_ros.nodes.launching import declare_arguments, pipeline_processes


def generate_launch_description() -> LaunchDescription:
    return LaunchDescription([*declare_arguments(), OpaqueFunction(function=pipeline_processes)])
