"""Choose the pairs of solids that the arm's motion could bring together. Needs pinocchio."""

from collections.abc import Collection, Sequence
from itertools import combinations
from xml.etree.ElementTree import Element

import numpy as np

from msoinn_ros.arm.collision_settings import CollisionSettings
from msoinn_ros.arm.limits import Limits
from msoinn_ros.motion.kinematics import Kinematics
from msoinn_ros.motion.robot_files import read_disabled_pairs
from msoinn_ros.motion.solids import Gauge, Solid

TOUCH = 1e-4  # m; things this near are in contact

_TRIAL_POSES = 64  # in all of which two things must touch, to count as always touching


def choose_pairs(
    robot: Element,
    solids: Sequence[Solid],
    kinematics: Kinematics,
    limits: Limits,
    settings: CollisionSettings,
) -> tuple[list[Gauge], np.ndarray]:
    """Return the pairs, and (pairs, configuration) bounds on the m that each closes per unit."""
    if settings.srdf:
        links = [link.attrib["name"] for link in robot.findall("link")]
        disabled = read_disabled_pairs(settings.srdf, settings.mesh_folders, links)
    else:
        disabled = _adjacent(robot, {solid.name for solid in solids if not solid.is_obstacle})
    trials = _trial_poses(limits) @ kinematics.gains.T + kinematics.offsets({})
    levers = {solid: kinematics.levers(solid.body, solid.points_on_body) for solid in solids}
    gauges, rows = [], []
    for one, other in combinations(solids, 2):
        # A joint that carries both changes nothing between them.
        row = np.where(levers[one] * levers[other] > 0, 0, levers[one] + levers[other])
        movers = np.count_nonzero(row @ np.abs(kinematics.gains))
        has_obstacle = one.is_obstacle or other.is_obstacle
        if not movers or (not has_obstacle and frozenset((one.name, other.name)) in disabled):
            continue
        gauge = Gauge(one, other)
        # A turret may stand on the table. An obstacle that swallows more of the arm is an error.
        may_rest = movers == 1 if has_obstacle else not settings.srdf
        if may_rest and all(gauge.distance(kinematics.place(q), TOUCH) < TOUCH for q in trials):
            continue
        gauges.append(gauge)
        rows.append(row)
    return gauges, np.array(rows).reshape(len(rows), len(kinematics.names))


def _adjacent(robot: Element, solid: Collection[str]) -> set[frozenset[str]]:
    """Pair each link with the nearest one towards the root that has geometry."""
    parents = {
        child.attrib["link"]: parent.attrib["link"]
        for joint in robot.findall("joint")
        for child, parent in zip(joint.findall("child"), joint.findall("parent"), strict=True)
    }
    pairs = set()
    for link, parent in parents.items():
        while parent not in solid and parent in parents:
            parent = parents[parent]
        pairs.add(frozenset((link, parent)))
    return pairs


def _trial_poses(limits: Limits) -> np.ndarray:
    """Return poses that are spread over the limits, and the same every time."""
    lower = np.where(np.isfinite(limits.lower), limits.lower, -np.pi)
    upper = np.where(np.isfinite(limits.upper), limits.upper, np.pi)
    return np.random.default_rng(0).uniform(lower, upper, (_TRIAL_POSES, len(lower)))
