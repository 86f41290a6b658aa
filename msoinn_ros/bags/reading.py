"""Turn a bag's input topics into a stream of samples."""

from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from tqdm import tqdm

from msoinn_ros.arm.description import read_joints
from msoinn_ros.bags.bag import Bag, Excerpt, Topic, open_bag
from msoinn_ros.bags.feeds import Feed, run_feeds
from msoinn_ros.bags.storage import Warn
from msoinn_ros.bags.topics import Needs, choose_topics, find_descriptions
from msoinn_ros.config.configuration import Configuration
from msoinn_ros.errors import MsoinnError
from msoinn_ros.pipeline.camera_features import CameraFeatures
from msoinn_ros.pipeline.joint_listener import JointListener
from msoinn_ros.pipeline.samples import Sample
from msoinn_ros.pipeline.stages import Source, make_source
from msoinn_ros.stamps import SECOND

_BAR = "{desc} {percentage:3.0f}%|{bar}| {n_fmt}/{total_fmt} s [{elapsed}<{remaining}]"


class Recording(NamedTuple):
    name: str
    samples: Iterable[tuple[str, Sample]]  # each with its modality, in the order of arrival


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
            feeds = [self._feed(modality, topic, bag) for modality, topic in topics.items()]
            yield from run_feeds(feeds, self._with_bar(bag, {feed.topic.name for feed in feeds}))

        needed = [feed for feed in feeds if feed.modality in needs.wanted]
        if sum(feed.samples > 0 for feed in needed) < needs.least:
            raise MsoinnError(f"{bag.path} has {next(f for f in needed if not f.samples).failure}")
        for feed in filter(lambda feed: feed.lasting_doubt, feeds):
            self._warn(f"{bag.path}: left out poses on {feed.topic.name}: {feed.lasting_doubt}")
        for feed in filter(lambda feed: feed.refused, feeds):
            self._warn(
                f"{bag.path}: skipped {feed.refused:,} of {feed.messages:,} messages on "
                f"{feed.topic.name}; the first because {feed.first_refusal}"
            )

    def _feed(self, modality: str, topic: Topic, bag: Bag) -> Feed:
        configuration = self._configuration
        source = self._cameras.get(modality) or make_source(configuration, modality)
        if isinstance(source, CameraFeatures):
            self._cameras[modality] = source
            source.restart()
        if isinstance(source, JointListener):
            for description, data in find_descriptions(bag, configuration):
                try:
                    source.describe(read_joints(description.decode(data).data))
                except MsoinnError as error:
                    self._warn(f"{bag.path}: ignored a message on {description.name}: {error}")
        return Feed(modality, topic, source)

    def _with_bar(self, bag: Bag, topics: Collection[str]) -> Iterator[tuple[int, Topic, bytes]]:
        total, hidden = (bag.end - bag.start) // SECOND + 1, None if self._progress else True
        with tqdm(None, bag.path.name, total, False, disable=hidden, bar_format=_BAR) as bar:
            for entry in bag.messages(topics):
                if (ahead := (entry[0] - bag.start) // SECOND - bar.n) > 0:
                    bar.update(ahead)
                yield entry
