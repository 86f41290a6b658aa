"""Tell a change of light from a change of what is there."""

import cv2
import numpy as np

from msoinn_ros.vision.places import Place
from msoinn_ros.vision.views import LEAST_LANDMARKS, View, by_cell, share, usual_level

_KEPT_EDGE = 0.6  # the correlation, of either sign, of a cell that shows the same edges
_OTHER_LIGHT = 0.04  # a change in the logarithm of the usual brightness
_SAME_EDGES = 0.35  # the correlation of one thing's edges in two lights
_FAINT_EDGE = 0.25  # the gradient at which an edge counts for half


def is_relit(view: View, before: View, cells: np.ndarray) -> bool:
    """Tell whether a view is an earlier one in other light: above all within the mask `cells`.

    Light changes how strong edges are. Whatever stands in the way hides some and adds others.
    """
    if np.count_nonzero(before.landmarks) < LEAST_LANDMARKS:
        return False
    shared = by_cell(view.image * before.image) - by_cell(view.image) * by_cell(before.image)
    is_kept = np.abs(shared) > _KEPT_EDGE * view.spread * before.spread
    is_same = is_kept | ~(view.textured | before.textured)
    return bool(is_same.mean() >= 0.95 and share(is_same, cells) >= 0.9)


def is_lit_like(view: View, other: View) -> bool:
    return abs(usual_level(view.image - other.image)) < _OTHER_LIGHT


def is_only_relit_at(view: View, before: View, place: Place) -> bool:
    """Tell whether the light has changed, and a place still has the edges that it had.

    Light from another side swaps light and dark, so that a shelf of books seems a new thing.
    """
    return not is_lit_like(view, before) and all(
        _edge_likeness(view.image[window], before.image[window]) > _SAME_EDGES
        for window in (place.window(), np.s_[:, :])  # and so has the room: it is no other
    )


def _edge_likeness(first: np.ndarray, second: np.ndarray) -> float:
    ours, theirs = _edges(first), _edges(second)
    most = np.linalg.norm(ours) * np.linalg.norm(theirs) + 1e-3
    return float(np.vdot(ours, theirs).real / most)


def _edges(image: np.ndarray) -> np.ndarray:
    """Return complex numbers: twice each gradient's angle, and a length up to 1 for any edge."""
    gradient = cv2.Sobel(image, -1, 1, 0) + 1j * cv2.Sobel(image, -1, 0, 1)
    return gradient**2 / (np.abs(gradient) ** 2 + _FAINT_EDGE**2)
