"""Invented symbols, in families of look-alikes: numbers, words, pictograms, arrows and strokes."""

import math
import string
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from random import Random

import cv2
import numpy as np

from training.fonts import pictograms, trim

CANVAS = 64  # pixels
Stroke = Callable[[np.ndarray], object]


@dataclass(frozen=True)
class Symbol:
    """Either text, which any font may spell, or a mask whose 2 channels are ink and accent."""

    text: str = ""
    mask: np.ndarray | None = None


def silhouette(mask: np.ndarray) -> np.ndarray:
    """Return a coarse unit vector; the product of two is near 1 for masks that look the same."""
    small: np.ndarray = cv2.resize(mask, (14, 14), interpolation=cv2.INTER_AREA).astype(np.float32)
    small = cv2.GaussianBlur(small, (3, 3), 0.6).ravel() - 70
    return small / (np.linalg.norm(small) + 1e-6)


def _drawn(ink: np.ndarray, accent: np.ndarray | None = None) -> Symbol:
    accent = np.zeros_like(ink) if accent is None else accent
    x, y, width, height = cv2.boundingRect(ink | accent)
    both = cv2.merge([cv2.subtract(ink, accent), accent])
    return Symbol(mask=both[y : y + height, x : x + width]) if width else Symbol()


def _turned(mask: np.ndarray, rng: Random) -> np.ndarray:
    """Mirror a mask, or turn it by a multiple of 45 degrees."""
    if rng.random() < 0.6:
        return cv2.flip(mask, 1)
    turn: np.ndarray = cv2.getRotationMatrix2D(
        (mask.shape[1] / 2, mask.shape[0] / 2), 45 * rng.randint(1, 7), 1
    )
    turn[:, 2] += (48 - mask.shape[1] / 2, 48 - mask.shape[0] / 2)
    return trim(cv2.warpAffine(mask, turn, (96, 96)))


def two_toned(symbol: Symbol, rng: Random) -> Symbol:
    """Give a band of a drawn symbol the accent colour."""
    if symbol.mask is None:
        return symbol
    ink = symbol.mask.max(axis=2)
    axis, start = rng.randrange(2), rng.choice([0, 0, 0.33, 0.5])
    share = np.indices(ink.shape)[axis] / ink.shape[axis] - start
    return _drawn(ink, ink * ((share >= 0) & (share < rng.uniform(0.4, 0.8))))


def numbers(rng: Random) -> Iterator[Symbol]:
    """Numbers that differ from one another in a digit or two."""
    last = rng.choice("000005" + string.digits)
    lead = rng.choice(["", "", "", "1", "1", rng.choice(string.digits)])
    while True:
        first = lead if rng.random() < 0.8 else rng.choice(["", "1"])
        end = last if rng.random() < 0.85 else rng.choice([*string.digits, "", "t", "m"])
        yield Symbol(first + rng.choice(string.digits) + end)


