"""The aligner: is there a sign in this window, and exactly where and how tilted?"""

import math
from pathlib import Path
from random import Random

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from msoinn_ros.vision.inputs import ALIGNER_FILL, ALIGNER_SIZE, standardise
from msoinn_ros.vision.proposer import Proposer
from msoinn_ros.vision.region import Region
from training.clutter import decoy, scenes, surroundings
from training.designs import family, proportions, stark
from training.fitting import Residual, as_batch, convolution, fit, replay, run
from training.impostors import impostor
from training.views import blemish, expose, foreshortening, mount, paste, placement

SIDE = ALIGNER_SIZE
SIGNS, EMPTY = 72, 57  # views in a batch
MIDDLE, REACH = (SIDE - 1) / 2, SIDE * ALIGNER_FILL / 2


def _sign_view(rng: Random) -> tuple[np.ndarray, list[float]]:
    """Return a view and its target: the 2x3 correction, and whether the sign is a plain one."""
    design = stark(rng) if rng.random() < 0.15 else family(rng, 1)[0]
    error = rng.choice([0.35, 1])  # the second pass starts nearer than the first
    size = 2 * REACH * min(math.exp(rng.gauss(0, 0.2 * error)), 1.45)
    stretch = (proportions(design) * foreshortening(rng)) ** (0.5 * error)
    centre = (rng.gauss(MIDDLE, 2.6 * error), rng.gauss(MIDDLE, 2.6 * error))
    place = placement(
        rng, centre, (size * stretch, size / stretch), rng.gauss(0, rng.choice([0.06, 0.18]))
    )
    scene = mount(surroundings(rng, SIDE, rng.uniform(0.7, 2.5)), design, place, rng)
    view = expose(blemish(scene, place, rng), rng, rng.uniform(0.55, 2.2), rng.random() < 0.08)
    if rng.random() < 0.25:  # the frame ends just beyond the sign
        edge = max(round(MIDDLE - size / 2 * rng.uniform(1, 1.3)), 0)
        inner = view[edge : SIDE - edge, edge : SIDE - edge]
        view = np.pad(inner, ((edge, edge), (edge, edge), (0, 0)), "edge")
    linear = (place[:2, :2] - np.outer(place[:2, 2], place[2, :2])) / REACH - np.eye(2)
    correction = np.column_stack([linear, (place[:2, 2] - MIDDLE) / REACH])
    return standardise(view), [*correction.ravel(), float(design.plate in ("board", "cut-out"))]


def _false_alarms(finder: Path) -> list[tuple[np.ndarray, Region]]:
    """Return the places in scenes without a sign that the finder likes best."""
    scan = Proposer(finder).scan
    return [(scene, region) for scene in scenes() for _, region in scan(scene, 1, 0.03)[:12]]


def _empty_view(rng: Random, false_alarms: list[tuple[np.ndarray, Region]]) -> np.ndarray:
    choice = rng.random()
    if choice < 0.4:
        whole, region = rng.choice(false_alarms)
        shift = region.axes @ (rng.gauss(0, 0.1), rng.gauss(0, 0.1))
        moved = Region(region.centre + shift, region.axes * math.exp(rng.gauss(0, 0.15)))
        scene = moved.cut(whole, SIDE, ALIGNER_FILL)
    else:
        scene = surroundings(rng, SIDE, math.exp(rng.uniform(-0.7, 1.5)))
    if choice > 0.92:  # the card or wall around a sign is not the sign
        side, centre = (
            2 * REACH * rng.uniform(0.25, 0.48),
            (rng.gauss(MIDDLE, 3), rng.gauss(MIDDLE, 3)),
        )
        scene = mount(scene, family(rng, 1)[0], placement(rng, centre, (side, side), 0), rng)
    elif choice > 0.85:
        decoy(scene, rng, (SIDE // 2, SIDE // 2), REACH * rng.uniform(0.7, 1.2))
    elif choice > 0.52:
        side, centre = (
            2 * REACH * rng.uniform(0.75, 1.25),
            (rng.gauss(MIDDLE, 2), rng.gauss(MIDDLE, 2)),
        )
        size = (side * foreshortening(rng), side)
        scene = paste(scene, impostor(rng), placement(rng, centre, size, rng.gauss(0, 0.08)))
    detail, grey = rng.uniform(0.55, 2.2), rng.random() < 0.08
    return standardise(expose(scene.astype(np.float32), rng, detail, grey))


def train(rng: Random, steps: int, finder: Path) -> nn.Module:
    """Return a network with 8 outputs: the correction, and logits for `plain` and for `sign`."""
    network = nn.Sequential(
        convolution(3, 24, 2), convolution(24, 48, 2), Residual(48), convolution(48, 80, 2),
        Residual(80), nn.Flatten(), nn.Linear(80 * 25, 80, bias=False), nn.BatchNorm1d(80),
        nn.ReLU(), nn.Linear(80, 8),
    )  # fmt: skip
    nn.init.zeros_(network[-1].weight)

    false_alarms = _false_alarms(finder)
    with_sign = replay(lambda: _sign_view(rng), rng, SIGNS)
    without = replay(lambda: _empty_view(rng, false_alarms), rng, EMPTY)

    def next_loss() -> Tensor:
        views, targets = zip(*next(with_sign), strict=True)
        output = run(network, as_batch([*views, *next(without)]))
        target = torch.tensor(targets, dtype=torch.float32)
        is_sign = (torch.arange(len(output)) < SIGNS).float()
        return (
            12 * functional.smooth_l1_loss(output[:SIGNS, :6], target[:, :6], beta=0.02)
            + 0.2 * functional.binary_cross_entropy_with_logits(output[:SIGNS, 6], target[:, 6])
            + 1.5 * functional.binary_cross_entropy_with_logits(output[:, 7], is_sign)
        )

    fit(network, next_loss, steps)
    return network
