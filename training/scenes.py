"""Prints in their surroundings: on a pole, a wall or a card, and behind fingers, twigs and shade.

A scene is (n, 3, side, side) BGR, with white at about 1.
"""

import math

import torch
from torch import Tensor

from training import prints as printing
from training.chance import Chance, constant, each
from training.placing import Placing, sample, turn, window
from training.resizing import resized
from training.stock import Prints, Stock

_SIGN_IN_PRINT = 2 * printing.HALF / printing.SIDE


def surroundings(stock: Stock, count: int, side: int, spans: tuple[float, float]) -> Tensor:
    """Return pieces of the stock's surroundings, between `spans` of its pixels wide."""
    chance = Chance(count)
    reach = chance.factor(*spans) / stock.surroundings.shape[-1]
    angle = chance.either(0.85, chance.about(0, 0.08), chance.between(0, 2 * math.pi))
    axes = turn(angle) * reach[:, None, None]
    axes[:, 0] *= chance.either(0.5, 1.0, -1.0)[:, None]
    grid = window(axes, chance.between(-1, 1, 2), side).reshape(1, -1, side, 2)
    pieces = sample(stock.surroundings, grid, "reflection")[0].unflatten(1, (count, side))
    return pieces.transpose(0, 1).contiguous()


def _box(placing: Placing, middle: Tensor, reach: Tensor) -> Tensor:
    """Return how much of each pixel a box covers; (n, 2) each, in the sign's square."""
    inside = (each(reach) - (placing.points - each(middle)).abs()) / each(placing.pixel)
    return (inside.amin(1, keepdim=True) + 0.5).clamp(0, 1)


def _rod(placing: Placing, tip: Tensor, way: Tensor, radius: Tensor, aspect: Tensor) -> Tensor:
    """Return the depth of each pixel, in radii, in a rod with a round tip that runs off `way`."""
    extent = torch.stack([aspect.clamp(max=1), (1 / aspect).clamp(max=1)], 1)
    offset = (placing.points - each(tip)) * each(extent / radius[:, None])
    along = (offset * each(way)).sum(1, keepdim=True).clamp(min=0)
    return 1 - ((offset * offset).sum(1, keepdim=True) - along * along).clamp(min=0).sqrt()


def _skin(chance: Chance) -> Tensor:
    tone = constant(0.5, 0.6, 0.8) * chance.about(1, 0.06, 3)
    return each(tone * chance.between(0.35, 1.2)[:, None])


def _grounds(prints: Prints, chance: Chance) -> tuple[Tensor, Tensor, Tensor]:
    """Return colours of paper and of a wall, on which the ink shows, and where paper will do."""
    amounts = prints.pictures.sum((2, 3))
    ink = amounts[:, :3] / amounts[:, 3:].clamp(min=1e-3)
    level = ink @ constant(0.114, 0.587, 0.299)
    tint = chance.between(0, 1, 3) * chance.either(0.75, 0.06, 0.6)[:, None]
    paper = chance.between(0.8, 1)[:, None] * (1 - tint * constant(1, 0.6, 0.6))
    gap = chance.between(0.14, 0.6)
    is_lighter = (level + gap < 0.95) & (chance.happens(0.75) | (level < gap + 0.05))
    wall = torch.where(is_lighter, level + gap, level - gap).clamp(0.05, 0.95)[:, None]
    likeness = chance.either(0.35, chance.between(0.3, 0.9), 0.0)[:, None]  # in hue
    wall = wall + likeness * (ink - level[:, None]) + chance.about(0, 0.035, 3)
    shows = ~prints.is_bare | ((paper - ink).mean(1) > 0.2)
    return each(paper), each(wall.clamp(0, 1)), shows


