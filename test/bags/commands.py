"""Run the `msoinn` command inside the test's process."""

import csv
import io
import tempfile
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

from msoinn_ros.cli import main


def msoinn(*words, status=0):
    """Check the exit status, and return all that was printed."""
    with redirect_stdout(io.StringIO()) as printed, redirect_stderr(printed):
        returned = main(list(map(str, words)))
    assert returned == status, printed.getvalue()
    return printed.getvalue()


def read_table(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def recalled(bag, memory, *options):
    """Return the rows that `msoinn recall` writes, as dicts."""
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder, "recalls.csv")
        msoinn("recall", bag, "--memory", memory, "--out", table, *options)
        return read_table(table)
