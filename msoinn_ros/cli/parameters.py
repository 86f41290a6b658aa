"""msoinn parameters: the reference page, made from the declarations."""

import json
from argparse import ArgumentParser, Namespace
from dataclasses import fields

from msoinn_ros.config.associator import AssociatorSettings
from msoinn_ros.config.configuration import list_nodes
from msoinn_ros.config.inputs import VectorSettings
from msoinn_ros.config.learners import NetworkSettings
from msoinn_ros.parameters import Settings, expectation

_INTRODUCTION = """\
# Parameters

`msoinn parameters` prints this page. Parameters are read at start-up, from `--config FILE` and then
`--set NODE.PARAMETER=VALUE`. [Nodes](nodes.md) describes both. Those marked as live can also be
changed with `ros2 param set`, until their node restarts.
"""


def add_arguments(parser: ArgumentParser) -> None:
    """There are none."""


def run(arguments: Namespace) -> None:
    print(reference(), end="")


def reference() -> str:
    sections = [_INTRODUCTION]
    for node, kind in (
        list_nodes(AssociatorSettings()) | {"NAME_listener": VectorSettings}
    ).items():
        shared = NetworkSettings.names() if issubclass(kind, NetworkSettings) else []
        sections.append(_table(node, kind, leave_out=shared))
    return "\n".join([*sections, _table("Every learner", NetworkSettings, leave_out=[])])


def _table(heading: str, kind: type[Settings], leave_out: list[str]) -> str:
    rows = [
        f"| `{declared.name}` | `{json.dumps(declared.default)}` | {expectation(declared)} "
        f"| {declared.metadata['description']}{' Live.' * declared.metadata['live']} |\n"
        for declared in fields(kind)
        if declared.name not in leave_out
    ]
    return (
        f"## {heading}\n\n| Name | Default | Takes | Meaning |\n|---|---|---|---|\n{''.join(rows)}"
    )
