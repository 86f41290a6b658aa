"""msoinn report --memory DIR --out FILE.html"""

from argparse import ArgumentParser, Namespace

from msoinn_ros.cli.options import add_settings, path
from msoinn_ros.config.configuration import load_configuration
from msoinn_ros.memory.store import load_memory
from msoinn_ros.report import write_report


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--memory", required=True, type=path, metavar="DIR")
    parser.add_argument("--out", type=path, default="report.html", metavar="FILE.html")
    add_settings(parser)


def run(arguments: Namespace) -> None:
    is_configured = arguments.config or arguments.set
    configuration = load_configuration(arguments.config, arguments.set) if is_configured else None
    write_report(load_memory(arguments.memory), arguments.out, configuration)
    print(f"wrote {arguments.out}; open it in a browser")
