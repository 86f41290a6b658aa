"""Learning speed against the peers and the plain transcription: `python -m benchmarks.learning`.

Times are CPU time. MSoinn learns each stream from empty, clean-ups included. Growing the slower
peers to size would take hours, so they start from MSoinn's final nodes and are timed on a short
stretch of the same stream. soinn cannot be started so: it learns, without its clean-ups, the
start of the stream up to where it has about as many nodes, and so has fewer on average. A run
of 3 s ends that search early, in its favour.
"""

import functools
import itertools
import multiprocessing
import runpy
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from artlib.optimized.backends.cpp.FuzzyART import FuzzyART
from minigng._growing_neural_gas import Edge, MiniGNG, Unit
from river.cluster.dbstream import DBSTREAM, DBSTREAMMicroCluster

from benchmarks.peers import as_dicts, complement_coded, print_versions, soinn_nodes
from benchmarks.streams import cpu_time, diffuse_stream, sized_stream
from benchmarks.tables import print_table
from msoinn_ros.clustering import MSoinn, warm_up

SIZES = [*itertools.product((7, 64, 1024, 4800), (100, 1000)), (7, 10_000), (64, 10_000)]
DIFFUSE_SIZES = [(64, 100), (64, 1000), (1024, 100), (4800, 100)]
PEER_SECONDS, ROUNDS = 0.15, 3
TRANSCRIPTION = Path(__file__).parent.parent / "test" / "clustering" / "transcription.py"

Times = tuple[float, float]
"""Seconds an input: in a batch, and one at a time."""


def msoinn_times(rows: np.ndarray, tau: float) -> Times:
    singles = list(rows)

    def one_at_a_time() -> None:
        learn_one = MSoinn(tau).learn_one
        for row in singles:
            learn_one(row)

    batch = cpu_time(lambda: MSoinn(tau).partial_fit(rows))
    return batch / len(rows), cpu_time(one_at_a_time) / len(rows)


def soinn_times(rows: np.ndarray, nodes: np.ndarray) -> Times:
    settings, count = {"lambda": len(rows) + 1}, len(nodes)
    while True:
        start = time.process_time()
        grown = len(soinn_nodes(rows[:count], **settings))
        seconds = time.process_time() - start
        if grown >= 0.8 * len(nodes) or count >= len(rows) or seconds > 20 * PEER_SECONDS:
            return seconds / min(count, len(rows)), np.inf
        count = round(count * len(nodes) / grown)


def minigng_times(rows: np.ndarray, nodes: np.ndarray) -> Times:
    gas = MiniGNG(max_units=len(nodes), shuffle=False)
    gas.units = [Unit(node) for node in nodes]
    for one, other in zip(gas.units[::2], gas.units[1::2], strict=False):  # the fewest edges
        one.neighbors.add(other)
        other.neighbors.add(one)
        gas.edges.append(Edge(one, other))
    gas._rebuild_protos()
    return _partial_fit_times(gas, rows)


def fuzzy_art_times(rows: np.ndarray, nodes: np.ndarray) -> Times:
    model = FuzzyART(rho=0.0, alpha=1e-3, beta=0.01)  # the first candidate always resonates
    model.fit(complement_coded(rows[:1]))
    model.W = list(complement_coded(nodes))
    return _partial_fit_times(model, complement_coded(rows[:2048]))


def dbstream_times(rows: np.ndarray, nodes: np.ndarray, tau: float) -> Times:
    model = DBSTREAM(tau * np.sqrt(rows.shape[1]), fading_factor=1e-6, cleanup_interval=100)
    for index, centre in enumerate(as_dicts(nodes)):
        model.micro_clusters[index] = DBSTREAMMicroCluster(centre, last_update=0, weight=10)
    seconds = _one_at_a_time(model.learn_one, as_dicts(rows[:256]))
    return seconds, seconds


def peer_row(rows: np.ndarray, tau: float) -> list[str]:
    nodes = MSoinn(tau).partial_fit(rows).patterns
    # The closest two take turns, and each keeps its best, since a shared machine's speed drifts.
    rounds = [(msoinn_times(rows, tau), soinn_times(rows, nodes)) for _ in range(ROUNDS)]
    ours, closest = np.min(rounds, axis=0)
    peers = np.array(
        [
            closest,
            minigng_times(rows, nodes),
            dbstream_times(rows, nodes, tau),
            fuzzy_art_times(rows, nodes),
        ]
    )
    cells = [" / ".join(map(_microseconds, times)) for times in (ours, *peers)]
    ratios = " / ".join(f"{ratio:.1f}x" for ratio in peers.min(axis=0) / ours)
    return [f"{rows.shape[1]:,}", f"{len(nodes):,}", *cells, ratios]


