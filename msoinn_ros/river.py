"""M-SOINN as a clusterer of river, which only this module needs."""

from collections.abc import Hashable
from typing import Any

from river.base import Clusterer

from msoinn_ros.clustering import UNKNOWN, MSoinn
from msoinn_ros.clustering.inputs import checked_pattern
from msoinn_ros.clustering.self_scaling import SelfScaling


class MSoinnClusterer(Clusterer):
    """Clusters of any shape and number, from a stream of dicts. Noise is -1.

    A missing feature is 0, and one that was never learnt is ignored by `predict_one`.

    Parameters
    ----------
    tau
        A node stands for inputs within tau * sqrt(features). None chooses it from the stream.
    algorithm
        "lifelong", or "paper" for the algorithm as printed.
    settings
        Further arguments of `MSoinn` or of `MSoinn.paper`.

    """

    def __init__(
        self, tau: float | None = None, algorithm: str = "lifelong", **settings: Any
    ) -> None:
        self.tau, self.algorithm, self.settings = tau, algorithm, settings
        self._learner = SelfScaling(tau, algorithm, settings)
        self._features: dict[Hashable, None] = {}  # in the order of the network's axes

    @property
    def network(self) -> MSoinn:
        """The `MSoinn` itself, with its nodes and edges."""
        return self._learner.network

    def learn_one(self, x: dict[Hashable, Any]) -> None:
        if not (x or self._features):
            return
        new = sorted(x.keys() - self._features.keys(), key=repr)
        pattern = checked_pattern([x.get(name, 0) for name in (*self._features, *new)], 0)
        if new:
            self._features |= dict.fromkeys(new)
            self._learner.widen(len(pattern))
        self._learner.learn(pattern[None])

    def predict_one(self, x: dict[Hashable, Any]) -> int:
        if not self._features:
            return UNKNOWN
        return self.network.predict_one([x.get(name, 0) for name in self._features])
