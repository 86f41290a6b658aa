"""Turn a bag's input topics into a stream of samples."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from tqdm import tqdm

from msoinn_ros.arm.description import read_joints
from msoinn_ros.bags.bag import Bag, Excerpt, Topic, open_bag
from msoinn_ros.bags.storage import Warn
from msoinn_ros.bags.topics import Needs, choose_topics, find_description
from msoinn_ros.errors import MsoinnError
from msoinn_ros.pipeline.configuration import Configuration
from msoinn_ros.pipeline.joint_listener import JointListener
from msoinn_ros.pipeline.samples import Sample
from msoinn_ros.pipeline.stages import Source, make_source
from msoinn_ros.stamps import SECOND

_BAR = "{desc} {percentage:3.0f}%|{bar}| {n_fmt}/{total_fmt} s [{elapsed}<{remaining}]"


class Recording(NamedTuple):
    name: str
    samples: Iterable[tuple[str, Sample]]  # each with its modality, in the order of arrival


@dataclass
class _Feed:
    """One modality's way from its topic to its samples, and how it has fared."""

    modality: str
    topic: Topic
    source: Source
    messages: int = 0
    samples: int = 0
    refused: int = 0
    first_refusal: str = ""

    def read(self, data: bytes, received: int) -> Sample | None:
        self.messages += 1
        try:
            sample = self.source.read(self.topic.decode(data), received)
        except MsoinnError as error:
            self.refused += 1
            self.first_refusal = self.first_refusal or str(error)
            return None
        self.samples += sample is not None
        return sample

    @property
    def failure(self) -> str:
        """Why it gave no sample."""
        quiet = "none holds a whole input" if self.messages else "there is none in the time range"
        return f"no usable message on {self.topic.name}: {self.first_refusal or quiet}"


class SampleReader:
    """Reads one bag after another, and loads each camera's networks once."""

    def __init__(self, configuration: Configuration, warn: Warn, progress: bool = False) -> None:
        self._configuration, self._warn, self._progress = configuration, warn, progress
        self._cameras: dict[str, Source] = {}

    def read(self, excerpt: Excerpt, needs: Needs) -> Recording:
        """Return a lazy stream, which raises `MsoinnError` if the bag does not meet `needs`."""
        return Recording(str(excerpt.path), self._stream(excerpt, needs))

    def _stream(self, excerpt: Excerpt, needs: Needs) -> Iterator[tuple[str, Sample]]:
        with open_bag(excerpt, self._warn) as bag:
            topics = choose_topics(bag, self._configuration, needs, self._warn)
            feeds = [_Feed(name, topic, self._source(name, bag)) for name, topic in topics.items()]
            by_topic = defaultdict(list)
            for feed in feeds:
                by_topic[feed.topic.name].append(feed)
            for received, topic, data in self._with_bar(bag, by_topic):
                for feed in by_topic[topic.name]:
                    if sample := feed.read(data, received):
                        yield feed.modality, sample

        needed = [feed for feed in feeds if feed.modality in needs.wanted]
        if sum(feed.samples > 0 for feed in needed) < needs.least:
            raise MsoinnError(f"{bag.path} has {next(f for f in needed if not f.samples).failure}")
        for feed in filter(lambda feed: feed.refused, feeds):
            self._warn(
                f"{bag.path}: skipped {feed.refused:,} of {feed.messages:,} messages on "
                f"{feed.topic.name}; the first because {feed.first_refusal}"
            )

    def _source(self, modality: str, bag: Bag) -> Source:
        source = self._cameras.get(modality) or make_source(self._configuration, modality)
        if modality in self._configuration.associator.cameras:
            self._cameras[modality] = source
        if isinstance(source, JointListener) and (
            found := find_description(bag, self._configuration)
        ):
            topic, data = found
            try:
                source.describe(read_joints(topic.decode(data).data))
            except MsoinnError as error:
                self._warn(f"{bag.path}: ignored {topic.name}: {error}")
        return source

    def _with_bar(self, bag: Bag, topics: Collection[str]) -> Iterator[tuple[int, Topic, bytes]]:
        total, hidden = (bag.end - bag.start) // SECOND + 1, None if self._progress else True
        with tqdm(None, bag.path.name, total, False, disable=hidden, bar_format=_BAR) as bar:
            for entry in bag.messages(topics):
                if (ahead := (entry[0] - bag.start) // SECOND - bar.n) > 0:
                    bar.update(ahead)
                yield entry
