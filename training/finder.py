"""The finder: a map of where signs of one range of sizes are, to be run over a pyramid."""

import math
from random import Random

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from msoinn_ros.vision.inputs import FINDER_STRIDE, FINDER_UNIT, FINDER_WIDTHS, flatten_light
from training.clutter import surroundings
from training.designs import family, proportions
from training.fitting import Residual, as_batch, convolution, fit, replay, run
from training.impostors import impostor
from training.views import expose, foreshortening, mount, paste, placement

SIDE = 80
BATCH = 48
CELLS = (
    np.mgrid[: SIDE // FINDER_STRIDE, : SIDE // FINDER_STRIDE][::-1] + 0.5
) * FINDER_STRIDE - 0.5


def _scene(rng: Random) -> tuple[np.ndarray, np.ndarray]:
    """Return a view and, per cell: holds a sign, counts, offset x and y in cells, and log size."""
    scene = surroundings(rng, SIDE, rng.uniform(0.55, 1.7)).astype(np.float32)
    for _ in range(rng.choice([0, 1, 1, 2])):
        side, spot = (
            rng.uniform(*FINDER_WIDTHS),
            (rng.uniform(8, SIDE - 8), rng.uniform(8, SIDE - 8)),
        )
        scene = paste(
            scene, impostor(rng), placement(rng, spot, (side * foreshortening(rng), side), 0)
        )
    target = np.zeros((5, *CELLS.shape[1:]), np.float32)
    target[1] = 1
    taken: list[tuple[np.ndarray, float]] = []
    for _ in range(rng.choice([0, 1, 1, 2, 3, 3])):
        design = family(rng, 1)[0]
        size = math.exp(rng.uniform(*np.log(FINDER_WIDTHS)))
        centre = np.array([rng.uniform(0.4 * size, SIDE - 0.4 * size) for _ in range(2)])
        room = size * (1.3 if design.plate == "cut-out" else 0.75)
        if any(np.abs(centre - other).max() < room + reach for other, reach in taken):
            continue
        taken.append((centre, size / 2))
        stretch = math.sqrt(proportions(design) * foreshortening(rng))
        roll = rng.gauss(0, rng.choice([0.06, 0.18]))
        place = placement(rng, (centre[0], centre[1]), (size * stretch, size / stretch), roll)
        scene = mount(np.clip(scene, 0, 255), design, place, rng, crowd=0)
        offset = (centre[:, None, None] - CELLS) / FINDER_STRIDE
        distance = np.abs(offset).max(0)
        near = distance < 0.75
        target[1, distance < 1.3] = 0
        target[:2, near] = 1
        target[2:4, near] = offset[:, near]
        target[4, near] = math.log(size / FINDER_UNIT)
    return flatten_light(expose(scene, rng, rng.uniform(0.8, 1.8), rng.random() < 0.08)), target


def train(rng: Random, steps: int) -> nn.Module:
    """Return a convolutional network with 4 channels: a logit, offset x and y, and log size."""
    network = nn.Sequential(
        convolution(3, 32, 4), convolution(32, 40, 2), Residual(40), Residual(40),
        Residual(40), nn.Conv2d(40, 4, 1),
    )  # fmt: skip
    nn.init.zeros_(network[-1].weight)
    network[-1].bias.data = torch.tensor([-3.0, 0, 0, 0])

    batches = replay(lambda: _scene(rng), rng, BATCH)

    def next_loss() -> Tensor:
        views, targets = zip(*next(batches), strict=True)
        output, target = run(network, as_batch(list(views))), torch.from_numpy(np.stack(targets))
        is_sign, counts = target[:, 0], target[:, 1]
        surprise = functional.binary_cross_entropy_with_logits(
            output[:, 0], is_sign, reduction="none"
        )
        focus = (torch.sigmoid(output[:, 0]) - is_sign).abs()
        misplaced = (
            (output[:, 1:] - target[:, 2:]).abs() * torch.tensor([1, 1, 2])[:, None, None]
        ).sum(1)
        return (surprise * focus * counts + 0.5 * misplaced * is_sign).sum() / is_sign.sum()

    fit(network, next_loss, steps)
    return network
