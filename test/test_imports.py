"""Imports point one way: from the nodes and the command line, through the pipeline, inwards."""

import ast
from pathlib import Path

import pytest

import msoinn_ros

PACKAGE = Path(msoinn_ros.__file__).parent
# A part may import those in earlier layers, and nothing in its own layer or a later one.
LAYERS = [
    {"errors", "joint_space", "presence", "threads"},
    {"stamps", "parameters", "processes", "records", "layout", "events"},
    {"waiting", "wording"},
    *({part} for part in ("clustering", "vision", "association", "memory", "arm", "motion")),
    *({part} for part in ("config", "pipeline", "nodes", "client")),
    {"bags", "report", "simulation"},
    {"experiments", "web", "sklearn", "river"},
    {"cli"},
    {"__init__", "__main__"},
]
ROS_SIDES = ("nodes/", "client/", "simulation/ros/")
LAYER_OF = {part: depth for depth, parts in enumerate(LAYERS) for part in parts}
MODULES = sorted(path.relative_to(PACKAGE) for path in PACKAGE.rglob("*.py"))


def imports(module):
    for statement in ast.walk(ast.parse((PACKAGE / module).read_text())):
        if isinstance(statement, ast.Import):
            yield from (alias.name.split(".") for alias in statement.names)
        elif isinstance(statement, ast.ImportFrom):
            yield from ([*statement.module.split("."), alias.name] for alias in statement.names)


def is_ros(package):
    return package in ("rclpy", "cv_bridge", "launch", "launch_ros") or package.endswith(
        ("_msgs", "_srvs", "_interfaces")
    )


@pytest.mark.parametrize("part", sorted({module.parts[0] for module in MODULES}))
def test_imports_point_inwards_and_only_the_ros_sides_know_ros(part):
    own = part.removesuffix(".py")
    for module in (module for module in MODULES if module.parts[0] == part):
        for package, *rest in imports(module):
            if package == "msoinn_ros" and rest[0] != own:
                assert LAYER_OF[rest[0]] < LAYER_OF[own], f"{module} imports {rest[0]}"
            assert str(module).startswith(ROS_SIDES) or not is_ros(package), (
                f"{module} imports {package}"
            )
