"""What the shipped networks are fed. Training checks that it feeds them the same."""

import cv2
import numpy as np

FINDER_STRIDE = 8  # pixels per cell of the finder's output
FINDER_SPANS = (14.0, 44.0)  # the sizes of sign, in pixels, that one pyramid level answers to
FINDER_UNIT = 24.0  # the finder gives a span as the logarithm of its ratio to this
ALIGNER_SIZE, ALIGNER_FILL = 48, 0.62  # side in pixels; the share of it that a sign should span
DESCRIPTOR_SIZE, DESCRIPTOR_FILL = 48, 0.9
LIGHT_WINDOW = 21  # pixels over which light is evened out

_LOG = np.log(np.arange(256, dtype=np.float32) + 6)
_GREY = np.full((1, 3), 1 / 3, np.float32)


def middle_of(side: int, fill: float) -> slice:
    """Return the rows, or columns, that lie well within a sign that spans `fill` of a patch."""
    edge = round(side * (1 - 0.8 * fill) / 2)
    return slice(edge, side - edge)


def standardise(patch: np.ndarray, fill: float) -> np.ndarray:
    """Scale a square BGR patch so that its middle has mean 0 and deviation 1; (n, n, 3) float32."""
    middle = middle_of(len(patch), fill)
    means, deviations = cv2.meanStdDev(patch[middle, middle])
    mean = float(means.sum()) / 3
    spread = float((deviations**2 + (means - mean) ** 2).sum() / 3) ** 0.5
    scaled = (patch.astype(np.float32) - mean) * (1 / (spread + 1))
    return np.minimum(scaled, 4, out=scaled)


def flatten_light(bgr: np.ndarray) -> np.ndarray:
    """Even out brightness and contrast, so that shade hides nothing; (h, w, 3) float32."""
    window = (LIGHT_WINDOW, LIGHT_WINDOW)
    logarithm: np.ndarray = cv2.LUT(bgr, _LOG)
    grey = cv2.transform(logarithm, _GREY)
    mean = cv2.blur(grey, window)
    gain = 1 / (cv2.blur(np.abs(grey - mean), window) + 0.12)
    logarithm -= cv2.cvtColor(mean, cv2.COLOR_GRAY2BGR)
    logarithm *= cv2.cvtColor(gain, cv2.COLOR_GRAY2BGR)
    return logarithm
