"""msoinn teach BAG... --memory DIR"""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from msoinn_ros.bags.reading import SampleReader
from msoinn_ros.bags.sessions import teach
from msoinn_ros.bags.storage import list_files
from msoinn_ros.bags.topics import Needs
from msoinn_ros.cli.bag_options import add_bag_options, excerpt, warn
from msoinn_ros.cli.options import path
from msoinn_ros.config.configuration import load_configuration
from msoinn_ros.errors import MsoinnError
from msoinn_ros.pipeline.storage import LOCK, MAIN, MemoryStore


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("bags", nargs="+", type=path, metavar="BAG")
    parser.add_argument(
        "--memory", required=True, type=path, metavar="DIR", help="created, or added to"
    )
    add_bag_options(parser)


def run(arguments: Namespace) -> None:
    configuration = load_configuration(arguments.config, arguments.set)
    reader, needs = SampleReader(configuration, warn, progress=True), Needs.to_teach(configuration)
    recordings = [reader.read(excerpt(bag, arguments), needs) for bag in arguments.bags]
    for bag in arguments.bags:  # a mistyped last name should not wait for the bags before it
        list_files(bag, lambda _: None)
    with _open_store(arguments.memory) as store:
        before = store.load()
        memory, announcements = teach(recordings, configuration, before, warn)
        if memory is not before:
            if flaw := store.save(memory):
                warn(flaw)
        elif not memory.knowledge:
            raise MsoinnError("nothing was learnt, so no memory was written")
    outcome = "nothing changed" if memory is before else "saved the memory"
    print(*announcements, f"{outcome} in {arguments.memory}", sep="\n")


@contextmanager
def _open_store(folder: Path) -> Iterator[MemoryStore]:
    """Lock the memory. Folders that were made for it go again if nothing gets saved."""
    made = [each for each in (folder, *folder.parents) if not each.exists()]
    with closing(MemoryStore(folder)) as store:
        try:
            yield store
        finally:
            if made and not (folder / MAIN).exists():
                with suppress(OSError):
                    (folder / LOCK).unlink()
                    for each in made:
                        each.rmdir()
