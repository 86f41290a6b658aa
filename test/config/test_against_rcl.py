"""A parameter file gives our nodes what rcl itself gives a node of that name."""

import random

import pytest
from rclpy.node import Node

from msoinn_ros.config.configuration import load_configuration

NAMESPACES = ("/", "/cell", "/cell/left", "/cells")
NAMES = (
    *("/**", "/*", "**", "/*/*", "/**/*", "/*/**", "/**/**", "/**/left/*", "/**/left/**"),
    *("/cell/**", "/cell/*", "cell/**", "/cell/*/**", "/cell/left/*", "/other/**"),
    *("/**/arm_commander", "/*/arm_commander", "/*/*/arm_commander", "/cell/**/arm_commander"),
    *("/cell/arm_commander", "cell/left/arm_commander", "/cell/*/arm_commander"),
    *("/**/arm_controller", "/cell/controller_manager"),
)
# Each has one type, as rcl keeps a whole number that a repeated block replaces by a float.
VALUES = {
    "speed": ("0.1", "1.", "2e-1", ".5", "+0.3"),
    "goal_time": ("010", "2", "0x3"),
    "topic": ("a/b", "'on'", '"1"', "null"),
}


def block(name, values, nested):
    keys = [f'"{name}"']
    if nested and name.strip("/").count("/"):
        first, _, rest = name.rpartition("/")
        keys = [f'"{first}"', f'"{rest}"']
    heads = [f"{'  ' * depth}{key}:" for depth, key in enumerate([*keys, "ros__parameters"])]
    lines = [f"{'  ' * len(heads)}{key}: {value}" for key, value in values.items()]
    return "\n".join(heads + lines) + "\n"


def assert_same_as_rcl(path, namespace):
    node = Node(
        "arm_commander",
        namespace=namespace,
        cli_args=["--ros-args", "--params-file", str(path)],
        automatically_declare_parameters_from_overrides=True,
        enable_rosout=False,
        start_parameter_services=False,
    )
    given = {name: found.value for name, found in node.get_parameters_by_prefix("").items()}
    node.destroy_node()
    ours = load_configuration([path], namespace=namespace).nodes["arm_commander"]
    for name in VALUES:
        assert getattr(ours, name) == given.get(name, getattr(type(ours), name)), path.read_text()


@pytest.mark.parametrize("seed", range(60))
def test_wildcards_repeated_blocks_and_scalars(ros, tmp_path, seed):
    rng = random.Random(seed)
    names = [NAMES[seed % len(NAMES)], *rng.choices(NAMES, k=seed // len(NAMES) * 3)]
    text = block("/**/associator", {"settle_time": 0.3}, False)
    for name in names + rng.sample(names, len(names) // 2):
        values = {key: rng.choice(VALUES[key]) for key in rng.sample(sorted(VALUES), 2)}
        if "commander" not in name:
            values["update_rate"] = 500
        text += block(name, values, nested=rng.random() < 0.4)
    (path := tmp_path / "robot.yaml").write_text(text)
    for namespace in NAMESPACES:
        assert_same_as_rcl(path, namespace)
