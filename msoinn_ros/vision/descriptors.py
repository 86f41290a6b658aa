"""From the region of a sign to a vector: the shipped network, the paper's pixels, or any model."""

import math
from pathlib import Path
from typing import Protocol

import cv2
import numpy as np

from msoinn_ros.errors import MsoinnError
from msoinn_ros.vision.inputs import DESCRIPTOR_FILL, DESCRIPTOR_SIZE, standardise
from msoinn_ros.vision.network import Network
from msoinn_ros.vision.region import Region

SPREAD = 0.755  # scales distances, so that the default recall_radius parts like from unlike
PIXELS_SIZE = (80, 60)
OWN_MODEL_SIZE = 224


class Descriptor(Protocol):
    identity: str  # changes whenever vectors stop being comparable

    def __call__(self, frame: np.ndarray, region: Region) -> np.ndarray:
        """Return a float32 vector."""


def _unit(vector: np.ndarray) -> np.ndarray:
    return vector / np.float32(max(float(np.linalg.norm(vector)), 1e-12))


class SignDescriptor:
    """The shipped network. It expects an aligned region."""

    def __init__(self) -> None:
        self._network = Network.shipped("descriptor")
        self.identity = f"network:{self._network.digest}"

    def __call__(self, frame: np.ndarray, region: Region) -> np.ndarray:
        sign = region.cut(frame, DESCRIPTOR_SIZE, DESCRIPTOR_FILL)
        direction = _unit(self._network(standardise(sign, DESCRIPTOR_FILL))[:-1])
        return np.append(SPREAD * direction, np.float32(math.sqrt(1 - SPREAD**2)))


class PixelDescriptor:
    """The paper's input: 80x60 RGB in [0, 1], blurred."""

    identity = "pixels:80x60"

    def __call__(self, frame: np.ndarray, region: Region) -> np.ndarray:
        x, y, width, height = region.box(frame)
        small = cv2.resize(
            frame[y : y + height, x : x + width], PIXELS_SIZE, interpolation=cv2.INTER_AREA
        )
        return cv2.blur(small[..., ::-1].astype(np.float32) / 255, (3, 3)).ravel()


class OwnDescriptor:
    """A user's ONNX model, from (1, 3, 224, 224) RGB in [0, 1] to any number of features."""

    def __init__(self, path: Path) -> None:
        self._network = Network.read(path)
        self.identity = f"onnx:{self._network.digest}"
        try:
            self._network(np.zeros((OWN_MODEL_SIZE, OWN_MODEL_SIZE, 3), np.float32))
        except cv2.error as error:
            shape = f"1x3x{OWN_MODEL_SIZE}x{OWN_MODEL_SIZE}"
            raise MsoinnError(
                f"the model {path} must take one {shape} image: {error.err}"
            ) from error

    def __call__(self, frame: np.ndarray, region: Region) -> np.ndarray:
        rgb = region.upright().cut(frame, OWN_MODEL_SIZE, 1)[..., ::-1].astype(np.float32) / 255
        return _unit(self._network(rgb).ravel())


def open_descriptor(name: str) -> Descriptor:
    """Return the descriptor called "network" or "pixels", or that of the ONNX file `name`."""
    if name == "network":
        return SignDescriptor()
    if name == "pixels":
        return PixelDescriptor()
    path = Path(name).expanduser()
    if not path.is_file():
        raise MsoinnError(
            f"descriptor must be network, pixels or an ONNX file, and {name!r} is none"
        )
    return OwnDescriptor(path)
