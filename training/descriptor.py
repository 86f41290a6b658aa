"""The descriptor: views of one sign lie close, and its look-alikes beyond one common radius."""

import math
from random import Random

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from msoinn_ros.vision.inputs import DESCRIPTOR_FILL, DESCRIPTOR_SIZE, standardise
from training.clutter import surroundings
from training.designs import Design, family
from training.fitting import Residual, as_batch, convolution, fit, run
from training.impostors import impostor
from training.symbols import silhouette
from training.views import blemish, expose, mount, paste, placement

SIDE = DESCRIPTOR_SIZE
FAMILIES, TWINS = 10, 8  # in a batch; each sign is seen twice
STRAYS = 5  # things in a batch that are not signs, lest all such things look alike
DIMENSIONS = 96
SHARPNESS = 16  # of the loss, per unit of cosine


def _view(design: Design, rng: Random, grey: bool) -> np.ndarray:
    """Draw a sign as the aligner hands it over, which is never quite exactly."""
    error = rng.choice([0.6, 1, 1, 1.8])
    size = SIDE * DESCRIPTOR_FILL * math.exp(rng.gauss(0, 0.03 * error))
    stretch = math.exp(rng.gauss(0, 0.018 * error))
    centre = (rng.gauss((SIDE - 1) / 2, 0.7 * error), rng.gauss((SIDE - 1) / 2, 0.7 * error))
    roll = rng.gauss(0, error * (0.1 if design.plate in ("disc", "cut-out") else 0.04))
    place = placement(rng, centre, (size * stretch, size / stretch), roll)
    scene = mount(surroundings(rng, SIDE, rng.uniform(1, 3.5)), design, place, rng)
    detail = math.exp(rng.uniform(math.log(0.38), math.log(1.4)))
    return standardise(expose(blemish(scene, place, rng), rng, detail, grey))


def _stray_views(rng: Random) -> list[np.ndarray]:
    """Draw two views of something that the finder might take for a sign."""
    scene = surroundings(rng, SIDE, rng.uniform(0.7, 2.5)).astype(np.float32)
    if rng.random() < 0.6:
        scene = paste(scene, impostor(rng), placement(rng, (SIDE / 2, SIDE / 2), (SIDE, SIDE), 0))
    return [standardise(expose(scene, rng, rng.uniform(0.5, 1.4), False)) for _ in range(2)]


def _equal(values: list[object]) -> np.ndarray:
    codes = np.array([values.index(value) for value in values])
    return codes[:, None] == codes


def _accent(design: Design) -> str:
    mask = design.symbol.mask
    return design.accent if mask is not None and mask[..., 1].sum() > mask.sum() / 5 else ""


def _differences(designs: list[Design]) -> tuple[np.ndarray, np.ndarray]:
    """Return, for each pair of signs, whether they clearly differ in shape, and in colour."""
    masks = [design.symbol.mask for design in designs]
    blank = np.zeros((2, 2), np.uint8)
    outlines = np.array([silhouette(blank if m is None else m[..., 0] | m[..., 1]) for m in masks])
    aspects = np.log([1 if m is None else m.shape[1] / m.shape[0] for m in masks])
    alike = (outlines @ outlines.T > 0.88) & (np.abs(aspects[:, None] - aspects) < 0.35)
    alike &= _equal(
        [(d.plate, d.symbol.text, bool(d.slash), d.field in ("white", "yellow")) for d in designs]
    )
    hues = {"grey": "black", "orange": "yellow"}
    colours = [
        tuple(hues.get(c, c) for c in (d.border, d.field, d.ink, _accent(d))) for d in designs
    ]
    return ~alike, ~_equal([*colours])


def train(rng: Random, steps: int) -> nn.Module:
    """Return a network whose output, scaled to unit length, describes an aligned sign."""
    network = nn.Sequential(
        convolution(3, 32, 2), convolution(32, 64, 2), Residual(64), convolution(64, 112, 2),
        Residual(112), convolution(112, 160, 2), nn.Flatten(), nn.Linear(160 * 9, 192, bias=False),
        nn.BatchNorm1d(192), nn.Linear(192, DIMENSIONS),
    )  # fmt: skip

    def next_loss() -> Tensor:
        designs = [design for _ in range(FAMILIES) for design in family(rng, TWINS)]
        count = len(designs) + STRAYS
        grey = np.array([rng.random() < 0.08 for _ in range(2 * count)])
        pairs = [[_view(d, rng, grey[i + k]) for k in (0, count)] for i, d in enumerate(designs)]
        pairs += [_stray_views(rng) for _ in range(STRAYS)]
        views = [pair[which] for which in (0, 1) for pair in pairs]

        by_shape, by_colour = (
            np.tile(
                np.pad(differ, (0, STRAYS), constant_values=True) & ~np.eye(count, dtype=bool),
                (2, 2),
            )
            for differ in _differences(designs)
        )
        different = torch.from_numpy(by_shape | (by_colour & ~(grey[:, None] | grey)))

        vectors = functional.normalize(run(network, as_batch(views)))
        scores = SHARPNESS * vectors @ vectors.T
        same = scores.diagonal(count).repeat(2)
        rivals = scores.masked_fill(~different, -1e4).logsumexp(1)
        # Each pair must beat its own rivals, and also everyone's: one radius has to serve all.
        everyone = rivals.logsumexp(0) - math.log(len(rivals))
        return (
            functional.softplus(rivals - same + 1) + functional.softplus(everyone - same + 1)
        ).mean()

    fit(network, next_loss, steps)
    return network
