"""Single keys and a status line, for a teacher whose eyes and hands are on the arm."""

import os
import select
import shutil
import sys
import termios
import tty
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from queue import SimpleQueue

from msoinn_ros.client import Client, Kind, Mode, MsoinnError, Reason
from msoinn_ros.config.configuration import ASSOCIATOR, COMMANDER
from msoinn_ros.wording import event_words, printable

HELP = (
    "t teach   c record   o observe   r recall   m motion on   SPACE stop\n"
    "f forget   u undo   s save   q quit"
)
_CALLS: dict[str, tuple[str, Callable[[Client], str]]] = {
    "t": ("teach", lambda client: client.set_mode(Mode.TEACH)),
    "c": ("record", lambda client: client.set_mode(Mode.RECORD)),
    "o": ("observe", lambda client: client.set_mode(Mode.OBSERVE)),
    "r": ("recall", lambda client: client.set_mode(Mode.RECALL)),
    "m": ("motion on", Client.enable_motion),
    " ": ("stop", Client.stop),
    "f": ("forget", Client.forget),
    "u": ("undo", Client.undo),
    "s": ("save", Client.save),
}
_ANNOUNCED = ("f", "u")  # their answers come as events
# The status line tells of the other kinds.
_TOLD = (Kind.RECOGNISED, Kind.CONTESTED, Kind.LEARNT, Kind.CHANGED)
_QUIT = ("q", "\x04", "")  # also Ctrl-D and the end of input
_BELL, _CLEAR_LINE = "\a", "\r\x1b[K"
CALL_TIMEOUT = 5.0  # s


class Console:
    """Calls run on other threads, and stop on one of its own, so that it never waits its turn."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._replies: SimpleQueue[str] = SimpleQueue()
        self._calls, self._stops = ThreadPoolExecutor(1), ThreadPoolExecutor(1)
        self._stop_count = 0
        self._line = ""

    def run(self) -> None:
        """Serve keys until the user quits. Leaving turns motion off."""
        print(HELP)
        try:
            with _single_keys() as keyboard:
                while (key := _read_key(keyboard)) not in _QUIT:
                    self._press(key)
                    self._draw()
        finally:
            self._press(" ")
            self._stops.shutdown()
            self._calls.shutdown()
            self._draw()
            print()

    def _press(self, key: str | None) -> None:
        if key in (" ", "\x1b"):
            self._stop_count += 1
            self._stops.submit(self._call, " ")
        elif key in _CALLS:
            self._calls.submit(self._call_unless_stopped, key, self._stop_count)

    def _call_unless_stopped(self, key: str, stop_count: int) -> None:
        """Make sure that a stop wins over a "motion on" that was pressed before it."""
        turns_on = key == "m"
        if not turns_on or stop_count == self._stop_count:
            self._call(key)
            if turns_on and stop_count != self._stop_count:
                self._call(" ")

    def _call(self, key: str) -> None:
        name, call = _CALLS[key]
        try:
            reply = call(self._client)
            if key not in _ANNOUNCED:
                self._replies.put(reply)
        except MsoinnError as refusal:
            self._replies.put(f"{name} failed: {refusal}")

    def _draw(self) -> None:
        text = ""
        for event in self._client.take_events():
            if event.kind in _TOLD or event.reason in (Reason.NOT_SAVED, Reason.NOT_RECORDED):
                text += f"{_BELL * (event.kind is Kind.LEARNT)}{printable(event_words(event))}\n"
        while not self._replies.empty():
            text += f"{printable(self._replies.get())}\n"
        line = printable(self._status())[: shutil.get_terminal_size().columns - 1]
        if text or line != self._line:
            self._line = line
            print(f"{_CLEAR_LINE}{text}{line}", end="", flush=True)

    def _status(self) -> str:
        """Put motion first, then the mode, with the first fault along the pipeline in between."""
        reports = self._client.reports
        motion = reports.pop(COMMANDER).words if COMMANDER in reports else "no commander"
        mode = reports.pop(ASSOCIATOR).words if ASSOCIATOR in reports else "no associator"
        faults = [
            f"{name}: {report.words}"
            for name, report in sorted(reports.items(), key=lambda r: r[0].endswith("_learner"))
            if not report.is_ok
        ]
        return " | ".join([motion, *faults[:1], mode])


@contextmanager
def _single_keys() -> Iterator[int]:
    keyboard = sys.stdin.fileno()
    before = termios.tcgetattr(keyboard)
    try:
        tty.setcbreak(keyboard)
        yield keyboard
    finally:
        termios.tcsetattr(keyboard, termios.TCSADRAIN, before)


def _read_key(keyboard: int) -> str | None:
    """Return the next key, or None after a tenth of a second without one."""
    if not select.select([keyboard], [], [], 0.1)[0]:
        return None
    key = os.read(keyboard, 1).decode("latin-1").lower()
    if key == "\x1b":  # what follows is the rest of a cursor key, not more commands
        termios.tcflush(keyboard, termios.TCIFLUSH)
    return key
