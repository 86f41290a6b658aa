"""Take the parameters and the namespace out of a command line's `--ros-args`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from msoinn_ros.errors import MsoinnError

OWN_NODES = "*"  # in an assignment, the nodes of this process that have the parameter
RCLPY_PARAMETERS = ("qos_overrides", "start_type_description_service")

_OPTIONS = {"-p": "NAME:=VALUE", "--param": "NAME:=VALUE", "--params-file": "a file"}


@dataclass
class RosArguments:
    words: list[str] = field(default_factory=list)  # the command line without its ROS arguments
    files: list[str] = field(default_factory=list)  # as for --config
    assignments: list[str] = field(default_factory=list)  # as for --set
    namespace: str | None = None
    node: str | None = None  # the name that a remapping gives
    rest: list[str] = field(default_factory=lambda: ["--ros-args"])  # for rclpy


def split_ros_arguments(command_line: Sequence[str]) -> RosArguments:
    found, is_ros, words = RosArguments(), False, iter(command_line)
    for word in words:
        if word == "--ros-args" or (is_ros and word == "--"):
            is_ros = word == "--ros-args"
        elif not is_ros:
            found.words.append(word)
        elif word not in _OPTIONS:
            found.rest.append(word)
            if word.startswith("__ns:=") and found.namespace is None:  # rcl takes the first
                found.namespace = word.removeprefix("__ns:=")
            if word.startswith(("__node:=", "__name:=")) and found.node is None:
                found.node = word.partition(":=")[2]
        elif (value := next(words, None)) is None:
            raise MsoinnError(f"{word} needs {_OPTIONS[word]}")
        elif word == "--params-file":
            found.files.append(value)
        elif value.startswith(RCLPY_PARAMETERS):
            found.rest += [word, value]
        else:
            found.assignments.append(_assignment(value))
    return found


def _assignment(rule: str) -> str:
    """Turn NAME:=VALUE, NODE:NAME:=VALUE or NODE.NAME:=VALUE into NODE.NAME=VALUE."""
    parts = re.fullmatch(r"(?:(\w+)[:.])?(\w+):=(.*)", rule, re.DOTALL)
    if not parts:
        raise MsoinnError(f"cannot read {rule!r}; write NAME:=VALUE or NODE:NAME:=VALUE")
    node, name, value = parts.groups()
    quoted = re.fullmatch(r"""(["'])(.*)\1""", value)  # which is how ROS users mark text
    return f"{node or OWN_NODES}.{name}={quoted[2] if quoted else value}"
