"""The `msoinn` command. Each verb is a module with `add_arguments` and `run`."""

import argparse
import importlib
import signal
import sys
from collections.abc import Sequence
from pathlib import Path

from msoinn_ros.config.ros_arguments import RosArguments, split_ros_arguments
from msoinn_ros.errors import USER_ERROR, MsoinnError
from msoinn_ros.processes import on_termination

VERBS = {
    "try": "teach an on-screen arm from a browser, with a webcam or without",
    "demo": "teach a simulated arm through the real nodes, and see what comes back",
    "sim": "run the whole loop in Gazebo",
    "run": "run the nodes in one process",
    "console": "control running nodes with single keys",
    "web": "watch, teach and control running nodes from a browser",
    "teach": "add the lessons in bags to a memory",
    "recall": "write the poses that a bag recalls to a CSV file",
    "memory": "list, name, edit, undo, export and import what a memory holds",
    "replay": "play a bag's inputs to live nodes, in a namespace of their own",
    "report": "write a page that shows what a memory holds",
    "experiment": "repeat the paper's findings, or sweep parameters over bags",
    "signs": "write a sheet of signs to print",
    "parameters": "list every node's parameters",
}


def main(argv: Sequence[str] | None = None) -> int:
    on_termination(signal.default_int_handler)  # so that child processes are always ended
    try:
        arguments = _parse(split_ros_arguments(sys.argv[1:] if argv is None else argv))
        return arguments.run(arguments) or 0
    except (MsoinnError, OSError) as error:
        print(f"msoinn: {error}", file=sys.stderr)
    except ModuleNotFoundError as error:
        print(f"msoinn: this needs {error.name}; see docs/install.md", file=sys.stderr)
    except KeyboardInterrupt:
        return 130
    return USER_ERROR


def node() -> int:
    """Run the node that this program is named after, as `ros2 run msoinn_ros NODE` does."""
    return main(["run", "--only", Path(sys.argv[0]).name, *sys.argv[1:]])


def _parse(ros: RosArguments) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="msoinn", description="Teach a robot arm by showing it signs."
    )
    verbs = parser.add_subparsers(required=True, metavar="VERB")
    for name, summary in VERBS.items():
        verb = verbs.add_parser(name, help=summary, description=summary)
        if ros.words[:1] == [name]:  # importing only the chosen verb keeps --help quick
            module = importlib.import_module(f"{__name__}.{name}")
            module.add_arguments(verb)
            verb.set_defaults(run=module.run)
    arguments = parser.parse_args(ros.words, argparse.Namespace(ros_arguments=ros.rest))
    if "config" in arguments:
        arguments.config = arguments.config + ros.files
        arguments.set = arguments.set + ros.assignments
    if "namespace" in arguments and ros.namespace is not None:
        arguments.namespace = ros.namespace
    if ros.node and len(getattr(arguments, "only", ())) == 1:
        arguments.only = [ros.node]  # nodes know one another by name, so the name picks the node
    return arguments
