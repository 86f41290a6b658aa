"""Take what a learner has learnt into the memory, and keep what nobody taught within bounds."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from msoinn_ros.association.links import State
from msoinn_ros.layout import POSE
from msoinn_ros.memory.contents import MAP, Network, Node
from msoinn_ros.memory.entries import merge, new_entry, remove_entry, remove_nodes
from msoinn_ros.memory.memory import NETWORKS, NODES, PICTURES, Memory

MOST_SEEN = 300  # entries of each modality
MOST_VIEWS = 32  # nodes of an entry that was not taught
MOST_POSES, MOST_MAP_NODES = 500, 5000  # of the arm, beside the poses that entries lead to

_no_rows = partial(np.empty, 0, np.int64)


@dataclass(frozen=True)
class Growth:
    """How a window of inputs would change one network."""

    modality: str
    network: Network
    nodes: tuple[Node, ...]  # that are new or have changed
    groups: tuple[tuple[int, ...], ...]  # node ids of each cluster; that which won most comes first
    removed: tuple[int, ...] = ()
    pictures: tuple[tuple[int, bytes], ...] = ()  # (node id, JPEG)
    pose: tuple[float, ...] = ()  # that the arm held
    stamps: np.ndarray = field(default_factory=_no_rows)  # (n,) of the inputs
    winners: np.ndarray = field(default_factory=_no_rows)  # (n,) node ids, or -1


def take_in(memory: Memory, growth: Growth, supersedes: int | None = None) -> list[int]:
    """Return the cluster of each group: an entry's id, or for the arm a pose's.

    A group keeps the entry that its nodes had, and swallows any other that is left without nodes.
    The first group takes the id and the name of the `seen` entry that it `supersedes`.
    """
    modality, table = growth.modality, memory.nodes[growth.modality]
    _put_network(memory, growth)
    earlier = [{table[n].cluster for n in group if n in table} for group in growth.groups]
    left = {table[node].cluster for node in growth.removed}
    if supersedes in memory.seen[modality]:
        earlier[0].add(supersedes)
        remove_nodes(memory, modality, table.clusters[supersedes])
    remove_nodes(memory, modality, growth.removed)
    memory.apply({(PICTURES, modality, node): jpeg for node, jpeg in growth.pictures})
    changed = {node.id: node for node in growth.nodes}
    if modality == POSE:
        memory.apply({(NODES, POSE, number): node for number, node in changed.items()})
        return [table[group[0]].cluster for group in growth.groups]

    clusters: list[int] = []
    for group, candidates in zip(growth.groups, earlier, strict=True):
        heirs = sorted(candidates - {*clusters}, key=lambda c: (c in memory.seen[modality], c))
        clusters.append(heirs[0] if heirs else new_entry(memory, modality).id)
        for number in group:
            node = changed.get(number) or table[number]
            if number in changed or node.cluster != clusters[-1]:
                memory.put((NODES, modality, number), replace(node, cluster=clusters[-1]))
    for cluster, candidates in zip(clusters, earlier, strict=True):
        for swallowed in sorted((candidates & memory.entries.keys()) - table.clusters.keys()):
            merge(memory, swallowed, cluster)
    for emptied in sorted((left & memory.entries.keys()) - table.clusters.keys()):
        remove_entry(memory, emptied)
    return clusters


def clean_up(memory: Memory, modality: str, clusters: Iterable[int]) -> None:
    """Drop the oldest of what is linked to nothing, after `clusters` have grown."""
    table, cues = memory.nodes[modality], memory.cues[modality]

    def oldest(nodes: Iterable[Node], excess: int) -> list[int]:
        ranked = sorted(nodes, key=lambda node: (node.last_win, node.id)) if excess > 0 else []
        return [node.id for node in ranked[:excess]]

    if modality == POSE:  # a tenth goes at a time, as finding the oldest reads every node
        mapped = len(table.clusters.get(MAP, ()))
        if mapped > MOST_MAP_NODES:
            remove_nodes(memory, POSE, oldest(table.members(MAP), MOST_MAP_NODES // 10))
        if len(table.clusters) - len(cues) > MOST_POSES:
            free = [n for n in table.values() if n.cluster != MAP and n.id not in cues]
            remove_nodes(memory, POSE, oldest(free, MOST_POSES // 10))
        return
    for cluster in clusters:
        if memory.entries[cluster].state is not State.TAUGHT:
            _, *nodes = table.members(cluster)  # the oldest bears the counts
            free = [node for node in nodes if node.id not in cues]
            remove_nodes(memory, modality, oldest(free, len(nodes) + 1 - MOST_VIEWS))
    seen = memory.seen[modality]
    while len(seen) > MOST_SEEN:
        wins = {
            entry: max(table[node].last_win for node in table.clusters[entry]) for entry in seen
        }
        remove_entry(memory, min(seen, key=lambda entry: (wins[entry], entry)))


def _put_network(memory: Memory, growth: Growth) -> None:
    """A network with which nothing has been learnt gives way to one of another layout."""
    modality, network = growth.modality, growth.network
    known = memory.networks.get(modality)
    if known and not known.is_comparable(network.layout, network.algorithm):
        for entry in sorted(memory.seen[modality]):
            remove_entry(memory, entry)
        remove_nodes(memory, modality, list(memory.nodes[modality]))
    is_pinned = network.algorithm == "paper" or bool(known and known.pinned)
    memory.put((NETWORKS, modality), replace(network, pinned=is_pinned))
