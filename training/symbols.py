"""Invented symbols, in families of look-alikes: numbers, words, pictograms, arrows and strokes."""

import math
import string
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from random import Random

import cv2
import numpy as np

from training.fonts import emoji, pictograms

CANVAS = 64  # pixels
Stroke = Callable[[np.ndarray], object]


@dataclass(frozen=True)
class Symbol:
    """Text, which any font may spell, or drawings of one thing, of which a print takes any.

    A drawing is a mask of 3 channels (ink and two accents), or a BGRA picture. Symbols with
    the same `name` and `bearing` mean the same, however they are drawn.
    """

    text: str = ""
    drawings: tuple[np.ndarray, ...] = ()
    name: str = ""
    bearing: tuple[int, bool] = (0, False)  # degrees by which it is turned; whether it is mirrored


def silhouette(mask: np.ndarray) -> np.ndarray:
    """Return a coarse unit vector; the product of two is near 1 for masks that look the same."""
    small: np.ndarray = cv2.resize(mask, (14, 14), interpolation=cv2.INTER_AREA).astype(np.float32)
    small = cv2.GaussianBlur(small, (3, 3), 0.6).ravel() - 70
    return small / (np.linalg.norm(small) + 1e-6)


def _drawn(ink: np.ndarray, *accents: np.ndarray) -> Symbol:
    layers = [ink, *accents, *[np.zeros_like(ink)] * (2 - len(accents))]
    layers[0] = cv2.subtract(ink, layers[1] | layers[2])
    x, y, width, height = cv2.boundingRect(ink | layers[1] | layers[2])
    drawing = cv2.merge(layers)[y : y + height, x : x + width]
    return Symbol(drawings=(drawing,) if min(width, height) > 1 else ())


def _mirrored(symbol: Symbol) -> Symbol:
    drawings, (angle, is_mirrored) = [cv2.flip(d, 1) for d in symbol.drawings], symbol.bearing
    return replace(symbol, drawings=tuple(drawings), bearing=(-angle % 360, not is_mirrored))


def turned(symbol: Symbol, rng: Random, step: int) -> Symbol:
    """Mirror a drawn symbol, or turn it by a multiple of `step` degrees."""
    if rng.random() < 0.6:
        return _mirrored(symbol)
    angle, drawings = rng.randrange(step, 360, step), []
    for drawing in symbol.drawings:
        middle = np.divide(drawing.shape[1::-1], 2)
        turn: np.ndarray = cv2.getRotationMatrix2D(middle.tolist(), angle, 1)
        turn[:, 2] += CANVAS - middle
        canvas = cv2.warpAffine(drawing, turn, (2 * CANVAS, 2 * CANVAS))
        x, y, width, height = cv2.boundingRect(canvas.max(axis=2))
        drawings.append(canvas[y : y + height, x : x + width])
    bearing = (symbol.bearing[0] + angle) % 360, symbol.bearing[1]
    return replace(symbol, drawings=tuple(drawings), bearing=bearing)


def two_toned(symbol: Symbol, rng: Random) -> Symbol:
    """Give a band of a drawn symbol the accent colour."""
    if not symbol.drawings:
        return symbol
    ink = symbol.drawings[0].max(axis=2)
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


def letters(rng: Random) -> Iterator[Symbol]:
    """Single capitals and digits."""
    stock = rng.choice([string.digits, string.ascii_uppercase, "0123456789ABCDEFGHPRSTX?!+#"])
    while True:
        yield Symbol(rng.choice(stock))


def labels(rng: Random) -> Iterator[Symbol]:
    """What people write on a card: made-up words that differ in a letter or more, or a number."""
    case, length = rng.choice([str.upper, str.upper, str.lower, str.title]), rng.randint(2, 7)
    common = "aaabcdeeefghiijklmnnoooppqrrssttuuvwxyz"
    stem, tail = rng.choices(common, k=length), rng.choice(["", "", "", "", " #", "\n#"])
    while True:
        word = list(stem)
        if not tail or rng.random() < 0.5:
            for index in rng.sample(range(length), rng.randint(1 + (length > 5), length)):
                word[index] = rng.choice(common)
            word = word[: rng.choice([length, length, length, max(length - 1, 2)])]
        yield Symbol(case("".join(word)) + tail.replace("#", rng.choice("123456AB")))


