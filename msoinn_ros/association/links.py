"""Associations: counts of co-occurrence, kept on nodes and read by cluster."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from itertools import combinations

import numpy as np

Node = tuple[str, int]  # a modality, and a node id that is never reused
Links = Mapping[tuple[Node, Node], int]  # how often two nodes won together; pairs are sorted


def co_occurrences(wins: Mapping[str, tuple[np.ndarray, np.ndarray]]) -> Links:
    """Count which nodes won at the same time.

    `wins` holds each modality's stamps and winning nodes over one window, -1 where none won.
    Each win of the slower stream is paired with the other stream's win that is nearest in time.
    """
    won = {name: (stamps[ids >= 0], ids[ids >= 0]) for name, (stamps, ids) in wins.items()}
    counts: Counter[tuple[Node, Node]] = Counter()
    for slow, fast in combinations(sorted(won, key=lambda name: (len(won[name][0]), name)), 2):
        fast_stamps, fast_nodes = won[fast]
        for stamp, node in zip(*won[slow], strict=True):
            partner = fast_nodes[np.abs(fast_stamps - stamp).argmin()]
            first, second = sorted([(slow, int(node)), (fast, int(partner))])
            counts[first, second] += 1
    return counts


class Associations:
    """Links summed over today's clusters, in both directions.

    Clusters join, split and vanish, but links stay with their nodes, so nothing is carried over.
    `clusters` maps each modality's node ids to cluster ids.
    """

    def __init__(self, links: Links, clusters: Mapping[str, Mapping[int, int]]) -> None:
        totals: dict[tuple[str, int, str], dict[int, int]] = defaultdict(dict)
        for ((one, one_node), (other, other_node)), count in links.items():
            a, b = clusters[one][one_node], clusters[other][other_node]
            forward, backward = totals[one, a, other], totals[other, b, one]
            forward[b] = backward[a] = forward.get(b, 0) + count
        self._totals = dict(totals)

    def partners(self, modality: str, cluster: int, target: str) -> Mapping[int, int]:
        """Return the clusters of `target` that `cluster` has occurred with, and how often."""
        return self._totals.get((modality, cluster, target), {})

    def strongest(self, modality: str, cluster: int, target: str) -> tuple[int, float] | None:
        """Return the most frequent partner (the oldest, in a tie) and its share of the count."""
        partners = self.partners(modality, cluster, target)
        if not partners:
            return None
        best = min(partners, key=lambda partner: (-partners[partner], partner))
        return best, partners[best] / sum(partners.values())

    def pairs(self, modality: str, target: str) -> Iterator[tuple[int, int, int]]:
        """Yield (cluster, partner, count) for every association, oldest cluster first."""
        for cluster in sorted(c for m, c, t in self._totals if (m, t) == (modality, target)):
            for partner, count in sorted(self.partners(modality, cluster, target).items()):
                yield cluster, partner, count

    def linked(self, modality: str) -> set[int]:
        """Return the clusters of `modality` that have any partner."""
        return {cluster for name, cluster, _ in self._totals if name == modality}
