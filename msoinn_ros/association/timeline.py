"""The last few seconds of one modality's matches."""

from collections import defaultdict, deque
from collections.abc import Sequence
from itertools import pairwise, takewhile
from statistics import median

from msoinn_ros.association.matches import Match
from msoinn_ros.stamps import JUMP, SECOND

HISTORY = 15 * SECOND  # how far back a lesson may reach; learners buffer their inputs as long

_LOST_FRAMES = SECOND // 2  # the most that a gap between two inputs counts as seen
_BLINK = SECOND * 3 // 20  # the same, where the inputs in the gap showed something else


class Timeline:
    def __init__(self) -> None:
        self._matches: deque[Match] = deque()

    @property
    def latest(self) -> Match | None:
        return self._matches[-1] if self._matches else None

    @property
    def in_view(self) -> Match | None:
        """The latest match that saw something, unless that was more than a blink ago."""
        for match in reversed(self._matches):
            if self._matches[-1].stamp - match.stamp > _BLINK:
                break
            if match.showing is not None:
                return match
        return None

    def is_rewound_by(self, match: Match) -> bool:
        """Tell whether time has jumped back. A late find in frames that seemed empty is no jump."""
        later = takewhile(lambda m: m.stamp > match.stamp, reversed(self._matches))
        return any(m.showing is not None or m.stamp - match.stamp > JUMP for m in later)

    def add(self, match: Match) -> None:
        while self._matches and self._matches[-1].stamp >= match.stamp:
            self._matches.pop()
        self._matches.append(match)
        while match.stamp - self._matches[0].stamp > HISTORY:
            self._matches.popleft()

    def of(self, showing: int, start: int, end: int) -> list[Match]:
        """Return a showing's matches from `start` to `end`."""
        return [m for m in self._matches if m.showing == showing and start <= m.stamp <= end]

    def last_seen(self, showing: int) -> int:
        return next((m.stamp for m in reversed(self._matches) if m.showing == showing), showing)

    def time_seen(self, showing: int, start: int, end: int) -> int:
        """Return for how long, between `start` and `end`, a showing was really in view."""
        seen = [(place, m.stamp) for place, m in enumerate(self._matches) if m.showing == showing]
        return sum(
            min(min(after, end) - max(before, start), _LOST_FRAMES if j == i + 1 else _BLINK)
            for (i, before), (j, after) in pairwise(seen)
            if after > start and before < end
        )


def typical_distances(matches: Sequence[Match]) -> list[tuple[float, float, int]]:
    """Return (median distance, least distance, cluster) over `matches`, nearest first."""
    distances = defaultdict(list)
    for match in matches:
        for cluster, distance in match.nearest:
            distances[cluster].append(distance)
    return sorted(
        (median(found + [float("inf")] * (len(matches) - len(found))), min(found), cluster)
        for cluster, found in distances.items()
    )
