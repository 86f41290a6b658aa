"""Turn an order into the stages that carry it out, or refuse it before anything moves."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from msoinn_ros.arm.limits import Limits
from msoinn_ros.events import Reason, Refusal
from msoinn_ros.memory.contents import Waypoint
from msoinn_ros.motion.grip import Gripper
from msoinn_ros.motion.routes import Router

_LONGEST_LINE = 600.0  # s at the speed limit
_SWING = 0.2  # s at the speed limit, by which a joint may run on past a via point
_ROOM = 0.003  # rad; an arm that seems at rest may still creep most of this far
_UNMOVED = 0.003  # rad or m; a joint that nobody commands may vary this much between steps


@dataclass(frozen=True)
class Order:
    """A recalled pose or routine that the arm should do. The stamps are on the arm's clock."""

    stamp: int  # of the frame that settled it
    shown_at: int | None  # of the frame in which its cue arrived; None if it did not
    steps: tuple[Waypoint, ...]
    entry: int | None = None  # None for another program's pose
    name: str = ""
    modality: str = ""
    interrupts: bool = False  # it may end a routine that is under way


@dataclass(frozen=True)
class Travel:
    vertices: np.ndarray  # (n, joints), from rest to rest


@dataclass(frozen=True)
class Grasp:
    positions: Mapping[str, float]  # of the gripper's joints, as they were demonstrated


@dataclass(frozen=True)
class Dwell:
    seconds: float


Stage = Travel | Grasp | Dwell


def admitted_poses(order: Order, limits: Limits, gripper: Gripper) -> np.ndarray:
    """Return the arm's (steps, joints) poses, or raise `Refusal` if it cannot do them."""
    first = order.steps[0].joints
    if missing := [name for name in limits.names if name not in first]:
        raise Refusal(Reason.JOINTS_MISSING, f"the taught pose lacks {', '.join(missing)}")
    for name in first.keys() - {*limits.names, *gripper.names}:
        if any(abs(step.joints[name] - first[name]) > _UNMOVED for step in order.steps):
            raise Refusal(
                Reason.GRIPPER,
                f"the routine moves {name}, which is in neither arm_commander.joints nor grippers",
            )
    return np.array(
        [
            limits.admit(
                np.array([step.joints[name] for name in limits.names]),
                f"step {number}" if len(order.steps) > 1 else "the taught pose",
            )
            for number, step in enumerate(order.steps, 1)
        ]
    )


def plan(
    order: Order,
    start: np.ndarray,
    measured: Mapping[str, float],
    limits: Limits,
    gripper: Gripper,
    router: Router,
) -> list[Stage]:
    """Return the stages from the arm's (joints,) `start`. `measured` has every joint's position.

    The arm stops only where the gripper acts, for a dwell, and where it meets a joint's limit.
    """
    poses, others = admitted_poses(order, limits, gripper), dict(measured)
    stages: list[Stage] = []
    vertices, shown, held = [start], [start], None
    joins: set[int] = set()  # vertices at which a route ends or begins, whose corners it lacks

    def check(path: Sequence[np.ndarray]) -> None:
        if len(path) > 1:
            router.check_demonstrated(np.array(path), others)

    for number, (step, pose) in enumerate(zip(order.steps, poses, strict=True)):
        if number and step.is_demonstrated:
            vertices.append(vertices[-1] + pose - poses[number - 1])
            shown.append(pose)
        else:
            check(shown)
            route = router.route(vertices[-1], pose, others)[1:]
            joins |= {len(vertices) - 1, len(vertices) + len(route) - 1}
            vertices += [*route]
            shown = [pose]
        wanted = {name: step.joints[name] for name in gripper.names if name in step.joints}
        acts = wanted != held if number else not gripper.is_at(wanted, measured)
        held = wanted
        if acts or step.dwell or number == len(poses) - 1:
            check(shown)
            for join in sorted(joins - {0, len(vertices) - 1}):
                check(vertices[join - 1 : join + 2])
            if not stages or np.ptp(vertices, axis=0).any():
                stages += _travels(np.clip(vertices, limits.lower, limits.upper), limits)
            stages += [Grasp(wanted)] * acts + [Dwell(step.dwell)] * (step.dwell > 0)
            vertices, shown, joins, others = [vertices[-1]], [pose], set(), others | wanted
    return stages


def _travels(vertices: np.ndarray, limits: Limits) -> list[Travel]:
    """Keep via points off the limits, and stop at any from which a joint could swing past one."""
    room = np.minimum(_ROOM / limits.space.weights, (limits.upper - limits.lower) / 2)
    vertices[1:-1] = np.clip(vertices[1:-1], limits.lower + room, limits.upper - room)
    ways = np.diff(vertices, axis=0)
    lengths = (np.abs(ways) / limits.speed).max(axis=1, keepdims=True)
    if np.any(lengths > _LONGEST_LINE):
        raise Refusal(Reason.TOO_LONG, f"the move would take over {_LONGEST_LINE:g} s")
    swung = vertices[1:] + _SWING * ways / np.maximum(lengths, 1e-9)
    is_tight = np.any((swung < limits.lower) | (swung > limits.upper), axis=1)
    stops = [0, *(np.flatnonzero(is_tight[:-1]) + 1).tolist(), len(vertices) - 1]
    return [Travel(vertices[start : end + 1]) for start, end in pairwise(stops)]
