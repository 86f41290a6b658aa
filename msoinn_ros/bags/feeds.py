"""Take messages through their input stages, with frames running ahead on other threads."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

import numpy as np

from msoinn_ros.bags.bag import Topic
from msoinn_ros.errors import MsoinnError
from msoinn_ros.pipeline.camera_features import CameraFeatures
from msoinn_ros.pipeline.samples import Sample
from msoinn_ros.pipeline.stages import Source
from msoinn_ros.vision.frames import decode_frame

_FRAMES_AHEAD, _MESSAGES_AHEAD = 12, 2000


@dataclass
class Feed:
    """One modality's way from its topic to its samples, and how it has fared."""

    modality: str
    topic: Topic
    source: Source
    takes_every_frame: bool
    messages: int = 0
    samples: int = 0
    refused: int = 0
    first_refusal: str = ""

    @property
    def failure(self) -> str:
        """Why it gave no sample."""
        quiet = "none holds a whole input" if self.messages else "there is none in the time range"
        return f"no usable message on {self.topic.name}: {self.first_refusal or quiet}"

    def unpack(self, data: bytes) -> Any:
        message = self.topic.decode(data)
        if self.takes_every_frame:
            return raw_image(decode_frame(message), header=message.header)
        return message

    def collect(self, outcome: Callable[[], Sample | None]) -> Iterator[tuple[str, Sample]]:
        self.messages += 1
        try:
            sample = outcome()
        except MsoinnError as error:
            self.refused += 1
            self.first_refusal = self.first_refusal or str(error)
            return
        if sample:
            self.samples += 1
            yield self.modality, sample


def raw_image(bgr: np.ndarray, **fields: Any) -> Any:
    """Return a frame in the shape of a sensor_msgs Image."""
    height, width, _ = bgr.shape
    return SimpleNamespace(
        encoding="bgr8", width=width, height=height, step=0, is_bigendian=0, data=bgr.data, **fields
    )


def run_feeds(
    feeds: Sequence[Feed], messages: Iterable[tuple[int, Topic, bytes]]
) -> Iterator[tuple[str, Sample]]:
    """Yield samples in the order of `messages`, exactly as one thread would.

    OpenCV lets go of the interpreter, so one thread unpacks pictures and another looks for signs
    while the caller learns.
    """
    waiting: deque[tuple[Feed, Callable[[], Sample | None]]] = deque()
    frames = 0
    with ThreadPoolExecutor(1) as unpacker, ThreadPoolExecutor(1) as looker:

        def begin(feed: Feed, received: int, data: bytes) -> Callable[[], Sample | None]:
            if not isinstance(feed.source, CameraFeatures):
                return lambda: feed.source.read(feed.unpack(data), received)
            unpacked = unpacker.submit(feed.unpack, data)
            return looker.submit(lambda: feed.source.read(unpacked.result(), received)).result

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
