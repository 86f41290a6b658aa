"""Write serialised ROS messages into an MCAP bag as they arrive."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path

from rosbags.rosbag2 import StoragePlugin, Writer
from rosbags.typesys import Stores, get_typestore


@contextmanager
def open_bag(path: Path, types: Mapping[str, str]) -> Iterator[Callable[[str, int, bytes], None]]:
    """Yield a function of topic, time in nanoseconds and CDR data. `types` is by topic."""
    store = get_typestore(Stores.ROS2_JAZZY)
    bag = Writer(path, version=8, storage_plugin=StoragePlugin.MCAP)
    bag.open()
    with closing(bag):  # the writer's own `with` would leave the bag unfinished on Ctrl-C
        connections = {t: bag.add_connection(t, kind, typestore=store) for t, kind in types.items()}
        yield lambda topic, time, data: bag.write(connections[topic], time, data)
