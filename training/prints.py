"""A design as one maker prints it: each has their own font, boldness, shades and proportions."""

import math
import string
from functools import cache
from random import Random

import cv2
import numpy as np

from training.designs import BARE, Design
from training.fonts import HAND_FONTS, OFFICE_FONTS, SIGN_FONTS, write

SIDE, HALF = 80, 34  # a print's side, and half the side of the sign within it, in pixels
COLOURS = {  # BGR, from a fresh sample to a faded or differently printed one
    "white": ((250, 250, 250), (205, 215, 220)),
    "black": ((10, 10, 10), (70, 65, 65)),
    "grey": ((50, 50, 50), (140, 140, 140)),
    "red": ((20, 10, 175), (90, 100, 240)),
    "blue": ((130, 35, 5), (235, 150, 50)),
    "yellow": ((0, 150, 235), (80, 225, 250)),
    "orange": ((0, 105, 235), (50, 145, 255)),
    "green": ((50, 100, 0), (90, 185, 70)),
    "brown": ((20, 50, 95), (55, 90, 140)),
    "purple": ((130, 30, 110), (210, 90, 200)),
}
# The plate; the room on it for a symbol: half width, half height and drop, in half sides.
ROOM = {
    "disc": (0.82, 0.82, 0.0),
    "triangle": (0.52, 0.6, 0.35),
    "wedge": (0.45, 0.4, -0.4),
    "diamond": (0.6, 0.6, 0.0),
    "octagon": (0.88, 0.8, 0.0),
    "pentagon": (0.65, 0.62, 0.2),
    "board": (0.76, 0.76, 0.0),
}
ASPECTS = (0.5, 3.5)  # a bare symbol's box is padded to stay within these, so that | is not -
_ROWS, _COLUMNS = np.mgrid[:SIDE, :SIDE].astype(np.float32) - (SIDE - 1) / 2


def shade(name: str, rng: Random) -> list[float]:
    """Return one printer's idea of a colour, as opaque BGRA."""
    fade = rng.random()
    pairs = zip(*COLOURS[name], strict=True)
    return [*(a + fade * (b - a) + rng.uniform(-12, 12) for a, b in pairs), 255]


@cache
def _depth(plate: str, rounding: int) -> np.ndarray:
    """Each pixel's distance inside the plate's edge, in pixels; negative outside."""
    turns = (np.arange(64) if plate == "disc" else np.arange(8) + 0.5) * 2 * math.pi
    corners = {
        "triangle": [(0, -1), (1, 1), (-1, 1)],
        "wedge": [(0, 1), (-1, -1), (1, -1)],
        "diamond": [(0, -1), (1, 0), (0, 1), (-1, 0)],
        "pentagon": [(0, -1), (1, -0.1), (1, 1), (-1, 1), (-1, -0.1)],
        "board": [(-1, -1), (1, -1), (1, 1), (-1, 1)],
    }.get(plate, np.c_[np.cos(turns / len(turns)), np.sin(turns / len(turns))])
    mask: np.ndarray = np.zeros((4 * SIDE, 4 * SIDE), np.uint8)
    cv2.fillPoly(mask, [(np.array(corners) * 4 * HALF + 2 * SIDE).astype(np.int32)], 255)
    pen = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * rounding + 1,) * 2)
    x, y, width, height = cv2.boundingRect(mask := cv2.morphologyEx(mask, cv2.MORPH_OPEN, pen))
    mask = cv2.resize(mask[y : y + height, x : x + width], (8 * HALF, 8 * HALF))
    mask = np.pad((mask > 127).astype(np.uint8), 2 * SIDE - 4 * HALF)
    inside, outside = (cv2.distanceTransform(m, cv2.DIST_L2, 5) for m in (mask, 1 - mask))
    return (
        cv2.resize(cv2.subtract(inside, outside), (SIDE, SIDE), interpolation=cv2.INTER_AREA) / 4
        + 0.5
    )


@cache
def _distortions() -> list[np.ndarray]:
    """Smooth warps of a print, as maps for cv2.remap."""
    rng = np.random.default_rng(0)
    shifts = [rng.normal(0, rng.uniform(0.7, 1.9), (n, n, 2)) for n in rng.integers(4, 9, 1000)]
    pixels: np.ndarray = np.dstack([_COLUMNS, _ROWS]) + (SIDE - 1) / 2
    return [pixels + cv2.resize(shift.astype(np.float32), (SIDE, SIDE)) for shift in shifts]


