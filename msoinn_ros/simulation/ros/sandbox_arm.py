"""The on-screen arm of `msoinn try`: the simulated arm's model, which a pointer guides."""

import math
import threading
from collections.abc import Mapping
from importlib.util import find_spec
from itertools import pairwise
from typing import Any

import numpy as np

from msoinn_ros.arm.limits import find_limits
from msoinn_ros.arm.settings import CommanderSettings
from msoinn_ros.errors import MsoinnError
from msoinn_ros.motion.arm_map import ArmMap
from msoinn_ros.motion.legs import PEAK_SPEED
from msoinn_ros.motion.routes import Router
from msoinn_ros.parameters import unknown
from msoinn_ros.simulation.arm_geometry import ARM, FINGERS, URDF
from msoinn_ros.simulation.ros.stand_ins import KinematicArm, KinematicGripper

# Nobody can be hurt here, so the arm is quick, and patient with a busy laptop.
COMMANDER_SETTINGS: dict[str, Any] = {
    "joints": tuple(ARM),
    "grippers": tuple(FINGERS),
    "obstacles": ("table plane at 0 0 0", "post cylinder radius 0.035 length 0.4 at -0.34 0.1 0.2"),
    "check_collisions": find_spec("pinocchio") is not None,
    "speed": 1.0,
    "stale_after": 1.0,
    "path_tolerance": 0.5,
    "gripper_duration": 0.5,
}
_HOME, _OPEN = (0, 0.25, 1.15, 0, 0.9, 0), 0.03
_HAND_SPEED, _QUICKEST = 2.5, 0.15  # rad/s, and s in which the arm follows a hand
_STRIDE = 0.03  # rad, by which a hand feels its way towards an obstacle


class SandboxArm:
    """The arm and its gripper, each behind a stand-in for its controller."""

    def __init__(self, namespace: str) -> None:
        urdf, settings = URDF.read_text(encoding="utf-8"), CommanderSettings(**COMMANDER_SETTINGS)
        self._arm = KinematicArm(namespace, list(ARM), urdf)
        self._gripper = KinematicGripper(namespace, *FINGERS)
        self._arm.place(_HOME)
        self._gripper.place([_OPEN] * len(FINGERS))
        self._router = Router([urdf], find_limits(settings, ARM), settings, ArmMap())
        self._hand = threading.Lock()
        self.nodes = (self._arm, self._gripper)
        # What a person can set: its label, the joints that it moves, and their range.
        self.controls = [(name.replace("_", " "), [name], joint) for name, joint in ARM.items()]
        self.controls.append(("gripper", list(FINGERS), next(iter(FINGERS.values()))))

    def lead(self, goals: Mapping[str, float]) -> str:
        """Set off for positions in rad or m, as a hand would. Return what holds it up, if any."""
        for name in goals.keys() - {*ARM, *FINGERS}:
            raise MsoinnError(f"the arm has no joint {unknown(name, {*ARM, *FINGERS})}")
        with self._hand:
            if goals.keys() & FINGERS.keys():
                self._gripper.lead(_goal(self._gripper, goals), 2 * _QUICKEST)
            if not goals.keys() & ARM.keys():
                return ""
            start = self._arm.position
            goal, obstruction = self._feel_way(start, _goal(self._arm, goals))
            seconds = PEAK_SPEED * np.abs(goal - start).max() / _HAND_SPEED
            self._arm.lead(goal, max(seconds, _QUICKEST))
            return obstruction

    def _feel_way(self, start: np.ndarray, goal: np.ndarray) -> tuple[np.ndarray, str]:
        """Return the last clear pose on the line, and what is in the way of the next."""
        poses = np.linspace(start, goal, math.ceil(np.abs(goal - start).max() / _STRIDE) + 1)
        contacts = zip(poses, map(self._contact, poses), strict=True)
        for (pose, was_touching), (_, contact) in pairwise(contacts):
            if contact and not was_touching:  # fingers that opened onto something may leave it
                return pose, contact
        return goal, ""

    def _contact(self, pose: np.ndarray) -> str:
        fingers = dict(zip(FINGERS, self._gripper.position.tolist(), strict=True))
        return self._router.contact_in(pose, fingers)


def _goal(part: KinematicArm, goals: Mapping[str, float]) -> np.ndarray:
    """A joint that is not named keeps going where it was going."""
    joints = [(ARM | FINGERS)[name] for name in part.names]
    now = zip(part.names, part.controller.destination, strict=True)
    wanted = [goals.get(name, position) for name, position in now]
    return np.clip(wanted, [j.lower for j in joints], [j.upper for j in joints])
