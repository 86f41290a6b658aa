"""The finder: a map of where signs of one range of sizes are, to be run over a pyramid."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from msoinn_ros.vision.inputs import FINDER_SPANS, FINDER_STRIDE, FINDER_UNIT
from training.chance import Chance, constant, each
from training.exposure import expose
from training.fitting import Residual, convolution, run
from training.inputs import flatten_light
from training.placing import pixels, place
from training.resizing import resized
from training.scenes import mount, surroundings
from training.stock import Stock

SIDE, BATCH, STEPS, FAMILIES = 80, 64, 5500, 2000
_CELLS = SIDE // FINDER_STRIDE
# Back to front: the share of views with one more print, its spans in pixels, and its shrinking.
_LAYERS = ((0.12, (44, 150), 1), (0.75, (26, 46), 1), (0.55, (15, 28), 2), (0.45, (7, 19), 4))


def build() -> nn.Module:
    """Return a convolutional network with 4 channels: a logit, offset x and y, and log span."""
    last = nn.Conv2d(48, 4, 1)
    nn.init.zeros_(last.weight)
    last.bias = nn.Parameter(torch.tensor([-3.0, 0, 0, 0]))
    return nn.Sequential(
        convolution(3, 32, 4), convolution(32, 48, 2), Residual(48), Residual(48), Residual(48),
        Residual(48), last,
    )  # fmt: skip


def views(stock: Stock, batch: int) -> tuple[Tensor, Tensor]:
    """Return photos and, per cell: holds a sign, counts, offset x and y in cells, and log span."""
    scene = surroundings(stock, batch, SIDE, (45, 150))
    cells = pixels(_CELLS)[:2].view(1, 2, _CELLS, _CELLS)
    target = constant(0, 1, 0, 0, 0).view(1, 5, 1, 1).repeat(batch, 1, _CELLS, _CELLS)
    for share, spans, shrink in _LAYERS:
        chance = Chance(round(batch * share))
        chosen, span = torch.randperm(batch)[: chance.count], chance.factor(*spans)
        prints, is_sign = stock.any_prints(chance.count, 0.25)
        centre = chance.between(-1, 1, 2) * (1 - 0.85 * span / SIDE).clamp(min=0.4)[:, None]
        is_held = chance.between(0, 1) < torch.where(prints.is_bare, 0.9, 0.3)
        placing = place(prints.aspect, is_held, centre, span / SIDE, SIDE)
        before = scene[chosen]
        after, card = mount(before, prints, placing, shrink, walls=0.6)
        scene[chosen] = after

        # What this print or its card covers is no longer asked for.
        covered = resized(((after - before).abs().sum(1, True) > 0.3).float(), _CELLS)
        old = target[chosen]
        is_lost = (covered > 0.3) & (old[:, :1] > 0)
        old = old * ~is_lost
        offset = (each(centre) - cells) * _CELLS / 2
        distance = offset.abs().amax(1, keepdim=True)
        is_asked = (span * card.clamp(1, 2) >= FINDER_SPANS[0]) & (span <= FINDER_SPANS[1])
        is_near = each(is_sign & (span < 1.5 * FINDER_SPANS[1])) & (distance < 1.3)
        size = each((span / FINDER_UNIT).log()).expand_as(distance)
        new = torch.cat([functional.pad(offset, (0, 0, 0, 0, 2, 0), value=1), size], 1)
        old = old * ~(is_near & (old[:, :1] == 0))
        target[chosen] = new.where(is_near & each(is_asked) & (distance < 0.75), old)
    return expose(scene, (SIDE,), Chance(batch).happens(0.15), 0.6), target


def loss(network: nn.Module, stock: Stock, batch: int) -> Tensor:
    photos, target = views(stock, batch)
    output, is_sign, counts = run(network, flatten_light(photos)), target[:, 0], target[:, 1]
    surprise = functional.binary_cross_entropy_with_logits(output[:, 0], is_sign, reduction="none")
    focus = (torch.sigmoid(output[:, 0]) - is_sign).abs()
    misplaced = ((output[:, 1:] - target[:, 2:]).abs() * constant(1, 1, 2)[:, None, None]).sum(1)
    return (surprise * focus * counts + 0.5 * misplaced * is_sign).sum() / is_sign.sum()