def _inked(mask: np.ndarray) -> np.ndarray:
    blank = np.zeros_like(mask)
    return cv2.merge([mask, blank, blank])


def _drawing(design: Design, rng: Random) -> np.ndarray:
    """Return the symbol as this maker draws it."""
    text, font = design.symbol.text, design.font
    if not text:
        return rng.choice(design.symbol.drawings)
    if design.plate == BARE:
        if font not in HAND_FONTS and rng.random() < 0.25:
            font = rng.choice(SIGN_FONTS + OFFICE_FONTS)
        return _inked(write(text, font, rng.randint(1, 4)))
    ink = write(text, font if rng.random() < 0.4 else rng.choice(SIGN_FONTS))
    lines = text.split("\n")
    aspect = (0.62 * max(map(len, lines))) ** 0.8 / len(lines) * rng.uniform(0.88, 1.15)
    return _inked(cv2.resize(ink, (round(36 * aspect), 36)))


def _emboldened(mask: np.ndarray, rng: Random) -> np.ndarray:
    mask = cv2.copyMakeBorder(mask, 2, 2, 2, 2, cv2.BORDER_CONSTANT)
    boldness, pen = rng.uniform(-0.7, 1), np.ones((3, 3), np.uint8)
    other = cv2.dilate(mask, pen) if boldness > 0 else cv2.erode(mask, pen)
    return cv2.addWeighted(mask, 1 - 0.85 * abs(boldness), other, 0.85 * abs(boldness), 0)


def _laid(drawing: np.ndarray, scale: np.ndarray, drop: float = 0, right: float = 0) -> np.ndarray:
    """Return a drawing, scaled in x and y, near the middle of an empty print."""
    if scale.min() < 0.8:
        drawing = cv2.GaussianBlur(drawing, (7, 7), 0.4 / scale[0], sigmaY=0.4 / scale[1])
    shift = (SIDE - 1) / 2 + np.array([right, drop]) - scale * np.add(drawing.shape[1::-1], -1) / 2
    return cv2.warpAffine(drawing, np.column_stack([np.diag(scale), shift]), (SIDE, SIDE))


def _paint(picture: np.ndarray, cover: np.ndarray, colour: list[float]) -> None:
    """Lay a colour over a float32 BGRA print, as far as `cover`, which is clipped to 0 to 1."""
    cover = np.clip(cover, 0, 1, dtype=np.float32)
    flat = np.empty_like(picture)
    cv2.rectangle(flat, (0, 0, SIDE, SIDE), colour, cv2.FILLED)
    picture[:] = cv2.blendLinear(flat, picture, cover, 1 - cover)


def _paint_symbol(picture: np.ndarray, laid: np.ndarray, inks: list[str], rng: Random) -> None:
    if rng.random() < 0.5:  # another country's drawing of the same thing, or another hand's
        laid = cv2.remap(laid, rng.choice(_distortions()), np.empty(0), cv2.INTER_LINEAR)
    if laid.shape[2] == 4:
        picture += laid - picture * (laid[..., 3:] / np.float32(255))
        return
    for cover, ink in zip(cv2.split(laid), inks, strict=True):
        if cv2.countNonZero(cover):
            _paint(picture, cover / np.float32(255), shade(ink, rng))


def _paint_plate(picture: np.ndarray, design: Design, rng: Random) -> None:
    depth = _depth(design.plate, rng.choice([3, 10, 18]))
    field, width = shade(design.field, rng), design.border_width * HALF * rng.uniform(0.65, 1.25)
    if design.border == "white" or rng.random() < 0.5:
        rim = rng.choice(["white", "white", "grey", design.field, design.border])
        _paint(picture, depth + rng.uniform(0.5, 3), shade(rim, rng))
    is_one_colour = design.border == design.field
    _paint(picture, depth, field if is_one_colour else shade(design.border, rng))
    if is_one_colour and rng.random() < 0.3:  # a thin line, just inside the edge
        _paint(picture, 1 - np.abs(depth - rng.uniform(2, 3.5)), shade(design.ink, rng))
    elif not is_one_colour:
        _paint(picture, depth - width, field)


