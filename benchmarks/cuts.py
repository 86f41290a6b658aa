"""Cut an arm off from its nodes during 50 moves: `python -m benchmarks.cuts`. Needs root.

It runs the scenario of the two-host test, with the stand-in arm in one network namespace and all
nodes in another.
"""

import importlib
import statistics
import sys
import tempfile
from pathlib import Path

from benchmarks.tables import print_table
from msoinn_ros.processes import isolate

MOVES = 50


def main() -> None:
    sys.path.append(str(Path(__file__).parents[1] / "test"))
    isolate()
    with tempfile.TemporaryDirectory() as folder:
        times = importlib.import_module("link_cuts").measure(folder, MOVES)
    seconds = (f"{pick(times):.2f}" for pick in (min, statistics.median, max))
    print_table(["Cuts", "At rest after, s: least", "Median", "Most"], [[len(times), *seconds]])


if __name__ == "__main__":
    main()