def mount(
    scene: Tensor, prints: Prints, placing: Placing, shrink: int, walls: float = 1
) -> tuple[Tensor, Tensor]:
    """Put prints into scenes, with what carries them. Also return each card's half side, or 0.

    `shrink` is the whole factor by which prints are larger than they will appear.
    `walls` scales the size of a plain wall behind a cut-out.
    """
    chance, is_bare = Chance(len(scene)), prints.is_bare
    paper, wall, shows = _grounds(prints, chance)
    is_bold = resized(prints.pictures[:, 3:], 10).gt(0.97).sum((1, 2, 3)) >= 6
    on_paper = torch.where(is_bare, 0.85 - 0.63 * is_bold, 0.03 + 0.67 * placing.is_held)
    has_card = (chance.between(0, 1) < on_paper) & shows
    has_wall = is_bare & ~has_card & ~(is_bold & chance.happens(0.78))
    has_pole = ~is_bare & ~placing.is_held & chance.happens(0.7)

    extent = torch.stack([prints.aspect.clamp(max=1), (1 / prints.aspect).clamp(max=1)], 1)
    margin = 1.06 + chance.between(0, 1.15)[:, None] ** 2 * chance.between(0.6, 1.2, 2)
    reach = margin / extent ** chance.either(0.65, 1.0, chance.between(0, 1))[:, None]
    middle = (reach - 1) * chance.about(0, 0.2, 2).clamp(-0.7, 0.7)
    pole = constant(1, 0) * chance.between(0.06, 0.25)[:, None] + constant(0, 3)
    foot = constant(0, 3) * chance.either(0.6, 1.0, 0.0)[:, None]
    wide = walls * chance.between(2.5, 8, 2) / extent
    size = reach.where(has_card[:, None], wide.where(has_wall[:, None], pole))
    middle = middle.where(~has_pole[:, None], foot)
    metal = each(chance.between(0.1, 0.85))
    colour = paper.where(each(has_card), wall.where(each(has_wall), metal))
    cover = _box(placing, middle, size) * each(has_card | has_wall | has_pole)
    sheen = 1 + each(chance.about(0, 0.06)) * (scene[:, 1:2] - 0.5)

    # A sign is lit apart from its surroundings, which may be a bright sky or a dark hedge.
    contrast = chance.about(0, 0.55).clamp(-1.4, 0.9).exp()
    contrast = contrast.pow(torch.where(is_bare | placing.is_held, 0.45, 1.0))
    light = each(contrast.clamp(max=1))
    scene = (scene / each(contrast.clamp(min=1))).lerp(colour * light * sheen, cover)
    pictures = resized(prints.pictures, printing.SIDE // shrink)
    layer = sample(pictures, placing.points.permute(0, 2, 3, 1) * _SIGN_IN_PRINT, "zeros")
    scene = scene * (1 - layer[:, 3:]) + layer[:, :3] * light

    edge = torch.where(has_card[:, None], reach, 1.0)
    way = turn(chance.index(4) * (math.pi / 2) + chance.about(0, 0.3))[:, :, 0]
    tip = middle * has_card[:, None] + way / way.abs().amax(1, keepdim=True) * edge
    thumb = _rod(
        placing,
        tip * chance.between(0.85, 1.05)[:, None],
        way,
        chance.between(0.1, 0.3),
        prints.aspect,
    )
    thumb = (thumb * 5).clamp(0, 1) * each(placing.is_held & chance.happens(0.6 * walls**2))
    return scene.lerp(_skin(chance) * light, thumb), (reach * extent).amax(1) * has_card


def framed(scene: Tensor, other: Tensor, placing: Placing, share: float) -> Tensor:
    """Make some scenes a photo of the sign and a little around it, which lies on `other`."""
    chance = Chance(len(scene))
    outside = 1 - _box(placing, chance.about(0, 0.06, 2), chance.between(1.15, 1.5, 2))
    return scene.lerp(other.expand_as(scene), outside * each(chance.happens(share)))


def obstruct(
    scene: Tensor, stock: Stock, prints: Prints, placing: Placing
) -> tuple[Tensor, Tensor]:
    """Perhaps add a finger, a twig, a sticker, shade or a reflection; tell how much is hidden."""
    chance = Chance(len(scene))
    is_finger = chance.happens(0.5)
    radius = torch.where(is_finger, chance.between(0.12, 0.4), chance.between(0.02, 0.07))
    way = turn(chance.between(0, 2 * math.pi))[:, :, 0]
    tip = chance.between(-0.6, 0.6, 2) + way * (chance.between(0, 1) - 2.5 * ~is_finger)[:, None]
    depth = _rod(placing, tip, way, radius, prints.aspect)
    rod = (depth * each(radius * 25)).clamp(0, 1) * each(chance.happens(0.2))
    brightest = scene.amax((1, 2, 3), keepdim=True)
    dull = each(chance.between(0.7, 1, 3) * chance.between(0, 1)[:, None])
    colour = _skin(chance).where(each(is_finger), dull) * brightest
    scene = scene.lerp(colour * (0.8 + 0.25 * depth.clamp(0, 1)), rod)
    sticker = _box(placing, chance.between(-0.9, 0.9, 2), chance.between(0.03, 0.17, 2))
    scene = scene.lerp(
        dull.flip(0) * brightest, sticker * each(chance.happens(0.18) & ~prints.is_bare)
    )

    side = scene.shape[-1]
    pattern = surroundings(stock, len(scene), side // 4, (12, 70))[:, 1:2]
    pattern = resized(pattern, side)
    strength = chance.between(0.2, 0.8) * chance.happens(0.28)
    is_shade = chance.happens(0.7)
    scene = scene * (1 + each(strength * is_shade) * (pattern * 1.3 - 1))
    scene = scene + pattern * (each(strength * ~is_shade) * brightest * 0.55)
    middle = (placing.points.abs().amax(1, keepdim=True) < 0.7) * 1.0
    return scene, (rod * middle).sum((1, 2, 3)) / middle.sum((1, 2, 3)).clamp(min=1)
