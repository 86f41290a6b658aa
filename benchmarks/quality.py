"""Clustering quality after one pass: `python -m benchmarks.quality [FOLDER]`.

It runs on six sets from scikit-learn, and then on the CSV files in FOLDER, which have a header
line and one point a line, its label last. Each set is scaled into the unit box. For each set and
order, every method gets the same number of random trials and keeps its best adjusted Rand index.
Those settings then run on fresh orderings, which shows how much of the best score was luck. Every
point is assigned: no method may abstain.

A second table has estimators with their defaults, on the sets as they come and shuffled. There,
all that a method calls noise counts as one cluster.
"""

import argparse
from collections.abc import Callable
from pathlib import Path

import numpy as np
from artlib.optimized.backends.cpp.FuzzyART import FuzzyART
from minigng import MiniGNG
from river.cluster import DBSTREAM
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist
from sklearn import datasets
from sklearn.cluster import HDBSCAN, Birch
from sklearn.metrics import adjusted_rand_score

from benchmarks.peers import as_dicts, complement_coded, print_versions, soinn_nodes
from benchmarks.tables import print_table
from msoinn_ros.clustering import MSoinn, warm_up
from msoinn_ros.sklearn import MSoinnClustering

RADII = (0.015, 0.25)  # the range of every method's distance setting, in the unit box
FRESH_ORDERINGS = 3
ORDERS = ("shuffled", "class by class")

Method = Callable[[np.ndarray, np.random.Generator], np.ndarray]
"""Draws its settings from the generator, learns the points in order, and returns their clusters."""


def lifelong(points: np.ndarray, draw: np.random.Generator) -> np.ndarray:
    return _msoinn_clusters(MSoinn(tau=_per_axis(points, draw)), points)


def paper(points: np.ndarray, draw: np.random.Generator) -> np.ndarray:
    network = MSoinn.paper(
        tau=_per_axis(points, draw) if draw.random() < 0.75 else None,
        phi=_per_axis(points, draw) / 2 if draw.random() < 0.75 else None,
        psi=_log_uniform(draw, 0.1, 1),
        cleanup_interval=round(_log_uniform(draw, 50, 500)),
        max_edge_age=round(_log_uniform(draw, 10, 200)),
    )
    return _msoinn_clusters(network, points)


def soinn(points: np.ndarray, draw: np.random.Generator) -> np.ndarray:
    """It returns no edges, so its nodes are linked here by a tuned distance."""
    settings = {
        "dead_age": round(_log_uniform(draw, 10, 200)),
        "lambda": round(_log_uniform(draw, 50, 500)),
        "noise": draw.uniform(0, 1),
    }
    nodes = soinn_nodes(points, **settings)
    return _linked_clusters(points, nodes, cdist(nodes, nodes) < _log_uniform(draw, *RADII))


