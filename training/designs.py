"""Invented signs: a plate, its colours and a symbol, printed a little differently every time."""

import math
from dataclasses import dataclass, replace
from functools import cache
from random import Random

import cv2
import numpy as np

from training import symbols
from training.fonts import TEXT_FONTS, write
from training.symbols import Symbol

SIDE, HALF = 72, 30  # a print's side, and half the side of the sign within it, in pixels
COLOURS = {  # BGR, from a fresh sample to a faded or differently printed one
    "white": ((250, 250, 250), (205, 215, 220)),
    "black": ((10, 10, 10), (70, 65, 65)),
    "grey": ((50, 50, 50), (140, 140, 140)),
    "red": ((20, 10, 185), (85, 95, 240)),
    "blue": ((140, 50, 5), (235, 135, 60)),
    "yellow": ((0, 165, 235), (80, 225, 250)),
    "orange": ((0, 105, 235), (50, 145, 255)),
    "green": ((50, 100, 0), (90, 185, 70)),
    "brown": ((20, 50, 95), (55, 90, 140)),
    "purple": ((130, 30, 110), (210, 90, 200)),
}
VIVID = ("red", "blue", "yellow", "green", "purple")
# The plate; the room on it for a symbol: half width, half height and drop, in half sides.
ROOM = {
    "disc": (0.82, 0.82, 0.0),
    "triangle": (0.52, 0.6, 0.35),
    "wedge": (0.45, 0.4, -0.4),
    "diamond": (0.56, 0.56, 0.0),
    "octagon": (0.88, 0.8, 0.0),
    "pentagon": (0.65, 0.62, 0.2),
    "board": (0.86, 0.86, 0.0),
    "cut-out": (1.0, 1.0, 0.0),
}
# Weight, plate, border colour, field colour, ink colour, border width in half sides.
Style = tuple[int, str, str, str, str, float]
STYLES: tuple[Style, ...] = (
    (20, "disc", "red", "white", "black", 0.23),
    (2, "disc", "red", "yellow", "black", 0.22),
    (2, "disc", "red", "blue", "white", 0.2),
    (10, "disc", "blue", "blue", "white", 0.04),
    (3, "disc", "red", "red", "white", 0.04),
    (5, "disc", "grey", "white", "grey", 0.04),
    (20, "triangle", "red", "white", "black", 0.2),
    (2, "triangle", "red", "yellow", "black", 0.18),
    (2, "triangle", "black", "yellow", "black", 0.1),
    (2, "wedge", "red", "white", "black", 0.22),
    (5, "diamond", "black", "yellow", "black", 0.05),
    (2, "diamond", "white", "yellow", "black", 0.26),
    (2, "octagon", "red", "red", "white", 0.04),
    (4, "board", "black", "white", "black", 0.06),
    (4, "board", "blue", "blue", "white", 0.04),
    (1, "board", "green", "green", "white", 0.04),
    (8, "cut-out", "white", "white", "", 0.0),
    (10, "", "", "", "", 0.0),  # anything goes
)
FAMILIES = (symbols.numbers, symbols.words, symbols.icons, symbols.icon_pairs, symbols.arrows,
            symbols.strokes, symbols.shapes)  # fmt: skip
FAMILY_WEIGHTS = {
    "disc": (34, 5, 18, 12, 20, 10, 1),
    "triangle": (2, 2, 48, 8, 16, 23, 1),
    "board": (10, 30, 25, 5, 20, 5, 5),
    "octagon": (10, 50, 15, 5, 10, 5, 5),
    "cut-out": (6, 10, 26, 0, 14, 4, 40),
}


@dataclass(frozen=True)
class Design:
    """One sign, whoever printed it."""

    plate: str
    border: str
    field: str
    ink: str
    border_width: float
    symbol: Symbol
    symbol_scale: float
    font: str
    slash: str = ""  # the colour of a bar across the sign
    slash_rises: bool = True
    accent: str = "red"
    aspect: float = 1.0  # width over height; prints are square, and placing them stretches them


def _base(rng: Random, styles: tuple[Style, ...] = STYLES) -> Design:
    _, plate, border, field, ink, width = rng.choices(styles, [style[0] for style in styles])[0]
    if not plate:
        plate, width = rng.choice(list(ROOM)[:-1]), rng.uniform(0.05, 0.25)
        field = rng.choice(list(COLOURS))
        light = field in ("white", "yellow", "orange")
        ink = rng.choice(
            ["black", "black", "blue", "green"] if light else ["white", "white", "yellow"]
        )
        border = rng.choice([ink, *(colour for colour in COLOURS if colour != "white")])
    ink = ink or rng.choice([*VIVID, "black", "black", "orange", "white"])
    aspect = math.exp(rng.uniform(-0.4, 0.5)) if plate == "board" and rng.random() < 0.6 else 1
    aspect *= 1.12 if plate in ("triangle", "wedge") else 1
    scale, font, rises = rng.uniform(0.85, 1.05), rng.choice(TEXT_FONTS), rng.random() < 0.6
    design = Design(
        plate, border, field, ink, width, Symbol(), scale, font, "", rises, aspect=aspect
    )
    if plate == "disc" and rng.random() < (0.7 if ink == "grey" else 0.08):
        return replace(design, slash="black" if ink == "grey" else "red")
    return design


