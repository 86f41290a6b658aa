"""Run recordings through the pipeline, to teach or to recall."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from msoinn_ros.bags.reading import Recording
from msoinn_ros.bags.storage import Warn
from msoinn_ros.config.configuration import Configuration
from msoinn_ros.events import Event, Kind, Mode, Reason, Status
from msoinn_ros.layout import POSE, Mismatch
from msoinn_ros.memory.memory import Memory
from msoinn_ros.pipeline.offline import Pipeline
from msoinn_ros.pipeline.recaller import Recall
from msoinn_ros.pipeline.samples import Sample
from msoinn_ros.wording import event_words


def teach(
    recordings: Iterable[Recording],
    configuration: Configuration,
    memory: Memory,
    warn: Warn,
    mode: Mode = Mode.TEACH,
) -> tuple[Memory, list[tuple[Event, ...]]]:
    """Return a copy of `memory` that has learnt the recordings, and the events of each change."""
    changes = []
    for recording in recordings:
        pipeline = Pipeline(configuration, memory)
        pipeline.set_mode(mode)
        obstacles = _Obstacles(pipeline, configuration.associator.modalities[0])
        for modality, sample, _ in _play(recording, configuration, pipeline, warn):
            if mode is Mode.TEACH:
                obstacles.notice(modality, sample)
        pipeline.set_mode(Mode.RECALL)
        if mode is Mode.TEACH and configuration.associator.algorithm != "paper":
            for words in obstacles.explain():
                warn(f"{recording.name}{words}")
        if mode is Mode.RECORD:
            for words in _unrecorded(pipeline):
                warn(f"{recording.name}: {words}")
        memory = pipeline.memory
        changes += [events for events in pipeline.changes if events[0].kind is not Kind.REFUSED]
    return memory, changes


def recall(
    recording: Recording,
    configuration: Configuration,
    memory: Memory,
    warn: Warn,
    target: str = POSE,
) -> list[Recall]:
    """Return what the recording recalls in the modality `target`."""
    if not any(memory.has_links(modality, target) for modality in memory.networks):
        warn(f"nothing has been taught for {target}, so nothing can be recalled")
    pipeline = Pipeline(configuration, memory, learns=False)
    steps = _play(recording, configuration, pipeline, warn, target)
    return [found for _, _, recalls in steps for found in recalls if found.target == target]


def _unrecorded(pipeline: Pipeline) -> list[str]:
    events = [event for events in pipeline.changes for event in events]
    refusals = [event_words(event) for event in events if event.kind is Kind.REFUSED]
    if refusals or any(event.kind is Kind.LEARNT for event in events):
        return refusals
    return ["recorded nothing: a sign must arrive and stay for a second, and the arm then move"]


def _play(
    recording: Recording,
    configuration: Configuration,
    pipeline: Pipeline,
    warn: Warn,
    checked_only: str = "",
) -> Iterator[tuple[str, Sample, list[Recall]]]:
    """Yield each sample with its recalls. A modality that never fits the memory is an error."""
    fitted: Counter[str] = Counter()
    misfits: Counter[str] = Counter()
    causes = {}
    for modality, sample in recording.samples:
        if modality == checked_only and fitted[modality]:
            continue
        try:
            recalls = pipeline.feed(modality, sample)
        except Mismatch as mismatch:
            misfits[modality] += 1
            causes[modality] = f"{recording.name}: {mismatch}"
            if modality in configuration.associator.cameras:  # joints and fields can come right
                raise Mismatch(causes[modality]) from mismatch
        else:
            fitted[modality] += 1
            yield modality, sample, recalls
    for modality, cause in reversed(causes.items()):
        if not fitted[modality]:
            raise Mismatch(cause)
        if misfits[modality] > fitted[modality] / 10 and modality != checked_only:
            warn(f"{cause} ({misfits[modality]:,} inputs were left out)")


class _Obstacles:
    """Keeps what teaching was waiting for while the first cue was in view."""

    def __init__(self, pipeline: Pipeline, cue: str) -> None:
        self._pipeline, self._cue = pipeline, cue
        self._waits: Counter[Status] = Counter()
        self._changes = 0
        self._waiting: Status | None = None  # for a cue to be held long enough to be re-taught
        self._refusals: dict[Status, None] = {}  # such waits that ended in no lesson

    def notice(self, modality: str, sample: Sample) -> None:
        status = replace(self._pipeline.associator.lesson_status, progress=0.0)
        changes = len(self._pipeline.changes)
        if changes > self._changes and self._waiting:
            del self._refusals[self._waiting]
        self._changes = changes
        self._waiting = status if status.reason is Reason.TAUGHT_OTHERWISE else None
        if self._waiting:
            self._refusals[status] = None
        if modality == self._cue and sample.vector is not None:
            self._waits[replace(status, seconds=round(status.seconds, 1))] += 1

    def explain(self) -> list[str]:
        """Return the end of a warning for each thing that a teacher would miss."""
        words = self._pipeline.associator.words
        if any(event.kind is Kind.LEARNT for events in self._pipeline.changes for event in events):
            return [f": a showing taught nothing: {words(status)}" for status in self._refusals]
        likeliest = [*self._refusals, *(status for status, _ in self._waits.most_common(1))]
        cause = next(iter(likeliest), Status(Reason.NOTHING_SEEN, self._cue))
        return [f" taught nothing: {words(cause)}"]
