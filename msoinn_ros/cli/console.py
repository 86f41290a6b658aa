"""msoinn console"""

import sys
from argparse import ArgumentParser, Namespace

from msoinn_ros.cli.key_console import HELP, Console
from msoinn_ros.cli.options import add_namespace
from msoinn_ros.errors import MsoinnError
from msoinn_ros.nodes.operator import Operator
from msoinn_ros.nodes.spinning import ros_context, spinning


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = f"keys: {HELP}"
    add_namespace(parser)


def run(arguments: Namespace) -> None:
    if not sys.stdin.isatty():
        raise MsoinnError("the console needs a terminal; scripts can call the services instead")
    with ros_context():
        operator = Operator(arguments.namespace)
        with spinning(operator):
            Console(operator).run()
