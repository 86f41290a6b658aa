"""What the shipped networks are fed. Training imports this, so the two cannot drift apart."""

import cv2
import numpy as np

FINDER_STRIDE = 8  # pixels per cell of the finder's output
FINDER_WIDTHS = (14.0, 44.0)  # the sign widths, in pixels, that one pyramid level answers to
FINDER_UNIT = 24.0  # the finder gives a size as the logarithm of its ratio to this
ALIGNER_SIZE, ALIGNER_FILL = 40, 0.7  # side in pixels; the share of it that a sign should span
DESCRIPTOR_SIZE, DESCRIPTOR_FILL = 48, 0.94

_LOG = np.log(np.arange(256, dtype=np.float32) + 6)
_GREY = np.full((1, 3), 1 / 3, np.float32)


def standardise(patch: np.ndarray) -> np.ndarray:
    """Scale a square BGR patch so that its middle has mean 0 and deviation 1; (n, n, 3) float32."""
    edge = len(patch) // 4
    means, deviations = cv2.meanStdDev(patch[edge:-edge, edge:-edge])
    mean = float(means.sum()) / 3
    spread = float((deviations**2 + (means - mean) ** 2).sum() / 3) ** 0.5
    scaled = (patch.astype(np.float32) - mean) * (1 / (spread + 1))
    return np.minimum(scaled, 4, out=scaled)


def flatten_light(bgr: np.ndarray) -> np.ndarray:
    """Even out brightness and contrast, so that shade hides nothing; (h, w, 3) float32."""
    window = (21, 21)
    logarithm: np.ndarray = cv2.LUT(bgr, _LOG)
    grey = cv2.transform(logarithm, _GREY)
    mean = cv2.blur(grey, window)
    gain = 1 / (cv2.blur(np.abs(grey - mean), window) + 0.12)
    logarithm -= cv2.cvtColor(mean, cv2.COLOR_GRAY2BGR)
    logarithm *= cv2.cvtColor(gain, cv2.COLOR_GRAY2BGR)
    return logarithm
