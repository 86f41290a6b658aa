"""Cards as people make them at home, held up in a room. Training draws none of these."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from msoinn_ros.vision.signs import draw_sign

SIDE = 256  # pixels of a card's picture
FRAME = (640, 480)
_PAPER, _INK, _SKIN = (238, 242, 244, 255), (40, 30, 30, 255), (120, 150, 200, 255)  # BGRA
_ARROW = [(-1, -0.25), (0.2, -0.25), (0.2, -0.7), (1, 0), (0.2, 0.7), (0.2, 0.25), (-1, 0.25)]
_STAR = [
    (radius * math.sin(k * math.pi / 5), -radius * math.cos(k * math.pi / 5))
    for k, radius in enumerate([1, 0.45] * 5)
]
_HOUSE = [(0, -1), (1, 0), (0.7, 0), (0.7, 1), (-0.7, 1), (-0.7, 0), (-1, 0)]
_BOLT = [(0.5, -1), (-0.8, 0.2), (-0.1, 0.2), (-0.5, 1), (0.8, -0.25), (0.1, -0.25)]


def _cut_out(corners: list, colour: tuple[int, int, int], mirrored: bool = False) -> np.ndarray:
    card = np.full((SIDE, SIDE, 4), (*colour, 0), np.uint8)
    points = (np.multiply(corners, (-1 if mirrored else 1, 1)) + 1) * (SIDE - 1) / 2
    cv2.fillPoly(card, [np.rint(points).astype(np.int32)], (*colour, 255), cv2.LINE_AA)
    return card


def _printed(text: str) -> np.ndarray:
    card = Image.new("RGBA", (SIDE, SIDE), _PAPER)
    font = ImageFont.load_default(min(200, 300 // len(text)))
    ImageDraw.Draw(card).text((SIDE / 2, SIDE / 2), text, _INK, font, "mm", stroke_width=3)
    return np.array(card)


def _written(text: str) -> np.ndarray:
    """Pen strokes, bent as by an unsteady hand."""
    card, font = np.full((SIDE, SIDE, 4), _PAPER, np.uint8), cv2.FONT_HERSHEY_SIMPLEX
    scale = min(5, 205 / cv2.getTextSize(text, font, 1, 1)[0][0])
    (width, height), _ = cv2.getTextSize(text, font, scale, 8)
    start = (SIDE - width) // 2, (SIDE + height) // 2 - 10
    cv2.putText(card, text, start, font, scale, (130, 50, 20, 255), 8, cv2.LINE_AA)
    rng = np.random.default_rng(list(text.encode()))
    bends = cv2.resize(rng.normal(0, 7, (5, 5, 2)), (SIDE, SIDE), interpolation=cv2.INTER_CUBIC)
    x, y = (np.indices((SIDE, SIDE))[::-1] + bends.transpose(2, 0, 1)).astype(np.float32)
    return cv2.remap(card, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def _road_sign(name: str) -> np.ndarray:
    sign = np.pad(draw_sign(name, SIDE * 3 // 4), [[SIDE // 8] * 2] * 2 + [[0, 0]])
    alpha = sign[..., 3:] / 255
    return np.rint(sign * alpha + np.multiply(_PAPER, 1 - alpha)).astype(np.uint8)


# The last of each kind is never taught.
KINDS: dict[str, list[Callable[[], np.ndarray]]] = {
    "Paper shapes": [
        partial(_cut_out, _ARROW, (60, 160, 40)),
        partial(_cut_out, _ARROW, (60, 160, 40), mirrored=True),
        partial(_cut_out, _STAR, (30, 200, 240)),
        partial(_cut_out, _HOUSE, (50, 50, 200)),
        partial(_cut_out, _BOLT, (180, 90, 30)),
    ],
    "Printed digits": [partial(_printed, digit) for digit in "12348"],
    "Printed words": [partial(_printed, word) for word in ("BIN", "PARK", "PICK", "HOME", "BOX")],
    "Written words": [partial(_written, word) for word in ("go", "left", "lift", "up", "down")],
    "Road signs on cards": [
        partial(_road_sign, name)
        for name in ("turn_left", "turn_right", "speed_30", "stop", "speed_80")
    ],
}


@dataclass(frozen=True)
class Hold:
    """How a card is shown."""

    turn: float  # the most, in degrees: within its plane,
    slant: float  # and out of it
    widths: tuple[int, int] = (40, 440)  # pixels
    is_covered: bool = False  # by a finger, from any side and up to its middle


def _fingered(card: np.ndarray, rng: np.random.Generator, is_covered: bool) -> np.ndarray:
    card = card.copy()
    cv2.ellipse(card, (SIDE // 2, SIDE), (SIDE // 12, SIDE // 9), 0, 0, 360, _SKIN, cv2.FILLED)
    if is_covered:
        tip, way = SIDE * rng.uniform(0.3, 0.7, 2), rng.uniform(0, 2 * math.pi)
        ends = np.array([tip, tip + SIDE * np.array([math.cos(way), math.sin(way)])], np.int32)
        cv2.polylines(card, [ends], False, _SKIN, SIDE // 6)
    return card


def held_up(card: np.ndarray, room: np.ndarray, rng: np.random.Generator, hold: Hold) -> np.ndarray:
    """Return a 640x480 BGR room with a BGRA card anywhere in it, under a thumb."""
    width, axis = math.exp(rng.uniform(*np.log(hold.widths))), rng.uniform(0, math.pi)
    slant, turn = np.radians(rng.uniform(-1, 1, 2) * (hold.slant, hold.turn))
    tilt, spin = slant * np.array([math.cos(axis), math.sin(axis), 0]), np.array([0, 0, turn])
    square = np.array([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)]) / 2
    points = square @ (cv2.Rodrigues(tilt)[0] @ cv2.Rodrigues(spin)[0]).T
    corners = width * points[:, :2] / (1 + points[:, 2:] * width / FRAME[0])
    free = np.maximum(np.array(FRAME) / 2 - np.abs(corners).max(axis=0), 0)
    corners += np.array(FRAME) / 2 + rng.uniform(-free, free)
    side = min(SIDE, 2 * round(width))  # or a small card would alias
    card = _fingered(card, rng, hold.is_covered)
    card = cv2.resize(card, (side, side), interpolation=cv2.INTER_AREA)
    ends = np.array([(square[:, :2] + 0.5) * side, corners], np.float32)
    warp = cv2.getPerspectiveTransform(ends[0], ends[1])
    layer = cv2.warpPerspective(card, warp, FRAME, borderMode=cv2.BORDER_REPLICATE)
    layer[..., 3] = cv2.warpPerspective(card[..., 3], warp, FRAME)
    layer = cv2.GaussianBlur(layer, (3, 3), 0.6)
    alpha, light = layer[..., 3:] / 255, rng.uniform(0.6, 1) * rng.uniform(0.92, 1, 3)
    return (layer[..., :3] * light * alpha + room * (1 - alpha)).astype(np.uint8)
