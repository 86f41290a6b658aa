"""Read a file in ros_gz_bridge's format: which topics cross between Gazebo and ROS."""

from dataclasses import dataclass
from pathlib import Path

from msoinn_ros.config.yaml_files import read_yaml, shipped_folder
from msoinn_ros.errors import MsoinnError


@dataclass(frozen=True)
class Route:
    """One entry. The fields are named as ros_gz_bridge names its keys."""

    ros_topic_name: str
    gz_topic_name: str
    ros_type_name: str
    gz_type_name: str
    direction: str
    lazy: bool = False  # listen to Gazebo only while someone listens in ROS


def shipped_routes() -> Path:
    return shipped_folder() / "gazebo_bridge.yaml"


def read_routes(path: Path) -> list[Route]:
    try:
        return [Route(**entry) for entry in read_yaml(path)]
    except TypeError as error:
        raise MsoinnError(f"{path} is not a list of topics to bridge: {error}") from error
