"""A network that chooses its own tau, as the estimators of scikit-learn and river need it."""

import inspect
import math
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from msoinn_ros.clustering.inputs import checked_rows
from msoinn_ros.clustering.network import MSoinn
from msoinn_ros.clustering.scales import SAMPLE, choose_tau
from msoinn_ros.errors import MsoinnError

_BUILDERS: dict[str, Any] = {"lifelong": MSoinn, "paper": MSoinn.paper}


def _joining(tau: float, **settings: Any) -> MSoinn:
    """The printed algorithm with an absolute join, as the relative one swallows long shapes."""
    return MSoinn.paper(tau, tau / 2, **settings)


class SelfScaling:
    """Without a `tau`, it keeps its first rows, and starts afresh each time that they have doubled.

    Once tau has been chosen from `SAMPLE` rows or more, it stays. `settings` are further arguments
    of `MSoinn` or of `MSoinn.paper`.
    """

    def __init__(self, tau: float | None, algorithm: str, settings: Mapping[str, Any]) -> None:
        if algorithm not in tuple(_BUILDERS):
            raise MsoinnError(f"algorithm must be lifelong or paper, not {algorithm!r}")
        known = inspect.signature(_BUILDERS[algorithm]).parameters.keys() - {"tau"}
        if unknown := sorted(settings.keys() - known):
            raise MsoinnError(f"The {algorithm} algorithm has no setting {unknown[0]}")
        is_open = algorithm == "paper" and tau is None and not settings.keys() & {"phi", "psi"}
        builder: Callable[..., MSoinn] = _joining if is_open else _BUILDERS[algorithm]
        self._build = partial(builder, **settings)
        self.tau = 1.0 if tau is None else tau
        self.network: MSoinn = self._build(self.tau)
        self._kept: list[np.ndarray] | None = [] if tau is None else None
        self._count = self._next_choice = 0

    def learn(self, X: ArrayLike) -> None:
        """Learn the (n, dim) rows in order. If one is invalid, none is learnt."""
        if self._kept is None:
            self.network.partial_fit(X)
            return
        rows = checked_rows(X, self._kept[0].shape[1] if self._kept else 0)
        self._kept.append(rows.copy())
        self._count += len(rows)
        if self._count >= self._next_choice:
            rows = np.vstack(self._kept)
            self.tau = choose_tau(rows, self._build)
            self.network, self._next_choice = self._build(self.tau), min(2 * len(rows), SAMPLE)
            self._kept = [rows] if len(rows) < SAMPLE else None
        self.network.partial_fit(rows)

    def widen(self, dim: int) -> None:
        """Append axes, on which all that was learnt is 0. Distances keep their meaning."""
        state = self.network.state()
        if before := state["patterns"].shape[1]:
            padding, factor = [(0, 0), (0, dim - before)], math.sqrt(before / dim)
            state |= {name: state[name] * factor for name in state.keys() & {"tau", "phi"}}
            state["patterns"] = np.pad(state["patterns"], padding)
            self.network, self.tau = MSoinn.from_state(state), self.tau * factor
            self._kept = self._kept and [np.pad(rows, padding) for rows in self._kept]
