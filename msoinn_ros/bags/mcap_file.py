"""An MCAP file of any profile, with or without an index, with the interface of rosbags' readers."""

from collections import Counter
from collections.abc import Collection, Iterator
from itertools import islice
from pathlib import Path

from mcap.reader import SeekingReader
from mcap.records import Channel, Message, Schema
from mcap.stream_reader import StreamReader
from mcap.summary import Summary
from rosbags.interfaces import (
    Connection,
    ConnectionExtRosbag2,
    MessageDefinition,
    MessageDefinitionFormat,
)

MCAP_MAGIC = b"\x89MCAP0\r\n"

_FORMATS = {
    "ros1msg": MessageDefinitionFormat.MSG,
    "ros2msg": MessageDefinitionFormat.MSG,
    "ros2idl": MessageDefinitionFormat.IDL,
    "omgidl": MessageDefinitionFormat.IDL,
}


class McapFile:
    """Times are the recorder's, in nanoseconds; `end_time` is just after the last message.

    `fault` is set if the file could be read only in part.
    """

    def __init__(self, path: Path) -> None:
        self._path = path
        self.connections: list[Connection] = []
        self.start_time = self.end_time = self.message_count = 0
        self.fault: Exception | None = None
        self._is_indexed = False

    def open(self) -> None:
        summary = self._read_summary()
        if summary and summary.chunk_indexes and (statistics := summary.statistics):
            self._is_indexed, counts = bool(statistics.channel_message_counts), Counter[int]()
            counts.update(statistics.channel_message_counts)
            self.start_time, last = statistics.message_start_time, statistics.message_end_time
            self.end_time = last + 1
        if not (summary and self._is_indexed):
            summary, counts = self._scan()
        self.message_count = counts.total()
        self.connections = [
            self._connection(channel, summary.schemas.get(channel.schema_id), counts[channel.id])
            for channel in summary.channels.values()
        ]

    def close(self) -> None:
        """Nothing stays open between two readings."""

    def messages(
        self, connections: Collection[Connection], start: int | None, end: int | None
    ) -> Iterator[tuple[Connection, int, bytes]]:
        wanted = {connection.id: connection for connection in connections}
        with self._path.open("rb") as stream:
            if self._is_indexed:
                topics = {connection.topic for connection in connections}
                reader = SeekingReader(stream, validate_crcs=True)
                entries = reader.iter_messages(topics, starting_at=start, ending_before=end)
                found: Iterator[Message] = (message for _, _, message in entries)
            else:
                records = StreamReader(stream, validate_crcs=True).records
                found = islice((r for r in records if isinstance(r, Message)), self.message_count)
            first, last = start or 0, self.end_time if end is None else end
            for message in found:
                if message.channel_id in wanted and first <= message.log_time < last:
                    yield wanted[message.channel_id], message.log_time, message.data

    def _read_summary(self) -> Summary | None:
        with self._path.open("rb") as stream:
            try:
                return SeekingReader(stream).get_summary()
            except Exception:  # a file without its end; the scan says what is wrong
                return None

    def _scan(self) -> tuple[Summary, Counter[int]]:
        """Read all records, as far as they go."""
        summary, counts = Summary(), Counter[int]()
        first, last = 2**64, 0
        with self._path.open("rb") as stream:
            try:
                for record in StreamReader(stream, validate_crcs=True).records:
                    if isinstance(record, Schema):
                        summary.schemas[record.id] = record
                    elif isinstance(record, Channel):
                        summary.channels[record.id] = record
                    elif isinstance(record, Message):
                        counts[record.channel_id] += 1
                        first, last = min(first, record.log_time), max(last, record.log_time)
            except Exception as error:  # damage can surface as any error, deep in a parser
                if not counts:
                    raise
                self.fault = error
        self.start_time, self.end_time = first, last + 1
        return summary, counts

    def _connection(self, channel: Channel, schema: Schema | None, count: int) -> Connection:
        name, kind = (schema.name, _FORMATS.get(schema.encoding)) if schema else ("untyped", None)
        if name.count("/") == 1:  # as ROS 1 writes it
            name = name.replace("/", "/msg/")
        text = schema.data.decode(errors="replace") if schema and kind else ""
        definition = MessageDefinition(kind or MessageDefinitionFormat.NONE, text)
        extension = ConnectionExtRosbag2(channel.message_encoding, [])
        return Connection(channel.id, channel.topic, name, definition, "", count, extension, self)
