"""msoinn demo"""

import tempfile
from argparse import ArgumentParser, Namespace
from pathlib import Path

from msoinn_ros.cli.options import path
from msoinn_ros.memory.store import load_memory
from msoinn_ros.report import write_report
from msoinn_ros.simulation.ros.demo import run_demo


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--out", type=path, default="out/demo.html", metavar="FILE.html", help="for the report"
    )


def run(arguments: Namespace) -> int:
    arguments.out.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        all_right = run_demo(Path(folder))
        write_report(load_memory(Path(folder)), arguments.out)
    print(f"Open {arguments.out} to see what the robot has learnt.")
    return 0 if all_right else 1
