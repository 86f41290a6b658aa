"""msoinn try [--camera NUMBER, VIDEO or FOLDER]"""

import os
import sys
import threading
import webbrowser
from argparse import ArgumentParser, Namespace

from msoinn_ros.cli.options import add_address, path
from msoinn_ros.memory.store import default_folder
from msoinn_ros.simulation.ros.sandbox import NAMESPACE, open_sandbox
from msoinn_ros.simulation.ros.sandbox_camera import open_source
from msoinn_ros.web.sandbox_routes import SandboxRoutes
from msoinn_ros.web.server import CALL_TIMEOUT, Listener, serve


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--camera",
        metavar="SOURCE",
        help="a device's number, a video or a folder of photos; by default the browser's webcam",
    )
    parser.add_argument("--memory", type=path, metavar="DIR", help="by default ~/.ros/msoinn/try")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    add_address(parser)


def run(arguments: Namespace) -> None:
    source, memory = open_source(arguments.camera), arguments.memory or default_folder(NAMESPACE)
    listener = Listener.open(arguments.host, arguments.port)
    has_screen = sys.stdout.isatty() and os.environ.keys() & {"DISPLAY", "WAYLAND_DISPLAY"}

    def announce(address: str) -> None:
        print(f"Open {address}\nWhat you teach is kept in {memory}. Ctrl-C ends it.", flush=True)
        if has_screen and not arguments.no_browser:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    print("Starting the nodes...", flush=True)
    with open_sandbox(memory, source, CALL_TIMEOUT) as sandbox:
        routes = SandboxRoutes(sandbox).routes()
        serve(sandbox.client, listener, announce, routes, sandbox.processes)
