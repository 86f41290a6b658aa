"""msoinn signs --out FILE.html"""

from argparse import ArgumentParser, Namespace

from msoinn_ros.cli.options import path
from msoinn_ros.vision.sheet import write_sheet
from msoinn_ros.vision.signs import SIGNS


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "names", nargs="*", metavar="NAME", help=f"by default all of: {', '.join(SIGNS)}"
    )
    parser.add_argument("--out", type=path, default="signs.html", metavar="FILE.html")


def run(arguments: Namespace) -> None:
    write_sheet(arguments.out, arguments.names or SIGNS)
    print(f"wrote {arguments.out}; open it in a browser and print it")