def pictures(rng: Random) -> Iterator[Symbol]:
    """Coloured pictures of kindred things."""
    start = rng.randrange(len(emoji()) - 30)
    while True:
        yield Symbol(drawings=(emoji()[start + rng.randrange(30)],))


@cache
def _look_alikes() -> np.ndarray:
    shapes = np.array([silhouette(mask) for mask in pictograms()])
    return np.argsort(-shapes @ shapes.T, axis=1, kind="stable")[:, :60]


def icons(rng: Random) -> Iterator[Symbol]:
    """Pictograms of similar outline."""
    similar = _look_alikes()[rng.randrange(len(pictograms()))]
    while True:
        yield _drawn(pictograms()[rng.choice(similar)])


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


def _polyline(points: np.ndarray, width: int, head: float, flare: float = 0.7) -> Stroke:
    """A line through (n, 2) points, ending in an arrowhead `head` pixels long if that is not 0."""
    along = points[-1] - points[-2]
    along = along / (np.linalg.norm(along) + 1e-6) * head
    across = along[::-1] * (flare, -flare)
    tip = np.array([points[-1] + along, points[-1] + across, points[-1] - across], np.int32)

    def draw(canvas: np.ndarray) -> None:
        cv2.polylines(canvas, [points.astype(np.int32)], False, 255, width, cv2.LINE_AA)
        cv2.fillConvexPoly(canvas, tip, 255, cv2.LINE_AA)

    return draw


def _bends(rng: Random) -> tuple[int, ...]:
    """Return up to two bends in degrees."""
    angles = [45, -45, 90, -90, 90, -90, 135, -135, 180, -180]
    return tuple(rng.choices(angles, k=rng.choice([0, 1, 1, 1, 2])))


def _path(
    rng: Random, start: tuple[float, float], heading: float, bends: tuple[int, ...]
) -> np.ndarray:
    """Points that run straight, take each bend (in degrees), and run straight again."""
    points = [start]
    legs = [(0.0, rng.uniform(12, 22))]
    for bend in bends or (0,):
        curve = rng.uniform(2.5 * (abs(bend) > 90) + 0.3, 3.5 + abs(bend) / 90)
        legs += [(math.radians(bend) / 4, curve)] * 4 + [(0.0, rng.uniform(4, 9))]
    for turn, length in legs:
        heading += turn
        x, y = points[-1]
        points.append((x + length * math.sin(heading), y - length * math.cos(heading)))
    return np.array(points)


def _compose(strokes: list[Stroke]) -> np.ndarray:
    canvas = np.zeros((2 * CANVAS, 2 * CANVAS), np.uint8)
    for stroke in strokes:
        stroke(canvas)
    return canvas


def arrows(rng: Random) -> Iterator[Symbol]:
    """Arrows and road lines that bend and branch. Each is drawn thrice, in other proportions."""
    usual, has_head = rng.uniform(4, 9), rng.random() < 0.8
    apart = rng.choice([0, 0, 0, 3 * usual])

    def draw(lanes: list[tuple[int, ...]]) -> np.ndarray:
        width = round(usual * math.exp(rng.gauss(0, 0.2)))
        head, flare = has_head * (4 + width * rng.uniform(1.1, 2)), rng.uniform(0.55, 0.95)
        paths = [
            _path(rng, (CANVAS + apart * lane, CANVAS + 20.0), 0, bends)
            for lane, bends in enumerate(lanes)
        ]
        return _drawn(_compose([_polyline(path, width, head, flare) for path in paths])).drawings[0]

    while True:
        lanes = sorted({_bends(rng) for _ in range(rng.choice([1, 1, 2]))})
        if lanes < sorted(tuple(-bend for bend in bends) for bends in lanes):
            continue  # it comes as a mirror image, so that it has one name
        name = f"{lanes} {has_head} {len(lanes) > 1 and apart > 0}"
        symbol = Symbol(drawings=tuple(draw(lanes) for _ in range(3)), name=name)
        yield _mirrored(symbol) if lanes != [()] and rng.random() < 0.5 else symbol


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
    path = _path(rng, (x, y), rng.randrange(8) * math.pi / 4, _bends(rng))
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
        yield _drawn(mask, *(_compose([stroke]) for stroke in chosen[: 2 * coloured]))


