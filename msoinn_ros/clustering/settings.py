"""The settings of a network, as one record that kernels read and the state stores."""

import math
from numbers import Real
from typing import Any

import numpy as np

from msoinn_ros.errors import MsoinnError

LARGEST_VALUE = 1e15
"""No input or setting may be larger in magnitude, so that squares fit a float32."""

_SHARED = [("lifelong", "?"), ("tau", "f8"), ("cleanup_interval", "i8"), ("max_edge_age", "i8")]
_LIFELONG = [("valley", "f8"), ("min_signals", "i8"), ("patience", "i8"), ("max_nodes", "i8")]
_PAPER = [
    ("phi", "f8"),
    ("psi", "f8"),
    ("c1", "f8"),
    ("c2", "f8"),
    ("connect_new_nodes", "?"),
    ("remove_longest_edge", "?"),
    ("remove_sparsest_node", "?"),
    ("insert_nodes", "?"),
    ("prune", "?"),
    ("join_clusters", "?"),
]
SETTINGS = np.dtype(_SHARED + _LIFELONG + _PAPER, align=True)
"""A tau of 0 is the dynamic threshold, a phi of 0 the relative join. Unused settings are 0."""


def setting_names(lifelong: bool) -> list[str]:
    """The settings that one kind of network uses."""
    return [name for name, _ in _SHARED + (_LIFELONG if lifelong else _PAPER)]


def make_settings(**values: Any) -> np.ndarray:
    """Check the values and pack them in an array of one SETTINGS record."""
    settings = np.zeros(1, SETTINGS)
    for name, value in values.items():
        settings[name] = checked_number(name, value, whole=SETTINGS[name].kind != "f")
    checked_positive("cleanup_interval", values["cleanup_interval"])
    if values["lifelong"]:
        checked_positive("tau", values["tau"])
        checked_positive("max_nodes", values["max_nodes"])
    return settings


def checked_number(name: str, value: Any, *, whole: bool = False) -> Any:
    """Return `value` if it is a number from 0 to LARGEST_VALUE."""
    in_range = isinstance(value, Real | np.bool_) and 0 <= float(value) <= LARGEST_VALUE
    if not in_range or (whole and value != math.floor(value)):
        kind = "a whole number" if whole else "a number"
        raise MsoinnError(f"{name} must be {kind} from 0 to {LARGEST_VALUE:g}, not {value!r}")
    return value


def checked_positive(name: str, value: Any) -> Any:
    """Return `value` if it is a number above 0, up to LARGEST_VALUE."""
    if checked_number(name, value) == 0:
        raise MsoinnError(f"{name} must be above 0")
    return value
