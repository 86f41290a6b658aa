"""Read a bag's input topics as a stream of samples."""

from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path

from rosbags.highlevel import AnyReader, AnyReaderError
from rosbags.typesys import Stores, get_typestore

from msoinn_ros.bags.topics import choose_topics
from msoinn_ros.errors import MsoinnError
from msoinn_ros.pipeline.configuration import Configuration
from msoinn_ros.pipeline.samples import Sample
from msoinn_ros.pipeline.stages import make_source


def read_samples(
    path: Path, configuration: Configuration, needed: tuple[str, ...], problems: Counter[str]
) -> Iterator[tuple[str, Sample]]:
    """Yield (modality, sample) in recorded order, and count unusable messages in `problems`."""
    if not path.exists():
        raise MsoinnError(f"there is no bag at {path}")
    try:
        with AnyReader([path], default_typestore=get_typestore(Stores.ROS2_JAZZY)) as reader:
            types: Mapping[str, str] = {c.topic: c.msgtype for c in reader.connections}
            topics = choose_topics(types, configuration, needed)
            sources = {topic: (m, make_source(configuration, m)) for m, topic in topics.items()}
            connections = [c for c in reader.connections if c.topic in sources]
            for connection, received, data in reader.messages(connections):
                modality, source = sources[connection.topic]
                try:
                    sample = source.read(reader.deserialize(data, connection.msgtype), received)
                except MsoinnError as error:
                    problems[f"{connection.topic}: {error}"] += 1
                    continue
                if sample:
                    yield modality, sample
    except (AnyReaderError, OSError) as error:
        raise MsoinnError(f"cannot read {path}: {error}") from error
