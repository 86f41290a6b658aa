"""ONNX models, run by OpenCV."""

import hashlib
import math
from pathlib import Path

import cv2
import numpy as np

from msoinn_ros.errors import MsoinnError

WEIGHTS = Path(__file__).parent / "weights"


def probability(logit: float) -> float:
    return (1 + math.tanh(logit / 2)) / 2


class Network:
    """One ONNX file. `digest` is a short hash of it."""

    def __init__(self, path: Path) -> None:
        try:
            self.digest = hashlib.sha256(path.read_bytes()).hexdigest()[:12]
            self._net = cv2.dnn.readNetFromONNX(str(path))
        except OSError as error:
            raise MsoinnError(f"cannot read the model {path}: {error.strerror}") from error
        except cv2.error as error:
            raise MsoinnError(f"OpenCV cannot load {path} as an ONNX model: {error.err}") from error

    def __call__(self, image: np.ndarray) -> np.ndarray:
        """Return the output for one (h, w, 3) float32 image, without the batch axis."""
        self._net.setInput(cv2.dnn.blobFromImage(image))
        return self._net.forward()[0]
