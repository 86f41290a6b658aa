"""Options and output that several verbs share."""

import sys
from argparse import ArgumentParser
from collections import Counter
from pathlib import Path


def path(text: str) -> Path:
    return Path(text).expanduser()


def add_settings(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--config",
        action="append",
        default=[],
        metavar="FILE",
        help="a ROS parameter file, or the name of a shipped one; may be repeated",
    )
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="NODE.PARAMETER=VALUE",
        help="override one parameter; may be repeated",
    )


def add_namespace(parser: ArgumentParser) -> None:
    parser.add_argument("--namespace", default="", help="the robot's ROS namespace")


def report_problems(problems: Counter[str]) -> None:
    for problem, count in problems.most_common(10):
        times = f" ({count} times)" if count > 1 else ""
        print(f"msoinn: warning: {problem}{times}", file=sys.stderr)
