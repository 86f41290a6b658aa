"""The learner of one modality: it matches every input, and learns only when asked to."""

import inspect
import math
from collections import deque
from typing import NamedTuple

import numpy as np

from msoinn_ros.arm.stillness import HoldTracker
from msoinn_ros.association.matches import Match, Radii
from msoinn_ros.association.pairing import Lesson
from msoinn_ros.association.showings import ShowingTracker
from msoinn_ros.association.timeline import HISTORY
from msoinn_ros.clustering import MSoinn
from msoinn_ros.config.learners import LearnerSettings, NetworkSettings
from msoinn_ros.layout import Layout, Mismatch
from msoinn_ros.pipeline.knowledge import Answer, Knowledge, Request
from msoinn_ros.pipeline.samples import Sample

NEIGHBOURS = 8  # clusters reported per input


class Input(NamedTuple):
    stamp: int
    showing: int
    vector: np.ndarray
    smoothed: np.ndarray
    picture: bytes


class Learner:
    """Buffers the last seconds of input, and answers a lesson from a copy of its network.

    Its own network changes only in `adopt`, with what the associator has saved. Subclasses say
    how inputs are compared.
    """

    def __init__(
        self, modality: str, settings: NetworkSettings, radii: Radii, node_radius: float
    ) -> None:
        self.modality, self._settings = modality, settings
        self._radii, self._node_radius = radii, node_radius
        self._knowledge: Knowledge | None = None
        self._heard: Layout | None = None  # the layout that `_layout` and `_columns` derive from
        self._layout = Layout("")
        self._columns: list[int] | slice = slice(None)
        self._inputs: deque[Input] = deque()

    @property
    def revision(self) -> int:
        return self._knowledge.revision if self._knowledge else 0

    def adopt(self, knowledge: Knowledge | None) -> None:
        _ = knowledge and knowledge.network  # one that cannot be opened must not replace ours
        self._knowledge, self._heard = knowledge, None

    def observe(self, sample: Sample) -> Match | None:
        """Return None for a doubted sample. Raise `Mismatch` if it does not fit the memory."""
        if sample.layout != self._heard:
            self._fit(sample.layout)
        vector = None if sample.vector is None else sample.vector[self._columns]
        if vector is not None and not np.isfinite(vector).all():
            return None
        if self._inputs and sample.stamp < self._inputs[-1].stamp:
            self._start_afresh()
        if vector is None:
            return self._match(sample, None, ())
        showing = self._tracker.follow(sample.stamp, vector)
        self._inputs.append(
            Input(sample.stamp, showing.start, vector, showing.smoothed, sample.picture)
        )
        while sample.stamp - self._inputs[0].stamp > HISTORY:
            self._inputs.popleft()
        nearest = self._nearest(self._knowledge, showing.smoothed) if self._knowledge else ()
        return self._match(sample, showing.start, nearest)

    def study(self, request: Request) -> Answer:
        lesson, part = request.lesson, request.lesson.parts[self.modality]
        inputs = [
            i
            for i in self._inputs
            if lesson.start <= i.stamp + part.shift <= lesson.end
            and part.showing in (None, i.showing)
        ]
        stamps = np.array([i.stamp + part.shift for i in inputs], np.int64)
        if not inputs or request.revisions.get(self.modality, 0) != self.revision:
            return Answer(request, self.modality, None, stamps, stamps)

        known = self._knowledge
        network = known.network.copy() if known else self._new_network(len(inputs[0].vector))
        network.skip_ids(request.next_ids.get(self.modality, 0))
        if self._settings.algorithm == "paper":
            rows = np.array([i.vector for i in inputs])
            noise = np.random.default_rng(abs(lesson.end)).normal(size=rows.shape)
            winners = network.winners(rows + self._settings.noise * noise)
        else:
            winners = self._teach(network, lesson, inputs)
        knowledge = Knowledge(self._layout, self._settings.algorithm, network.state())
        pictures = {w: i.picture for w, i in zip(winners.tolist(), inputs, strict=True)}
        kept = tuple((node, jpeg) for node, jpeg in pictures.items() if jpeg and node >= 0)
        return Answer(request, self.modality, knowledge, stamps, winners, kept)

    def _match(
        self, sample: Sample, showing: int | None, nearest: tuple[tuple[int, float], ...]
    ) -> Match:
        return Match(
            self.modality,
            sample.stamp,
            showing,
            nearest,
            self._radii,
            self.revision,
            sample.presence,
            sample.taken_away,
        )

    def _fit(self, heard: Layout) -> None:
        known = self._knowledge
        if known and known.algorithm != self._settings.algorithm:
            raise Mismatch(
                f"the memory was taught with the {known.algorithm} algorithm, "
                f"but {self.modality}_learner.algorithm is {self._settings.algorithm}"
            )
        layout = heard.fit(known.layout if known else None)
        places = {name: place for place, name in enumerate(heard.names)}
        self._heard, self._columns = heard, [places[name] for name in layout.names] or slice(None)
        if layout != self._layout:
            self._layout = layout
            self._start_afresh()

    def _start_afresh(self) -> None:
        self._inputs.clear()
        self._tracker = self._new_tracker()

    def _new_network(self, dimensions: int) -> MSoinn:
        if self._settings.algorithm == "lifelong":
            return MSoinn(tau=self._node_radius / math.sqrt(dimensions))
        chosen = {n: getattr(self._settings, n) for n in inspect.signature(MSoinn.paper).parameters}
        chosen.update(tau=self._settings.tau or None, phi=self._settings.phi or None)
        return MSoinn.paper(**chosen)

    def _new_tracker(self) -> ShowingTracker | HoldTracker:
        raise NotImplementedError

    def _nearest(self, knowledge: Knowledge, vector: np.ndarray) -> tuple[tuple[int, float], ...]:
        raise NotImplementedError

    def _teach(self, network: MSoinn, lesson: Lesson, inputs: list[Input]) -> np.ndarray:
        rows = np.array([i.smoothed for i in inputs])
        return network.teach(rows, lesson.parts[self.modality].clusters)


class VectorLearner(Learner):
    """For descriptors and other vectors, which are compared by Euclidean distance."""

    def __init__(self, modality: str, settings: LearnerSettings) -> None:
        scale = settings.scale
        radii = Radii(
            scale * settings.same_radius, scale * settings.recall_radius, scale * settings.margin
        )
        super().__init__(modality, settings, radii, scale * settings.node_radius)
        self._steadiness = (scale * settings.change_radius, settings.smoothing, settings.patience)

    def _new_tracker(self) -> ShowingTracker:
        return ShowingTracker(*self._steadiness)

    def _nearest(self, knowledge: Knowledge, vector: np.ndarray) -> tuple[tuple[int, float], ...]:
        taught_only = knowledge.algorithm == "lifelong"
        return tuple(knowledge.network.nearest_clusters(vector, NEIGHBOURS, taught_only))