def words(rng: Random) -> Iterator[Symbol]:
    """One to three short lines, of which one changes."""

    def word(length: int) -> str:
        return "".join(rng.choices(string.ascii_uppercase + string.digits, k=length))

    lines = [word(rng.choice([1, 1, 2, 3, 4, 4, 5])) for _ in range(rng.choice([1, 1, 2, 2, 3]))]
    while True:
        changed, row = list(lines), rng.randrange(len(lines))
        length = len(lines[row])
        count = rng.randint((length + 1) // 2 if len(lines) > 1 else 1, length)
        start = rng.randint(0, length - count)
        changed[row] = lines[row][:start] + word(count) + lines[row][start + count :]
        yield Symbol("\n".join(changed))


@cache
def _look_alikes() -> np.ndarray:
    shapes = np.array([silhouette(mask) for mask in pictograms()])
    return np.argsort(-shapes @ shapes.T, axis=1, kind="stable")[:, :60]


def icons(rng: Random) -> Iterator[Symbol]:
    """Pictograms of similar outline, and their mirror images."""
    similar = _look_alikes()[rng.randrange(len(pictograms()))]
    while True:
        mask = pictograms()[rng.choice(similar)]
        yield _drawn(mask)
        if rng.random() < 0.3:
            yield _drawn(_turned(mask, rng))


def icon_pairs(rng: Random) -> Iterator[Symbol]:
    """Two pictograms side by side or stacked, one of them perhaps in the accent colour."""
    axis, coloured = int(rng.random() < 0.75), rng.random() < 0.6

    def pick() -> np.ndarray:
        mask = cv2.resize(rng.choice(pictograms()), (28, 28), interpolation=cv2.INTER_AREA)
        return cv2.copyMakeBorder(mask, rng.choice([0, 0, 8]), 0, 2, 2, 0)[-28:, :]

    pool = [pick() for _ in range(4)]
    while True:
        first, second = rng.choice(pool), rng.choice(pool)
        accent = np.concatenate([first * coloured, second * 0], axis)
        yield _drawn(np.concatenate([first, second], axis), accent)


def _polyline(points: np.ndarray, width: int, head: float) -> Stroke:
    """A line through (n, 2) points, ending in an arrowhead `head` pixels long if that is not 0."""
    along = points[-1] - points[-2]
    along = along / (np.linalg.norm(along) + 1e-6) * head
    across = along[::-1] * (0.7, -0.7)
    tip = np.array([points[-1] + along, points[-1] + across, points[-1] - across], np.int32)

    def draw(canvas: np.ndarray) -> None:
        cv2.polylines(canvas, [points.astype(np.int32)], False, 255, width, cv2.LINE_AA)
        cv2.fillConvexPoly(canvas, tip, 255, cv2.LINE_AA)

    return draw


def _path(rng: Random, start: tuple[float, float], heading: float) -> np.ndarray:
    """Points that run straight, bend once or twice, and run straight again."""
    points = [start]
    legs = [(0.0, rng.uniform(6, 20))]
    for _ in range(rng.choice([1, 1, 1, 2])):
        bend = math.radians(rng.choice([0, 0, 45, -45, 90, -90, 90, -90, 135, -135, 180, -180]))
        legs += [(bend / 4, rng.uniform(0.5, 4))] * 4 + [(0.0, rng.uniform(4, 10))]
    for bend, length in legs:
        heading += bend
        x, y = points[-1]
        points.append((x + length * math.sin(heading), y - length * math.cos(heading)))
    return np.array(points)


def _compose(strokes: list[Stroke]) -> np.ndarray:
    canvas = np.zeros((2 * CANVAS, 2 * CANVAS), np.uint8)
    for stroke in strokes:
        stroke(canvas)
    return canvas


def arrows(rng: Random) -> Iterator[Symbol]:
    """Arrows and road lines that bend and branch, each beside its mirror image."""
    width = rng.randint(4, 8)
    head = width * rng.uniform(1.6, 2.4) * (rng.random() < 0.75)
    apart = rng.choice([0, 0, 0, 2.5 * width])
    while True:
        starts = [(CANVAS + apart * lane, CANVAS + 20.0) for lane in range(rng.choice([1, 1, 2]))]
        mask = trim(_compose([_polyline(_path(rng, start, 0), width, head) for start in starts]))
        yield _drawn(mask)
        yield _drawn(_turned(mask, rng))


def _stroke(rng: Random) -> Stroke:
    x, y = CANVAS + rng.choice([0, rng.randint(-18, 18)]), CANVAS + rng.randint(-18, 18)
    kind, width = rng.random(), rng.randint(3, 9)
    if kind < 0.2:
        axes, filled = (rng.randint(4, 12), rng.randint(4, 12)), rng.choice([-1, -1, 3])
        return lambda canvas: cv2.ellipse(canvas, (x, y), axes, 0, 0, 360, 255, filled, cv2.LINE_AA)
    if kind < 0.3:
        radius, count, (dx, dy) = rng.randint(3, 6), rng.randint(2, 4), rng.choice([(0, 1), (1, 0)])
        offsets = [round((index - (count - 1) / 2) * 2.3 * radius) for index in range(count)]
        dots = [(x + dx * offset, y + dy * offset) for offset in offsets]
        return lambda canvas: [
            cv2.circle(canvas, dot, radius, 255, -1, cv2.LINE_AA) for dot in dots
        ]
    if kind < 0.5:
        dx, dy = rng.choice(
            [(width // 2 + 1, rng.randint(6, 24)), (rng.randint(6, 24), width // 2 + 1)]
        )
        return lambda canvas: cv2.rectangle(canvas, (x - dx, y - dy), (x + dx, y + dy), 255, -1)
    if kind < 0.65:
        corners = np.array([(x + rng.randint(-16, 16), y + rng.randint(-16, 16)) for _ in range(4)])
        return lambda canvas: cv2.fillPoly(canvas, [corners.astype(np.int32)], 255, cv2.LINE_AA)
    path = _path(rng, (x, y), rng.randrange(8) * math.pi / 4)
    return _polyline(path, width, rng.choice([0, 0, 2 * width]))


def strokes(rng: Random) -> Iterator[Symbol]:
    """A few bars, dots, blots and lines out of one small stock; some have a symmetry."""
    stock = [_stroke(rng) for _ in range(6)]
    count, symmetry, coloured = rng.randint(1, 4), rng.random(), rng.random() < 0.2
    while True:
        chosen = rng.sample(stock, rng.randint(max(count - 1, 1), count))
        mask = _compose(chosen)
        if symmetry < 0.25:
            mask |= cv2.flip(mask, 1)
        elif symmetry < 0.35:
            step = cv2.getRotationMatrix2D((CANVAS, CANVAS), 120, 1)
            for _ in range(2):
                mask |= cv2.warpAffine(mask, step, mask.shape)
        yield _drawn(mask, _compose(chosen[:1]) if coloured else None)
        if rng.random() < 0.3:
            yield _drawn(_turned(trim(mask), rng))


def shapes(rng: Random) -> Iterator[Symbol]:
    """What people cut from paper: stars, polygons and block arrows."""
    while True:
        points, inner = rng.randint(3, 8), rng.choice([1, rng.uniform(0.35, 0.6)])
        angles = np.arange(2 * points) * math.pi / points
        corners = np.c_[np.sin(angles), -np.cos(angles)] * np.tile([1, inner], points)[:, None]
        if inner == 1:
            corners = corners[::2]
        if rng.random() < 0.4:
            shaft, head, neck = (
                rng.uniform(0.15, 0.35),
                rng.uniform(0.5, 0.8),
                rng.uniform(-0.1, 0.4),
            )
            half = np.array([(-1, shaft), (neck, shaft), (neck, head), (1, 0)])
            corners = np.vstack([half, half[::-1] * (1, -1)])
        mask = np.zeros((CANVAS, CANVAS), np.uint8)
        cv2.fillPoly(mask, [(corners * 28 + 32).astype(np.int32)], 255, cv2.LINE_AA)
        yield _drawn(mask)
        yield _drawn(_turned(mask, rng))
