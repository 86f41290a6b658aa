"""What the scripted teacher teaches and then shows, and how each showing is judged."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum

import numpy as np

from msoinn_ros.simulation.presenter import View
from msoinn_ros.vision.signs import SIGNS

SHOWING_TIME = 2.0  # s, from raising a sign to lowering it
TOLERANCE = 0.02  # rad on every joint, within which the arm is in a pose
STILLNESS = 0.001  # rad; a joint that goes further has moved

HOME = (0.0, 0.0, 0.0, 0.0, 0.0, 0.0)
POSES = {
    "stop": (0.0, 0.7, -1.6, 0.0, 0.9, 0.0),
    "turn_left": (0.0, 0.8, 0.75, 0.0, 0.0, 0.0),
    "turn_right": (0.0, -0.8, -0.75, 0.0, 0.0, 0.0),
    "speed_30": (0.3, -0.2, 1.5, 0.0, 1.2, 0.8),
    "speed_80": (-0.4, 0.3, 0.3, 0.6, -0.9, -0.5),
    "give_way": (0.9, 0.6, 1.1, -0.4, 0.8, 0.0),
    "ahead_only": (-1.2, 0.6, 0.9, 0.0, 0.0, 1.2),
    "no_entry": (0.5, -0.5, 0.9, 0.9, -1.0, 0.4),
}
NEVER_TAUGHT = tuple(sign for sign in SIGNS if sign not in POSES)


class Verdict(str, Enum):
    RIGHT = "right"  # the arm ended in the taught pose
    WRONG = "wrong"  # another pose was recalled, or the arm moved and ended elsewhere
    SILENT = "silent"  # a taught sign moved nothing
    UNTAUGHT = "untaught"  # a sign that was never taught recalled a pose, or the arm moved
    IGNORED = "ignored"  # a sign that was never taught did nothing


@dataclass(frozen=True)
class Script:
    lessons: list[tuple[str, View]]
    trials: list[tuple[str, View]]


@dataclass(frozen=True)
class Outcome:
    sign: str
    view: View
    stamp: int  # when it was raised
    verdict: Verdict
    start_error: float | None  # rad from the taught pose on the worst joint, if there is one
    end_error: float | None
    recall_stamps: list[int]

    @property
    def passed(self) -> bool:
        return self.verdict in (Verdict.RIGHT, Verdict.IGNORED)


def write_script(seed: int, short: bool = False) -> Script:
    """Return 8 lessons and 40 + 10 trials, or 4 and 4 + 2. The seed sets the order and views."""
    rng = np.random.default_rng(seed)
    taught = list(POSES)[:4] if short else list(POSES)
    shown = [*taught, "speed_50", "keep_left"] if short else [*taught * 5, *NEVER_TAUGHT]
    rng.shuffle(shown)
    return Script(*([(sign, View.random(rng)) for sign in signs] for signs in (taught, shown)))


def gap(poses: np.ndarray | Sequence[float], pose: np.ndarray | Sequence[float]) -> float:
    """Return the furthest that any joint of one or more poses is from `pose`."""
    return float(np.abs(np.subtract(poses, pose)).max())


def judge(
    sign: str, view: View, stamp: int, path: np.ndarray, recalls: dict[int, np.ndarray]
) -> Outcome:
    """Judge a showing by the arm's measured `path`, (steps, joints), and the recalls by stamp."""
    moved, taught = gap(path, path[0]) > STILLNESS, POSES.get(sign)
    if taught is None:
        verdict = Verdict.UNTAUGHT if moved or recalls else Verdict.IGNORED
        return Outcome(sign, view, stamp, verdict, None, None, list(recalls))
    start_error, end_error = gap(path[0], taught), gap(path[-1], taught)
    if any(gap(recalled, taught) > TOLERANCE for recalled in recalls.values()):
        verdict = Verdict.WRONG
    elif moved:
        verdict = Verdict.RIGHT if end_error <= TOLERANCE else Verdict.WRONG
    else:
        verdict = Verdict.SILENT
    return Outcome(sign, view, stamp, verdict, start_error, end_error, list(recalls))


def count(outcomes: Sequence[Outcome]) -> dict[str, int]:
    return {verdict.value: sum(o.verdict is verdict for o in outcomes) for verdict in Verdict}
