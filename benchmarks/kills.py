"""Kill a random node a hundred times during teaching and saving: `python -m benchmarks.kills`.

It runs the scenario of the crash tests, which stops at the first unreadable memory, wrong pose or
lost lesson.
"""

import importlib
import os
import sys
import tempfile
from pathlib import Path

from benchmarks.tables import print_table
from msoinn_ros.nodes.spinning import ros_context
from msoinn_ros.processes import isolate

KILLS = 100


def main() -> None:
    sys.path.append(str(Path(__file__).parents[1] / "test"))
    isolate()
    # Over shared memory, a driver is not heard any more once some of its readers have been killed.
    os.environ["FASTDDS_BUILTIN_TRANSPORTS"] = "UDPv4"
    with tempfile.TemporaryDirectory() as folder, ros_context():
        counts = importlib.import_module("crashes").survive_kills(Path(folder), range(KILLS))
    print_table(["Survived", "Count"], counts.most_common())


if __name__ == "__main__":
    main()
