"""msoinn teach BAG... --memory DIR"""

from argparse import ArgumentParser, Namespace
from collections import Counter
from contextlib import closing

from msoinn_ros.bags.sessions import teach
from msoinn_ros.cli.options import add_settings, path, report_problems
from msoinn_ros.pipeline.configuration import load_configuration
from msoinn_ros.pipeline.storage import MemoryStore


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("bags", nargs="+", type=path, metavar="BAG")
    parser.add_argument(
        "--memory", required=True, type=path, metavar="DIR", help="created, or added to"
    )
    add_settings(parser)


def run(arguments: Namespace) -> None:
    configuration = load_configuration(arguments.config, arguments.set)
    problems: Counter[str] = Counter()
    with closing(MemoryStore(arguments.memory)) as store:
        memory, announcements = teach(arguments.bags, configuration, store.load(), problems)
        store.save(memory)
    report_problems(problems)
    print(*announcements, f"saved the memory in {arguments.memory}", sep="\n")
