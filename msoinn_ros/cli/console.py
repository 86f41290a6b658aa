"""msoinn console"""

import sys
from argparse import ArgumentParser, Namespace

from msoinn_ros.cli.key_console import CALL_TIMEOUT, HELP, Console
from msoinn_ros.cli.options import add_namespace
from msoinn_ros.client import Client
from msoinn_ros.errors import MsoinnError


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = f"keys: {HELP}"
    add_namespace(parser)


def run(arguments: Namespace) -> None:
    if not sys.stdin.isatty():
        raise MsoinnError("the console needs a terminal; scripts can call the services instead")
    with Client(arguments.namespace, CALL_TIMEOUT) as client:
        Console(client).run()
