"""The way to a pose: straight, or along where the arm has been, or not at all."""

from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from msoinn_ros.arm.limits import Limits
from msoinn_ros.arm.settings import CommanderSettings
from msoinn_ros.events import Reason, Refusal
from msoinn_ros.joint_space import SAME_ANGLE, SAME_LENGTH
from msoinn_ros.motion.arm_map import ArmMap
from msoinn_ros.motion.map_search import MapSearch
from msoinn_ros.motion.robot_files import choose_description, no_model
from msoinn_ros.motion.rounding import Lines, beside_corners, inside_corners

if TYPE_CHECKING:
    from msoinn_ros.motion.collisions import Checker, CollisionModel, Contact

_MOST_WAYS = 50  # through the map that are tried for one route
_MOST_VERDICTS = 1000  # on routines, that are remembered
_SAME_READING = 0.002  # rad; other joints that have moved less leave a verdict standing
_SHORT_HOP = 0.125  # rad; less than the map resolves


class Router:
    """Loads the collision model, or raises a `Refusal` that says why it cannot."""

    def __init__(
        self, urdfs: Sequence[str], limits: Limits, settings: CommanderSettings, arm_map: ArmMap
    ) -> None:
        self._limits, self._settings, self._map = limits, settings, arm_map
        self._model = _load(urdfs, limits, settings) if settings.check_collisions else None
        self.is_checked = self._model is not None
        self._verdicts: dict[bytes, list[tuple[np.ndarray, Contact | None]]] = {}

    def route(self, start: np.ndarray, goal: np.ndarray, others: Mapping[str, float]) -> np.ndarray:
        """Return (n >= 2, joints) vertices from `start` to `goal`, or raise a `Refusal`.

        Continuous joints are unwrapped from `start` on. `others` are the positions of the
        remaining joints, by name.
        """
        line = np.array([start, self._limits.space.align(goal, start)], float)
        margin = self._settings.collision_margin
        checker = self._model.checker(others, margin) if self._model else None
        for pose, words in zip(line, ("where the arm stands", "at the goal"), strict=True):
            if checker and (contact := checker.excuse(pose)):
                raise Refusal(Reason.COLLISION, f"{words}, {contact}")
        if self._settings.stay_on_map:
            return self._along_map(line, checker)
        if checker is None or (contact := checker.line(*line)) is None:
            return line
        way, _ = self._detour(self._search(line, checker), checker)
        if way is None:
            raise Refusal(
                Reason.COLLISION, f"{contact}, and the arm knows no way round: guide it round once"
            )
        return way

    def contact_in(self, pose: np.ndarray, others: Mapping[str, float]) -> str:
        """Say what would touch in a (joints,) pose; "" if nothing would."""
        contact = self._model.checker(others, 0).pose(pose) if self._model else None
        return str(contact or "")

    def check_demonstrated(self, path: np.ndarray, others: Mapping[str, float]) -> None:
        """Raise a `Refusal` if anything would touch along a routine's (n, joints) via points."""
        if self._model is None or not len(path):
            return
        kinematics, path = self._model.kinematics, np.array(path, float)
        weights = np.where(kinematics.slides, SAME_ANGLE / SAME_LENGTH, 1.0)
        readings = kinematics.offsets(others) * weights * self._model.levers.any(axis=0)
        verdicts = self._verdicts.setdefault(path.tobytes(), [])
        known = [c for then, c in verdicts if np.abs(then - readings).max() <= _SAME_READING]
        contact = known[0] if known else self._first_contact(path, self._model.checker(others, 0))
        if not known:
            verdicts[:] = [*verdicts[-7:], (readings, contact)]
        if len(self._verdicts) > _MOST_VERDICTS:
            del self._verdicts[next(iter(self._verdicts))]
        if contact:
            raise Refusal(Reason.COLLISION, f"in the routine, {contact}")

    def _first_contact(self, path: np.ndarray, checker: "Checker") -> "Contact | None":
        path = self._limits.space.unwrap(path)
        for one, other in pairwise(path):
            if contact := checker.line(one, other):
                return contact
        return checker.pose(path[-1]) or self._blocked_corner(path, checker, inside_corners)[1]

    def _along_map(self, line: np.ndarray, checker: "Checker | None") -> np.ndarray:
        search, length = self._search(line, checker), self._limits.space.distance(*line)
        is_hop = length <= (_SHORT_HOP if search.entries and search.exits else SAME_ANGLE)
        if is_hop and not (checker and checker.line(*line)):
            return line
        way, contact = self._detour(search, checker)
        if way is not None:
            return way
        if not search.entries or not search.exits:
            cause = f"{'the goal is' if search.entries else 'the arm stands'} off the map"
        elif checker and (contact := contact or self._obstruction(line, checker)):
            raise Refusal(Reason.COLLISION, f"{contact}, and the map has no other way")
        else:
            cause = "the map has no way to the goal"
        raise Refusal(Reason.OFF_MAP, f"{cause}, and stay_on_map is set: guide the arm there once")

    def _obstruction(self, line: np.ndarray, checker: "Checker") -> "Contact | None":
        """Return what blocks the way that the map would give without a model, if it has one."""
        found = self._search(line, None).find()
        return next(filter(None, map(checker.pose, found[1])), None) if found else None

    def _search(self, line: np.ndarray, checker: "Checker | None") -> MapSearch:
        start, goal = line
        return MapSearch(
            self._map, self._limits, start, goal, lambda pose: not (checker and checker.pose(pose))
        )

    def _detour(
        self, search: MapSearch, checker: "Checker | None"
    ) -> "tuple[np.ndarray | None, Contact | None]":
        """Return a checked way through the map, or else what blocked the last one tried."""
        contact = None
        lines: dict[bytes, Contact | None] = {}
        for _ in range(_MOST_WAYS):
            if (found := search.find()) is None:
                break
            nodes, poses = found
            if checker is None:
                return _without_repeats(poses), None
            kept, contact = self._shorten(poses, checker, lines)
            if contact:
                search.block_edge(nodes[kept[-1]], nodes[kept[-1] + 1])
                continue
            corner, contact = self._blocked_corner(poses[kept], checker, beside_corners)
            if contact is None:
                return _without_repeats(poses[kept]), None
            legs = pairwise(kept[corner - 1 : corner + 2])
            if shortcuts := [[one, other] for one, other in legs if other > one + 1]:
                lines.update((poses[ends].tobytes(), contact) for ends in shortcuts)
            else:
                search.block_node(nodes[kept[corner]])
        return None, contact

    def _shorten(
        self, poses: np.ndarray, checker: "Checker", lines: "dict[bytes, Contact | None]"
    ) -> "tuple[list[int], Contact | None]":
        """Return the poses to keep, as far as the way is clear, and what blocks the next edge."""
        kept = [0]
        while (here := kept[-1]) < len(poses) - 1:
            clear, blocked = here, here + 2 if self._settings.stay_on_map else len(poses)
            trial = blocked - 1
            while trial > clear:
                if (key := poses[[here, trial]].tobytes()) not in lines:
                    lines[key] = checker.line(poses[here], poses[trial])
                clear, blocked = (clear, trial) if lines[key] else (trial, blocked)
                trial = (clear + blocked) // 2
            if clear == here:
                return kept, lines[key]
            kept.append(clear)
        return kept, None

    def _blocked_corner(
        self, path: np.ndarray, checker: "Checker", sweep: Callable[..., Lines]
    ) -> "tuple[int, Contact | None]":
        """Return a vertex at which something would touch when it is rounded, and what."""
        checker, margin = checker.for_contact(), self._settings.collision_margin
        lines = sweep(path, self._limits.space.weights, lambda step: checker.sweep(step) / margin)
        for index, one, other in lines:
            if contact := checker.line(one, other):
                return index, contact
        return 0, None


