"""M-SOINN as an estimator of scikit-learn, which only this module needs."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from msoinn_ros.clustering import UNKNOWN, MSoinn
from msoinn_ros.clustering.self_scaling import SelfScaling


class MSoinnClustering(ClusterMixin, BaseEstimator):
    """Clusters of any shape and number, in one pass over the rows. Noise is -1.

    Args:
        tau: A node stands for rows within tau * sqrt(n_features). None chooses it from the data.
        algorithm: "lifelong", or "paper" for the algorithm as printed.
        others: As for `MSoinn` and `MSoinn.paper`. None is that algorithm's default.

    Attributes:
        labels_: (n,) the clusters of the last rows that were fitted. `fit` numbers them from 0.
            `partial_fit` keeps those numbers, and gives each new cluster the next one.
        tau_: The tau in use.
        network_: The `MSoinn` itself, with its nodes and edges.
    """

    def __init__(
        self,
        tau: float | None = None,
        *,
        algorithm: str = "lifelong",
        cleanup_interval: int | None = None,
        max_edge_age: int | None = None,
        valley: float | None = None,
        min_signals: int | None = None,
        patience: int | None = None,
        max_nodes: int | None = None,
        phi: float | None = None,
        psi: float | None = None,
        c1: float | None = None,
        c2: float | None = None,
    ) -> None:
        self.tau, self.algorithm = tau, algorithm
        self.cleanup_interval, self.max_edge_age = cleanup_interval, max_edge_age
        self.valley, self.min_signals = valley, min_signals
        self.patience, self.max_nodes = patience, max_nodes
        self.phi, self.psi, self.c1, self.c2 = phi, psi, c1, c2

    def fit(self, X: ArrayLike, y: Any = None) -> "MSoinnClustering":
        """Forget everything, and learn the (n, n_features) rows in order."""
        return self._fit(X, is_first=True)

    def partial_fit(self, X: ArrayLike, y: Any = None) -> "MSoinnClustering":
        """Learn more rows."""
        return self._fit(X, is_first=not hasattr(self, "labels_"))

    def predict(self, X: ArrayLike) -> np.ndarray:
        """Return (n,) clusters, with -1 for a row that is near none."""
        check_is_fitted(self, "labels_")
        return self._numbered(self.network_.predict(validate_data(self, X, reset=False)))

    def _fit(self, X: ArrayLike, is_first: bool) -> "MSoinnClustering":
        rows = validate_data(self, X, reset=is_first)
        if is_first:
            given = {name: value for name, value in self.get_params().items() if value is not None}
            self._learner = SelfScaling(given.pop("tau", None), given.pop("algorithm", ""), given)
            self._numbers = {UNKNOWN: UNKNOWN}
        self._learner.learn(rows)
        self.tau_: float = self._learner.tau
        self.network_: MSoinn = self._learner.network
        clusters = self.network_.predict(rows)
        # Those that hold no row come last, so that `labels_` leaves out no number.
        for cluster in np.r_[np.unique(clusters), np.unique(self.network_.node_clusters)].tolist():
            self._numbers.setdefault(cluster, len(self._numbers) - 1)
        self.labels_ = self._numbered(clusters)
        return self

    def _numbered(self, clusters: np.ndarray) -> np.ndarray:
        found, places = np.unique(clusters, return_inverse=True)
        return np.array([self._numbers[cluster] for cluster in found.tolist()], np.int64)[places]
