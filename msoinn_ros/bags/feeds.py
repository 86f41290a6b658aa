"""Take messages through their input stages, with frames running ahead on another thread."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import cv2

from msoinn_ros.bags.bag import Topic
from msoinn_ros.errors import MsoinnError
from msoinn_ros.pipeline.camera_features import CameraFeatures
from msoinn_ros.pipeline.samples import Sample
from msoinn_ros.pipeline.stages import Source
from msoinn_ros.stamps import SECOND

_FRAMES_AHEAD, _MESSAGES_AHEAD = 12, 2000


@dataclass
class Feed:
    """One modality's way from its topic to its samples, and how it has fared."""

    modality: str
    topic: Topic
    source: Source
    messages: int = 0
    samples: int = 0
    refused: int = 0
    first_refusal: str = ""
    lasting_doubt: str = ""  # why samples were not believed for a second or more on end
    doubted_since: int | None = None

    @property
    def failure(self) -> str:
        """Why it gave no sample."""
        quiet = "none holds a whole input" if self.messages else "there is none in the time range"
        return f"no usable message on {self.topic.name}: {self.first_refusal or quiet}"

    def collect(self, outcome: Callable[[], list[Sample]]) -> Iterator[tuple[str, Sample]]:
        self.messages += 1
        try:
            samples = outcome()
        except MsoinnError as error:
            self.refused += 1
            self.first_refusal = self.first_refusal or str(error)
            return
        self.samples += len(samples)
        for sample in samples:
            self._note_doubt(sample)
            yield self.modality, sample

    def _note_doubt(self, sample: Sample) -> None:
        if not sample.doubt:
            self.doubted_since = None
        elif self.doubted_since is None:
            self.doubted_since = sample.stamp
        elif abs(sample.stamp - self.doubted_since) >= SECOND:
            self.lasting_doubt = sample.doubt


def run_feeds(
    feeds: Sequence[Feed], messages: Iterable[tuple[int, Topic, bytes]]
) -> Iterator[tuple[str, Sample]]:
    """Yield samples in the order of `messages`, exactly as one thread would.

    OpenCV lets go of the interpreter, so another thread decodes and searches while this one
    describes signs and learns. A third would only wait for the interpreter.
    """
    cv2.setNumThreads(1)  # its own pool spins more than it helps, on networks this small
    waiting: deque[tuple[Feed, Callable[[], list[Sample]]]] = deque()
    frames = 0
    with ThreadPoolExecutor(1) as unpacker:

        def begin(feed: Feed, received: int, data: bytes) -> Callable[[], list[Sample]]:
            source, decode = feed.source, feed.topic.decode
            if not isinstance(source, CameraFeatures):
                return lambda: source.read(decode(data), received)
            unpacked = unpacker.submit(lambda: source.unpack(decode(data), received)).result
            return lambda: source.look(frame) if (frame := unpacked()) else []

        for received, topic, data in messages:
            for feed in (feed for feed in feeds if feed.topic is topic):
                waiting.append((feed, begin(feed, received, data)))
                frames += isinstance(feed.source, CameraFeatures)
            while frames > _FRAMES_AHEAD or len(waiting) > _MESSAGES_AHEAD:
                feed, outcome = waiting.popleft()
                frames -= isinstance(feed.source, CameraFeatures)
                yield from feed.collect(outcome)
        for feed, outcome in waiting:
            yield from feed.collect(outcome)
