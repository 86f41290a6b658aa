"""Seconds that each command on a memory takes, with its start: `python -m benchmarks.commands`."""

import subprocess
import tempfile
import time
from contextlib import closing
from pathlib import Path

from benchmarks.synthetic import description, taught_memory
from benchmarks.tables import print_table
from msoinn_ros.errors import USER_ERROR
from msoinn_ros.memory.store import MemoryStore
from msoinn_ros.processes import MSOINN

SIZES = (10, 100, 1000, 10_000)
MOST_CHECKED = 100  # `check` plans a way between every two entries
COMMANDS = (
    "memory list",
    "memory show 1",
    "memory rename 1 bin",
    "memory ignore 2",
    "memory adopt 2 3",
    "memory delete 4",
    "memory history",
    "memory undo",
    "memory export export.zip",
    "memory import export.zip --memory new",
    "memory check --urdf arm.urdf",
    "report --out report.html",
)


def seconds(command: str, folder: Path) -> str:
    words = command.split() + ["--memory", "memory"] * ("--memory" not in command)
    start = time.perf_counter()
    ended = subprocess.run([*MSOINN, *words], cwd=folder, capture_output=True, check=False)
    if ended.returncode == USER_ERROR or b"Traceback" in ended.stderr:
        raise SystemExit(ended.stderr.decode())
    return f"{time.perf_counter() - start:.1f}"


def column(size: int) -> list[str]:
    with tempfile.TemporaryDirectory() as scratch:
        with closing(MemoryStore(Path(scratch, "memory"))) as store:
            store.save(taught_memory(size), {})
        Path(scratch, "arm.urdf").write_text(description(), encoding="utf-8")
        return [
            "" if "check" in command and size > MOST_CHECKED else seconds(command, Path(scratch))
            for command in COMMANDS
        ]


def main() -> None:
    names = [f"`{command.removeprefix('memory ').split()[0]}`" for command in COMMANDS]
    header = ["Signs taught", *names]
    print_table(header, ([f"{size:,}", *column(size)] for size in SIZES))


if __name__ == "__main__":
    main()
