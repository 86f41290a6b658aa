"""msoinn replay BAG"""

from argparse import ArgumentParser, Namespace
from contextlib import ExitStack
from functools import partial

from msoinn_ros.bags import replay
from msoinn_ros.bags.bag import open_bag
from msoinn_ros.bags.topics import Needs, choose_topics
from msoinn_ros.cli.bag_options import add_bag_options, excerpt, warn
from msoinn_ros.cli.options import path
from msoinn_ros.config.configuration import load_configuration
from msoinn_ros.errors import MsoinnError
from msoinn_ros.nodes.player import Player
from msoinn_ros.nodes.spinning import ros_context, spinning
from msoinn_ros.pipeline.storage import default_folder, load_memory
from msoinn_ros.processes import running


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("bag", type=path, metavar="BAG")
    parser.add_argument("--teach", action="store_true", help="play in teach mode")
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
    if not arguments.teach:
        needs = Needs(configuration.associator.pose_cues, 1, needs.wanted)

    with ExitStack() as stack:
        bag = stack.enter_context(open_bag(excerpt(arguments.bag, arguments), warn))
        topics = choose_topics(bag, configuration, needs, warn)
        if not arguments.teach:
            _require_memory(arguments)
        stack.enter_context(ros_context())
        player = Player(namespace, configuration, bag, topics, partial(print, flush=True))
        stack.enter_context(spinning(player))
        own = {} if arguments.no_nodes else {"the pipeline": stack.enter_context(running(command))}
        player.wait_for_nodes(own)
        player.play(arguments.rate, arguments.teach)


def _require_memory(arguments: Namespace) -> None:
    try:
        load_memory(arguments.memory or default_folder(replay.NAMESPACE))
    except MsoinnError as error:
        raise MsoinnError(f"{error}; name a memory, or replay in teach mode") from error
