"""Turns what callers pass into the float64 arrays that kernels may trust."""

import numpy as np
from numpy.typing import ArrayLike

from msoinn_ros.clustering.settings import LARGEST_VALUE
from msoinn_ros.errors import MsoinnError


def checked_pattern(pattern: ArrayLike, dim: int) -> np.ndarray:
    """A C-contiguous (dim,) array. With `dim` 0, any length will do."""
    array = _as_floats(pattern)
    if array.ndim != 1:
        raise MsoinnError(f"A pattern must be one row of numbers, not of shape {array.shape}")
    return _checked(array, dim)


def checked_rows(rows: ArrayLike, dim: int) -> np.ndarray:
    """A C-contiguous (n, dim) array, where n may be 0. With `dim` 0, any width will do."""
    array = _as_floats(rows)
    if array.shape[:1] == (0,):
        return np.empty((0, dim))
    if array.ndim != 2:
        raise MsoinnError(f"A batch must have one pattern a row, not the shape {array.shape}")
    return _checked(array, dim)


def _as_floats(values: ArrayLike) -> np.ndarray:
    try:
        floats = np.asarray(values).astype(np.float64, order="C", casting="same_kind", copy=False)
    except (TypeError, ValueError) as error:
        raise MsoinnError(
            f"Patterns must be real numbers, in rows of one length: {error}"
        ) from None
    return floats if floats.flags.aligned else floats.copy()


def _checked(array: np.ndarray, dim: int) -> np.ndarray:
    length = array.shape[-1]
    if length == 0 or dim not in (0, length):
        raise MsoinnError(f"A pattern has {length} values, where {dim or 'at least 1'} belong")
    is_small = np.vdot(array, array) <= LARGEST_VALUE**2  # one pass, which mostly settles it
    if not (is_small or np.abs(array).max() <= LARGEST_VALUE):
        place = np.argwhere(~(np.abs(array) <= LARGEST_VALUE))[0]
        raise MsoinnError(
            f"The value at index {place.tolist()} is {array[tuple(place)]}: "
            f"patterns must be finite, and at most {LARGEST_VALUE:g} in magnitude"
        )
    return array
