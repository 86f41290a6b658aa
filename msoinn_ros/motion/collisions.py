"""Tell whether the arm can follow a line in joint space without touching. Needs pinocchio."""

import math
from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from xml.etree.ElementTree import Element

import numpy as np

from msoinn_ros.arm.collision_settings import CollisionSettings, read_obstacle
from msoinn_ros.arm.limits import Limits
from msoinn_ros.motion.bounds import Bounds
from msoinn_ros.motion.kinematics import Kinematics
from msoinn_ros.motion.pairs import TOUCH, choose_pairs
from msoinn_ros.motion.solids import link_solids, obstacle_solid

_STRIDE = 0.15  # m that a pair may close between two poses of the coarse pass
_MOST_POSES = 20_000  # whose near pairs are remembered


@dataclass(frozen=True)
class Contact:
    one: str
    other: str
    distance: float  # m

    def __str__(self) -> str:
        if self.distance < TOUCH:
            return f"{self.one} would touch {self.other}"
        return f"{self.one} would come within {self.distance * 1000:.1f} mm of {self.other}"


class CollisionModel:
    """The arm's geometry among the obstacles."""

    def __init__(self, robot: Element, limits: Limits, settings: CollisionSettings) -> None:
        self.kinematics = Kinematics(robot, limits)
        solids = link_solids(robot, self.kinematics, settings.mesh_folders)
        solids += [obstacle_solid(read_obstacle(text)) for text in settings.obstacles]
        self.gauges, self.levers = choose_pairs(robot, solids, self.kinematics, limits, settings)
        self.bounds = Bounds(self.kinematics, self.gauges)
        self.near_pairs = lru_cache(_MOST_POSES)(self._near_pairs)

    def checker(self, others: Mapping[str, float], margin: float) -> "Checker":
        """Return the checks for one position of the other joints. A margin of 0 finds contact."""
        return Checker(self, self.kinematics.offsets(others), max(margin, TOUCH))

    def _near_pairs(self, joints: tuple[float, ...], margin: float) -> list[tuple[int, float]]:
        """Return the pairs that are within `margin` in a configuration, with their distances."""
        configuration = np.array(joints)
        bounds = self.bounds.distances(configuration[np.newaxis])[0]
        bodies = self.kinematics.place(configuration)
        return [
            (pair, distance)
            for pair in np.flatnonzero(bounds < margin).tolist()
            if (distance := self.gauges[pair].distance(bodies, margin)) < margin
        ]


class Checker:
    """Checks by conservative advancement.

    A pair that is d apart, and closes by at most v along a line, is next measured (d - m / 2) / v
    further on, where m is its margin. So a line that keeps m always passes, and one that passes
    keeps m / 2 everywhere.
    """

    def __init__(self, model: CollisionModel, offsets: np.ndarray, margin: float) -> None:
        self._model, self._offsets, self._margin = model, offsets, margin
        self._place = model.kinematics.place
        self._excused: dict[int, float] = {}  # pairs with a smaller margin, and that margin

    def for_contact(self) -> "Checker":
        return Checker(self._model, self._offsets, TOUCH)

    def excuse(self, pose: np.ndarray) -> Contact | None:
        """Let pairs that are within the margin in a route's start or goal keep half of their gap.

        Returns the pair that touches there, if any does.
        """
        for pair, distance in self._near_pairs(pose):
            if distance < TOUCH:
                return self._contact(pair, distance)
            self._excused[pair] = max(min(self._excused.get(pair, math.inf), distance / 2), TOUCH)
        return None

    def pose(self, pose: np.ndarray) -> Contact | None:
        for pair, distance in self._near_pairs(pose):
            if distance < self._excused.get(pair, self._margin):
                return self._contact(pair, distance)
        return None

    def sweep(self, step: np.ndarray) -> float:
        """Bound the metres by which any pair closes over a (joints,) step."""
        return float(
            (self._model.levers @ np.abs(self._model.kinematics.gains @ step)).max(initial=0)
        )

    def line(self, start: np.ndarray, end: np.ndarray) -> Contact | None:
        """Return a pair that comes too near between two (joints,) poses, or None."""
        origin = self._configuration(start)
        change = self._configuration(end) - origin
        speeds = self._model.levers @ np.abs(change)
        count = max(1, math.ceil(speeds.max(initial=0) / _STRIDE))
        times = np.arange(count + 1) / count
        bounds = self._model.bounds.distances(origin + times[:, np.newaxis] * change)
        is_doubtful = bounds[:-1] + bounds[1:] - speeds / count < 2 * self._margin
        pairs = np.flatnonzero(is_doubtful.any(axis=0))
        for pair in pairs[np.argsort(bounds[:, pairs].min(axis=0), kind="stable")].tolist():
            ends = times[1:][is_doubtful[:, pair]].tolist()
            if contact := self._advance(pair, origin, change, float(speeds[pair]), ends, 1 / count):
                return contact
        return None

    def _advance(
        self,
        pair: int,
        origin: np.ndarray,
        change: np.ndarray,
        speed: float,
        ends: list[float],
        span: float,
    ) -> Contact | None:
        """Follow one pair through the stretches of a line that last `span` and close at `ends`.

        An excuse holds at the ends of the line, not for a brush between two times well clear.
        """
        gauge, margin = self._model.gauges[pair], self._excused.get(pair, self._margin)
        time, was_clear, brush = 0.0, False, None
        while (stretch := bisect_right(ends, time)) < len(ends):
            time = max(time, ends[stretch] - span)
            distance = gauge.distance(self._place(origin + time * change), self._margin)
            if distance < margin:
                return self._contact(pair, distance)
            if distance > 2 * self._margin:
                was_clear = True
                if brush:
                    return brush
            elif was_clear and distance < self._margin:
                brush = self._contact(pair, distance)
            time += (distance - margin / 2) / max(speed, 1e-9)
        is_clear_at_end = (
            brush and gauge.distance(self._place(origin + change), 0) > 2 * self._margin
        )
        return brush if is_clear_at_end else None

    def _near_pairs(self, pose: np.ndarray) -> list[tuple[int, float]]:
        return self._model.near_pairs(tuple(self._configuration(pose).tolist()), self._margin)

    def _configuration(self, pose: np.ndarray) -> np.ndarray:
        return self._model.kinematics.gains @ pose + self._offsets

    def _contact(self, pair: int, distance: float) -> Contact:
        gauge = self._model.gauges[pair]
        return Contact(gauge.one.name, gauge.other.name, distance)
