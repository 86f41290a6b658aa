"""Single keys and a status line, for a teacher whose eyes and hands are on the arm."""

import os
import select
import shutil
import sys
import termios
import tty
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from queue import SimpleQueue

from msoinn_ros.config.configuration import ASSOCIATOR, COMMANDER
from msoinn_ros.errors import MsoinnError
from msoinn_ros.nodes.operator import Operator
from msoinn_ros.nodes.stage import OK
from msoinn_ros.pipeline.announcements import is_lesson

HELP = "t teach   r recall   m motion on   SPACE stop   f forget   u undo   s save   q quit"
_STOP = ("enable_motion", False)
_CALLS = {
    "t": ("teach", True),
    "r": ("teach", False),
    "m": ("enable_motion", True),
    "f": ("forget", True),
    "u": ("undo", True),
    "s": ("save", True),
}
_QUIT = ("q", "\x04", "")  # also Ctrl-D and the end of input
_BELL, _CLEAR_LINE = "\a", "\r\x1b[K"
_CALL_TIMEOUT = 5.0  # s


class Console:
    """Calls run on other threads, and stop on one of its own, so that it never waits its turn."""

    def __init__(self, operator: Operator) -> None:
        self._operator = operator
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
            self._stops.submit(self._call, *_STOP)
        elif key in _CALLS:
            self._calls.submit(self._call_unless_stopped, _CALLS[key], self._stop_count)

    def _call_unless_stopped(self, call: tuple[str, bool], stop_count: int) -> None:
        """Make sure that a stop wins over a "motion on" that was pressed before it."""
        turns_on = call == _CALLS["m"]
        if not turns_on or stop_count == self._stop_count:
            self._call(*call)
            if turns_on and stop_count != self._stop_count:
                self._call(*_STOP)

    def _call(self, service: str, on: bool) -> None:
        try:
            reply = self._operator.call(service, on, _CALL_TIMEOUT)
            if service not in ("forget", "undo"):  # these are announced to everyone
                self._replies.put(reply)
        except MsoinnError as refusal:
            self._replies.put(f"{service} failed: {refusal}")

    def _draw(self) -> None:
        text = ""
        while self._operator.announcements:
            words = self._operator.announcements.pop(0)
            text += f"{_BELL if is_lesson(words) else ''}{_printable(words)}\n"
        while not self._replies.empty():
            text += f"{_printable(self._replies.get())}\n"
        line = _printable(self._status())[: shutil.get_terminal_size().columns - 1]
        if text or line != self._line:
            self._line = line
            print(f"{_CLEAR_LINE}{text}{line}", end="", flush=True)

    def _status(self) -> str:
        """Put motion first, then the mode, with the first fault along the pipeline in between."""
        reports = self._operator.diagnoses
        motion = reports.pop(COMMANDER).message if COMMANDER in reports else "no commander"
        mode = reports.pop(ASSOCIATOR).message if ASSOCIATOR in reports else "no associator"
        faults = [
            f"{name}: {report.message}"
            for name, report in sorted(reports.items(), key=lambda r: r[0].endswith("_learner"))
            if report.level != OK
        ]
        return " | ".join([motion, *faults[:1], mode])


def _printable(text: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in text)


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
