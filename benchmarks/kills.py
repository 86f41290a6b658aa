"""Kill a random node a hundred times during teaching and saving: `python -m benchmarks.kills`.

It runs the scenario of the crash tests, which stops at the first unreadable memory, wrong pose or
lost lesson.
"""

import importlib
import multiprocessing
import sys
import tempfile
from collections import Counter
from pathlib import Path

from benchmarks.tables import print_table
from msoinn_ros.nodes.spinning import ros_context
from msoinn_ros.processes import isolate

KILLS = 100
# After some 17 of its readers have been killed, Fast DDS gets no more of a driver's frames through.
KILLS_A_DRIVER = 25


def survive(first_seed: int) -> Counter[str]:
    sys.path.append(str(Path(__file__).parents[1] / "test"))
    isolate()
    with tempfile.TemporaryDirectory() as folder, ros_context():
        seeds = range(first_seed, first_seed + KILLS_A_DRIVER)
        return importlib.import_module("crashes").survive_kills(Path(folder), seeds)


def main() -> None:
    with multiprocessing.Pool(2, maxtasksperchild=1) as pool:
        counts = pool.map(survive, range(0, KILLS, KILLS_A_DRIVER), chunksize=1)
    print_table(["Survived", "Count"], sum(counts, Counter()).most_common())


if __name__ == "__main__":
    main()
