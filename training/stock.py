"""All that is drawn ahead of training, on every core: prints, impostors and surroundings."""

import math
import mmap
import multiprocessing
import os
from collections.abc import Callable
from functools import partial
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from training import clutter, fonts, prints
from training.chance import Chance
from training.designs import BARE, family
from training.impostors import impostor
from training.kinship import TRAITS, traits

TWINS, MAKERS = 8, 3  # signs in a family, and prints of each
_PRINT = (prints.SIDE, prints.SIDE, 4)
_Shelf = tuple[tuple[int, ...], type]  # the shape and type of one item's array


class Prints(NamedTuple):
    pictures: Tensor  # (n, 4, side, side): BGR up to 1, multiplied by the alpha
    aspect: Tensor  # (n,) width over height
    plainness: Tensor
    is_bare: Tensor

    @classmethod
    def of(cls, pictures: Tensor, facts: Tensor) -> "Prints":
        channels_first = pictures.permute(0, 3, 1, 2).contiguous()
        return cls(channels_first / 255, facts[:, 0], facts[:, 1], facts[:, 2] > 0)


def _family(rng: Random) -> list[np.ndarray]:
    designs = family(rng, TWINS)
    made = [(d, *prints.print_sign(d, rng)) for d in designs for _ in range(MAKERS)]
    facts = [(aspect, design.plainness, design.plate == BARE) for design, _, aspect in made]
    return [np.array(x) for x in ([p for _, p, _ in made], facts, [traits(d) for d in designs])]


def _draw(draw: Callable[[Random], list], name: str, count: int, *shelves: _Shelf) -> list[Tensor]:
    """Return the arrays of `count` items, each from a seed of its own, joined shelf by shelf."""
    arrays: list[np.ndarray] = [
        np.ndarray((count, *shape), kind, mmap.mmap(-1, count * np.zeros(shape, kind).nbytes))
        for shape, kind in shelves
    ]

    def fill(indices: range) -> None:
        for index in indices:
            for array, item in zip(arrays, draw(Random(f"{name} {index}")), strict=True):
                array[index] = item

    cores = len(os.sched_getaffinity(0))
    worker = partial(multiprocessing.get_context("fork").Process, target=fill, daemon=True)
    workers = [worker(args=[range(first, count, cores)]) for first in range(cores)]
    for process in workers:
        process.start()
    for process in workers:
        process.join()
        if process.exitcode:
            raise SystemExit(f"Drawing failed at: {name}")
    return [torch.from_numpy(array).flatten(0, 1) for array in arrays]


class Stock:
    """`families` sets the size: each takes 0.6 MB, and its share of the surroundings 0.2 MB."""

    def __init__(self, seed: int, families: int) -> None:
        fonts.pictograms(), fonts.emoji(), impostor(Random(0)), clutter.scene(Random(0))  # cached
        count, tiles = TWINS * MAKERS, min(math.isqrt(families // 2) + 2, 48)
        shelves = (
            ((count, *_PRINT), np.uint8),
            ((count, 3), np.float32),
            ((TWINS, TRAITS), np.float32),
        )
        drawn = _draw(_family, f"signs {seed}", families, *shelves)
        drawn += _draw(
            lambda r: [impostor(r)], f"impostors {seed}", families, ((1, *_PRINT), np.uint8)
        )
        tile = (1, clutter.SIDE, clutter.SIDE, 3), np.uint8
        drawn += _draw(lambda r: [clutter.scene(r)], f"scenes {seed}", tiles**2, tile)
        self._pictures, self._facts, self.traits, self._impostors, scenes = drawn
        self.families, side = families, tiles * clutter.SIDE
        rows = scenes.unflatten(0, (tiles, tiles)).permute(4, 0, 2, 1, 3)
        self.surroundings = rows.reshape(1, 3, side, side).contiguous() / 255  # one great mosaic

    def prints(self, signs: Tensor) -> Prints:
        """Return any maker's print of each sign. A family's signs are numbered in a row."""
        chosen = signs * MAKERS + torch.randint_like(signs, MAKERS)
        return Prints.of(self._pictures[chosen], self._facts[chosen])

    def any_prints(self, count: int, impostors: float) -> tuple[Prints, Tensor]:
        """Return prints, of which about the share `impostors` are no signs; and which are signs."""
        chance = Chance(count)
        chosen, is_sign = chance.index(len(self._pictures)), chance.happens(1 - impostors)
        others = self._impostors[chance.index(len(self._impostors))]
        pictures = torch.where(is_sign[:, None, None, None], self._pictures[chosen], others)
        facts = self._facts[chosen]
        facts[:, 2] *= is_sign
        return Prints.of(pictures, facts), is_sign
