"""msoinn replay BAG"""

from argparse import ArgumentParser, Namespace
from contextlib import ExitStack
from functools import partial

from msoinn_ros.bags import replay
from msoinn_ros.bags.bag import open_bag
from msoinn_ros.bags.playing import Replay
from msoinn_ros.bags.topics import Needs, choose_topics
from msoinn_ros.cli.bag_options import add_bag_options, excerpt, warn
from msoinn_ros.cli.options import path
from msoinn_ros.config.configuration import load_configuration
from msoinn_ros.errors import MsoinnError
from msoinn_ros.events import Mode
from msoinn_ros.memory.store import default_folder, load_memory
from msoinn_ros.processes import running


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("bag", type=path, metavar="BAG")
    modes = parser.add_mutually_exclusive_group()
    for mode in (Mode.TEACH, Mode.OBSERVE, Mode.RECORD):
        meaning = f"play in {mode} mode"
        modes.add_argument(f"--{mode}", action="store_const", dest="mode", const=mode, help=meaning)
    parser.set_defaults(mode=Mode.RECALL)
    parser.add_argument("--memory", type=path, metavar="DIR", help="by default, the replay's own")
    parser.add_argument("--rate", type=float, default=1.0, help="times real time")
    parser.add_argument("--namespace", default=replay.NAMESPACE, help="one that no robot uses")
    parser.add_argument("--no-nodes", action="store_true", help="a launch file has started them")
    add_bag_options(parser)


def run(arguments: Namespace) -> None:
    if not 0.01 <= arguments.rate <= 100:
        raise MsoinnError(f"the rate is {arguments.rate:g}; it must be from 0.01 to 100")
    namespace = arguments.namespace
    configuration = load_configuration(arguments.config, arguments.set, namespace)
    command = replay.nodes_command(
        namespace, configuration, arguments.config, arguments.set, arguments.memory
    )
    needs = Needs.to_teach(configuration)
    if arguments.mode is Mode.RECALL:
        needs = Needs(configuration.associator.pose_cues, 1, needs.wanted)

    with ExitStack() as stack:
        bag = stack.enter_context(open_bag(excerpt(arguments.bag, arguments), warn))
        topics = choose_topics(bag, configuration, needs, warn)
        if arguments.mode is Mode.RECALL:
            _require_memory(arguments)
        session = Replay(configuration, bag, topics, warn)
        stack.enter_context(session.connected(namespace))
        own = {} if arguments.no_nodes else {"the pipeline": stack.enter_context(running(command))}
        session.wait_for_nodes(own)
        session.play(arguments.rate, arguments.mode, partial(print, flush=True))


def _require_memory(arguments: Namespace) -> None:
    try:
        load_memory(arguments.memory or default_folder(replay.NAMESPACE))
    except MsoinnError as error:
        raise MsoinnError(f"{error}; name a memory, or replay in teach mode") from error
