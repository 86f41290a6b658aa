"""Lessons: which nodes a run of inputs leaves protected, and in which cluster."""

from collections.abc import Sequence

import numpy as np

from msoinn_ros.clustering.graph import IN_LESSON, NONE, UNTAUGHT, Graph, rebuilt

STRAY = -1


def set_aside(graph: Graph, clusters: Sequence[int]) -> tuple[Graph, Graph]:
    """Part a graph into what a lesson of the taught `clusters` may change, and the rest."""
    is_open = np.isin(graph.used_nodes()["owner"], [UNTAUGHT, *clusters])
    return rebuilt(graph, keep=is_open), rebuilt(graph, keep=~is_open)


def begin_lesson(graph: Graph) -> np.ndarray:
    """Open the taught nodes to the coming inputs. Returns their ids."""
    nodes = graph.used_nodes()
    members = nodes["owner"] != UNTAUGHT
    nodes["owner"][members] = IN_LESSON
    graph.counters["teaching"] = True
    return nodes["id"][members]


def end_lesson(
    graph: Graph, members: np.ndarray, rows: np.ndarray, winners: np.ndarray
) -> np.ndarray:
    """Make one taught cluster of `members` and the nodes that took more than one of the rows.

    Returns `winners` with STRAY for each row whose node stays untaught.
    """
    ids, wins = np.unique(winners, return_counts=True)
    taught = np.union1d(members, ids[wins > 1])
    if not np.isin(winners, taught).any():
        taught = np.union1d(taught, winners[central_row(rows)])

    nodes = graph.used_nodes()
    owners = nodes["owner"]
    owners[owners == IN_LESSON] = UNTAUGHT
    owners[np.searchsorted(nodes["id"], taught)] = taught[0]
    edges = graph.edges[: graph.counters["edges"][0]]
    edges["a"][owners[edges["a"]] != owners[edges["b"]]] = NONE
    graph.counters[["teaching", "indexed", "labelled"]] = (False, False, False)
    return np.where(np.isin(winners, taught), winners, STRAY)


def central_row(rows: np.ndarray) -> int:
    """The index of the row that is nearest to the rows' median."""
    return int(np.linalg.norm(rows - np.median(rows, axis=0), axis=1).argmin())
