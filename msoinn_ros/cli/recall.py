"""msoinn recall BAG --memory DIR --out FILE.csv"""

import csv
from argparse import ArgumentParser, Namespace
from collections import Counter

from msoinn_ros.bags.sessions import recall
from msoinn_ros.cli.options import add_settings, path, report_problems
from msoinn_ros.pipeline.configuration import load_configuration
from msoinn_ros.pipeline.samples import POSE
from msoinn_ros.pipeline.storage import load_memory
from msoinn_ros.stamps import SECOND


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("bag", type=path, metavar="BAG")
    parser.add_argument("--memory", required=True, type=path, metavar="DIR")
    parser.add_argument("--out", required=True, type=path, metavar="FILE.csv")
    add_settings(parser)


def run(arguments: Namespace) -> None:
    configuration = load_configuration(arguments.config, arguments.set)
    memory = load_memory(arguments.memory)
    problems: Counter[str] = Counter()
    recalls = recall(arguments.bag, configuration, memory, problems)
    joints = memory.knowledge[POSE].layout.names if POSE in memory.knowledge else ()
    with arguments.out.open("w", newline="", encoding="utf-8") as file:
        table = csv.writer(file)
        table.writerow(["stamp", *joints])
        for found in recalls:
            seconds, nanoseconds = divmod(found.stamp, SECOND)
            table.writerow([f"{seconds}.{nanoseconds:09}", *(f"{v:.6f}" for v in found.values)])
    report_problems(problems)
    print(f"wrote {len(recalls)} recalls to {arguments.out}")
