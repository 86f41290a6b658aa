"""The three routines of the sorting cell, and how an unsteady hand leads the arm through them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from msoinn_ros.motion.legs import Command
from msoinn_ros.simulation.arm_geometry import ARM, Spot, fingertips, pointing_down_at
from msoinn_ros.simulation.cell import PICK_UP, PILLAR, TRAYS

OPEN, CLOSED = 0.035, 0.008  # m from the middle to each finger; a block stops them at 0.0165

Action = Spot | float  # where the fingertips go, or the position that the fingers take

READY = Spot(TRAYS["right"].yaw, 0.31, 0.16)  # out of the fixed camera's view
SPOTS = {
    "ready": READY,
    "block": PICK_UP._replace(height=0.014),
    **{side: Spot(tray.yaw, 0.365, 0.085) for side, tray in TRAYS.items()},
    "park": Spot(0.05, 0.32, 0.2),
}
_CARRYING = 0.135  # m; the fingertips travel no lower
_EASY_REACH = (0.2, 0.44)  # m, within which the fingers can point down at that height
_ROUND_THE_PILLAR = [
    Spot(PILLAR.yaw + turn, reach, 0.17) for turn, reach in ((-0.5, 0.23), (0, 0.19), (0.5, 0.23))
]


def _above(spot: Spot) -> Spot:
    return spot._replace(height=max(spot.height, _CARRYING))


def _way(start: Spot, goal: Spot) -> list[Spot]:
    """Return the spots to pass: up, round the pillar if it stands between, and down."""
    turn = (goal.yaw > PILLAR.yaw) - (start.yaw > PILLAR.yaw)
    spots = [start, _above(start), *(_ROUND_THE_PILLAR[::turn] if turn else ()), _above(goal), goal]
    return [spot for before, spot in pairwise(spots) if spot != before]


def _sorting_into(tray: Spot) -> list[Action]:
    block = SPOTS["block"]
    return [*_way(READY, block), CLOSED, *_way(block, tray), OPEN, _above(tray)]


ROUTINES: dict[str, Sequence[Action]] = {  # each begins at READY
    **{side: _sorting_into(SPOTS[side]) for side in TRAYS},
    "park": _way(READY, SPOTS["park"]),
}

_PERIOD = 0.01  # s between a command's points
_SPEED, _HESITATION, _GRIP_TIME = 0.6, 0.35, 1.6  # rad/s, s at each spot, s
_ROUNDING = 0.25  # s over which a hand blends one stroke into the next
_TREMORS = ((8.0, 12.0, 0.003), (0.4, 1.5, 0.004))  # tremor and sway: a band in Hz, and rad
_FADE = 0.3  # s in which a hand takes hold, or lets go


@dataclass(frozen=True)
class Demonstration:
    command: Command  # for the arm's controller
    grips: list[tuple[float, float]]  # seconds from the start, and the fingers' position


def end_of(routine: str) -> np.ndarray:
    """Return the (6,) pose in which a routine leaves the arm."""
    spot = ROUTINES[routine][-1]
    assert isinstance(spot, Spot)
    return pointing_down_at(spot)


def way_to(goal: Spot, pose: np.ndarray) -> list[Spot]:
    """Return the spots through which a person guides the arm from a (6,) pose."""
    _, reach, height = fingertips(pose)
    return _way(Spot(float(pose[0]), float(np.clip(reach, *_EASY_REACH)), height), goal)


def demonstrate(
    start: np.ndarray, actions: Sequence[Action], rng: np.random.Generator
) -> Demonstration:
    """Return `actions` from a (6,) pose, at an uneven pace and with a hand that is never still."""
    times, poses, grips = [0.0, _ROUNDING], [start, start], []
    for action in actions:
        if isinstance(action, Spot):
            poses.append(pointing_down_at(action))
            stroke = _HESITATION + np.abs(poses[-1] - poses[-2]).max() / _SPEED
            times.append(times[-1] + stroke * rng.uniform(0.8, 1.3))
        else:
            grips.append((times[-1] + 2 * _ROUNDING, action))
            poses.append(poses[-1])
            times.append(times[-1] + _GRIP_TIME * rng.uniform(1, 1.3))
    clock = np.arange(_PERIOD, times[-1] + 2 * _ROUNDING, _PERIOD)
    blended = clock[:, None] + np.linspace(-_ROUNDING, _ROUNDING, 25)
    path = np.column_stack([np.interp(blended, times, q).mean(axis=1) for q in np.transpose(poses)])
    path += _tremor(clock, rng)
    velocities = np.gradient(path, clock, axis=0)
    velocities[-1] = 0
    return Demonstration(Command(tuple(ARM), clock, path, velocities), grips)


def _tremor(clock: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Return (times, 6) radians, which are zero at both ends."""
    shaking = np.zeros((len(clock), len(ARM)))
    for lowest, highest, amplitude in _TREMORS:
        hertz, phase = rng.uniform(lowest, highest, len(ARM)), rng.random(len(ARM))
        shaking += amplitude * np.sin(2 * np.pi * (hertz * clock[:, None] + phase))
    return shaking * np.minimum(np.minimum(clock, clock[-1] - clock) / _FADE, 1)[:, None]
