"""Where a sign lies in a view. Both the view and the sign's own square run from -1 to 1."""

import math
from functools import cache
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from training.chance import Chance


class Placing(NamedTuple):
    axes: Tensor  # (n, 2, 2), as in a Region
    centre: Tensor  # (n, 2)
    points: Tensor  # (n, 2, side, side): each pixel's place in the sign's square
    pixel: Tensor  # (n, 2): about how far those are apart, across and down the sign
    is_held: Tensor  # (n,) in a hand, or else on a pole or a wall


@cache
def pixels(side: int) -> Tensor:
    """Return (3, side * side): x, y and 1 for the middle of each pixel of a view."""
    steps = (torch.arange(side) + 0.5) * 2 / side - 1
    y, x = torch.meshgrid(steps, steps, indexing="ij")
    return torch.stack([x, y, torch.ones_like(x)]).flatten(1)


def window(axes: Tensor, centre: Tensor, side: int) -> Tensor:
    """Return the (n, side, side, 2) grid with which `sample` cuts out regions."""
    points = pixels(side).T @ torch.cat([axes, centre[..., None]], 2).mT
    return points.unflatten(1, (side, side))


def sample(images: Tensor, grid: Tensor, beyond: str = "border") -> Tensor:
    return functional.grid_sample(images, grid, padding_mode=beyond, align_corners=False)


def turn(angle: Tensor) -> Tensor:
    """Return (n, 2, 2) rotations."""
    cos, sin = angle.cos(), angle.sin()
    return torch.stack([cos, -sin, sin, cos], 1).unflatten(1, (2, 2))


def reach_of(axes: Tensor) -> Tensor:
    """Return half of Region.span."""
    return axes.norm(dim=2).amax(1)


def _attitude(chance: Chance, is_held: Tensor) -> tuple[Tensor, Tensor]:
    """Return how a square of half side 1 appears, (n, 2, 2), and how its depth changes, (n, 2)."""
    effort = is_held * chance.either(0.6, 1.0, 0.35)
    yaw = chance.either(0.3, chance.between(-1.27, 1.27), chance.about(0, 0.3))
    pitch = chance.either(0.25, chance.between(-0.7, 0.7), chance.about(0, 0.12))
    roll = chance.about(0, 1) * chance.either(0.75, 0.05, 0.16)
    slant, way = effort * chance.between(0, 0.92), chance.between(0, 2 * math.pi)
    yaw, pitch = yaw.where(~is_held, slant * way.cos()), pitch.where(~is_held, slant * way.sin())
    roll = roll.where(~is_held, effort * chance.between(-0.64, 0.64))
    flat = torch.stack([yaw.cos(), 0 * yaw, pitch.sin() * yaw.sin(), pitch.cos()], 1)
    squeeze = torch.diag_embed(chance.about(0, 0.06, 2).exp())  # as by a resized picture
    depth = torch.stack([-yaw.sin() * pitch.cos(), pitch.sin()], 1)
    return squeeze @ turn(roll) @ flat.unflatten(1, (2, 2)), depth


def place(aspect: Tensor, is_held: Tensor, centre: Tensor, reach: Tensor, side: int) -> Placing:
    """Turn and slant signs of the given proportions, and lay them at `centre`, `reach` large."""
    chance = Chance(len(aspect))
    axes, depth = _attitude(chance, is_held)
    extent = torch.stack([aspect.clamp(max=1), (1 / aspect).clamp(max=1)], 1)
    axes = axes * extent[:, None]
    axes = axes * (reach / reach_of(axes))[:, None, None]
    nearness = chance.between(0, 0.58) ** 2 * torch.where(is_held, 1.0, 0.3)
    lean = depth * extent * nearness[:, None]
    # Perspective draws the far side in. Undo that on average, so that the box keeps its centre.
    middle = centre + (axes @ lean[..., None])[..., 0]
    top = torch.cat([axes + middle[..., None] * lean[:, None], middle[..., None]], 2)
    to_view = torch.cat([top, functional.pad(lean, (0, 1), value=1)[:, None]], 1)
    columns = to_view.mT
    to_sign = torch.linalg.cross(columns.roll(-1, 1), columns.roll(-2, 1))  # the adjugate
    points = (to_sign @ pixels(side)).unflatten(2, (side, side))
    points = (points[:, :2] / points[:, 2:].clamp(min=1e-7)).clamp(-50, 50)
    return Placing(axes, centre, points, 2 / side / axes.norm(dim=1), is_held)