def _without_repeats(poses: np.ndarray) -> np.ndarray:
    """Drop the inner vertices that differ from a neighbour only in joints that are not ours."""
    kept = [poses[0]]
    for pose in poses[1:-1]:
        if min(np.abs(pose - kept[-1]).max(), np.abs(pose - poses[-1]).max()) > 1e-9:
            kept.append(pose)
    return np.array([*kept, poses[-1]])


def _load(
    urdfs: Sequence[str], limits: Limits, settings: CommanderSettings
) -> "CollisionModel | None":
    robot = choose_description(urdfs, limits.names)
    if robot is None or robot.find("link/collision/geometry/*") is None:
        if settings.obstacles:
            raise no_model(
                f"obstacles are set, but no URDF on {settings.description_topic} gives the arm "
                "collision geometry",
                "publish one that does",
            )
        return None
    try:
        from msoinn_ros.motion.collisions import CollisionModel
    except ImportError as error:
        raise no_model(
            f"checking for collisions needs pinocchio and coal ({error})",
            "install ros-$ROS_DISTRO-pinocchio (without ROS: pip install pin)",
        ) from None
    try:
        return CollisionModel(robot, limits, settings)
    except (KeyError, ValueError, RuntimeError) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else error
        raise no_model(f"the arm's URDF cannot be loaded ({cause})", "correct it") from None
