"""What a showing can come to, in either task."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum

import numpy as np

from msoinn_ros.simulation.presenter import View

SHOWING_TIME = 2.0  # s, from raising a sign to lowering it
TOLERANCE = 0.02  # rad on every joint, within which the arm is in a pose
STILLNESS = 0.001  # rad; a joint that goes further has moved


class Verdict(str, Enum):
    RIGHT = "right"  # the arm did what was taught
    WRONG = "wrong"  # something else was recalled, or the arm moved and the outcome is another
    SILENT = "silent"  # a taught sign moved nothing
    UNTAUGHT = "untaught"  # a sign that was never taught recalled something, or the arm moved
    IGNORED = "ignored"  # a sign that was never taught did nothing


@dataclass(frozen=True)
class Outcome:
    sign: str
    view: View
    stamp: int  # when it was raised
    verdict: Verdict
    start_error: float | None  # rad on the worst joint from where the arm should end, if anywhere
    end_error: float | None
    recall_stamps: list[int]

    @property
    def passed(self) -> bool:
        return self.verdict in (Verdict.RIGHT, Verdict.IGNORED)


def gap(poses: np.ndarray | Sequence[float], pose: np.ndarray | Sequence[float]) -> float:
    """Return the furthest that any joint of one or more poses is from `pose`."""
    return float(np.abs(np.subtract(poses, pose)).max())


def has_moved(path: np.ndarray) -> bool:
    """Tell whether the arm left its first pose, on a (steps, joints) path."""
    return gap(path, path[0]) > STILLNESS


def judge_motion(
    path: np.ndarray, goal: np.ndarray | Sequence[float] | None, is_misrecalled: bool
) -> tuple[Verdict, float | None, float | None]:
    """Return the verdict on a (steps, joints) path, and its errors at the start and at the end.

    `goal` is None for a sign that was never taught.
    """
    if goal is None:
        return (
            Verdict.UNTAUGHT if has_moved(path) or is_misrecalled else Verdict.IGNORED,
            None,
            None,
        )
    errors = gap(path[0], goal), gap(path[-1], goal)
    if not (has_moved(path) or is_misrecalled):
        return Verdict.SILENT, *errors
    return Verdict.WRONG if is_misrecalled or errors[1] > TOLERANCE else Verdict.RIGHT, *errors


def count(outcomes: Sequence[Outcome]) -> dict[str, int]:
    return {verdict.value: sum(o.verdict is verdict for o in outcomes) for verdict in Verdict}
