"""One recording of any kind, as a stream of messages in the order in which they arrived."""

import heapq
import math
import re
import tempfile
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from operator import itemgetter
from pathlib import Path
from typing import Any

from rosbags.interfaces import Connection, MessageDefinitionFormat
from rosbags.rosbag2.storage_sqlite3 import Sqlite3Reader
from rosbags.typesys import Stores, get_types_from_idl, get_types_from_msg, get_typestore
from rosbags.typesys.store import Typestore

from msoinn_ros.bags.storage import Reader, Warn, expand, list_files, open_file
from msoinn_ros.errors import MsoinnError
from msoinn_ros.stamps import SECOND, nanoseconds

_HEADER = "std_msgs/msg/Header"


@dataclass(frozen=True)
class Excerpt:
    """A bag, from `start` to `end` seconds after its first message."""

    path: Path
    start: float = 0.0
    end: float = math.inf

    def __post_init__(self) -> None:
        if not 0 <= self.start < self.end:
            raise MsoinnError(
                f"the time range is {self.start:g} to {self.end:g} s; "
                "the start must be 0 or more, and before the end"
            )


class Topic:
    """A topic that has messages, and the way to decode them."""

    def __init__(self, connection: Connection) -> None:
        self.name, self.type, self.count = connection.topic, connection.msgtype, 0
        self._definition = connection.msgdef
        self._encoding = getattr(connection.ext, "serialization_format", "ros1")
        self._is_ros1 = self._encoding == "ros1"
        self._types: Typestore | None = None

    def decode(self, data: bytes) -> Any:
        types = self.learn_type()
        with self._decoding():
            return types.deserialize_cdr(self.to_cdr(data), self.type)

    def to_cdr(self, data: bytes) -> bytes:
        """Return the message as ROS 2 sends it."""
        types = self.learn_type()
        with self._decoding():
            return bytes(types.ros1_to_cdr(data, self.type) if self._is_ros1 else expand(data))

    def learn_type(self) -> Typestore:
        """Parse the type's definition. Topics that are never read may have any, or none."""
        if self._encoding not in ("cdr", "ros1", ""):
            raise MsoinnError(
                f"{self.name} is encoded as {self._encoding}, and not as ROS messages"
            )
        if self._types is None:
            try:
                self._types = self._parse_definition()
            except Exception as error:  # the parsers raise many kinds
                raise MsoinnError(f"cannot parse the definition of {self.type}: {error}") from error
        if self.type not in self._types.fielddefs:
            raise MsoinnError(f"the bag does not define {self.type}, and it is no standard type")
        return self._types

    def _parse_definition(self) -> Typestore:
        kind, text = self._definition
        if kind is MessageDefinitionFormat.NONE or not text:  # as in bags up to Humble
            return get_typestore(Stores.ROS2_JAZZY)
        types = get_typestore(Stores.EMPTY)
        if kind is MessageDefinitionFormat.MSG:
            definitions = get_types_from_msg(text, self.type)
            if self._is_ros1 and _HEADER in definitions:  # rosbags then drops `seq` in converting
                constants, fields = definitions[_HEADER]
                definitions[_HEADER] = constants, [field for field in fields if field[0] != "seq"]
            types.register(definitions)
        else:
            parts = filter(None, re.split(r"={80}\nIDL: .*\n", text))
            types.register({k: v for part in parts for k, v in get_types_from_idl(part).items()})
        return types

    @contextmanager
    def _decoding(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # damage can surface as any error in a generated decoder
            raise MsoinnError(f"it is not a valid {self.type}") from error


class Bag:
    """`start` and `end` are the excerpt's bounds, in nanoseconds of the recorder's clock."""

    def __init__(self, excerpt: Excerpt, readers: dict[Path, Reader], warn: Warn) -> None:
        self.path, self._warn = excerpt.path, warn
        self._readers = {file: r for file, r in readers.items() if _extent(r).message_count}
        self.topics: dict[str, Topic] = {}
        for reader in self._readers.values():
            for connection in filter(lambda c: c.msgcount, reader.connections):
                topic = self.topics.setdefault(connection.topic, Topic(connection))
                topic.count += connection.msgcount
        if not self.topics:
            raise MsoinnError(f"{self.path} holds no messages")
        first = min(_extent(reader).start_time for reader in self._readers.values())
        last = max(_extent(reader).end_time for reader in self._readers.values())
        length = (last - first) / SECOND
        if excerpt.start >= length:
            raise MsoinnError(f"{self.path} lasts {length:.1f} s, so it has no {excerpt.start:g} s")
        self.start = first + nanoseconds(excerpt.start)
        self.end = last if excerpt.end >= length else first + nanoseconds(excerpt.end)

    def messages(
        self, names: Collection[str], whole: bool = False
    ) -> Iterator[tuple[int, Topic, bytes]]:
        """Yield (time received, topic, data) within the excerpt, or in the `whole` bag."""
        bounds = (None, None) if whole else (self.start, self.end)
        streams = [self._read(file, names, *bounds) for file in self._readers]
        return (entry for entry in heapq.merge(*streams, key=itemgetter(0)) if entry[1])

    def _read(
        self, file: Path, names: Collection[str], start: int | None, end: int | None
    ) -> Iterator[Any]:
        reader = self._readers[file]
        chosen = [c for c in reader.connections if c.topic in names and c.msgcount]
        if not chosen:
            return
        reached = _extent(reader).start_time
        yield reached, None, b""  # so that a merge loads nothing from a file before its time
        try:
            for connection, reached, data in reader.messages(chosen, start, end):
                yield reached, self.topics[connection.topic], data
        except Exception as error:  # damage can surface as any error, deep in a parser
            seconds = (reached - _extent(reader).start_time) / SECOND
            self._warn(f"{file} is damaged after {seconds:.1f} s ({error}); its rest is left out")


@contextmanager
def open_bag(excerpt: Excerpt, warn: Warn) -> Iterator[Bag]:
    """Open all of a bag's files. An unreadable one is a warning, unless none is readable."""
    with ExitStack() as stack:
        readers, errors = {}, []
        for file in list_files(excerpt.path, warn):
            scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            try:
                readers[file] = open_file(file, scratch, warn)
                stack.callback(readers[file].close)
            except MsoinnError as error:
                errors.append(error)
        if not readers:
            raise errors[0]
        for unread in errors:
            warn(f"{unread}; going on without it")
        yield Bag(excerpt, readers, warn)


def _extent(reader: Reader) -> Any:
    """Return what holds a file's `start_time`, `end_time` and `message_count`."""
    return reader.metadata if isinstance(reader, Sqlite3Reader) else reader
