"""One sign in the middle of a photo, as the aligner and the descriptor meet it."""

from typing import NamedTuple

import torch
from torch import Tensor

from training.chance import Chance, each
from training.exposure import cut_off, expose
from training.placing import Placing, place
from training.prints import HALF
from training.scenes import framed, mount, obstruct, surroundings
from training.stock import Prints, Stock


class CloseUps(NamedTuple):
    photos: Tensor  # (n, 3, side, side), from 0 to 255
    placing: Placing
    hidden: Tensor  # (n,) the share of the sign's middle that is behind something


def close_ups(
    stock: Stock,
    prints: Prints,
    centre: Tensor,
    reach: Tensor,
    sensors: tuple[int, ...],
    is_grey: Tensor,
) -> CloseUps:
    """Photograph each print at `centre`, `reach` large. The first sensor gives the photos' side."""
    chance, side = Chance(len(reach)), sensors[0]
    shrink = 1 if side > 2 * HALF else 2
    is_held = chance.between(0, 1) < torch.where(prints.is_bare, 0.9, 0.3)
    scene = surroundings(stock, chance.count, side, (35, 170))

    # Some have a neighbour: on the same pole, or lying behind the card.
    few = chance.count // 4
    chosen, other, luck = (
        torch.randperm(chance.count)[:few],
        stock.any_prints(few, 0.2)[0],
        Chance(few),
    )
    way = luck.about(0, 1, 2)
    way[:, 0] *= luck.either(0.5, 0.05, 1.0)
    size = reach[chosen] * luck.factor(0.6, 1.4)
    gap = (reach[chosen] + size) * luck.either(0.7, luck.between(1, 1.3), luck.between(0.75, 1))
    beside = centre[chosen] + way / way.abs().amax(1, keepdim=True) * gap[:, None]
    placing = place(other.aspect, luck.happens(0.2), beside, size, side)
    scene[chosen] = mount(scene[chosen], other, placing, shrink)[0]

    placing = place(prints.aspect, is_held, centre, reach, side)
    scene, _ = mount(scene, prints, placing, shrink)
    scene = framed(scene, each(chance.between(0.2, 0.9)), placing, 0.06)
    scene, hidden = obstruct(scene, stock, prints, placing)
    edges = placing.axes.norm(dim=2)[:, None] * chance.between(0.95, 1.35, 2, 2)
    edges += 9 * (chance.between(0, 1, 2, 2) < chance.either(0.15, 0.0, 0.95)[:, None, None])
    photos = cut_off(
        expose(scene, sensors, is_grey, 1 / shrink**0.5), centre - edges[:, 0], centre + edges[:, 1]
    )
    return CloseUps(photos, placing, hidden)
