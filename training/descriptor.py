"""The descriptor: views of one sign lie close, and its look-alikes beyond one common radius."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from msoinn_ros.vision.inputs import ALIGNER_FILL, ALIGNER_SIZE, DESCRIPTOR_FILL, DESCRIPTOR_SIZE
from training.aligner import region
from training.chance import Chance
from training.close_ups import close_ups
from training.exposure import expose
from training.fitting import Residual, convolution, run
from training.inputs import standardise
from training.kinship import are_numbers, differences
from training.placing import sample, turn, window
from training.resizing import resized
from training.scenes import surroundings
from training.stock import TWINS, Stock

SIDE, BATCH, STEPS, FAMILIES = DESCRIPTOR_SIZE, 192, 7200, 6000
DIMENSIONS = 95
SHARPNESS = 16  # of the loss, per unit of cosine
BOUNDARY = 0.68  # the cosine between the same sign and another
NUMBER_MARGIN = 0.12  # two numbers must be this much further apart, though they share most strokes
_SENSORS = (72, 72, 56, 40, 32, 32)


def build() -> nn.Module:
    """Return a network that gives a direction for an aligned sign, and last a logit of doubt.

    The doubt, which only training uses, is that a blurred or hidden view could be a look-alike.
    """
    return nn.Sequential(
        convolution(3, 24, 2), convolution(24, 64, 2), Residual(64), convolution(64, 112, 2),
        Residual(112), Residual(112), convolution(112, 160, 2), Residual(160), nn.Flatten(),
        nn.Linear(160 * 9, 192, bias=False), nn.BatchNorm1d(192), nn.ReLU(),
        nn.Linear(192, DIMENSIONS + 1),
    )  # fmt: skip


@torch.no_grad()
def views(
    aligner: nn.Module, stock: Stock, signs: Tensor, is_grey: Tensor
) -> tuple[Tensor, Tensor]:
    """Return signs as the aligner hands them over, and how fair it is to ask which each is."""
    chance = Chance(len(signs))
    centre, reach = chance.about(0, 0.025, 2), ALIGNER_FILL * chance.about(0, 0.05).exp()
    seen = close_ups(stock, stock.prints(signs), centre, reach, _SENSORS, is_grey)
    small = standardise(resized(seen.photos, ALIGNER_SIZE), ALIGNER_FILL)
    axes, centre = region(run(aligner, small))
    miss = seen.placing.axes.inverse() @ (centre - seen.placing.centre)[..., None]
    fairness = torch.where((seen.hidden > 0.1) | (miss.abs().amax((1, 2)) > 0.4), 0.15, 1.0)

    error = chance.either(0.3, 2.0, 0.7)[:, None, None]  # it does worse on real photos
    centre = centre + (axes @ (chance.about(0, 0.025, 2, 1) * error))[..., 0]
    axes = axes + axes @ (chance.about(0, 0.022, 2, 2) * error)
    axes = axes @ turn(chance.about(0, 0.03)) * chance.about(1, 0.025)[:, None, None]
    return sample(seen.photos, window(axes / DESCRIPTOR_FILL, centre, SIDE)), fairness


def _strays(stock: Stock, count: int) -> Tensor:
    """Return two views each of things that are no signs, lest all such things look alike."""
    scenes = surroundings(stock, count, SIDE, (25, 100))
    return torch.stack([expose(scenes, (SIDE,), Chance(count).happens(0)) for _ in range(2)])


def pairs(stock: Stock, batch: int, aligner: nn.Module) -> tuple[Tensor, Tensor, Tensor]:
    """Return n views, whose halves show the same things; (n, n) margins; and (n,) fairness.

    A margin is added to the cosine of two views. It is far below 0 unless they clearly differ.
    """
    families, strays = Chance(batch // 2 // TWINS), batch // 48
    signs = (families.index(stock.families)[:, None] * TWINS + torch.arange(TWINS)).flatten()
    is_grey = families.happens(0.15)[:, None].expand(-1, TWINS).flatten().repeat(2)
    is_grey = is_grey ^ Chance(len(is_grey)).happens(0.01)
    photos, fairness = views(aligner, stock, signs.repeat(2), is_grey)
    photos = torch.cat([photos.unflatten(0, (2, -1)), _strays(stock, strays)], 1).flatten(0, 1)
    count = len(signs) + strays

    def with_strays(values: Tensor, value: float) -> Tensor:
        return functional.pad(values.view(2, -1), (0, strays), value=value).flatten()

    others = ~torch.eye(count, dtype=torch.bool)
    by_shape, by_colour = (
        (functional.pad(differ, (0, strays, 0, strays), value=True) & others).repeat(2, 2)
        for differ in differences(stock.traits[signs])
    )
    is_grey, fairness = with_strays(is_grey, False), with_strays(fairness, 0.3)
    different = by_shape | (by_colour & ~(is_grey[:, None] | is_grey))
    numbers = with_strays(are_numbers(stock.traits[signs]).repeat(2), 0)
    margins = (NUMBER_MARGIN * numbers.outer(numbers)).masked_fill(~different, -1e3)
    return standardise(photos, DESCRIPTOR_FILL), margins, fairness


def loss(network: nn.Module, stock: Stock, batch: int, aligner: nn.Module) -> Tensor:
    photos, margins, fairness = pairs(stock, batch, aligner)
    output, count = run(network, photos), len(photos) // 2
    vectors, doubt = functional.normalize(output[:, :-1]), output[:, -1]
    scores = SHARPNESS * (vectors @ vectors.T - BOUNDARY)
    same, rivals = scores.diagonal(count).repeat(2), (scores + SHARPNESS * margins).logsumexp(1)
    # A view that cannot be read must not draw look-alikes together.
    surprise = functional.binary_cross_entropy_with_logits(doubt, (2 * rivals.detach()).sigmoid())
    fairness = fairness * (1.2 - doubt.detach().sigmoid())
    fairness = fairness.minimum(fairness.roll(count))
    # Each pair must beat its own rivals, and also lie within the one radius that serves all.
    missed = functional.softplus(rivals - same + 1) + 0.4 * functional.softplus(1 - same)
    confused = 0.6 * functional.softplus(rivals + 1)
    return (fairness * missed + confused).mean() + 0.3 * surprise
