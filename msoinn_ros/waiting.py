"""Wait for a condition, and say what it was if it never comes."""

import time
from collections.abc import Callable

from msoinn_ros.errors import MsoinnError
from msoinn_ros.processes import Processes, check_running

_LONGEST_START = 300  # s; enough for a small computer to start Gazebo, or to compile the clusterer


def wait_for(condition: Callable[[], object], what: str, timeout: float = 30) -> None:
    deadline = time.monotonic() + timeout
    while not condition():
        if time.monotonic() > deadline:
            raise MsoinnError(f"waited {timeout:g} s for {what}")
        time.sleep(0.005)


def wait_while_running(processes: Processes, condition: Callable[[], object], what: str) -> None:
    """Wait as long as a start may take, but fail as soon as one of `processes` ends."""

    def is_met() -> object:
        check_running(processes)
        return condition()

    wait_for(is_met, what, _LONGEST_START)
