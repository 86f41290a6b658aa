"""Small arms whose distances can be worked out by hand."""

import os

import numpy as np
import pytest

from msoinn_ros.arm.description import read_joints
from msoinn_ros.arm.limits import find_limits
from msoinn_ros.arm.settings import CommanderSettings
from msoinn_ros.events import Refusal
from msoinn_ros.layout import Layout
from msoinn_ros.memory.contents import MAP, Node
from msoinn_ros.motion.arm_map import ArmMap
from msoinn_ros.motion.routes import Router

JOINTS = ("turn", "lift")
LAYOUT = Layout("joints", JOINTS)
ROD = '<collision><origin xyz="0.5 0 0"/><geometry><box size="1 0.02 0.02"/></geometry></collision>'
# A rod, 1 m long and 0.5 m up, that turns about the vertical and lifts. A flap at its tip mimics
# the joint `grip`, and hangs 0.2 m down when that is 1.
BOOM = f"""<robot name="boom" xmlns="http://www.ros.org">
  <link name="base"><collision><origin xyz="0 0 0.05"/>
    <geometry><cylinder radius="0.1" length="0.1"/></geometry></collision></link>
  <link name="mast"><collision><origin xyz="0 0 0.25"/>
    <geometry><cylinder radius="0.03" length="0.5"/></geometry></collision></link>
  <link name="rod">{ROD}</link>
  <link name="finger"/>
  <link name="flap"><collision><origin xyz="-0.1 0 0"/>
    <geometry><box size="0.2 0.01 0.01"/></geometry></collision></link>
  <joint name="turn" type="revolute"><parent link="base"/><child link="mast"/>
    <axis xyz="0 0 1"/><limit lower="-3.14" upper="3.14" velocity="1"/></joint>
  <joint name="lift" type="revolute"><parent link="mast"/><child link="rod"/>
    <origin xyz="0 0 0.5"/><axis xyz="0 -1 0"/><limit lower="-1" upper="1.4" velocity="1"/></joint>
  <joint name="grip" type="revolute"><parent link="rod"/><child link="finger"/>
    <limit lower="0" upper="1" velocity="1"/></joint>
  <joint name="follower" type="revolute"><parent link="rod"/><child link="flap"/>
    <origin xyz="1 0 0"/><axis xyz="0 1 0"/><limit lower="-2" upper="0" velocity="1"/>
    <mimic joint="grip" multiplier="-1.5708"/></joint>
</robot>"""
ENDLESS_BOOM = BOOM.replace('"turn" type="revolute"', '"turn" type="continuous"')
BARE_BOOM = BOOM.replace("collision>", "visual>")
CRATE = "crate box size 0.2 0.2 0.7 at 0.8 0 0.35"
LEFT, RIGHT = np.array([-1.0, 0]), np.array([1.0, 0])


def require(*modules):
    """Skip the test without these, unless it is `make test` that runs it."""
    for module in modules:
        if os.environ.get("MSOINN_REQUIRE_PINOCCHIO"):
            __import__(module)
        pytest.importorskip(module)


def make_router(urdf=BOOM, arm_map=None, joints=JOINTS, **values):
    settings = CommanderSettings(joints=joints, **values)
    limits = find_limits(settings, read_joints(urdf))
    return Router([urdf], limits, settings, arm_map or ArmMap())


def chain(*corners, first=0):
    """Return nodes about 0.2 rad apart along a line through poses, each tied to the last."""
    poses = [np.array(corners[0], float)]
    for corner in corners[1:]:
        count = int(np.linalg.norm(corner - poses[-1]) / 0.2) + 2
        poses += list(np.linspace(poses[-1], corner, count)[1:])
    return [
        Node(first + n, MAP, pose, edges=((first + n - 1, 0, 1),) if n else ())
        for n, pose in enumerate(poses)
    ]


def map_of(nodes, layout=LAYOUT):
    arm_map = ArmMap()
    arm_map.update(layout, nodes, (), whole=True)
    return arm_map


def refusal(call, *arguments, **keywords):
    with pytest.raises(Refusal) as caught:
        call(*arguments, **keywords)
    return caught.value.reason, str(caught.value)
