"""msoinn sim [--task blocks] [--headless] [--manual] [--out FILE.json]"""

import json
import tempfile
from argparse import ArgumentParser, Namespace
from contextlib import ExitStack
from dataclasses import asdict

from msoinn_ros.cli.options import add_settings, path
from msoinn_ros.client import Client
from msoinn_ros.config.configuration import with_default_memory
from msoinn_ros.errors import MsoinnError
from msoinn_ros.processes import Processes, run_words
from msoinn_ros.simulation.gazebo import NAMESPACE
from msoinn_ros.simulation.ros.posing_user import PosingUser
from msoinn_ros.simulation.ros.prompt import Prompt
from msoinn_ros.simulation.ros.recorders import filming, recording
from msoinn_ros.simulation.ros.scene_control import SceneControl
from msoinn_ros.simulation.ros.session import connected, simulating
from msoinn_ros.simulation.ros.sorting_user import SortingUser
from msoinn_ros.simulation.tasks import CAMERAS, TASKS, Setup
from msoinn_ros.simulation.verdicts import count

_MEANINGLESS_WITH = {
    "manual": ("short", "out", "animation"),
    "attach": ("headless", "memory", "config", "set"),
}


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--task", choices=TASKS, default=TASKS[0], help="signs recall poses, or sort blocks")
    add("--camera", choices=CAMERAS, default=CAMERAS[0], help="on a stand, or on the arm")
    add("--headless", action="store_true", help="open no window")
    add("--manual", action="store_true", help="pose the arm and show signs yourself, at a prompt")
    add("--short", action="store_true", help="play a short form of the script")
    add("--seed", type=int, default=0, help="sets the viewpoints and the order of the signs")
    add("--out", type=path, metavar="FILE.json", help="write the counts, and every showing")
    add("--record", type=path, metavar="DIR", help="write the bags DIR/teach and DIR/recall")
    add("--animation", type=path, metavar="FILE.gif", help="film the run")
    add("--memory", type=path, metavar="DIR", help="keep what is taught in this folder")
    add("--attach", action="store_true", help="use the simulation that gazebo.launch.py runs")
    add("--namespace", default=NAMESPACE, help="the simulation's ROS namespace")
    add_settings(parser)


def run(arguments: Namespace) -> int:
    setup = Setup(arguments.task, arguments.camera)
    _check(arguments)
    with ExitStack() as stack:
        if arguments.attach:
            print("Waiting for the simulation that gazebo.launch.py runs...", flush=True)
        processes = {} if arguments.attach else _start(arguments, setup, stack)
        scene, client = stack.enter_context(connected(arguments.namespace, setup, processes))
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


def _start(arguments: Namespace, setup: Setup, stack: ExitStack) -> Processes:
    files, assignments, namespace = (
        [*setup.files, *arguments.config],
        arguments.set,
        arguments.namespace,
    )
    if arguments.memory:
        assignments = [*assignments, f"associator.memory={arguments.memory}"]
    elif not arguments.manual:  # the script starts from nothing
        scratch = stack.enter_context(tempfile.TemporaryDirectory(prefix="msoinn_memory_"))
        assignments = [f"associator.memory={scratch}", *assignments]
    assignments = with_default_memory(
        files, assignments, namespace, setup.default_memory(namespace)
    )
    words = run_words(namespace, files, assignments)
    return stack.enter_context(simulating(namespace, setup, arguments.headless, words))


def _play_script(arguments: Namespace, scene: SceneControl, client: Client) -> int:
    kind = SortingUser if scene.setup.is_sorting else PosingUser
    user = kind(scene, client, arguments.seed, arguments.short)
    with filming(scene, arguments.animation, user.SPEED_UP, lambda: user.caption):
        outcomes = user.play(arguments.record)
    contacts = scene.arm.contacts
    if contacts:
        print(f"The arm touched: {', '.join(sorted({c.thing for c in contacts}))}. The run ends.")
    counts = count(outcomes) | {"unasked": user.unasked, "contacts": len(contacts)}
    print(", ".join(f"{number} {name}" for name, number in counts.items()))
    if arguments.out:
        result = counts | asdict(scene.setup) | {"seed": arguments.seed, "blocks": scene.places}
        result |= {"touched": [*map(asdict, contacts)], "showings": [*map(asdict, outcomes)]}
        arguments.out.write_text(json.dumps(result, indent=2) + "\n", encoding="utf-8")
    return 0 if all(o.passed for o in outcomes) and not (contacts or user.unasked) else 1
