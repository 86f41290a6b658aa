"""Start and end processes cleanly, and keep trial runs away from any real robot."""

import os
import random
import signal
import socket
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any

from msoinn_ros.errors import MsoinnError

Processes = Mapping[str, subprocess.Popen]  # by the name that an error gives them

MSOINN = (sys.executable, "-m", "msoinn_ros")
QUIET = ("--ros-args", "--log-level", "warn")
_GRACE = 10  # s between asking a process to end and killing it


def run_words(namespace: str, files: Sequence[str], assignments: Sequence[str]) -> list[str]:
    """Return the arguments with which `msoinn` runs the nodes of a configuration."""
    options = [f"--config={file}" for file in files] + [f"--set={a}" for a in assignments]
    return ["run", f"--namespace={namespace}", *options]


def on_termination(handler: Callable[..., Any]) -> None:
    """Handle Ctrl-C, `kill` and a closed terminal alike, though not the last under `nohup`."""
    signal.signal(signal.SIGINT, handler)
    signal.signal(signal.SIGTERM, handler)
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        signal.signal(signal.SIGHUP, handler)


def isolate() -> None:
    """Keep this process and its children on localhost, in a domain and partition of their own."""
    for name in ("ROS_STATIC_PEERS", "ROS_DISCOVERY_SERVER"):
        os.environ.pop(name, None)
    os.environ.update(
        ROS_DOMAIN_ID=_claim_domain()[0],
        ROS_AUTOMATIC_DISCOVERY_RANGE="LOCALHOST",
        GZ_PARTITION=f"msoinn_{os.getpid()}",
        GZ_IP="127.0.0.1",
    )
    if os.environ.get("ROS_DISTRO") == "humble":  # which has no discovery range
        os.environ["ROS_LOCALHOST_ONLY"] = "1"


@cache
def _claim_domain() -> tuple[str, socket.socket]:
    """Return a domain that no other trial run has, and the lock that keeps it until this ends."""
    lock = socket.socket(socket.AF_UNIX)
    for domain in map(str, random.Random().sample(range(64, 102), 38)):  # a killed run leaves nodes
        with suppress(OSError):
            if domain != os.environ.get("ROS_DOMAIN_ID"):
                lock.bind(f"\0msoinn_domain_{domain}")
                return domain, lock
    raise MsoinnError("other demos and simulations have taken all ROS domains from 64 to 101")


def check_running(processes: Processes) -> None:
    for name, process in processes.items():
        if process.poll() is not None:
            raise MsoinnError(f"{name} has ended, with status {process.returncode}")


@contextmanager
def running(command: Sequence[Any], **options: Any) -> Iterator["subprocess.Popen[Any]"]:
    """Start a process, and afterwards end it and all that it started."""
    process = subprocess.Popen(list(map(str, command)), start_new_session=True, **options)
    try:
        yield process
    finally:
        try:
            with suppress(ProcessLookupError, subprocess.TimeoutExpired):
                os.killpg(process.pid, signal.SIGINT)
                process.wait(_GRACE)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
