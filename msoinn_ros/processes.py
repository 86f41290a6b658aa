"""Start and end processes cleanly, and keep trial runs away from any real robot."""

import os
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

MSOINN = (sys.executable, "-m", "msoinn_ros")
_GRACE = 10  # s between asking a process to end and killing it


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
    domains = [str(d) for d in range(64, 102) if str(d) != os.environ.get("ROS_DOMAIN_ID")]
    os.environ.update(
        ROS_DOMAIN_ID=domains[os.getpid() % len(domains)],
        ROS_AUTOMATIC_DISCOVERY_RANGE="LOCALHOST",
        GZ_PARTITION=f"msoinn_{os.getpid()}",
        GZ_IP="127.0.0.1",
    )
    if os.environ.get("ROS_DISTRO") == "humble":  # which has no discovery range
        os.environ["ROS_LOCALHOST_ONLY"] = "1"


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
