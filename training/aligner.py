"""The aligner: is there a sign in this window, and exactly where, how turned and how slanted?"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from msoinn_ros.vision.inputs import ALIGNER_FILL, ALIGNER_SIZE
from training.chance import Chance, constant
from training.close_ups import close_ups
from training.exposure import expose
from training.fitting import Residual, convolution, run
from training.inputs import standardise
from training.scenes import surroundings
from training.stock import Stock

SIDE, BATCH, STEPS, FAMILIES = ALIGNER_SIZE, 128, 8000, 2000
_SENSORS = (SIDE, SIDE, 32)


def build() -> nn.Module:
    """Return a network with 8 outputs: a 2x3 correction, and logits for plainness and a sign."""
    last = nn.Linear(192, 8)
    nn.init.zeros_(last.weight)
    return nn.Sequential(
        convolution(3, 24, 2), convolution(24, 56, 2), Residual(56), convolution(56, 96, 2),
        Residual(96), Residual(96), convolution(96, 128, 2), nn.Flatten(),
        nn.Linear(128 * 9, 192, bias=False), nn.BatchNorm1d(192), nn.ReLU(), last,
    )  # fmt: skip


def region(output: Tensor) -> tuple[Tensor, Tensor]:
    """Return the axes and the centres that the network found, in its window."""
    found = ALIGNER_FILL * (output[:, :6] + constant(1, 0, 0, 0, 1, 0)).unflatten(1, (2, 3))
    return found[..., :2], found[..., 2]


def loss(network: nn.Module, stock: Stock, batch: int) -> Tensor:
    chance, empty = Chance(batch * 4 // 5), Chance(batch // 5)
    prints, is_sign = stock.any_prints(chance.count, 0.18)
    error = chance.either(0.45, 0.3, 1.0)  # a later pass starts nearer than the first
    zoom = (chance.about(0, 0.22) * error).exp().clamp(max=1.55)
    zoom = chance.either(0.07, chance.between(0.35, 0.7), zoom)  # the guess took in its card
    is_part = chance.happens(0.07)  # one letter or pictogram is not the sign
    zoom = zoom.where(~is_part, chance.between(2.1, 4))
    shift = chance.about(0, 0.2, 2) * torch.where(is_part, zoom * 1.5, error)[:, None]
    is_grey = chance.happens(0.16)
    seen = close_ups(stock, prints, shift * ALIGNER_FILL, zoom * ALIGNER_FILL, _SENSORS, is_grey)
    rooms = expose(
        surroundings(stock, empty.count, SIDE, (25, 130)), _SENSORS, empty.happens(0.16), 0.7
    )
    output = run(network, standardise(torch.cat([seen.photos, rooms]), ALIGNER_FILL))

    (axes, centre), truth = region(output[: chance.count]), seen.placing
    wrong = torch.cat([axes - truth.axes, (centre - truth.centre)[..., None]], 2)
    wrong = torch.cat([wrong / ALIGNER_FILL, truth.axes.inverse() @ wrong], 1)  # the thin way too
    misplaced = functional.smooth_l1_loss(wrong, 0 * wrong, reduction="none", beta=0.02).mean(
        (1, 2)
    )
    surprise = functional.binary_cross_entropy_with_logits
    plain = surprise(output[: chance.count, 6], prints.plainness, reduction="none")
    is_whole = (is_sign & ~is_part).float()
    is_clear = functional.pad(
        (~is_part | ~prints.is_bare | (prints.aspect > 1.5)).float(), (0, empty.count), value=1
    )
    return ((12 * misplaced + 0.2 * plain) * is_whole).sum() / is_whole.sum() + 1.5 * surprise(
        output[:, 7], functional.pad(is_whole, (0, empty.count)), is_clear
    )
