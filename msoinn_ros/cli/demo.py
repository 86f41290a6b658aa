"""msoinn demo"""

import tempfile
from argparse import ArgumentParser, Namespace
from pathlib import Path

from msoinn_ros.demo import run_demo


def add_arguments(parser: ArgumentParser) -> None:
    """There are none."""


def run(arguments: Namespace) -> int:
    with tempfile.TemporaryDirectory() as folder:
        return 0 if run_demo(Path(folder)) else 1
