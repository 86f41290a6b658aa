"""One seed of the paper's three findings, measured on the real pipeline."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from operator import itemgetter
from typing import Any

import cv2
import numpy as np

from msoinn_ros.config.configuration import Configuration, load_configuration
from msoinn_ros.events import Mode
from msoinn_ros.experiments.scenes import CAMERA, SIGNS, TWINS, Classroom, Stream, View
from msoinn_ros.layout import POSE, Layout
from msoinn_ros.memory.contents import MAP
from msoinn_ros.memory.memory import Memory
from msoinn_ros.pipeline.offline import Pipeline
from msoinn_ros.pipeline.samples import Sample
from msoinn_ros.vision.descriptors import PIXELS_SIZE

Row = dict[str, Any]

SETTINGS = {"paper": ["paper"], "default": []}  # the configuration files of each
OUTCOMES = ("right", "wrong", "silent")
SHOWING = 4.0  # s for each sign in one round
CHANGES = {
    "shift": (0, 0.05, 0.1, 0.2, 0.33),
    "scale": (0.4, 0.6, 0.8, 1, 1.2),
    "turn": (0, 10, 20, 30, 45),
    "light": (0.2, 0.4, 0.7, 1, 1.5),
    "noise": (0.01, 0.05, 0.1, 0.2, 0.4),
}
_BRIEF_SHOWINGS = (0.6, 1.4, 2.0)  # s
_OTHER_SIZES = (((4, 3), 2), ((16, 12), 32))  # pixels and joints, beside 80x60 and 8
_CLEANUP = 30  # inputs; sizes are the least in each such span, as the paper's clean-up leaves them
_SAME_POSE = 0.1  # rad; five times the noise that the paper adds to each joint


def run_trial(settings: str, seed: int, rounds: int) -> dict[str, list[Row]]:
    """Return rows for the tables topology, teaching, tolerance and shapes."""
    cv2.setNumThreads(1)
    trial = _Trial(load_configuration(SETTINGS[settings]), seed)
    tables = trial.measure(rounds)
    labels = {"settings": settings, "seed": seed}
    return {name: [labels | row for row in rows] for name, rows in tables.items()}


def network_sizes(memory: Memory, modalities: Sequence[str] = (CAMERA, POSE)) -> Row:
    """Return the columns MODALITY_nodes and MODALITY_clusters."""
    return {f"{m}_{name}": count for m in modalities for name, count in _size(memory, m).items()}


class _Trial:
    def __init__(self, configuration: Configuration, seed: int) -> None:
        self._configuration, self._room = configuration, Classroom(configuration, seed)
        self._plain = {sign: self._room.glimpse(sign, View()) for sign in SIGNS}

    def measure(self, rounds: int) -> dict[str, list[Row]]:
        room = self._room
        lessons = [room.lessons(SIGNS, SHOWING) for _ in range(rounds)]
        memories, topology = self._teach(lessons)
        if self._configuration.associator.algorithm == "paper":
            for sizes in _OTHER_SIZES:
                topology += self._teach([_resized(stream, *sizes) for stream in lessons])[1]

        taught = {s: self._teach([room.lessons(SIGNS, s)])[0][0] for s in _BRIEF_SHOWINGS}
        taught |= {SHOWING * count: memory for count, memory in enumerate(memories, 1)}
        teaching = [
            {"seconds": seconds, **network_sizes(memory), **self._score(memory, self._plain)}
            for seconds, memory in taught.items()
        ]
        tolerance = [
            {"change": change, "amount": amount, **self._score(memories[-1], glimpses)}
            for change, amounts in CHANGES.items()
            for amount in amounts
            for glimpses in [{s: room.glimpse(s, View(**{change: amount})) for s in SIGNS}]
        ]
        shapes = list(self._tell_twins_apart(memories[-1]))
        return {
            "topology": topology,
            "teaching": teaching,
            "tolerance": tolerance,
            "shapes": shapes,
        }

    def _tell_twins_apart(self, with_both: Memory) -> Iterator[Row]:
        with_one = self._teach([self._room.lessons(list(TWINS), SHOWING)])[0][-1]
        for sign, twin in TWINS.items():
            cases = (("both taught", with_both, [sign, twin]), ("twin untaught", with_one, [twin]))
            for case, memory, shown in cases:
                score = self._score(memory, {name: self._plain[name] for name in shown})
                yield {"case": case, "pair": f"{sign} / {twin}", **score}

    def _teach(self, rounds: Sequence[Stream]) -> tuple[list[Memory], list[Row]]:
        """Return the memory after each round, and how each network grew."""
        pipeline, memories = Pipeline(self._configuration), []
        pipeline.set_mode(Mode.TEACH)
        sizes = defaultdict(list)
        for stream in rounds:
            for modality, sample in stream:
                pipeline.feed(modality, sample)
                sizes[modality].append(_size(pipeline.memory, modality))
            memories.append(pipeline.memory.copy())
        dimensions = {m: len(s.vector) for m, s in rounds[0] if s.vector is not None}
        growth = [
            {"modality": modality, "dimensions": dimensions.get(modality, 0), "inputs": start}
            | min(counts[start : start + _CLEANUP], key=itemgetter("nodes"))
            for modality, counts in sizes.items()
            for start in range(0, len(counts) - _CLEANUP + 1, _CLEANUP)
        ]
        return memories, growth

    def _score(self, memory: Memory, glimpses: Mapping[str, Stream]) -> Row:
        """Return the share of the signs that recall their own pose, another one, or none."""
        pipeline, outcomes = Pipeline(self._configuration, memory, learns=False), []
        for sign, stream in glimpses.items():
            recalls = [found for entry in stream for found in pipeline.feed(*entry)]
            errors = [np.abs(found.values - self._room.poses[sign]).max() for found in recalls]
            outcomes.append("silent" if not errors else OUTCOMES[int(max(errors) > _SAME_POSE)])
        return {outcome: outcomes.count(outcome) / len(outcomes) for outcome in OUTCOMES}


def _size(memory: Memory, modality: str) -> Row:
    """The arm's map is no cluster, and is left out."""
    sizes = [len(nodes) for c, nodes in memory.nodes[modality].clusters.items() if c != MAP]
    return {"nodes": sum(sizes), "clusters": len(sizes)}


def _resized(stream: Stream, pixels: tuple[int, int], joints: int) -> Stream:
    """Return the paper's samples with fewer pixels, and their joints cut or repeated."""
    arm = Layout("joints", tuple(map(str, range(joints))))

    def resize(modality: str, sample: Sample) -> Sample:
        assert sample.vector is not None  # the paper takes every frame as a sign
        if modality == POSE:
            return Sample(sample.stamp, arm, np.resize(sample.vector, joints))
        picture = sample.vector.reshape(*PIXELS_SIZE[::-1], 3)
        return replace(
            sample, vector=cv2.resize(picture, pixels, interpolation=cv2.INTER_AREA).ravel()
        )

    return [(modality, resize(modality, sample)) for modality, sample in stream]
