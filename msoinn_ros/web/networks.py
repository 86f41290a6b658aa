"""Lay out the M-SOINN networks in two dimensions, for the page to draw."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from msoinn_ros.layout import POSE
from msoinn_ros.memory.contents import MAP, Node
from msoinn_ros.memory.memory import Memory
from msoinn_ros.report.findings import flatten
from msoinn_ros.report.graphs import cluster_title

_MOST_CLUSTERS = 24  # of a camera that are drawn: those that won last
_SPACING = 4.4  # between the centres of two clusters, whose nodes lie within 1 of them
_WIDTH = 3.5  # of the drawing, in heights


def draw_networks(memory: Memory) -> list[dict[str, Any]]:
    """Return each network's size, and the nodes that are drawn with their edges and clusters."""
    drawings = []
    for modality in sorted(name for name in memory.networks if memory.nodes[name]):
        table = memory.nodes[modality]
        drawing = _map_of_poses(memory) if modality == POSE else _clusters_apart(memory, modality)
        drawn = {number for number, *_ in drawing["nodes"]}
        edges = [(older, node.id) for node in table.values() for older, *_ in node.edges]
        drawings.append(
            drawing
            | {
                "modality": modality,
                "edges": [edge for edge in edges if drawn.issuperset(edge)],
                "node_count": len(table),
                "edge_count": sum(older in table for older, _ in edges),
                "cluster_count": len(table.clusters.keys() - {MAP}),
            }
        )
    return drawings


def _map_of_poses(memory: Memory) -> dict[str, Any]:
    """Project on the two principal axes. With `projection`, the page places the present pose."""
    table = memory.nodes[POSE]
    nodes = [table[number] for number in sorted(table)]
    patterns = np.array([node.pattern for node in nodes])
    places, mean = flatten(patterns)[0], patterns.mean(axis=0)
    axes = np.linalg.lstsq(patterns - mean, places, rcond=1e-6)[0]
    signs = np.sign(
        axes[np.abs(axes).argmax(axis=0), [0, 1]]
    )  # so that it does not flip as it grows
    places, axes = places * signs, axes * signs
    poses = [entry for entry in memory.entries.values() if entry.steps][-_MOST_CLUSTERS:]
    cues = {memory.cluster(POSE, entry.steps[-1].node): entry.id for entry in poses}
    spots = {node.cluster: place for node, place in zip(nodes, places.tolist(), strict=True)}
    return {
        "nodes": _rows(nodes, places),
        "clusters": [
            {"id": c, "entry": cues[c], "title": cluster_title(memory, POSE, c), "at": spot}
            for c, spot in spots.items()
            if c in cues
        ],
        "projection": {
            name: [centre, *axis]
            for name, centre, axis in zip(
                memory.networks[POSE].layout.names, mean.tolist(), axes.tolist(), strict=True
            )
        },
    }


def _clusters_apart(memory: Memory, modality: str) -> dict[str, Any]:
    """Give each cluster room, and its own axes: any two of all would pile its nodes on one spot."""
    table = memory.nodes[modality]
    last_wins = {c: max(table[n].last_win for n in nodes) for c, nodes in table.clusters.items()}
    clusters = sorted(sorted(last_wins, key=last_wins.__getitem__)[-_MOST_CLUSTERS:])
    members = [table.members(cluster) for cluster in clusters]
    patterns = [np.array([node.pattern for node in nodes]) for nodes in members]
    centres = _spread(flatten(np.array([each.mean(axis=0) for each in patterns]))[0])
    rows = []
    for nodes, each, centre in zip(members, patterns, centres, strict=True):
        offsets = flatten(each)[0]
        rows += _rows(nodes, centre + offsets / (np.linalg.norm(offsets, axis=1).max() or 1))
    return {
        "nodes": rows,
        "clusters": [
            {"id": c, "entry": c, "title": memory.entries[c].name, "at": centre.tolist()}
            for c, centre in zip(clusters, centres, strict=True)
        ],
        "projection": None,
    }


def _spread(points: np.ndarray) -> np.ndarray:
    """Push (n, 2) points apart until each has its spacing, keeping like ones near each other."""
    turns = np.arange(len(points))[:, np.newaxis] * 2.4 + [0, np.pi / 2]  # parts points that meet
    height = _SPACING * max((len(points) / _WIDTH) ** 0.5 - 1, 0.02) / 2
    points = points / (np.abs(points).max() or 1) * [_SPACING * len(points) ** 0.5, height]
    points = points + 0.05 * np.cos(turns)
    for _ in range(100):
        points[:, 1] = points[:, 1].clip(-height, height)
        ways = points[:, np.newaxis] - points
        lengths = np.maximum(np.linalg.norm(ways, axis=2, keepdims=True), 1e-9)
        points = points + (ways / lengths * np.maximum(_SPACING - lengths, 0)).sum(axis=1) / 3
    return points


def _rows(nodes: Sequence[Node], places: np.ndarray) -> list[tuple[float, ...]]:
    """Return each node's id, cluster, signals, x and y."""
    pairs = zip(nodes, places.round(3).tolist(), strict=True)
    return [(node.id, node.cluster, node.signals, *place) for node, place in pairs]
