"""Options and output that several verbs share."""

from argparse import ArgumentParser
from pathlib import Path


def path(text: str) -> Path:
    return Path(text).expanduser()


def add_settings(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--config",
        action="append",
        default=[],
        metavar="FILE",
        help="a ROS parameter file, or the name of a shipped one; may be repeated",
    )
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="NODE.PARAMETER=VALUE",
        help="override one parameter; may be repeated",
    )


def add_namespace(parser: ArgumentParser) -> None:
    parser.add_argument("--namespace", default="", help="the robot's ROS namespace")


def add_address(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--host",
        default="127.0.0.1",
        metavar="ADDRESS",
        help="where to listen; by default only this machine can connect",
    )
    parser.add_argument("--port", type=int, help="by default 8642, or any that is free")
