"""Resize and blur (n, channels, side, side) images by products of matrices.

That is far faster than pooling or interpolating many small images.
"""

from functools import cache

import cv2
import numpy as np
import torch
from torch import Tensor


@cache
def _resizer(before: int, after: int) -> Tensor:
    method = cv2.INTER_AREA if after < before else cv2.INTER_LINEAR
    identity = np.eye(before, dtype=np.float32)
    return torch.as_tensor(cv2.resize(identity, (before, after), interpolation=method))


@cache
def _blurrer(side: int, window: int) -> Tensor:
    return torch.as_tensor(cv2.blur(np.eye(side, dtype=np.float32), (1, window)))


def resized(images: Tensor, side: int) -> Tensor:
    resizer = _resizer(images.shape[-1], side)
    return images if side == images.shape[-1] else resizer @ (images @ resizer.T)


def blurred(images: Tensor, window: int) -> Tensor:
    """As by cv2.blur."""
    blurrer = _blurrer(images.shape[-1], window)
    return blurrer @ (images @ blurrer.T)
