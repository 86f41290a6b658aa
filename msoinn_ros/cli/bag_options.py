"""What the verbs that read bags share."""

import math
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from tqdm import tqdm

from msoinn_ros.bags.bag import Excerpt
from msoinn_ros.cli.options import add_settings


def add_bag_options(parser: ArgumentParser) -> None:
    for name, default in (("start", 0.0), ("end", math.inf)):
        meaning = f"{name} this long after the bag's first message"
        parser.add_argument(
            f"--{name}", type=float, default=default, metavar="SECONDS", help=meaning
        )
    for name, node in (("image", "camera_features"), ("joint", "joint_listener")):
        parser.add_argument(
            f"--{name}-topic",
            dest="set",
            action="append",
            default=[],
            type=f"{node}.topic={{}}".format,
            metavar="TOPIC",
            help=f"sets {node}.topic; by default the bag's only {name} topic",
        )
    add_settings(parser)


def excerpt(bag: Path, arguments: Namespace) -> Excerpt:
    return Excerpt(bag, arguments.start, arguments.end)


def warn(words: str) -> None:
    tqdm.write(f"msoinn: warning: {words}", sys.stderr)
