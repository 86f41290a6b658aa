"""msoinn run [--only NODE...]"""

from argparse import ArgumentParser, Namespace

from msoinn_ros.cli.options import add_namespace, add_settings, path
from msoinn_ros.config.configuration import load_configuration
from msoinn_ros.nodes.runner import run_nodes


def add_arguments(parser: ArgumentParser) -> None:
    add_settings(parser)
    add_namespace(parser)
    parser.add_argument("--memory", type=path, metavar="DIR", help="sets associator.memory")
    parser.add_argument(
        "--only",
        nargs="+",
        default=[],
        metavar="NODE",
        help="run these nodes; the rest run elsewhere",
    )


def run(arguments: Namespace) -> None:
    memory = [f"associator.memory={arguments.memory}"] if arguments.memory else []
    configuration = load_configuration(
        arguments.config, arguments.set + memory, arguments.namespace, arguments.only
    )
    names = configuration.choose(arguments.only)
    run_nodes(configuration, names, arguments.namespace, arguments.ros_arguments)
