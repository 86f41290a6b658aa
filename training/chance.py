"""Random numbers for a batch of views."""

import math

import torch
from torch import Tensor


def constant(*values: float) -> Tensor:
    return torch.tensor(values, dtype=torch.float32)


def each(values: Tensor) -> Tensor:
    """Shape (n,) or (n, channels) so that it applies to every pixel of (n, channels, h, w)."""
    return values.reshape(len(values), -1, 1, 1)


class Chance:
    """Each method returns one value for each of `count` views, or one of the shape `more`."""

    def __init__(self, count: int) -> None:
        self.count = count

    def between(self, low: float, high: float, *more: int) -> Tensor:
        return torch.empty(self.count, *more).uniform_(low, high)

    def factor(self, low: float, high: float) -> Tensor:
        """Evenly spread on a logarithmic scale."""
        return self.between(math.log(low), math.log(high)).exp()

    def about(self, mean: float, deviation: float, *more: int) -> Tensor:
        return torch.empty(self.count, *more).normal_(mean, deviation)

    def happens(self, probability: float) -> Tensor:
        return torch.rand(self.count) < probability

    def either(self, probability: float, first: Tensor | float, second: Tensor | float) -> Tensor:
        """The first with that probability, or else the second."""
        return torch.where(self.happens(probability), first, second)

    def index(self, stop: int) -> Tensor:
        return torch.randint(stop, (self.count,))
