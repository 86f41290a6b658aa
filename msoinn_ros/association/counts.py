"""Count what occurs together, and decide when that is a link."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import combinations

import numpy as np

NodeKey = tuple[str, int]  # a modality, and a node id that is never reused
NOBODY = -1  # in place of a node id: that modality had nothing to pair

LEAST_SHOWINGS = 3


class Counts:
    """How often a node of a cue and a node of a target have occurred together.

    Counts stay on nodes and are summed by cluster when read, so they survive joins and splits.
    """

    def __init__(self) -> None:
        self._by_cue: dict[NodeKey, dict[NodeKey, int]] = {}
        self._by_target: dict[NodeKey, dict[NodeKey, int]] = {}
        self._totals: Counter[tuple[str, str] | tuple[str, str, int]] = Counter()

    def put(self, cue: NodeKey, target: NodeKey, count: int) -> None:
        step = count - self.of_cue(cue).get(target, 0)
        for key in ((cue[0], target[0]), (cue[0], *target)):
            self._totals[key] += step
            if not self._totals[key]:
                del self._totals[key]
        for table, one, other in ((self._by_cue, cue, target), (self._by_target, target, cue)):
            table.setdefault(one, {})[other] = count
            if not count:
                del table[one][other]
                if not table[one]:
                    del table[one]

    def of_cue(self, cue: NodeKey) -> Mapping[NodeKey, int]:
        return self._by_cue.get(cue, {})

    def involving(self, node: NodeKey) -> Iterator[tuple[NodeKey, NodeKey, int]]:
        """Yield (cue, target, count) for each pair that has `node` at either end."""
        yield from ((node, target, count) for target, count in self.of_cue(node).items())
        yield from ((cue, node, count) for cue, count in self._by_target.get(node, {}).items())

    def total(self, cue: str, target: str, nodes: Iterable[int] | None = None) -> int:
        """Return the occasions of two modalities: all, or those with the target's `nodes`."""
        if nodes is None:
            return self._totals[cue, target]
        return sum(self._totals[cue, target, node] for node in nodes)


def is_link(together: int, with_cue: int, with_target: int, occasions: int) -> bool:
    """Tell whether a cue's showings are evidence enough for a target.

    Three must agree, making two thirds of the cue's, and the target must be at least twice as
    likely with the cue as without it.
    """
    is_usual = together >= LEAST_SHOWINGS and 3 * together >= 2 * with_cue
    return is_usual and together * (occasions - with_cue) >= 2 * (with_target - together) * with_cue


def co_occurrences(
    wins: Mapping[str, tuple[np.ndarray, np.ndarray]],
) -> Counter[tuple[NodeKey, NodeKey]]:
    """Count input by input, as the paper does, which nodes won at the same time.

    `wins` holds each modality's stamps and winning nodes over one window, cues before targets.
    Each win of the slower stream is paired with the other stream's win that is nearest in time.
    """
    counts: Counter[tuple[NodeKey, NodeKey]] = Counter()
    for cue, target in combinations(wins, 2):
        slow, fast = sorted((cue, target), key=lambda name: (len(wins[name][0]), name))
        fast_stamps, fast_nodes = wins[fast]
        for stamp, node in zip(*wins[slow], strict=True):
            pair = {slow: int(node), fast: int(fast_nodes[np.abs(fast_stamps - stamp).argmin()])}
            counts[(cue, pair[cue]), (target, pair[target])] += 1
    return counts
