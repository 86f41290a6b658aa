"""Invented signs, in families that are easily taken for one another."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from random import Random

import numpy as np

from training import symbols
from training.fonts import HAND_FONTS, OFFICE_FONTS, SIGN_FONTS
from training.symbols import Symbol

VIVID = ("red", "blue", "yellow", "green", "purple", "orange")
DARK = ("red", "blue", "green", "purple", "brown", "black")
PLATES = ("disc", "triangle", "wedge", "diamond", "octagon", "pentagon", "board")
BARE = "bare"  # no plate: ink on paper, or a shape cut from it
# Weight, plate, border colour, field colour, ink colour, border width in half sides.
Style = tuple[int, str, str, str, str, float]
STYLES: tuple[Style, ...] = (
    (20, "disc", "red", "white", "black", 0.21),
    (1, "disc", "red", "yellow", "black", 0.22),
    (2, "disc", "red", "blue", "white", 0.2),
    (9, "disc", "blue", "blue", "white", 0.04),
    (2, "disc", "red", "red", "white", 0.04),
    (5, "disc", "grey", "white", "grey", 0.04),
    (17, "triangle", "red", "white", "black", 0.2),
    (1, "triangle", "red", "yellow", "black", 0.18),
    (1, "triangle", "black", "yellow", "black", 0.1),
    (2, "wedge", "red", "white", "black", 0.22),
    (9, "diamond", "black", "yellow", "black", 0.06),
    (4, "diamond", "white", "yellow", "black", 0.26),
    (2, "octagon", "red", "red", "white", 0.04),
    (3, "board", "black", "white", "black", 0.06),
    (6, "board", "blue", "blue", "white", 0.04),
    (1, "board", "green", "green", "white", 0.04),
    (1, "board", "black", "black", "white", 0.04),
    (46, BARE, "white", "white", "", 0.0),
    (10, "", "", "", "", 0.0),  # anything goes
)
# How often each kind of symbol is on a disc, a triangle, a board, an octagon, nothing, the rest.
COLUMNS = ("disc", "triangle", "board", "octagon", BARE)
KINDS: dict[Callable[[Random], Iterator[Symbol]], tuple[int, ...]] = {
    symbols.numbers: (42, 2, 6, 8, 5, 6),
    symbols.letters: (8, 2, 14, 5, 13, 4),
    symbols.words: (3, 1, 10, 30, 3, 4),
    symbols.labels: (1, 0, 10, 25, 28, 2),
    symbols.icons: (16, 48, 25, 15, 12, 40),
    symbols.icon_pairs: (11, 8, 4, 3, 0, 6),
    symbols.arrows: (20, 15, 18, 8, 9, 20),
    symbols.strokes: (8, 20, 5, 3, 4, 12),
    symbols.lamps: (1, 3, 1, 0, 0, 4),
    symbols.shapes: (2, 1, 5, 3, 52, 2),
    symbols.pictures: (0, 0, 2, 0, 6, 0),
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
    font: str
    slash: str = ""  # the colour of a bar across the sign
    slash_rises: bool = True
    accents: tuple[str, str] = ("red", "green")
    aspect: float = 1.0  # width over height; prints are square, and placing them stretches them
    inset: str = ""  # a white plate within a board, on which the symbol is black
    has_caption: bool = False  # small print, which differs from one print to the next

    @property
    def plainness(self) -> float:
        """From 0 for the shapes that only road signs have, to 1 for mere writing or a cut-out."""
        if self.plate == "board":
            return 1.0 if len(self.symbol.text) > 2 else 0.4
        return float(self.plate == BARE)


def _base(rng: Random) -> Design:
    _, plate, border, field, ink, width = rng.choices(STYLES, [style[0] for style in STYLES])[0]
    if not plate:
        plate, width = rng.choice([*PLATES, "board"]), rng.uniform(0.05, 0.25)
        if rng.random() < 0.4:
            field, ink = rng.choice(["white", "yellow", "orange"]), rng.choice(["black", *DARK])
            border = rng.choice([ink, *DARK])
        else:
            field, ink = rng.choice(DARK), rng.choice(["white", "white", "yellow"])
            border = rng.choice([ink, field, field, *VIVID])
    ink = ink or rng.choice([*VIVID, "red", "blue", "green", *["black"] * 6, "white"])
    first, second = rng.sample([c for c in VIVID[:4] if c not in (field, ink)], 2)
    fonts = rng.choice([SIGN_FONTS, OFFICE_FONTS, HAND_FONTS]) if plate == BARE else SIGN_FONTS
    design = Design(plate, border, field, ink, width, Symbol(), rng.choice(fonts))
    design = replace(design, slash_rises=rng.random() < 0.5, accents=(first, second))
    if plate == "board":
        aspect = math.exp(rng.choice([0, rng.uniform(-0.75, 0), rng.uniform(-0.2, 0.7)]))
        inset = rng.choice(["triangle", "triangle", "disc", "board"]) * (field in DARK)
        has_caption = aspect < 1.1 and rng.random() < (0.6 if aspect < 0.8 else 0.25)
        return replace(
            design, aspect=aspect, inset=inset * (rng.random() < 0.25), has_caption=has_caption
        )
    if plate == "disc" and rng.random() < {"grey": 0.7, "black": 0.27}.get(ink, 0.08):
        return replace(design, slash="black" if ink == "grey" else "red")
    return replace(design, aspect=1.12 if plate in ("triangle", "wedge") else 1)


def _stark(design: Design, rng: Random) -> Design:
    """A bare plate, or one with a single bar: the signs most like lamps, cups and wheels."""
    if design.ink != "white":
        return design
    bar = np.full((rng.randint(8, 15), 48, 3), (255, 0, 0), np.uint8)
    drawing = bar if rng.random() < 0.8 else bar.transpose(1, 0, 2).copy()
    return replace(design, symbol=Symbol(drawings=(drawing,)))


def _restyled(design: Design, rng: Random) -> Design:
    """The same symbol with a bar added or removed, on another plate, or in another colour."""
    choice = rng.random()
    if design.plate == BARE:
        return replace(design, ink=rng.choice([c for c in VIVID if c != design.ink]))
    if choice > 0.8:
        return replace(design, symbol=symbols.two_toned(design.symbol, rng))
    if choice < 0.3:
        return replace(design, slash="" if design.slash else rng.choice(["red", "black"]))
    if choice < 0.5 and design.field in VIVID and design.ink == "white":
        colour = rng.choice(["red", "blue", "green"])
        return replace(design, border=colour, field=colour)
    other = _base(rng)
    return design if other.plate == BARE else replace(other, symbol=design.symbol)


def family(rng: Random, count: int) -> list[Design]:
    """Return signs that are easily taken for one another. A few may be the same sign."""
    base = _base(rng)
    column = COLUMNS.index(base.plate) if base.plate in COLUMNS else -1
    kind = rng.choices(list(KINDS), [weights[column] for weights in KINDS.values()])[0]
    source, turning = kind(rng), 0.45 if kind in (symbols.arrows, symbols.shapes) else 0.2
    is_often_stark = base.plate == "wedge" or base.border == "white" or base.field == "red"
    starkness = 0 if base.plate in (BARE, "board") else 0.4 if is_often_stark else 0.04
    designs: list[Design] = []
    while len(designs) < count:
        if designs and rng.random() < 0.1:
            designs.append(_restyled(rng.choice(designs), rng))
        elif designs and designs[-1].symbol.drawings and rng.random() < turning:
            # Without a plate, nothing tells a shape turned by 45 degrees from one held askew.
            symbol = symbols.turned(designs[-1].symbol, rng, 90 if base.plate == BARE else 45)
            designs.append(replace(designs[-1], symbol=symbol))
        elif rng.random() < starkness:
            designs.append(_stark(base, rng))
            starkness /= 2
        elif (symbol := next(source)).text or symbol.drawings:
            designs.append(replace(base, symbol=symbol))
    return designs
