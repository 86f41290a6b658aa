"""msoinn sim [--headless] [--manual] [--out FILE.json]"""

import json
import tempfile
from argparse import ArgumentParser, Namespace
from contextlib import ExitStack
from dataclasses import asdict

from msoinn_ros.cli.options import add_settings, path
from msoinn_ros.client import Client
from msoinn_ros.config.configuration import load_configuration
from msoinn_ros.errors import MsoinnError
from msoinn_ros.processes import Processes, run_words
from msoinn_ros.simulation.gazebo import CONFIGURATION, NAMESPACE
from msoinn_ros.simulation.ros.prompt import Prompt
from msoinn_ros.simulation.ros.recorders import filming, recording
from msoinn_ros.simulation.ros.scene_control import SceneControl
from msoinn_ros.simulation.ros.scripted_user import ScriptedUser
from msoinn_ros.simulation.ros.session import connected, simulating
from msoinn_ros.simulation.script import count, write_script

_MEANINGLESS_WITH = {
    "manual": ("short", "out", "animation"),
    "attach": ("headless", "memory", "config", "set"),
}


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--headless", action="store_true", help="open no window")
    add("--manual", action="store_true", help="pose the arm and show signs yourself, at a prompt")
    add("--short", action="store_true", help="teach 4 signs and show 6, instead of 8 and 50")
    add("--seed", type=int, default=0, help="sets the viewpoints and the order of the signs")
    add("--out", type=path, metavar="FILE.json", help="write the counts, and every showing")
    add("--record", type=path, metavar="DIR", help="write the bags DIR/teach and DIR/recall")
    add("--animation", type=path, metavar="FILE.gif", help="film the run")
    add("--memory", type=path, metavar="DIR", help="keep what is taught in this folder")
    add("--attach", action="store_true", help="use the simulation that gazebo.launch.py runs")
    add("--namespace", default=NAMESPACE, help="the simulation's ROS namespace")
    add_settings(parser)


def run(arguments: Namespace) -> int:
    _check(arguments)
    with ExitStack() as stack:
        if arguments.attach:
            print("Waiting for the simulation that gazebo.launch.py runs...", flush=True)
        processes = {} if arguments.attach else _start(arguments, stack)
        scene, client = stack.enter_context(connected(arguments.namespace, processes))
        if not arguments.manual:
            return _play_script(arguments, scene, client)
        with recording(scene, arguments.record):
            Prompt(scene, client, arguments.seed).cmdloop()
        return 0


def _check(arguments: Namespace) -> None:
    """Refuse now what would otherwise fail, or be ignored, minutes later."""
    for mode, options in _MEANINGLESS_WITH.items():
        for option in options:
            if getattr(arguments, mode) and getattr(arguments, option):
                raise MsoinnError(f"--{option} does not go with --{mode}")
    if arguments.seed < 0:
        raise MsoinnError(f"--seed is {arguments.seed}; it must be 0 or more")
    if arguments.record and arguments.record.exists():
        raise MsoinnError(f"{arguments.record} exists; record into a new folder")
    for file in filter(None, (arguments.out, arguments.animation)):
        if file.is_dir():
            raise MsoinnError(f"{file} is a folder; name a file")
        file.parent.mkdir(parents=True, exist_ok=True)


def _start(arguments: Namespace, stack: ExitStack) -> Processes:
    files, assignments = [CONFIGURATION, *arguments.config], arguments.set
    if arguments.memory:
        assignments = [*assignments, f"associator.memory={arguments.memory}"]
    elif not arguments.manual:  # the script starts from nothing
        scratch = stack.enter_context(tempfile.TemporaryDirectory(prefix="msoinn_memory_"))
        assignments = [f"associator.memory={scratch}", *assignments]
    load_configuration(files, assignments, arguments.namespace)
    words = run_words(arguments.namespace, files, assignments)
    return stack.enter_context(simulating(arguments.namespace, arguments.headless, words))


def _play_script(arguments: Namespace, scene: SceneControl, client: Client) -> int:
    script, user = write_script(arguments.seed, arguments.short), ScriptedUser(scene, client)
    bags = arguments.record
    with filming(scene, arguments.animation, lambda: user.caption):
        user.teach(script.lessons, bags and bags / "teach")
        outcomes = user.examine(script.trials, bags and bags / "recall")
    counts = count(outcomes)
    print(", ".join(f"{number} {verdict}" for verdict, number in counts.items()))
    if arguments.out:
        result = counts | {"seed": arguments.seed, "showings": list(map(asdict, outcomes))}
        arguments.out.write_text(json.dumps(result, indent=2) + "\n", encoding="utf-8")
    return 0 if all(outcome.passed for outcome in outcomes) else 1
