"""msoinn teach BAG... --memory DIR"""

from argparse import ArgumentParser, Namespace
from contextlib import closing
from itertools import chain

from msoinn_ros.bags.reading import SampleReader
from msoinn_ros.bags.sessions import teach
from msoinn_ros.bags.storage import list_files
from msoinn_ros.bags.topics import Needs
from msoinn_ros.cli.bag_options import add_bag_options, excerpt, warn
from msoinn_ros.cli.options import path
from msoinn_ros.config.configuration import load_configuration
from msoinn_ros.errors import MsoinnError
from msoinn_ros.events import Mode
from msoinn_ros.memory.store import MemoryStore, has_memory
from msoinn_ros.wording import announcement, counted, printable


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("bags", nargs="+", type=path, metavar="BAG")
    parser.add_argument(
        "--memory", required=True, type=path, metavar="DIR", help="created, or added to"
    )
    modes = parser.add_mutually_exclusive_group()
    for option, mode, meaning in (
        ("--observe", Mode.OBSERVE, "learn from what occurs together, without lessons"),
        ("--routines", Mode.RECORD, "learn all that the arm does from one sign to the next"),
    ):
        modes.add_argument(option, action="store_const", dest="mode", const=mode, help=meaning)
    parser.set_defaults(mode=Mode.TEACH)
    add_bag_options(parser)


def run(arguments: Namespace) -> None:
    configuration = load_configuration(arguments.config, arguments.set)
    reader, needs = SampleReader(configuration, warn, progress=True), Needs.to_teach(configuration)
    recordings = [reader.read(excerpt(bag, arguments), needs) for bag in arguments.bags]
    for bag in arguments.bags:  # a mistyped last name should not wait for the bags before it
        list_files(bag, lambda _: None)
    with closing(MemoryStore(arguments.memory)) as store:
        before = store.load()
        mode = arguments.mode
        memory, changes = teach(recordings, configuration, before, warn, mode)
        is_worth_keeping = memory.entries if mode is Mode.OBSERVE else any(memory.cues.values())
        if not (is_worth_keeping or has_memory(arguments.memory)):
            raise MsoinnError("nothing was learnt, so no memory was written")
        store.save(before, memory.changes_since(before.rows))
    for events in changes:
        print(printable(announcement(events)))
    if seen := len({*chain(*memory.seen.values())} - before.entries.keys()):
        print(f"saw {counted(seen, 'new thing')} without a link; `msoinn memory list` has them")
    print(f"saved the memory in {arguments.memory}")