def _paint_caption(picture: np.ndarray, design: Design, rng: Random) -> float:
    """Paint small print near the foot, and return where the room above it ends, in half sides."""
    lines = rng.choice([1, 2])
    words = [
        "".join(rng.choices(string.ascii_uppercase, k=rng.randint(4, 8))) for _ in range(lines)
    ]
    mask = write("\n".join(words), rng.choice(SIGN_FONTS))
    size = HALF * np.array([rng.uniform(1.1, 1.6), lines * rng.uniform(0.18, 0.27)])
    drop = HALF * rng.uniform(0.68, 0.87) - size[1] / 2
    cover = _laid(mask, size / mask.shape[::-1], drop)
    _paint(picture, cover / np.float32(255), shade(design.ink, rng))
    return (drop - size[1] / 2) / HALF - rng.uniform(0.05, 0.25)


def _paint_slash(picture: np.ndarray, design: Design, rng: Random) -> None:
    across = np.abs(_ROWS + _COLUMNS * rng.gauss(1, 0.08) * (1 if design.slash_rises else -1))
    is_red = design.slash == "red"
    cover = np.clip((rng.uniform(2.8, 6) if is_red else rng.uniform(4, 9)) - across, 0, 1)
    cover *= np.clip(_depth(design.plate, 10), 0, 1) * (1 if is_red else rng.uniform(0.5, 1))
    _paint(picture, cover, shade(design.slash, rng))


def _paint_content(picture: np.ndarray, design: Design, rng: Random) -> None:
    """Paint what is on a plate, with a maker's freedom in its size and place."""
    *room, drop = ROOM[design.plate]
    zoom, inks = 1 - design.border_width, [design.ink, *design.accents]
    if design.has_caption and rng.random() < 0.85:
        foot = _paint_caption(picture, design, rng)
        room[1], drop = (foot + 0.85) / 2, (foot - 0.85) / 2
    if design.inset:
        size = np.multiply(room, rng.uniform(1, 1.15)) * (1, min(1, design.aspect**0.7))
        inset = _laid(np.clip(_depth(design.inset, 3), 0, 1), size, drop * HALF)
        _paint(picture, inset, shade("white", rng))
        *inner, sag = ROOM[design.inset]
        room, drop, inks[0] = list(size * inner), drop + sag * size[1], "black"
    if not (design.symbol.text or design.symbol.drawings):
        return
    drawing = _drawing(design, rng)
    stretch = np.array([1 / design.aspect, 1])  # which placing the print undoes
    extent, power = stretch * drawing.shape[1::-1], 8 if design.plate == "board" else 2.6
    reach = ((extent / room) ** power).sum() ** (1 / power)
    scale = stretch * 2.1 * HALF * zoom / reach * min(rng.gauss(1, 0.08), 1.13)
    scale *= (rng.gauss(1, 0.05), rng.gauss(1, 0.05))
    laid = _laid(_emboldened(drawing, rng), scale, rng.gauss(drop * HALF, 1), rng.gauss(0, 0.8))
    _paint_symbol(picture, laid, inks, rng)


def print_sign(design: Design, rng: Random) -> tuple[np.ndarray, float]:
    """Return a print, and the sign's true width over its height.

    A print is (SIDE, SIDE, 4) uint8 BGRA, with the colours multiplied by the alpha.
    """
    picture, aspect = np.zeros((SIDE, SIDE, 4), np.float32), design.aspect
    if design.plate == BARE:
        drawing = _drawing(design, rng)
        height, width = drawing.shape[:2]
        box = np.array([max(width, ASPECTS[0] * height), max(height, width / ASPECTS[1])])
        laid, aspect = _laid(_emboldened(drawing, rng), 2 * HALF / box), box[0] / box[1]
        _paint_symbol(picture, laid, [design.ink, *design.accents], rng)
    else:
        _paint_plate(picture, design, rng)
        is_under = rng.random() < 0.35
        if design.slash and is_under:
            _paint_slash(picture, design, rng)
        _paint_content(picture, design, rng)
        if design.slash and not is_under:
            _paint_slash(picture, design, rng)
    return np.clip(picture, 0, 255).astype(np.uint8), aspect
