"""Cut a stream of vectors into showings: stretches in which the input stays the same thing."""

import math
from collections import deque

import numpy as np

from msoinn_ros.association.matches import UNSEEN_LIMIT
from msoinn_ros.stamps import JITTER, SECOND, nanoseconds


class _MovingMean:
    def __init__(self, span: int) -> None:
        self._span = span
        self._items: deque[tuple[int, np.ndarray]] = deque()
        self._sum: np.ndarray = np.zeros(1, np.float64)

    def add(self, stamp: int, vector: np.ndarray) -> np.ndarray:
        """Return the mean of the vectors within the span that ends with this one."""
        self._items.append((stamp, vector))
        self._sum = self._sum + vector
        while stamp - self._items[0][0] > self._span:
            self._sum -= self._items.popleft()[1]
        return self._sum / len(self._items)

    def scatter(self) -> float:
        """Return the vectors' root mean square distance from their mean; infinite for under 3."""
        vectors = np.array([vector for _, vector in self._items])
        return float(vectors.var(axis=0).sum() ** 0.5) if len(vectors) >= 3 else math.inf


class Showing:
    """One stretch of like inputs. `smoothed` is how it looks now, `centre` how it has looked."""

    _CENTRE_SPAN = 3 * SECOND
    _LEAP = 3  # times the scatter

    def __init__(self, stamp: int, vector: np.ndarray, smoothing: int, thing: int = 0) -> None:
        self.start, self.thing = stamp, thing
        self._recent, self._long = _MovingMean(smoothing), _MovingMean(self._CENTRE_SPAN)
        self.add(stamp, vector)

    def add(self, stamp: int, vector: np.ndarray) -> None:
        self.last = stamp
        self.smoothed = self._recent.add(stamp, vector)
        self.centre = self._long.add(stamp, vector)

    def is_left_by(self, vector: np.ndarray, radius: float) -> bool:
        """Tell whether a vector leaps over `radius` away, after inputs that were far steadier."""
        step = np.linalg.norm(vector - self.smoothed)
        return bool(step > radius and step > self._LEAP * self._recent.scatter())


class ShowingTracker:
    """Assigns each input to a showing.

    An input beyond `change_radius` of the current showing starts a rival, and so does a sudden
    leap of over `leap_radius`, as when a look-alike is swapped in. The rival takes over once it has
    lasted `patience` seconds, so a hand passing over a sign does not end its showing.

    `thing` is the stamp at which a camera first sighted what an input is of. Two things that came
    seconds apart are never one showing, even if one is a copy of the other.
    """

    _APART = 3 * SECOND

    def __init__(
        self, change_radius: float, leap_radius: float, smoothing: float, patience: float
    ) -> None:
        self.change_radius, self.leap_radius = change_radius, leap_radius
        self._smoothing, self._patience = nanoseconds(smoothing), nanoseconds(patience) - JITTER
        self._current: Showing | None = None
        self._rival: Showing | None = None

    def follow(self, stamp: int, vector: np.ndarray, thing: int = 0) -> Showing:
        if self._current and self._extend(self._current, stamp, vector, thing):
            self._rival = None
            return self._current
        if not (self._rival and self._extend(self._rival, stamp, vector, thing)):
            self._rival = Showing(stamp, vector, self._smoothing, thing)
        showing = self._rival
        if stamp - showing.start >= self._patience:
            self._current, self._rival = showing, None
        return showing

    def _extend(self, showing: Showing, stamp: int, vector: np.ndarray, thing: int) -> bool:
        if not 0 < stamp - showing.last < UNSEEN_LIMIT or abs(thing - showing.thing) > self._APART:
            return False
        if np.linalg.norm(vector - showing.centre) > self.change_radius:
            return False
        if showing.is_left_by(vector, self.leap_radius):
            return False
        showing.add(stamp, vector)
        return True
