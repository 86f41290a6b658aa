"""Run recordings through the pipeline, to teach or to recall."""

from collections import Counter
from collections.abc import Iterable, Iterator

from msoinn_ros.association.pairing import TAUGHT_OTHERWISE
from msoinn_ros.bags.reading import Recording
from msoinn_ros.bags.storage import Warn
from msoinn_ros.config.configuration import Configuration
from msoinn_ros.layout import POSE, Mismatch
from msoinn_ros.pipeline.memory import Memory
from msoinn_ros.pipeline.offline import Pipeline
from msoinn_ros.pipeline.recaller import Recall
from msoinn_ros.pipeline.samples import Sample

_MOST_HINTS = 100  # kinds that are counted; a hint can hold a number that drifts


def teach(
    recordings: Iterable[Recording], configuration: Configuration, memory: Memory, warn: Warn
) -> tuple[Memory, list[str]]:
    """Return `memory` with the lessons of `recordings` added, and their announcements."""
    announcements = []
    for recording in recordings:
        pipeline = Pipeline(configuration, memory)
        pipeline.set_teaching(True)
        obstacles = _Obstacles(pipeline, configuration.associator.modalities[0])
        for modality, sample, _ in _play(recording, configuration, pipeline, warn):
            obstacles.notice(modality, sample)
        pipeline.set_teaching(False)
        if pipeline.memory is memory:
            warn(f"{recording.name} taught nothing: {obstacles.commonest}")
        else:
            for refusal in sorted(obstacles.refusals):
                warn(f"{recording.name}: a showing taught nothing: {refusal}")
        memory = pipeline.memory
        announcements += pipeline.announcements
    return memory, announcements


def recall(
    recording: Recording,
    configuration: Configuration,
    memory: Memory,
    warn: Warn,
    target: str = POSE,
) -> list[Recall]:
    """Return what the recording recalls in the modality `target`."""
    if not memory.associations.linked(target):
        warn(f"nothing has been taught for {target}, so nothing can be recalled")
    steps = _play(recording, configuration, Pipeline(configuration, memory), warn, target)
    return [found for _, _, recalls in steps for found in recalls if found.target == target]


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
                break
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
        self._hints: Counter[str] = Counter()
        self._lessons = 0
        self._waiting = ""  # for a cue to be held long enough to be re-taught
        self.refusals: set[str] = set()  # such waits that ended in no lesson

    @property
    def commonest(self) -> str:
        likeliest = [*sorted(self.refusals), *(hint for hint, _ in self._hints.most_common(1))]
        return likeliest[0] if likeliest else f"nothing in view of {self._cue}"

    def notice(self, modality: str, sample: Sample) -> None:
        hint, lessons = self._pipeline.associator.hint, len(self._pipeline.announcements)
        if lessons > self._lessons:
            self.refusals.discard(self._waiting)
        self._lessons = lessons
        self._waiting = hint if TAUGHT_OTHERWISE in hint else ""
        if self._waiting:
            self.refusals.add(hint)
        in_view = modality == self._cue and sample.vector is not None
        if in_view and (hint in self._hints or len(self._hints) < _MOST_HINTS):
            self._hints[hint] += 1
