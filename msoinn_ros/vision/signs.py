"""Familiar road signs, for printing, the demo and the simulator. Training never sees these."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial

import cv2
import numpy as np

from msoinn_ros.errors import MsoinnError

Colour = tuple[int, int, int, int]
Points = Sequence[tuple[float, float]] | np.ndarray  # x and y from -1 to 1, y downwards
RED, BLUE, YELLOW = (35, 25, 200, 255), (165, 80, 10, 255), (20, 195, 250, 255)
WHITE, BLACK = (255, 255, 255, 255), (25, 25, 25, 255)


def _arc(
    x: float, y: float, radius: float, start: float, end: float, tall: float = 1
) -> np.ndarray:
    """Points on an ellipse; degrees run clockwise from the right."""
    angles = np.radians(np.linspace(start, end, 90))
    return np.c_[x + radius * np.cos(angles), y + tall * radius * np.sin(angles)]


def _regular(corners: int, radius: float, first: float) -> np.ndarray:
    angles = np.radians(first + np.arange(corners) * 360 / corners)
    return radius * np.c_[np.cos(angles), np.sin(angles)]


# Each character is one pen stroke, about 1 wide and 2 high. OpenCV's fonts vary with its version.
_OVAL = np.vstack([_arc(0, -0.5, 0.5, 180, 360), _arc(0, 0.5, 0.5, 0, 180), [(-0.5, -0.5)]])
_CHARACTERS: dict[str, np.ndarray] = {
    "0": _OVAL,
    "3": np.vstack(
        [_arc(0, -0.53, 0.47, 195, 450), [(-0.1, -0.06)], _arc(0, 0.47, 0.53, 270, 525)]
    ),
    "5": np.vstack([[(0.45, -1), (-0.42, -1), (-0.46, -0.05)], _arc(0, 0.38, 0.52, 225, 520, 1.2)]),
    "6": np.vstack([[(0.22, -1)], _arc(0, 0.47, 0.53, 205, 565)]),
    "7": np.array([(-0.5, -1), (0.5, -1), (-0.2, 1)]),
    "8": np.vstack([_arc(0, -0.54, 0.46, 90, 450), _arc(0, 0.46, 0.54, 270, 630)]),
    "S": np.vstack([_arc(0, -0.52, 0.48, 340, 110), _arc(0, 0.5, 0.5, 290, 520)]),
    "T": np.array([(-0.55, -1), (0.55, -1), (0, -1), (0, 1)]),
    "O": _OVAL,
    "P": np.vstack([[(-0.5, 1), (-0.5, -1)], _arc(0, -0.45, 0.55, 270, 450), [(-0.5, 0.1)]]),
}


class _Pen:
    """Draws on a square BGRA canvas."""

    def __init__(self, side: int) -> None:
        self.canvas = np.full((side, side, 4), (255, 255, 255, 0), np.uint8)

    def _pixels(self, points: Points) -> list[np.ndarray]:
        return [np.rint((np.array(points) + 1) * len(self.canvas) / 2 - 0.5).astype(np.int32)]

    def line(self, points: Points, colour: Colour, width: float, closed: bool = False) -> None:
        thickness = max(round(width * len(self.canvas) / 2), 1)
        cv2.polylines(self.canvas, self._pixels(points), closed, colour, thickness)

    def fill(self, points: Points, colour: Colour, rounding: float = 0) -> None:
        cv2.fillPoly(self.canvas, self._pixels(points), colour)
        self.line(points, colour, 2 * rounding, closed=True)

    def disc(self, colour: Colour) -> None:
        self.fill(_regular(180, 0.99, 0), WHITE)
        self.fill(_regular(180, 0.96, 0), colour)

    def write(self, text: str, colour: Colour, half_height: float, narrow: float = 1) -> None:
        for index, character in enumerate(text):
            stroke = _CHARACTERS[character] + (1.62 * (index - (len(text) - 1) / 2), 0)
            self.line(stroke * (half_height * narrow, half_height), colour, 0.33 * half_height)

    def arrow(self, shaft: Points, colour: Colour, width: float) -> None:
        before, end = np.array(shaft[-2:])
        along = (end - before) / np.linalg.norm(end - before) * width
        across = along[::-1] * (1.45, -1.45)
        self.line(shaft, colour, width)
        self.fill(np.array([end + 2.1 * along, end + across, end - across]), colour)

    def triangle(self, up: int) -> None:
        corners = _regular(3, 1, -90 * up)
        for radius, colour, rounding in ((1.02, WHITE, 0.11), (1.02, RED, 0.08), (0.78, WHITE, 0)):
            self.fill(corners * radius + (0, 0.255 * up), colour, rounding)


def _speed(limit: str, pen: _Pen) -> None:
    pen.disc(RED)
    pen.fill(_regular(180, 0.74, 0), WHITE)
    pen.write(limit, BLACK, 0.34)


def _turn(side: int, pen: _Pen) -> None:
    pen.disc(BLUE)
    shaft = np.vstack([[(-0.3, 0.6)], _arc(0.02, 0.08, 0.32, 180, 270), [(0.28, -0.24)]])
    pen.arrow(shaft * (side, 1), WHITE, 0.21)


def _straight(x: float, y: float, pen: _Pen) -> None:
    pen.disc(BLUE)
    pen.arrow([(-0.64 * x, -0.64 * y), (0.32 * x, 0.32 * y)], WHITE, 0.22)


def _bend(side: int, pen: _Pen) -> None:
    pen.triangle(1)
    shaft = np.vstack([[(-0.14, 0.52)], _arc(0.1, 0.3, 0.24, 180, 240), [(0.04, 0.05)]])
    pen.arrow(shaft * (side, 1), BLACK, 0.1)


def _danger(pen: _Pen) -> None:
    pen.triangle(1)
    pen.fill([(-0.04, -0.17), (0.04, -0.17), (0, 0.26)], BLACK, 0.04)
    pen.fill(_arc(0, 0.47, 0.08, 0, 360), BLACK)


def _stop(pen: _Pen) -> None:
    pen.fill(_regular(8, 1.07, 22.5), WHITE)
    pen.fill(_regular(8, 1.01, 22.5), RED)
    pen.write("STOP", WHITE, 0.29, narrow=0.86)


def _no_entry(pen: _Pen) -> None:
    pen.disc(RED)
    pen.fill([(-0.74, -0.17), (0.74, -0.17), (0.74, 0.17), (-0.74, 0.17)], WHITE)


def _priority_road(pen: _Pen) -> None:
    for radius, colour in ((0.95, BLACK), (0.92, WHITE), (0.57, BLACK), (0.55, YELLOW)):
        pen.fill(_regular(4, radius, 0), colour, 0.04)


def _parking(pen: _Pen) -> None:
    pen.fill(_regular(4, 1.22, 45), WHITE, 0.13)
    pen.fill(_regular(4, 1.22, 45), BLUE, 0.09)
    pen.write("P", WHITE, 0.56)


_DRAWINGS: dict[str, Callable[[_Pen], None]] = {
    "stop": _stop,
    "turn_left": partial(_turn, -1),
    "turn_right": partial(_turn, 1),
    "speed_30": partial(_speed, "30"),
    "speed_80": partial(_speed, "80"),
    "give_way": lambda pen: pen.triangle(-1),
    "ahead_only": partial(_straight, 0, -1),
    "no_entry": _no_entry,
    "danger": _danger,
    "parking": _parking,
    "priority_road": _priority_road,
    "speed_50": partial(_speed, "50"),
    "speed_60": partial(_speed, "60"),
    "speed_70": partial(_speed, "70"),
    "keep_left": partial(_straight, -0.707, 0.707),
    "keep_right": partial(_straight, 0.707, 0.707),
    "bend_left": partial(_bend, -1),
    "bend_right": partial(_bend, 1),
}
SIGNS: tuple[str, ...] = tuple(_DRAWINGS)


def draw_sign(name: str, size: int) -> np.ndarray:
    """Return one of `SIGNS` as (size, size, 4) uint8 BGRA, transparent around its edge."""
    if name not in _DRAWINGS:
        raise MsoinnError(f"unknown sign {name!r}; choose from {', '.join(SIGNS)}")
    pen = _Pen(size * max(768 // size, 2))
    _DRAWINGS[name](pen)
    return cv2.resize(pen.canvas, (size, size), interpolation=cv2.INTER_AREA)


@lru_cache(maxsize=len(SIGNS))
def _master(name: str) -> np.ndarray:
    return draw_sign(name, 384)


def _room(rng: np.random.Generator, width: int, height: int) -> np.ndarray:
    """A wall with dull furniture and a few edges, out of focus."""
    room = np.full((120, 160, 3), rng.uniform(130, 200) + rng.uniform(-15, 15, 3), np.uint8)
    for _ in range(9):
        x, y, across = rng.integers(-20, 160), rng.integers(0, 120), rng.integers(3, 70)
        colour = (rng.uniform(60, 210) + rng.uniform(-20, 20, 3)).tolist()
        reach = (across, 120) if rng.random() < 0.7 else (160, rng.integers(1, 6))
        cv2.rectangle(room, (int(x), int(y), int(reach[0]), int(reach[1])), colour, -1)
    return cv2.resize(room, (width, height))


def photograph(
    name: str | None,
    rng: np.random.Generator,
    size: tuple[int, int] = (640, 480),
    room: int | None = None,
) -> np.ndarray:
    """Return a BGR frame of `size` (width, height): a room with the sign somewhere, or without.

    Frames with the same number for `room` are those of one fixed camera, in changing light.
    """
    frame = _room(rng if room is None else np.random.default_rng(room), *size)
    if name is not None:
        side = max(round(min(size) * rng.uniform(0.2, 0.5)), 2)
        sign = cv2.resize(_master(name), (side, side), interpolation=cv2.INTER_AREA)
        centre = rng.uniform(0.65 * side, np.array(size) - 0.65 * side)
        pose = cv2.getRotationMatrix2D((0, 0), rng.uniform(-7, 7), 1)[:, :2] * (
            rng.uniform(0.82, 1),
            1,
        )
        square = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * side / 2
        corners = square @ pose.T + centre + rng.normal(0, 0.012 * side, (4, 2))
        view = cv2.getPerspectiveTransform(
            (square + side / 2).astype(np.float32), corners.astype(np.float32)
        )
        placed = cv2.warpPerspective(sign, view, size)
        alpha = placed[..., 3].astype(np.float32) / 255
        frame = cv2.blendLinear(cv2.cvtColor(placed, cv2.COLOR_BGRA2BGR), frame, alpha, 1 - alpha)
    light = rng.uniform(0.65, 1) * rng.uniform(0.95, 1.05, 3)
    return cv2.transform(cv2.GaussianBlur(frame, (3, 3), rng.uniform(0.4, 1)), np.diag(light))
