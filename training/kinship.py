"""Which invented signs clearly differ. Two that may be the same must not be taught apart."""

import zlib

import numpy as np
import torch
from torch import Tensor

from training.designs import BARE, Design
from training.symbols import silhouette

TRAITS = 5 + 14 * 14
_SAME_LETTERS = str.maketrans("0oQcsvwxzukpl1i", "OOOCSVWXZUKPIII")
_SAME_HUES = {"grey": "black", "orange": "yellow"}


def _code(*parts: object) -> int:
    return zlib.crc32(repr(parts).encode()) >> 8  # float32 holds this exactly


def traits(design: Design) -> np.ndarray:
    """Return (TRAITS,): layout, colour and name codes; log aspect; is a number; silhouette."""
    drawing = next(iter(design.symbol.drawings), np.zeros((2, 2, 3), np.uint8))
    text = design.symbol.text
    text = text.translate(_SAME_LETTERS) if not text.isdigit() or design.plate == BARE else text
    is_light = design.field in ("white", "yellow", "orange")
    layout = _code(design.plate, design.inset, text, bool(design.slash), is_light)
    amounts = drawing.sum(axis=(0, 1))
    accents = [
        c for c, n in zip(design.accents, amounts[1:], strict=False) if n > amounts.sum() / 6
    ]
    names = [design.border, design.field, design.ink, *accents]
    is_picture = drawing.shape[2] == 4
    colours = amounts // 4000 if is_picture else [_SAME_HUES.get(name, name) for name in names]
    aspect = np.log(drawing.shape[1] / drawing.shape[0])
    name = _code(design.symbol.name, design.symbol.bearing) if design.symbol.name else np.nan
    shape = silhouette(drawing.max(axis=2))
    return np.r_[layout, _code(colours), name, aspect, design.symbol.text.isdigit(), shape]


def are_numbers(signs: Tensor) -> Tensor:
    """From (n, TRAITS), return (n,): 1 for a sign that shows a number, or else 0."""
    return signs[:, 4]


def differences(signs: Tensor) -> tuple[Tensor, Tensor]:
    """From (n, TRAITS), return whether each pair differs in shape, and in colour; (n, n) each."""
    layout, colours, name, aspect = ((column[:, None] - column).abs() for column in signs[:, :4].T)
    looks_alike = (signs[:, 5:] @ signs[:, 5:].T > 0.84) & (aspect < 0.4)
    return (layout > 0) | torch.logical_not(looks_alike | (name == 0)), colours > 0
