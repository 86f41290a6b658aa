"""Run bags through the pipeline."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from msoinn_ros.bags.reading import read_samples
from msoinn_ros.errors import MsoinnError
from msoinn_ros.pipeline.configuration import Configuration
from msoinn_ros.pipeline.memory import Memory
from msoinn_ros.pipeline.offline import Pipeline
from msoinn_ros.pipeline.recaller import Recall
from msoinn_ros.pipeline.samples import POSE, Mismatch


def teach(
    bags: Sequence[Path], configuration: Configuration, memory: Memory, problems: Counter[str]
) -> tuple[Memory, list[str]]:
    """Return `memory` with the lessons of `bags` added, and their announcements."""
    announcements = []
    for bag in bags:
        pipeline = Pipeline(configuration, memory)
        pipeline.set_teaching(True)
        needed = configuration.associator.modalities
        hints = Counter(
            pipeline.associator.hint for _ in _play(bag, configuration, needed, pipeline, problems)
        )
        pipeline.set_teaching(False)
        if pipeline.memory is memory:
            why = hints.most_common(1)[0][0] if hints else "it has no usable messages"
            problems[f"{bag} taught nothing: {why}"] += 1
        memory = pipeline.memory
        announcements += pipeline.announcements
    return memory, announcements


def recall(
    bag: Path, configuration: Configuration, memory: Memory, problems: Counter[str]
) -> list[Recall]:
    """Return the poses that a bag recalls."""
    pipeline, needed = Pipeline(configuration, memory), configuration.associator.pose_cues
    steps = _play(bag, configuration, needed, pipeline, problems)
    return [found for recalls in steps for found in recalls if found.target == POSE]


def _play(
    bag: Path,
    configuration: Configuration,
    needed: tuple[str, ...],
    pipeline: Pipeline,
    problems: Counter[str],
) -> Iterator[list[Recall]]:
    """Yield each sample's recalls. A modality that never fits the memory is an error."""
    fitted, mismatches = set(), {}
    for modality, sample in read_samples(bag, configuration, needed, problems):
        try:
            yield pipeline.feed(modality, sample)
            fitted.add(modality)
        except Mismatch as mismatch:
            if modality != POSE:  # joints alone can come right, once every publisher has spoken
                raise
            mismatches[modality] = mismatch
    for modality in mismatches.keys() - fitted:
        raise MsoinnError(f"{bag}: {mismatches[modality]}")
