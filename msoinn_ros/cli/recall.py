"""msoinn recall BAG --memory DIR --out FILE.csv"""

from argparse import ArgumentParser, Namespace

from msoinn_ros.bags.reading import SampleReader
from msoinn_ros.bags.sessions import recall
from msoinn_ros.bags.topics import Needs
from msoinn_ros.cli.bag_options import add_bag_options, excerpt, warn
from msoinn_ros.cli.options import path
from msoinn_ros.config.configuration import load_configuration
from msoinn_ros.errors import MsoinnError
from msoinn_ros.layout import POSE
from msoinn_ros.memory.store import load_memory
from msoinn_ros.parameters import unknown
from msoinn_ros.report.files import check_output, exact_seconds, rounded, write_table
from msoinn_ros.wording import counted


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("bag", type=path, metavar="BAG")
    parser.add_argument("--memory", required=True, type=path, metavar="DIR")
    parser.add_argument("--out", required=True, type=path, metavar="FILE.csv")
    parser.add_argument(
        "--target", default=POSE, metavar="MODALITY", help="recall this vector, not the pose"
    )
    add_bag_options(parser)


def run(arguments: Namespace) -> None:
    configuration, target = load_configuration(arguments.config, arguments.set), arguments.target
    if target not in (targets := (*configuration.associator.vectors, POSE)):
        raise MsoinnError(f"--target takes the arm or a vector, not {unknown(target, targets)}")
    check_output(arguments.out, ".csv")
    memory = load_memory(arguments.memory)
    reader = SampleReader(configuration, warn, progress=True)
    recording = reader.read(
        excerpt(arguments.bag, arguments), Needs.to_recall(configuration, target)
    )
    recalls = recall(recording, configuration, memory, warn, target)
    rows = (
        [exact_seconds(found.stamp), *rounded(step)] for found in recalls for step in found.steps
    )
    names = memory.networks[target].layout.names if target in memory.networks else ()
    write_table(arguments.out, ["stamp", *names], rows)
    print(f"wrote {counted(len(recalls), 'recall')} to {arguments.out}")