def stark(rng: Random) -> Design:
    """A bare plate, or one with a single bar: the signs most like lamps, cups and wheels."""
    style = rng.choice([style for style in STYLES if style[1] in ("disc", "wedge", "diamond")])
    design = _base(rng, (style,))
    if design.ink != "white":
        return design
    bar = np.full((rng.randint(8, 15), 48, 2), (255, 0), np.uint8)
    return replace(design, symbol=Symbol(mask=bar if rng.random() < 0.7 else cv2.transpose(bar)))


def _restyled(design: Design, rng: Random) -> Design:
    """The same symbol with a bar added or removed, on another plate, or in another colour."""
    choice = rng.random()
    if design.plate == "cut-out":
        return replace(design, ink=rng.choice([c for c in VIVID if c != design.ink]))
    if choice > 0.75:
        accent = rng.choice([c for c in VIVID[:4] if c not in (design.field, design.ink)])
        return replace(design, symbol=symbols.two_toned(design.symbol, rng), accent=accent)
    if choice < 0.3:
        return replace(design, slash="" if design.slash else rng.choice(["red", "black"]))
    if choice < 0.5 and design.field in VIVID and design.ink == "white":
        colour = rng.choice(["red", "blue", "green"])
        return replace(design, border=colour, field=colour)
    other = _base(rng)
    return design if other.plate == "cut-out" else replace(other, symbol=design.symbol)


def family(rng: Random, count: int) -> list[Design]:
    """Return signs that are easily taken for one another. A few may be the same sign."""
    base = _base(rng)
    weights = FAMILY_WEIGHTS.get(base.plate, (10, 10, 35, 5, 25, 10, 5))
    source = rng.choices(FAMILIES, weights)[0](rng)
    bare = 0.35 if base.plate == "wedge" or base.border == "white" else 0.04
    designs: list[Design] = []
    while len(designs) < count:
        if designs and rng.random() < 0.13:
            designs.append(_restyled(rng.choice(designs), rng))
        elif base.plate != "cut-out" and rng.random() < bare:
            designs.append(replace(base, symbol=Symbol()))
            bare = 0
        elif (symbol := next(source)).text or symbol.mask is not None:
            designs.append(replace(base, symbol=symbol))
    return designs


@cache
def _depth(plate: str, rounding: int) -> np.ndarray:
    """Each pixel's distance inside the plate's edge, in half sides; negative outside."""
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
    depth: np.ndarray = cv2.distanceTransform(mask, cv2.DIST_L2, 5) - cv2.distanceTransform(
        1 - mask, cv2.DIST_L2, 5
    )
    return cv2.resize(depth, (SIDE, SIDE), interpolation=cv2.INTER_AREA) / (4 * HALF)


def _symbol_mask(design: Design, rng: Random) -> np.ndarray | None:
    if not design.symbol.text:
        return design.symbol.mask
    ink = write(design.symbol.text, design.font if rng.random() < 0.4 else rng.choice(TEXT_FONTS))
    lines = design.symbol.text.split("\n")
    aspect = (0.62 * max(map(len, lines))) ** 0.8 / len(lines) * rng.uniform(0.92, 1.12)
    ink = cv2.resize(ink, (round(36 * aspect), 36))
    return cv2.merge([ink, np.zeros_like(ink)])


@cache
def _distortions() -> list[tuple[np.ndarray, np.ndarray]]:
    """Smooth, slight warps of a print, as maps for cv2.remap."""
    noise = np.random.default_rng(0).normal(0, 1.1, (500, 2, 6, 6)).astype(np.float32)
    rows, columns = np.mgrid[:SIDE, :SIDE].astype(np.float32)
    size = (SIDE, SIDE)
    return [(columns + cv2.resize(x, size), rows + cv2.resize(y, size)) for x, y in noise]


