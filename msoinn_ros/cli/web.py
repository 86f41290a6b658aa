"""msoinn web"""

from argparse import ArgumentParser, Namespace

from msoinn_ros.cli.options import add_address, add_namespace
from msoinn_ros.client import Client
from msoinn_ros.web.server import CALL_TIMEOUT, Listener, serve


def add_arguments(parser: ArgumentParser) -> None:
    add_namespace(parser)
    add_address(parser)


def run(arguments: Namespace) -> None:
    listener = Listener.open(arguments.host, arguments.port)
    with Client(arguments.namespace, CALL_TIMEOUT) as client:
        serve(client, listener, lambda address: print(f"Open {address}", flush=True))
