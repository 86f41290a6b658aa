"""The camera of `msoinn try`: a browser's webcam, cards in a drawn room, a device or a video."""

import itertools
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

import cv2
import numpy as np
from rclpy.node import Node
from sensor_msgs.msg import CompressedImage

from msoinn_ros.config.inputs import CameraSettings
from msoinn_ros.errors import MsoinnError
from msoinn_ros.nodes import packing, wire
from msoinn_ros.simulation.drawn_room import DrawnRoom
from msoinn_ros.simulation.footage import Footage
from msoinn_ros.simulation.held_cards import Cards
from msoinn_ros.threads import iterating

_FRAME_RATE = 15  # of the drawn room
_BETWEEN_CARDS = 1.3  # s; a showing ends once the room has been seen empty for a second
_THUMBNAIL = 96  # pixels


def open_source(words: str | None) -> Cards | Footage | None:
    """Return what `--camera` names: a device's number, a video, or a folder of photos."""
    if words is None:
        return None
    if words.isdecimal() and len(words) < 4:
        return Footage(int(words))
    if not (path := Path(words).expanduser()).exists():
        raise MsoinnError(f"there is no {path}; --camera takes a number, a video or a folder")
    return Cards(path) if path.is_dir() else Footage(path)


class SandboxCamera(Node):
    """Without a `source`, it films the drawn cards whenever no browser lends it a webcam.

    Each source has its own `frame_id`, so what a new one sees does not count as having arrived.
    """

    def __init__(self, namespace: str, source: Cards | Footage | None) -> None:
        super().__init__("sandbox_camera", namespace=namespace)
        topic = f"{CameraSettings.topic}/compressed"
        self._frames = self.create_publisher(CompressedImage, topic, wire.STREAM)
        self.takes_webcam = source is None
        self.cards = None if isinstance(source, Footage) else source or Cards()
        self.shown: int | None = None  # the card that is asked for
        self._source = source.frames() if isinstance(source, Footage) else self._film_room()
        self._card: np.ndarray | None = None
        self._taken_away_at = 0.0
        self._webcams, self._in_use = (f"webcam_{n}" for n in itertools.count()), "own"

    def show(self, number: int | None) -> None:
        """Hold up a card in place of the last, or with None take that away."""
        card = None if number is None else self._picture(number)
        if self._card is not None:
            self._taken_away_at = time.monotonic()
        self.shown, self._card = number, card

    def thumbnail(self, number: int) -> bytes:
        """Return a card as a small PNG."""
        card = self._picture(number)
        zoom = _THUMBNAIL / max(card.shape)
        small = cv2.resize(card, None, None, zoom, zoom, cv2.INTER_AREA)
        return cv2.imencode(".png", small)[1].tobytes()

    @contextmanager
    def webcam(self) -> Iterator[Callable[[bytes], bool]]:
        """Yield a function that publishes a JPEG, and returns False once another has taken over."""
        if not self.takes_webcam:
            raise MsoinnError("the camera is the one that --camera names")
        name = self._in_use = next(self._webcams)
        self.show(None)
        try:
            yield lambda jpeg: self._publish(name, jpeg)
        finally:
            self._in_use = "own" if self._in_use == name else self._in_use

    def filming(self) -> AbstractContextManager[None]:
        return iterating(map(self._publish_own, self._source))

    def _publish_own(self, frame: np.ndarray) -> None:
        if self._in_use == "own":
            self._publish("own", cv2.imencode(".jpg", frame)[1].tobytes())

    def _picture(self, number: int) -> np.ndarray:
        if self.cards is None:
            raise MsoinnError("this camera has no cards")
        return self.cards.picture(number)

    def _film_room(self) -> Iterator[np.ndarray]:
        room = DrawnRoom()
        while True:
            now = time.monotonic()
            yield room.film(self._card if now - self._taken_away_at > _BETWEEN_CARDS else None, now)
            time.sleep(max(now + 1 / _FRAME_RATE - time.monotonic(), 0))

    def _publish(self, source: str, jpeg: bytes) -> bool:
        if source == self._in_use:
            frame = packing.compressed_image(self.get_clock().now().nanoseconds, jpeg)
            frame.header.frame_id = source
            self._frames.publish(frame)
        return source == self._in_use
