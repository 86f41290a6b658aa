"""What a camera makes of a scene: uneven light, blur, colour casts, noise and compression."""

import math
from functools import cache

import torch
from torch import Tensor
from torch.nn import functional

from training.chance import Chance, constant, each
from training.placing import pixels, sample, turn, window
from training.resizing import blurred, resized

_BLUR = 7  # pixels; the side of its kernel


def _grey(images: Tensor) -> Tensor:
    return (images * constant(0.114, 0.587, 0.299)[:, None, None]).sum(1, keepdim=True)


def _filtered(images: Tensor, spread: Tensor, angle: Tensor) -> Tensor:
    """Blur each image by a Gaussian of its own, with (n, 2) deviations in pixels."""
    offsets = turn(angle) @ pixels(_BLUR)[:2] * (_BLUR / 2) / spread[..., None]
    kernels = (-0.5 * offsets.square().sum(1)).softmax(1).view(-1, 1, _BLUR, _BLUR)
    padded = functional.pad(images, [_BLUR // 2] * 4, "replicate").flatten(0, 1)[None]
    kernels = kernels[:, None].expand(-1, 3, -1, -1, -1).flatten(0, 1)
    return functional.conv2d(padded.contiguous(), kernels, groups=len(kernels)).view(images.shape)


@cache
def _cosines(side: int) -> tuple[Tensor, Tensor]:
    """Return the matrix of JPEG's transform for a row of blocks, and each term's coarseness."""
    steps = torch.arange(8.0)
    block = torch.cos(steps[:, None] * (steps + 0.5) * math.pi / 8)
    order = steps.repeat(side // 8)
    return torch.block_diag(*[functional.normalize(block)] * (side // 8)), 1 + 0.6 * (
        order[:, None] + order
    )


def _compressed(images: Tensor, chance: Chance) -> Tensor:
    side, brightness = images.shape[-1], _grey(images)
    colour = resized(resized(images - brightness, side // 2), side)
    colour = (images - brightness).lerp(colour, each(chance.happens(0.6) * 1.0))
    cosines, coarseness = _cosines(side)
    step = coarseness * each(chance.either(0.4, chance.between(1, 10), 0.3) / 255)
    return cosines.T @ ((cosines @ brightness @ cosines.T / step).round() * step) @ cosines + colour


def _photograph(scene: Tensor, sensor: int, is_grey: Tensor, blur: float) -> Tensor:
    chance, side = Chance(len(scene)), scene.shape[-1]
    glow = each(chance.either(0.4, 2.0, 1.0))  # lenses blur light, so bright parts spread
    light = scene.lerp(scene * scene, glow - 1)
    light = resized(light, sensor)
    sharp = chance.either(0.75, chance.between(0.2, 0.6), chance.between(0.5, 0.5 + sensor / 90))
    smear = sharp + chance.either(0.2, chance.between(0, 1.6), 0.0)
    light = _filtered(light, torch.stack([sharp, smear], 1) * blur, chance.between(0, math.pi))
    ramp = resized(chance.about(1, 0.11, 1, 2, 2), sensor)
    photo = (light.clamp(min=1e-6).log() * (each(chance.about(0, 0.17).exp()) / glow)).exp() * ramp

    unusual = chance.either(0.7, chance.factor(0.14, 0.75), chance.factor(1.3, 2.1))
    gain = chance.either(0.68, chance.between(0.75, 1.35), unusual)
    cast = chance.about(0, 0.11)[:, None] * constant(1, 0, -1) + chance.about(0, 0.035, 3)
    haze = each(
        chance.either(
            0.85, chance.between(0, 0.055), chance.between(0.08, 0.45) * gain.clamp(max=1)
        )
    )
    saturation = chance.either(0.9, chance.between(0.5, 1.3), chance.between(0.2, 0.5))
    photo = _grey(photo).lerp(photo, each(saturation))
    photo = (photo * each(gain) * (1 - haze) + haze) * each(cast.exp())
    grain = torch.randn_like(photo) * 0.6 + torch.randn_like(photo[:, :1]) * 0.8
    photo = photo + grain * each(chance.between(0, 1) ** 2 * (1.5 + 6 * gain.clamp(max=1)) / 255)
    photo = photo.clamp(0, 1)
    soft = blurred(photo, 3)
    photo = photo.lerp(soft, each(chance.either(0.25, -chance.between(0.3, 1.5), 0.0)))
    photo = _compressed(photo.where(~each(is_grey), _grey(photo)), chance)
    return resized((photo * 255).clamp(0, 255).round(), side)


def expose(scene: Tensor, sensors: tuple[int, ...], is_grey: Tensor, blur: float = 1) -> Tensor:
    """Return photos from 0 to 255. Each is taken on one of the `sensors`, and enlarged again.

    Their sides, in pixels, are multiples of 8. `blur` is below 1 for a view that was scaled down.
    """
    photos = torch.empty_like(scene)
    for sensor, chosen in zip(
        sensors, torch.randperm(len(scene)).tensor_split(len(sensors)), strict=True
    ):
        photos[chosen] = _photograph(scene[chosen], sensor, is_grey[chosen], blur)
    return photos


def cut_off(photos: Tensor, low: Tensor, high: Tensor) -> Tensor:
    """End each frame at (n, 2) limits. Beyond them its last pixels repeat, as in Region.cut."""
    whole = window(
        constant(1, 0, 0, 1).expand(len(low), 4).unflatten(1, (2, 2)), 0 * low, photos.shape[-1]
    )
    return sample(photos, whole.clamp(low[:, None, None], high[:, None, None]))
