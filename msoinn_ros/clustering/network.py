"""The public face of M-SOINN."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from msoinn_ros.clustering import kernels
from msoinn_ros.clustering import state as stored
from msoinn_ros.clustering.clusters import label_taught, untaught_part
from msoinn_ros.clustering.graph import (
    UNTAUGHT,
    Graph,
    empty_graph,
    rebuilt,
    united,
)
from msoinn_ros.clustering.inputs import checked_pattern, checked_rows
from msoinn_ros.clustering.lessons import begin_lesson, end_lesson, set_aside
from msoinn_ros.clustering.queries import UNKNOWN, rank_clusters
from msoinn_ros.clustering.settings import checked_number, checked_positive, make_settings
from msoinn_ros.clustering.traces import tie_winners
from msoinn_ros.errors import MsoinnError

_FLOAT64 = np.dtype(np.float64)
_UNREAD_WINNER = np.empty(1, np.int64)


class MSoinn:
    """An incremental clusterer that can run for months, and that can be taught.

    Nodes stand for the inputs near them, and edges tie nodes into clusters. A cluster's id is
    the id of its oldest node. The first input fixes the dimension. Use a network from one
    thread at a time.

    Args:
        tau: The similarity threshold per axis: a node stands for inputs within tau * sqrt(dim).
        cleanup_interval: Inputs between clean-ups (the paper's lambda).
        max_edge_age: An unused edge goes once its nodes have made this many new ones.
        valley: Clusters part where the density falls below this fraction of the lower peak.
        min_signals: A node that has won this many inputs is never taken for noise.
        patience: Inputs without a win after which noise is removed.
        max_nodes: The most untaught nodes that a clean-up leaves. Taught nodes have no limit.
    """

    def __init__(
        self,
        tau: float,
        *,
        cleanup_interval: int = 100,
        max_edge_age: int = 50,
        valley: float = 0.25,
        min_signals: int = 5,
        patience: int = 500,
        max_nodes: int = 20_000,
    ) -> None:
        settings = make_settings(
            lifelong=True,
            tau=tau,
            cleanup_interval=cleanup_interval,
            max_edge_age=max_edge_age,
            valley=valley,
            min_signals=min_signals,
            patience=patience,
            max_nodes=max_nodes,
        )
        self._graph = empty_graph(settings)

    @classmethod
    def paper(
        cls,
        tau: float | None = None,
        phi: float | None = None,
        psi: float = 1.0,
        cleanup_interval: int = 100,
        max_edge_age: int = 50,
        c1: float = 0.1,
        c2: float = 0.01,
        connect_new_nodes: bool = True,
        remove_longest_edge: bool = True,
        remove_sparsest_node: bool = True,
        insert_nodes: bool = True,
        prune: bool = True,
        join_clusters: bool = True,
    ) -> "MSoinn":
        """The algorithm as printed.

        `tau=None` selects the dynamic threshold, and `phi=None` the relative join with `psi`.
        `cleanup_interval` is lambda and `max_edge_age` is age_dead. The switches are, in order,
        steps 6c, 8b, 8c, 8d, 8e and 8f.
        """
        settings = make_settings(
            lifelong=False,
            tau=0 if tau is None else checked_positive("tau", tau),
            phi=0 if phi is None else checked_positive("phi", phi),
            psi=psi,
            cleanup_interval=cleanup_interval,
            max_edge_age=max_edge_age,
            c1=c1,
            c2=c2,
            connect_new_nodes=connect_new_nodes,
            remove_longest_edge=remove_longest_edge,
            remove_sparsest_node=remove_sparsest_node,
            insert_nodes=insert_nodes,
            prune=prune,
            join_clusters=join_clusters,
        )
        return cls._around(empty_graph(settings))

    @classmethod
    def from_state(cls, state: Mapping[str, np.ndarray]) -> "MSoinn":
        """The network whose `state()` this was. A damaged state raises MsoinnError."""
        return cls._around(stored.from_state(state))

    @classmethod
    def _around(cls, graph: Graph) -> "MSoinn":
        network = cls.__new__(cls)
        network._graph = graph
        return network

    def state(self) -> dict[str, np.ndarray]:
        """All settings and all that was learnt, as arrays for `np.savez`."""
        return stored.to_state(self._graph)

    def __reduce__(self) -> tuple[Callable[..., "MSoinn"], tuple[dict[str, np.ndarray]]]:
        """Pickle the state. Kernels write to the graph, and joblib may load arrays read-only."""
        return self.from_state, (self.state(),)

    def copy(self) -> "MSoinn":
        return self._around(Graph(*(array.copy() for array in self._graph)))

    def learn_one(self, x: ArrayLike) -> None:
        """Learn one (dim,) pattern."""
        graph = self._graph
        ready = (
            type(x) is np.ndarray
            and x.dtype is _FLOAT64
            and x.strides == (8,)
            and len(x) == graph.patterns.shape[1] > 0
        )
        if not (ready and kernels.fastest().learn_rows(graph, x, _UNREAD_WINNER)):
            self._learn(checked_pattern(x, self._dim)[np.newaxis], kernels.fastest)

    def partial_fit(self, X: ArrayLike) -> "MSoinn":
        """Learn the (n, dim) rows in order. If one is invalid, none is learnt."""
        self.winners(X)
        return self

    def winners(self, X: ArrayLike) -> np.ndarray:
        """Learn like `partial_fit`, and return per row the id of the node that won or was made."""
        return self._learn(checked_rows(X, self._dim), kernels.fastest)

    def teach(self, X: ArrayLike, clusters: Sequence[int] = ()) -> np.ndarray:
        """Learn the rows as views of one thing, and protect the nodes that stand for it.

        The thing is the taught `clusters`, which become one, or a new cluster if there are none.
        Returns per row the id of its taught node, or -1 for a stray row.
        """
        if not self._graph.settings["lifelong"][0]:
            raise MsoinnError("The paper's algorithm has no lessons: use MSoinn(tau=...)")
        rows = checked_rows(X, self._dim)
        if len(rows) == 0:
            raise MsoinnError("A lesson needs at least one pattern")
        for cluster in clusters:
            if not self.taught[self._members(cluster)].all():
                raise MsoinnError(f"Cluster {cluster} was never taught")
        self._fix_dimension(rows)
        open_part, rest = set_aside(self._graph, clusters)
        members, pupil = begin_lesson(open_part), self._around(open_part)
        winners = pupil._learn(rows, kernels.at_hand)
        winners = end_lesson(pupil._graph, members, rows, winners)
        self._graph = united(pupil._graph, rest)
        return winners

    def trace(self, X: ArrayLike, min_wins: int = 1) -> np.ndarray:
        """Learn the rows as one thing that changes, and tie each row's node to the one before.

        A new node that wins under `min_wins` rows is dropped, unless all would be. Returns per row
        the id of its node, or -1 if that is gone.
        """
        rows, first_new = checked_rows(X, self._dim), self.next_id
        checked_number("min_wins", min_wins, whole=True)
        winners = self._learn(rows, kernels.at_hand)
        self._graph, winners = tie_winners(self._graph, rows, winners, first_new, min_wins)
        return winners

    def predict_one(self, x: ArrayLike) -> int:
        """The cluster of the nearest node; -1 if that is noise, or `x` is beyond its threshold."""
        return int(self._predict(checked_pattern(x, self._dim)[np.newaxis])[0])

    def predict(self, X: ArrayLike) -> np.ndarray:
        """`predict_one` for each of the (n, dim) rows."""
        return self._predict(checked_rows(X, self._dim))

    def nearest_clusters(
        self, x: ArrayLike, count: int, taught_only: bool = False
    ) -> list[tuple[int, float]]:
        """Up to `count` clusters, nearest first, each with the distance to its nearest node."""
        pattern = checked_pattern(x, self._dim)
        count = min(int(checked_number("count", count, whole=True)), len(self))
        if count == 0:
            return []
        if not taught_only:
            self._label()
        return rank_clusters(self._graph, pattern, count, taught_only)

    def place(self, cluster: int, pattern: ArrayLike) -> None:
        """Put every node of a cluster at `pattern`."""
        self._graph.used_patterns()[self._members(cluster)] = checked_pattern(pattern, self._dim)
        self._graph.counters["indexed"] = False

    def remove(self, cluster: int) -> None:
        """Drop a cluster with all its nodes."""
        self._graph = rebuilt(self._graph, keep=~self._members(cluster))

    def skip_ids(self, next_id: int) -> None:
        """Give no new node an id below `next_id`."""
        checked_number("next_id", next_id, whole=True)
        self._graph.counters["next_id"] = max(self.next_id, next_id)

    def __len__(self) -> int:
        return int(self._graph.counters[0]["nodes"])

    @property
    def next_id(self) -> int:
        """The id that the next new node will get."""
        return int(self._graph.counters["next_id"][0])

    @property
    def patterns(self) -> np.ndarray:
        """(n, dim) node positions, oldest first. Like the arrays below, a read-only snapshot."""
        return _snapshot(self._graph.used_patterns())

    @property
    def node_ids(self) -> np.ndarray:
        """(n,) rising ids, which are never reused."""
        return _snapshot(self._graph.used_nodes()["id"])

    @property
    def node_clusters(self) -> np.ndarray:
        """(n,) cluster ids."""
        self._label()
        return _snapshot(self._graph.used_nodes()["cluster"])

    @property
    def signals(self) -> np.ndarray:
        """(n,) how many inputs each node has won."""
        return _snapshot(self._graph.used_nodes()["signals"])

    @property
    def taught(self) -> np.ndarray:
        """(n,) whether a lesson has protected each node."""
        return _snapshot(self._graph.used_nodes()["owner"] != UNTAUGHT)

    @property
    def edges(self) -> np.ndarray:
        """(m, 2) node ids, the older first, sorted."""
        return _snapshot(stored.sorted_edges(self._graph)[1])

    @property
    def _dim(self) -> int:
        return self._graph.patterns.shape[1]

    def _members(self, cluster: int) -> np.ndarray:
        members = self.node_clusters == cluster
        if not members.any():
            raise MsoinnError(f"There is no cluster {cluster}")
        return members

    def _label(self) -> None:
        if not self._graph.counters[0]["labelled"]:
            label_taught(self._graph)
            kernels.at_hand().label_by_density(self._graph, *untaught_part(self._graph))

    def _fix_dimension(self, rows: np.ndarray) -> None:
        if self._dim == 0:
            self._graph = rebuilt(self._graph._replace(patterns=np.empty((0, rows.shape[1]))))

    def _learn(self, rows: np.ndarray, choose: Callable[[], kernels.Kernels]) -> np.ndarray:
        self._fix_dimension(rows)
        winners, done = np.empty(len(rows), np.int64), 0
        while done < len(rows):
            chosen = choose()
            part = slice(done, min(done + chosen.most_rows, len(rows)))
            done += chosen.learn_rows(self._graph, rows[part].ravel(), winners[part])
            if done < part.stop:
                self._graph = rebuilt(self._graph)
        return winners

    def _predict(self, rows: np.ndarray) -> np.ndarray:
        clusters, done = np.full(len(rows), UNKNOWN, np.int64), 0
        while done < len(rows) and len(self):
            chosen = kernels.fastest()
            self._label()
            part = slice(done, done + chosen.most_rows)
            chosen.predict_rows(self._graph, rows[part].ravel(), clusters[part])
            done = part.stop
        return clusters


def _snapshot(array: np.ndarray) -> np.ndarray:
    array = array.copy()
    array.flags.writeable = False
    return array