def lamps(rng: Random) -> Iterator[Symbol]:
    """A row or column of spots in the accent colours, perhaps on a panel of ink."""

    def draw(colours: list[int], is_upright: bool, has_panel: bool) -> np.ndarray:
        layers, radius = np.zeros((3, CANVAS + 16, CANVAS), np.uint8), rng.randint(6, 8)
        pitch = 2 * radius + rng.randint(1, 4)
        if has_panel:
            reach = radius + rng.randint(1, 4)
            layers[
                0, 12 - reach : 12 + reach + pitch * (len(colours) - 1), 32 - reach : 32 + reach
            ] = 255
        for index, colour in enumerate(colours):
            cv2.circle(layers[colour], (32, 12 + index * pitch), radius, 255, -1, cv2.LINE_AA)
        return _drawn(*(layers if is_upright else layers.transpose(0, 2, 1).copy())).drawings[0]

    while True:
        colours = rng.choices([0, 1, 1, 2, 2], k=rng.randint(2, 4))
        style = rng.random() < 0.7, rng.random() < 0.5
        drawings = tuple(draw(colours, *style) for _ in range(3))
        yield Symbol(drawings=drawings, name=f"{len(colours)} {style}")


def _outline(rng: Random) -> np.ndarray:
    """Return the (n, 2) corners of a shape, from -1 to 1."""
    kind, around = rng.random(), np.linspace(0, 2 * math.pi, 60, endpoint=False)
    if kind < 0.3:  # a polygon or a star
        points, inner = rng.randint(3, 8), rng.choice([1, rng.uniform(0.35, 0.6)])
        angles = np.arange(2 * points) * math.pi / points
        corners = np.c_[np.sin(angles), -np.cos(angles)] * np.tile([1, inner], points)[:, None]
        return corners[::2] if inner == 1 else corners
    if kind < 0.55:  # a block arrow
        shaft, head, neck = rng.uniform(0.12, 0.4), rng.uniform(0.5, 0.9), rng.uniform(-0.1, 0.4)
        half = np.array([(-1, shaft), (neck, shaft), (neck, head), (1, 0)])
        return np.vstack([half, half[::-1] * (1, -1)])
    if kind < 0.62:  # a cross
        arm = rng.uniform(0.18, 0.4)
        quarter = np.array([-arm - 1j, arm - 1j, arm - arm * 1j])
        cross = np.concatenate([quarter * 1j**turns for turns in range(4)])
        return np.c_[cross.real, cross.imag]
    if kind < 0.68:  # a heart
        drop = np.cos(np.outer(around, [1, 2, 3, 4])) @ (-13, 5, 2, 1)
        return np.c_[np.sin(around) ** 3, drop / 16 - 0.15]
    if kind < 0.78:  # a disc, a flower or a moon
        radius = 0.8 + rng.choice([0, 0, 0.2]) * np.cos(rng.randint(3, 8) * around)
        x, y = radius * np.sin(around), -radius * np.cos(around)
        return np.c_[np.where(x > 0, x * rng.choice([1, 1, -0.3]), x), y]
    angles = np.sort([rng.uniform(0, math.pi) for _ in range(rng.randint(3, 5))])
    half = np.c_[np.sin(angles), -np.cos(angles)] * [[rng.uniform(0.3, 1)] for _ in angles]
    return np.vstack([half, half[::-1] * (-1, 1) if kind < 0.92 else -half])


def shapes(rng: Random) -> Iterator[Symbol]:
    """What people cut from paper, or draw in outline: stars, hearts, arrows and the like."""
    pen = rng.choice([0, 0, 0, rng.randint(2, 6)])
    while True:
        mask = np.zeros((2 * CANVAS, 2 * CANVAS), np.uint8)
        corners = [(_outline(rng) * 34 + CANVAS).astype(np.int32)]
        if pen:
            cv2.polylines(mask, corners, True, 255, pen, cv2.LINE_AA)
        else:
            cv2.fillPoly(mask, corners, 255, cv2.LINE_AA)
        yield _drawn(mask)
