"""Play a bag to live nodes, and tell what they make of it."""

import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

from msoinn_ros.bags.bag import Bag, Topic
from msoinn_ros.bags.replay import input_topic
from msoinn_ros.bags.storage import Warn
from msoinn_ros.bags.topics import find_descriptions
from msoinn_ros.client import Client, Kind, Mode
from msoinn_ros.config.configuration import COMMANDER, Configuration
from msoinn_ros.errors import MsoinnError
from msoinn_ros.nodes.player import Player
from msoinn_ros.nodes.spinning import ros_context, spinning
from msoinn_ros.processes import Processes
from msoinn_ros.stamps import SECOND, stamp_of
from msoinn_ros.waiting import wait_while_running
from msoinn_ros.wording import event_words, printable

_DRAIN = 1.0  # s for the last input to get through the nodes
_UNTOLD = (Kind.SHOWN, Kind.GONE)


class Replay:
    def __init__(
        self, configuration: Configuration, bag: Bag, topics: Mapping[str, Topic], warn: Warn
    ) -> None:
        self._configuration, self._bag, self._topics, self._warn = configuration, bag, topics, warn

    @contextmanager
    def connected(self, namespace: str) -> Iterator[None]:
        inputs = {name: (input_topic(name), topic.type) for name, topic in self._topics.items()}
        with ros_context(), Client(namespace) as self._client:
            self._player = Player(namespace, self._configuration, inputs, self._bag.start)
            if descriptions := find_descriptions(self._bag, self._configuration):
                self._player.describe(topic.to_cdr(data) for topic, data in descriptions)
            with spinning(self._player):
                yield

    def wait_for_nodes(self, processes: Processes) -> None:
        client, expected = self._client, self._configuration.nodes.keys() - {COMMANDER}

        def are_listening() -> bool:
            if COMMANDER in client.reports:
                raise MsoinnError(f"an arm is commanded in {client.namespace}; replay elsewhere")
            return self._player.is_heard and expected <= client.reports.keys()

        wait_while_running(processes, are_listening, f"the nodes in {client.namespace}")

    def play(self, rate: float, mode: Mode, say: Callable[[str], None]) -> None:
        """Return when the excerpt has been played, and what it taught has been saved."""
        self._player.tick()
        self._client.set_mode(mode)
        topics, has_warned = self._topics, False
        for received, topic, data in self._bag.messages({t.name for t in topics.values()}):
            if mode is Mode.TEACH:  # a showing that passed during a save would teach nothing
                self._player.wait_until_saved()
            self._player.advance(received, rate)
            try:
                stamp = stamp_of(topic.decode(data), received)
                for modality in (name for name, source in topics.items() if source is topic):
                    self._player.send(modality, topic.to_cdr(data), stamp, received)
            except MsoinnError as error:
                if not has_warned:
                    self._warn(f"skipped messages on {topic.name}: {error}")
                has_warned = True
            self._tell(say)
        time.sleep(_DRAIN)
        self._tell(say)
        if mode is not Mode.RECALL:
            self._client.set_mode(Mode.RECALL)
            time.sleep(_DRAIN)  # for the last showing's learning to begin
            self._player.wait_until_saved()
            saved = self._client.save()
            self._tell(say)
            say(saved)

    def _tell(self, say: Callable[[str], None]) -> None:
        for event in self._client.take_events():
            if event.kind not in _UNTOLD:
                say(printable(f"{event.stamp / SECOND:.3f} {event_words(event)}"))