def minigng(points: np.ndarray, draw: np.random.Generator) -> np.ndarray:
    units = round(_log_uniform(draw, 10, 200))
    np.random.seed(0)
    gas = MiniGNG(
        max_units=units,
        sigma=max(1, len(points) // (2 * units)),
        max_edge_age=round(_log_uniform(draw, 3, 50)),
        eps_b=_log_uniform(draw, 0.05, 0.4),
        shuffle=False,
    ).partial_fit(points)
    links = np.array([[other in unit.neighbors for other in gas.units] for unit in gas.units])
    return _linked_clusters(points, np.array([unit.prototype for unit in gas.units]), links)


def dbstream(points: np.ndarray, draw: np.random.Generator) -> np.ndarray:
    model = DBSTREAM(
        clustering_threshold=_log_uniform(draw, *RADII),
        fading_factor=_log_uniform(draw, 1e-5, 1e-3),
        cleanup_interval=round(_log_uniform(draw, 50, 1000)),
        intersection_factor=_log_uniform(draw, 0.02, 0.5),
        minimum_weight=draw.uniform(0, 3),
    )
    rows = as_dicts(points)
    for row in rows:
        model.learn_one(row)
    return np.array([model.predict_one(row) for row in rows])


def fuzzy_art(points: np.ndarray, draw: np.random.Generator) -> np.ndarray:
    model = FuzzyART(
        rho=draw.uniform(0.4, 0.95),
        alpha=_log_uniform(draw, 1e-4, 0.1),
        beta=min(1.0, draw.uniform(0.3, 1.5)),
    )
    rows = complement_coded(points)
    return model.fit(rows).predict(rows)


METHODS: dict[str, Method] = {
    "MSoinn": lifelong,
    "MSoinn.paper": paper,
    "soinn": soinn,
    "minigng": minigng,
    "DBSTREAM": dbstream,
    "FuzzyART": fuzzy_art,
}
ESTIMATORS = {
    "MSoinnClustering": MSoinnClustering(),
    "MSoinnClustering, paper": MSoinnClustering(algorithm="paper"),
    "HDBSCAN": HDBSCAN(copy=True),
    "Birch": Birch(),
}


def tuned_scores(method: Method, table: np.ndarray, order: str, trials: int) -> tuple[float, float]:
    """The best score of the trials, and the mean score of those settings on fresh orderings."""

    def score(trial: int, ordering: int) -> float:
        points, labels = _stream(table, order, ordering)
        return adjusted_rand_score(labels, method(points, np.random.default_rng(trial)))

    best, trial = max((score(trial, 0), trial) for trial in range(trials))
    return best, float(np.mean([score(trial, 1 + fresh) for fresh in range(FRESH_ORDERINGS)]))


def scikit_learn_sets() -> dict[str, np.ndarray]:
    round_blobs, labels = datasets.make_blobs(1500, random_state=170)
    wine, vintners = datasets.load_wine(return_X_y=True)
    sets = {
        "iris": datasets.load_iris(return_X_y=True),
        "wine": ((wine - wine.mean(axis=0)) / wine.std(axis=0), vintners),
        "circles": datasets.make_circles(1500, factor=0.5, noise=0.05, random_state=0),
        "stretched": (round_blobs @ [[0.6, -0.6], [-0.4, 0.8]], labels),
        "uneven": datasets.make_blobs(1500, cluster_std=[1.0, 2.5, 0.5], random_state=170),
        "5 dimensions": datasets.make_blobs(1500, 5, centers=8, random_state=0),
    }
    return {name: np.column_stack(columns) for name, columns in sets.items()}


def compare(tables: dict[str, np.ndarray], methods: list[str], trials: int) -> None:
    def row(name: str, order: str) -> list[str]:
        scores = np.array([tuned_scores(METHODS[name], t, order, trials) for t in tables.values()])
        means = (f"{mean:.3f}" for mean in scores.mean(axis=0))
        return [order, name, *means, *(f"{best:.2f}" for best in scores[:, 0])]

    print_table(
        ["Order", "Method", "Mean", "Mean, fresh orderings", *tables],
        (row(name, order) for order in ORDERS for name in methods),
    )


def compare_defaults(tables: dict[str, np.ndarray]) -> None:
    def row(name: str, order: str) -> list[str]:
        scores = []
        for table in tables.values():
            seeds = range(FRESH_ORDERINGS) if order == "shuffled" else ()
            streams = [np.random.default_rng(seed).permutation(table) for seed in seeds] or [table]
            found = [ESTIMATORS[name].fit_predict(stream[:, :-1]) for stream in streams]
            scores.append(np.mean([*map(adjusted_rand_score, (s[:, -1] for s in streams), found)]))
        return [order, name, f"{np.mean(scores):.3f}", *(f"{score:.2f}" for score in scores)]

    print_table(
        ["Order", "Defaults of", "Mean", *tables],
        (row(name, order) for order in ("as given", "shuffled") for name in ESTIMATORS),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--trials", type=int, default=20)
    parser.add_argument("--methods", nargs="+", choices=METHODS, default=list(METHODS))
    arguments = parser.parse_args()
    groups = [scikit_learn_sets()]
    if arguments.folder:
        paths = sorted(arguments.folder.glob("*.csv"))
        if not paths:
            parser.error(f"{arguments.folder} holds no CSV files")
        groups.append({path.stem: np.loadtxt(path, delimiter=",", skiprows=1) for path in paths})
    print_versions()
    warm_up()
    for tables in groups:
        compare(tables, arguments.methods, arguments.trials)
        compare_defaults(tables)


def _stream(table: np.ndarray, order: str, seed: int) -> tuple[np.ndarray, np.ndarray]:
    table = np.random.default_rng(seed).permutation(table)
    if order == "class by class":
        table = table[np.argsort(table[:, -1], kind="stable")]
    points = table[:, :-1] - table[:, :-1].min(axis=0)
    return points / points.max(), table[:, -1]


def _log_uniform(draw: np.random.Generator, low: float, high: float) -> float:
    return low * (high / low) ** draw.random()


def _per_axis(points: np.ndarray, draw: np.random.Generator) -> float:
    return _log_uniform(draw, *RADII) / np.sqrt(points.shape[1])


def _msoinn_clusters(network: MSoinn, points: np.ndarray) -> np.ndarray:
    network.partial_fit(points)
    return _nearest_labels(points, network.patterns, network.node_clusters)


def _linked_clusters(points: np.ndarray, nodes: np.ndarray, links: np.ndarray) -> np.ndarray:
    return _nearest_labels(points, nodes, connected_components(links, directed=False)[1])


def _nearest_labels(points: np.ndarray, nodes: np.ndarray, labels: np.ndarray) -> np.ndarray:
    return labels[cdist(points, nodes).argmin(axis=1)] if len(nodes) else np.zeros(len(points))


if __name__ == "__main__":
    main()
