"""The task `poses`: which signs are taught and then shown, and how each showing is judged."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from msoinn_ros.simulation.presenter import View
from msoinn_ros.simulation.verdicts import TOLERANCE, Outcome, gap, judge_motion
from msoinn_ros.vision.signs import SIGNS

HOME = (0.0, 0.0, 0.0, 0.0, 0.0, 0.0)
POSES = {  # on the side of the base that is away from the pillar and the camera
    "stop": (0.0, 0.7, -1.6, 0.0, 0.9, 0.0),
    "turn_left": (0.0, 0.8, 0.75, 0.0, 0.0, 0.0),
    "turn_right": (1.5, 0.8, 0.75, 0.0, 0.0, 0.0),
    "speed_30": (0.3, -0.2, 1.5, 0.0, 1.2, 0.8),
    "speed_80": (0.4, 0.3, 0.3, 0.6, -0.9, -0.5),
    "give_way": (0.9, 0.6, 1.1, -0.4, 0.8, 0.0),
    "ahead_only": (1.7, 0.3, 0.9, 0.0, 0.0, 1.2),
    "no_entry": (0.5, -0.5, 0.9, 0.9, -1.0, 0.4),
}
NEVER_TAUGHT = tuple(sign for sign in SIGNS if sign not in POSES)


@dataclass(frozen=True)
class Script:
    lessons: list[tuple[str, View]]
    trials: list[tuple[str, View]]


def write_script(seed: int, short: bool = False) -> Script:
    """Return 8 lessons and 40 + 10 trials, or 4 and 4 + 2. The seed sets the order and views."""
    rng = np.random.default_rng(seed)
    taught = list(POSES)[:4] if short else list(POSES)
    shown = [*taught, "speed_50", "keep_left"] if short else [*taught * 5, *NEVER_TAUGHT]
    rng.shuffle(shown)
    return Script(*([(sign, View.random(rng)) for sign in signs] for signs in (taught, shown)))


def judge(
    sign: str, view: View, stamp: int, path: np.ndarray, recalls: Mapping[int, Sequence[float]]
) -> Outcome:
    """Judge a showing by the arm's measured `path`, (steps, joints), and the recalls by stamp."""
    taught = POSES.get(sign)
    is_misrecalled = any(not taught or gap(pose, taught) > TOLERANCE for pose in recalls.values())
    return Outcome(sign, view, stamp, *judge_motion(path, taught, is_misrecalled), list(recalls))
