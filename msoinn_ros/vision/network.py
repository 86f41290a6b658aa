"""ONNX models, run by OpenCV."""

import functools
import gzip
import hashlib
import math
from pathlib import Path

import cv2
import numpy as np

from msoinn_ros.errors import MsoinnError

WEIGHTS = Path(__file__).parent / "weights"


def probability(logit: float) -> float:
    return (1 + math.tanh(logit / 2)) / 2


@functools.cache
def _unpacked(name: str) -> bytes:
    return gzip.decompress((WEIGHTS / f"{name}.onnx.gz").read_bytes())


class Network:
    """One ONNX model. `digest` is a short hash of it."""

    def __init__(self, model: bytes) -> None:
        self.digest = hashlib.sha256(model).hexdigest()[:12]
        self._net = cv2.dnn.readNetFromONNX(np.frombuffer(model, np.uint8))

    @classmethod
    def shipped(cls, name: str) -> "Network":
        return cls(_unpacked(name))

    @classmethod
    def read(cls, path: Path) -> "Network":
        try:
            return cls(path.read_bytes())
        except OSError as error:
            raise MsoinnError(f"cannot read the model {path}: {error.strerror}") from error
        except cv2.error as error:
            raise MsoinnError(f"OpenCV cannot load {path} as an ONNX model: {error.err}") from error

    def __call__(self, image: np.ndarray) -> np.ndarray:
        """Return the output for one (h, w, 3) float32 image, without the batch axis."""
        self._net.setInput(cv2.dnn.blobFromImage(image))
        return self._net.forward()[0]
