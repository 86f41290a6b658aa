"""Teach and recall a user's bags under each combination of parameters."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from msoinn_ros.bags.bag import Excerpt
from msoinn_ros.bags.reading import Recording, SampleReader
from msoinn_ros.bags.sessions import recall, teach
from msoinn_ros.bags.storage import Warn
from msoinn_ros.bags.topics import Needs
from msoinn_ros.config.configuration import Configuration
from msoinn_ros.experiments.plan import Plan
from msoinn_ros.experiments.plots import plot_sweep
from msoinn_ros.experiments.running import run_all, write_rows
from msoinn_ros.experiments.trials import Row, network_sizes
from msoinn_ros.joint_space import SAME_ANGLE
from msoinn_ros.layout import POSE, Layout
from msoinn_ros.memory.memory import Memory
from msoinn_ros.pipeline.recaller import Recall
from msoinn_ros.pipeline.samples import Sample
from msoinn_ros.report.files import exact_seconds, rounded
from msoinn_ros.stamps import SECOND

_ARRIVAL = SECOND  # after a recall, by which the recorded arm must have been in its pose


class _Result(NamedTuple):
    scores: Row
    recalls: list[Row]
    warnings: list[str]


def run_sweep(plan: Plan, folder: Path, warn: Warn) -> list[Row]:
    """Write sweep.csv, recalls.csv and sweep.png, and return the rows of the first."""
    alike = defaultdict(list)  # trials whose input stages are the same share their features
    for number, (_, configuration) in enumerate(plan.trials):
        inputs = tuple((m, configuration.input_of(m)) for m in configuration.associator.modalities)
        associator = configuration.associator
        alike[inputs, associator.pose_cues, associator.stamps, associator.algorithm].append(number)
    results: dict[int, _Result] = {}
    for numbers in alike.values():
        features = _extract(plan, plan.trials[numbers[0]][1], warn)
        calls = [(plan.trials[number][1], *features) for number in numbers]
        results.update(zip(numbers, run_all(_try, calls), strict=True))

    rows, recalls = [], []
    for number, (chosen, _) in enumerate(plan.trials):
        rows.append({"trial": number, **chosen, **results[number].scores})
        recalls += [{"trial": number, **row} for row in results[number].recalls]
    write_rows(folder / "sweep.csv", rows)
    write_rows(folder / "recalls.csv", recalls, ["trial", "bag", "stamp", "verdict"])
    plot_sweep(rows, list(plan.trials[0][0]), folder / "sweep.png")
    warnings = Counter(words for result in results.values() for words in result.warnings)
    for words, count in warnings.most_common(10):
        warn(f"in {count} of {len(rows)} trials, {words}")
    return rows


def _extract(plan: Plan, configuration: Configuration, warn: Warn) -> list[list[Recording]]:
    """Return the samples of the bags to teach and of those to recall, without their pictures."""
    reader, recordings = SampleReader(configuration, warn, progress=True), {}
    for bag in dict.fromkeys(plan.teach + plan.recall):
        needs = Needs.to_teach if bag in plan.teach else Needs.to_recall
        name, samples = reader.read(Excerpt(bag), needs(configuration))
        recordings[bag] = Recording(name, [(m, replace(s, picture=b"")) for m, s in samples])
    return [[recordings[bag] for bag in bags] for bags in (plan.teach, plan.recall)]


def _try(
    configuration: Configuration, lessons: Sequence[Recording], tests: Sequence[Recording]
) -> _Result:
    warnings: list[str] = []
    memory, _ = teach(lessons, configuration, Memory(), warnings.append)
    rows = []
    for test in tests if memory.cues[POSE] else ():
        poses = [sample for modality, sample in test.samples if modality == POSE]
        poses.sort(key=lambda sample: sample.stamp)
        for found in recall(test, configuration, memory, warnings.append):
            verdict = _judge(found, memory.networks[POSE].layout, poses)
            row = {"bag": test.name, "stamp": exact_seconds(found.stamp), "verdict": verdict}
            rows.append(dict(zip(found.names, rounded(found.values), strict=True)) | row)
    verdicts = Counter(row["verdict"] for row in rows)
    has_arm = any(modality == POSE for test in tests for modality, _ in test.samples)
    scores = {
        **network_sizes(memory, configuration.associator.modalities),
        "recalls": len(rows),
        **{verdict: verdicts[verdict] if has_arm else None for verdict in ("right", "wrong")},
    }
    return _Result(scores, rows, warnings)


def _judge(found: Recall, layout: Layout, poses: Sequence[Sample]) -> str:
    """Say whether the recorded arm held the recalled pose; "" if the bag does not tell."""
    first, last = (
        bisect_left(poses, found.stamp + wait, key=lambda pose: pose.stamp)
        for wait in (0, _ARRIVAL)
    )
    space, distances = layout.joint_space, []
    for pose in poses[first:last]:
        if pose.vector is not None and {*layout.names} <= {*pose.layout.names}:
            held = pose.vector[[pose.layout.names.index(name) for name in layout.names]]
            if np.isfinite(held).all():
                distances.append(space.distance(held, found.values))
    if not distances:
        return ""
    return "right" if min(distances) <= 2 * SAME_ANGLE else "wrong"