def transcription_row(dim: int, tau: float | None, phi: float | None) -> list[object]:
    rows, sized_tau = sized_stream(dim, 100)
    settings: dict[str, Any] = {"tau": tau and tau * sized_tau, "phi": phi and phi * sized_tau}
    rows, network = rows[:1500], MSoinn.paper(**settings)
    plain = runpy.run_path(str(TRANSCRIPTION))["Transcription"](**settings)
    theirs = cpu_time(lambda: [plain.learn(row) for row in rows])
    ours = cpu_time(lambda: network.copy().partial_fit(rows), repeats=3)
    return [
        dim,
        f"{'fixed' if tau else 'dynamic'}, {'absolute' if phi else 'relative'}",
        len(network.partial_fit(rows)),
        *(_microseconds(seconds / len(rows)) for seconds in (ours, theirs)),
        f"{theirs / ours:.0f}x",
        "yes" if plain.matches(network) else "NO",
    ]


def longest_step() -> str:
    rows, tau = sized_stream(64, 10_000)
    network, longest = MSoinn(tau), 0.0
    for row in rows:
        start = time.thread_time()
        network.learn_one(row)
        longest = max(longest, time.thread_time() - start)
    return _milliseconds(longest)


def without_numba(stream: Callable[[int, int], tuple[np.ndarray, float]]) -> str:
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(_interpreted_step, stream(64, 1000))


def lesson_times() -> list[list[str]]:
    """With 1,000 taught things of five nodes each, on the unit sphere of 128 dimensions."""
    rng, network = np.random.default_rng(0), MSoinn(tau=0.02)
    for thing in rng.normal(0, 128**-0.5, (1000, 128)):
        views = np.repeat(rng.normal(thing, 0.03, (5, 128)), 6, axis=0)
        network.teach(views)

    def lesson() -> None:
        changed = network.copy()
        changed.teach(views)
        changed.state()

    query = cpu_time(lambda: network.nearest_clusters(views[0], 8, taught_only=True), repeats=50)
    size = f"{len(network):,} nodes of 128 dimensions"
    return [
        [f"`nearest_clusters`, 8 of them, {size}", _milliseconds(query)],
        [f"`copy`, `teach` and `state`, {size}", _milliseconds(cpu_time(lesson, repeats=5))],
    ]


def main() -> None:
    warm_up()
    print_versions()
    names = ["MSoinn", "soinn", "minigng", "DBSTREAM", "FuzzyART"]
    for title, stream, sizes in (
        ("Classes with three degrees of freedom", sized_stream, SIZES),
        ("Diffuse blobs, the worst case", diffuse_stream, DIFFUSE_SIZES),
    ):
        print(f"{title}. Microseconds an input, in a batch / one at a time:\n")
        print_table(
            ["Dimensions", "Nodes", *names, "Against the fastest"],
            (peer_row(*stream(*size)) for size in sizes),
        )
    print_table(
        [
            "Dimensions",
            "Threshold, join",
            "Nodes",
            "MSoinn.paper",
            "Transcription",
            "Ratio",
            "Same",
        ],
        itertools.starmap(
            transcription_row, itertools.product((7, 64, 1024), (1, None), (0.5, None))
        ),
    )
    print_table(
        ["What", "Time"],
        [
            ["Longest step on the way to 10,000 nodes of 64 dimensions", longest_step()],
            ["An input without numba, 1,000 nodes of 64 dimensions", without_numba(sized_stream)],
            ["The same, on diffuse blobs", without_numba(diffuse_stream)],
            *lesson_times(),
        ],
    )


def _partial_fit_times(model: Any, rows: np.ndarray) -> Times:
    single = _one_at_a_time(model.partial_fit, rows[:2048, np.newaxis])
    count = 16
    while (seconds := cpu_time(functools.partial(model.partial_fit, rows[:count]))) < PEER_SECONDS:
        if count >= len(rows):
            break
        count = min(4 * count, len(rows))
    return seconds / count, single


def _one_at_a_time(learn: Callable[[Any], object], rows: Sequence[Any] | np.ndarray) -> float:
    start, count = time.thread_time(), 0
    while count < len(rows) and time.thread_time() - start < PEER_SECONDS:
        for row in rows[count : 2 * count + 1]:
            learn(row)
            count += 1
    return (time.thread_time() - start) / count


def _interpreted_step(rows: np.ndarray, tau: float) -> str:
    sys.modules["numba.extending"] = None  # type: ignore[assignment]  # importing it now fails
    return _milliseconds(cpu_time(lambda: MSoinn(tau).partial_fit(rows)) / len(rows))


def _milliseconds(seconds: float) -> str:
    return f"{seconds * 1e3:.2f} ms"


def _microseconds(seconds: float) -> str:
    value = seconds * 1e6
    return "-" if value == np.inf else f"{value:,.{2 if value < 10 else 0}f}"


if __name__ == "__main__":
    main()
