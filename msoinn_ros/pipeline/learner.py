"""Run one modality's M-SOINN: match each input, and learn each window that is asked for."""

import inspect
import math
from collections import deque
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from msoinn_ros.arm.stillness import HoldTracker
from msoinn_ros.association.lessons import Lesson, Part
from msoinn_ros.association.matches import Match, Radii
from msoinn_ros.association.showings import ShowingTracker
from msoinn_ros.association.timeline import HISTORY
from msoinn_ros.clustering import MSoinn
from msoinn_ros.config.learners import NetworkSettings
from msoinn_ros.layout import POSE, Layout, Mismatch
from msoinn_ros.memory.contents import MAP, Network, Node
from msoinn_ros.memory.growth import Growth
from msoinn_ros.memory.nodes import NodeTable, assemble, take_apart
from msoinn_ros.pipeline.replication import NO_REVISION, NetworkUpdate, Proposal, Request
from msoinn_ros.pipeline.samples import Sample

_NEVER = 10**15  # inputs between clean-ups: the memory does those, as only it sees every node


class Input(NamedTuple):
    stamp: int
    showing: int
    vector: np.ndarray  # (dim,)
    smoothed: np.ndarray  # (dim,)
    picture: bytes


class Learner:
    """Buffers the last seconds of input, and proposes what they would add to the network.

    Its nodes change only in `adopt`, with what the associator has saved. Subclasses say what a
    showing is, and how the lifelong algorithm learns one.
    """

    def __init__(self, modality: str, settings: NetworkSettings, radii: Radii) -> None:
        self.modality, self._settings, self._radii = modality, settings, radii
        self.revision = NO_REVISION
        self._saved: Network | None = None
        self._saved_nodes = self._nodes = NodeTable()  # the second is empty if the first is foreign
        self._heard: Layout | None = None  # the layout that `_layout` and `_columns` derive from
        self._layout, self._foreign = Layout(""), ""
        self._columns: list[int] | slice = slice(None)
        self._inputs: deque[Input] = deque()

    def adopt(self, update: NetworkUpdate) -> None:
        """After a missed update it takes none, until the associator sends the whole network."""
        if update.base not in (None, self.revision):
            return
        nodes = NodeTable() if update.base is None else self._saved_nodes
        for number in update.removed:
            nodes.put(number, None)
        for node in update.nodes:
            nodes.put(node.id, node)
        self._saved, self._saved_nodes, self.revision = update.network, nodes, update.revision
        heard, self._heard, self._nodes = self._heard, None, NodeTable()
        with suppress(Mismatch):  # which the next input will raise
            if heard:
                self._fit(heard)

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
            return self._match(sample, None)
        thing = sample.presence.thing if sample.presence else 0
        showing = self._tracker.follow(sample.stamp, vector, thing)
        self._keep(Input(sample.stamp, showing.start, vector, showing.smoothed, sample.picture))
        return self._match(sample, self._inputs[-1])

    def study(self, request: Request) -> Proposal:
        lesson, part = request.lesson, request.lesson.parts[self.modality]
        inputs = [
            i
            for i in self._inputs
            if lesson.start <= i.stamp + part.shift <= lesson.end
            and part.showing in (None, i.showing)
        ]
        fits = self._heard and not self._foreign
        if not (inputs and fits and request.revisions.get(self.modality) == self.revision):
            return Proposal(request.number, self.modality, None)
        layout, algorithm, radii = self._layout, self._settings.algorithm, self._radii
        network = self._saved or Network(layout, algorithm, radii)
        network = replace(network, layout=layout, algorithm=algorithm, radii=radii)
        if network.algorithm == "paper":
            growth = self._learn_as_printed(network, inputs, lesson.end)
        else:
            growth = self._learn(network, lesson, part, inputs)
        stamps = np.array([i.stamp + part.shift for i in inputs], np.int64)
        growth = replace(growth, stamps=stamps, pictures=_pictures(growth, inputs))
        return Proposal(request.number, self.modality, growth)

    def _keep(self, latest: Input) -> None:
        self._inputs.append(latest)
        while latest.stamp - self._inputs[0].stamp > HISTORY:
            self._inputs.popleft()

    def _match(self, sample: Sample, seen: Input | None) -> Match:
        nearest, radii = {}, self._radii
        if seen:
            reach = radii.recall + radii.margin
            nearest = self._nodes.nearest_clusters(self._layout, seen.smoothed, reach)
            nearest.pop(MAP, None)
        return Match(
            self.modality,
            sample.stamp,
            seen.showing if seen else None,
            tuple(nearest.items()),
            Radii(radii.same, radii.recall * sample.leeway, radii.margin),
            self.revision,
            sample.presence,
            sample.taken_away,
            sample.things,
            tuple(seen.smoothed.tolist()) if seen and self.modality == POSE else (),
            self._foreign,
        )

    def _fit(self, heard: Layout) -> None:
        saved, algorithm = self._saved, self._settings.algorithm
        pinned = saved if saved and saved.pinned else None
        if pinned and pinned.algorithm != algorithm:
            raise Mismatch(
                f"the memory was taught with the {pinned.algorithm} algorithm, "
                f"but {self.modality}_learner.algorithm is {algorithm}"
            )
        is_foreign = (
            pinned and heard.is_camera and pinned.layout.is_camera and heard != pinned.layout
        )
        layout = heard.fit(pinned.layout if pinned and not is_foreign else None)
        places = {name: place for place, name in enumerate(heard.names)}
        self._heard = heard
        self._columns = [places[name] for name in layout.names] or slice(None)
        self._foreign = heard.source if is_foreign else ""
        is_ours = saved and saved.is_comparable(layout, algorithm)
        self._nodes = self._saved_nodes if is_ours else NodeTable()
        if layout != self._layout:
            self._layout = layout
            self._start_afresh()

    def _start_afresh(self) -> None:
        self._inputs.clear()
        self._tracker = self._new_tracker()

    def _learn_as_printed(self, network: Network, inputs: Sequence[Input], seed: int) -> Growth:
        settings, before = self._settings, self._nodes
        chosen = {
            name: getattr(settings, name) for name in inspect.signature(MSoinn.paper).parameters
        }
        chosen.update(tau=settings.tau or None, phi=settings.phi or None)
        clusterer = assemble(MSoinn.paper(**chosen), network, before.values())
        rows = np.array([i.vector for i in inputs])
        noise = np.random.default_rng(abs(seed)).normal(size=rows.shape)
        winners = clusterer.winners(rows + settings.noise * noise)
        network, nodes = take_apart(clusterer, network)
        groups: dict[int, list[int]] = {}
        for node in nodes:
            groups.setdefault(node.cluster, []).append(node.id)
        return Growth(
            self.modality,
            network,
            tuple(n for n in nodes if _differs(n, before.get(n.id), self.modality == POSE)),
            tuple(map(tuple, groups.values())),
            tuple(sorted(before.keys() - {node.id for node in nodes})),
            winners=winners,
        )

    def _trace(
        self,
        network: Network,
        nodes: Iterable[Node],
        paths: Iterable[np.ndarray],
        radius: float,
        min_wins: int,
    ) -> tuple[Network, list[Node], np.ndarray]:
        """Run the lifelong steps over each (n, dim) path, among `nodes` and no others.

        Returns the network, those nodes and the new ones in their connected clusters, and the
        winners of the last path.
        """
        before, paths = {node.id: node for node in nodes}, list(paths)
        tau = radius / math.sqrt(paths[0].shape[1])
        blank = MSoinn(tau, cleanup_interval=_NEVER, valley=0)
        clusterer = assemble(blank, network, before.values())
        *_, winners = [clusterer.trace(path, min_wins) for path in paths]
        network, after = take_apart(clusterer, network)
        for place, node in enumerate(after):
            edges = before[node.id].edges if node.id in before else ()
            outward = [edge for edge in edges if edge[0] not in before and edge[0] in self._nodes]
            after[place] = replace(node, edges=(*outward, *node.edges))
        return network, after, winners

    def _new_tracker(self) -> ShowingTracker | HoldTracker:
        raise NotImplementedError

    def _learn(self, network: Network, lesson: Lesson, part: Part, inputs: list[Input]) -> Growth:
        raise NotImplementedError


def _differs(node: Node, old: Node | None, by_cluster: bool) -> bool:
    if old is None or (by_cluster and old.cluster != node.cluster):
        return True
    is_counted_alike = (node.signals, node.error, node.edges) == (old.signals, old.error, old.edges)
    return not (is_counted_alike and np.array_equal(node.pattern, old.pattern))


def _pictures(growth: Growth, inputs: Sequence[Input]) -> tuple[tuple[int, bytes], ...]:
    """Return for each node that won the picture that is most like its pattern."""
    pictures = []
    for node in growth.nodes if inputs[0].picture else ():
        if won := [inputs[row] for row in np.flatnonzero(growth.winners == node.id)]:
            distances = np.linalg.norm([i.vector for i in won] - node.pattern, axis=1)
            pictures.append((node.id, won[distances.argmin()].picture))
    return tuple(pictures)
