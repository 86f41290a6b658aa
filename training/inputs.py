"""msoinn_ros.vision.inputs, for whole batches of (n, 3, side, side) photos from 0 to 255."""

import numpy as np
import torch
from torch import Tensor

from msoinn_ros.vision import inputs
from training.resizing import blurred


def standardise(photos: Tensor, fill: float) -> Tensor:
    middle = inputs.middle_of(photos.shape[-1], fill)
    spread, mean = torch.std_mean(
        photos[..., middle, middle], (1, 2, 3), correction=0, keepdim=True
    )
    return ((photos - mean) / (spread + 1)).clamp(max=4)


def flatten_light(photos: Tensor) -> Tensor:
    logarithm = (photos + 6).log()
    grey = logarithm.mean(1, keepdim=True)
    mean = blurred(grey, inputs.LIGHT_WINDOW)
    return (logarithm - mean) / (blurred((grey - mean).abs(), inputs.LIGHT_WINDOW) + 0.12)


def check() -> None:
    """Fail unless these give what the nodes will feed the networks."""
    photo = np.random.default_rng(0).integers(0, 256, (48, 48, 3), np.uint8)
    batch = torch.as_tensor(photo).permute(2, 0, 1)[None].float()
    for ours, theirs in (
        (standardise(batch, 0.7), inputs.standardise(photo, 0.7)),
        (flatten_light(batch), inputs.flatten_light(photo)),
    ):
        np.testing.assert_allclose(ours[0].permute(1, 2, 0).numpy(), theirs, atol=1e-3)