def _fit(mask: np.ndarray, design: Design, rng: Random) -> np.ndarray:
    """Lay a symbol on its plate, with a printer's freedom in size, place and boldness."""
    height, width = mask.shape[:2]
    room_x, room_y, drop = ROOM[design.plate]
    if design.plate == "cut-out":
        size = np.maximum((width, height), 0.5 * max(width, height))
        scale_x, scale_y = 2 * HALF / size
        x = y = shear = 0.0
    else:
        power = 8 if design.plate == "board" else 2.6
        reach = ((width / room_x) ** power + (height / room_y) ** power) ** (1 / power)
        scale = 2.2 * HALF * (1 - design.border_width) * design.symbol_scale / reach
        scale *= rng.gauss(1, 0.045) * (0.88 if design.plate == "board" else 1)
        scale_x, scale_y = scale * rng.gauss(1, 0.04), scale * rng.gauss(1, 0.04)
        x, y, shear = rng.gauss(0, 0.5), rng.gauss(drop * HALF, 0.7), rng.gauss(0, 0.025)
    if scale_x < 0.7:
        mask = cv2.GaussianBlur(mask, (3, 3), 0.35 / scale_x)
    boldness = rng.uniform(-0.7, 1)
    other = (cv2.dilate if boldness > 0 else cv2.erode)(
        mask, np.ones((3, 3), np.uint8), borderValue=(0, 0)
    )
    mask = cv2.addWeighted(mask, 1 - 0.7 * abs(boldness), other, 0.7 * abs(boldness), 0)
    linear = np.array([[scale_x, shear * scale_y], [0, scale_y]])
    shift = (SIDE - 1) / 2 + np.array([x, y]) - linear @ ((width - 1) / 2, (height - 1) / 2)
    laid = cv2.warpAffine(mask, np.column_stack([linear, shift]), (SIDE, SIDE))
    if rng.random() < 0.4:  # another country's drawing of the same thing
        laid = cv2.remap(laid, *rng.choice(_distortions()), cv2.INTER_LINEAR)
    return laid


def shade(name: str, rng: Random) -> list[float]:
    """Return one printer's idea of a colour, as opaque BGRA."""
    fade = rng.random()
    pairs = zip(*COLOURS[name], strict=True)
    return [*(a + fade * (b - a) + rng.uniform(-12, 12) for a, b in pairs), 1]


_ROWS, _COLUMNS = np.mgrid[:SIDE, :SIDE].astype(np.float32) - (SIDE - 1) / 2


def print_sign(design: Design, rng: Random) -> np.ndarray:
    """Return a (SIDE, SIDE, 4) float32 print: BGR up to 255, multiplied by an alpha up to 1."""
    layers = np.zeros((5, SIDE, SIDE), np.float32)  # rim, border, field, ink, accent
    colours = np.zeros((5, 4), np.float32)
    mask = _symbol_mask(design, rng)
    if mask is not None:
        layers[3:] = _fit(mask, design, rng).transpose(2, 0, 1) * np.float32(1 / 255)
    if design.plate != "cut-out":
        depth = _depth(design.plate, rng.choice([4, 10, 16])) * HALF + 0.5
        rim = rng.choice([0, rng.uniform(0.5, 2.2)])
        for layer, inset in enumerate(
            [-rim, 0, design.border_width * HALF * rng.uniform(0.8, 1.2)]
        ):
            np.subtract(depth, inset, out=layers[layer])
        np.minimum(np.maximum(layers[:3], 0), 1, out=layers[:3])
        layers[3:] *= layers[1]
        colours[:3] = [shade(name, rng) for name in ("white", design.border, design.field)]
        if design.border == design.field:
            colours[1] = colours[2]
        if design.border == "white":
            colours[0] = shade(rng.choice(["white", "grey"]), rng)
    colours[3:] = [shade(design.ink, rng), shade(design.accent, rng)]
    steps = colours - colours[[0, 0, 1, 2, 2]] * (np.arange(5) > 0)[:, None]
    picture = (layers.reshape(5, -1).T @ steps).reshape(SIDE, SIDE, 4)
    if design.slash:
        across = np.abs(_ROWS + _COLUMNS if design.slash_rises else _ROWS - _COLUMNS)
        cover = np.clip(
            (rng.uniform(3, 5) if design.slash == "red" else rng.uniform(4, 8)) - across, 0, 1
        )
        cover *= layers[1] * (1 if design.slash == "red" else rng.uniform(0.5, 1))
        picture += cover[..., None] * (np.array(shade(design.slash, rng), np.float32) - picture)
    return picture


def proportions(design: Design) -> float:
    """Return the sign's true width over its height."""
    if design.plate != "cut-out":
        return design.aspect
    if design.symbol.mask is None:
        return 0.7 if len(design.symbol.text) == 1 else 1.2
    height, width = design.symbol.mask.shape[:2]
    return min(max(width / height, 0.5), 2)
