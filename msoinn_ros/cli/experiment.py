"""msoinn experiment [SWEEP.yaml] --out DIR"""

from argparse import ArgumentParser, Namespace

from msoinn_ros.cli.bag_options import warn
from msoinn_ros.cli.options import path
from msoinn_ros.errors import MsoinnError
from msoinn_ros.experiments.plan import read_plan
from msoinn_ros.experiments.running import repeat_findings, workers
from msoinn_ros.experiments.summary import markdown
from msoinn_ros.experiments.sweep import run_sweep
from msoinn_ros.report.files import check_output

_RANGES = {"seed": (0, 2**32), "seeds": (1, 1000), "rounds": (1, 50), "jobs": (0, 1000)}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "sweep", nargs="?", type=path, metavar="SWEEP.yaml", help="without it: the paper's findings"
    )
    parser.add_argument("--out", type=path, default="experiment", metavar="DIR")
    parser.add_argument("--jobs", type=int, default=0, help="processes; by default one a core")
    parser.add_argument("--dask", default="", metavar="ADDRESS", help="use this Dask scheduler")
    findings = parser.add_argument_group("the paper's findings")
    findings.add_argument("--seeds", type=int, default=5, help="how many; by default %(default)s")
    findings.add_argument("--seed", type=int, default=0, help="the first one")
    findings.add_argument(
        "--rounds", type=int, default=6, help="showings of each sign; by default %(default)s"
    )


def run(arguments: Namespace) -> None:
    for name, (low, high) in _RANGES.items():
        if not low <= (value := getattr(arguments, name)) <= high:
            raise MsoinnError(f"--{name} is {value}; it must be from {low} to {high:,}")
    plan, folder = arguments.sweep and read_plan(arguments.sweep, warn), arguments.out
    folder.mkdir(parents=True, exist_ok=True)
    check_output(folder / ("sweep.csv" if plan else "topology.csv"), ".csv")
    with workers(arguments.jobs or -1, arguments.dask):
        if plan:
            print(markdown(run_sweep(plan, folder, warn)))
        else:
            seeds = range(arguments.seed, arguments.seed + arguments.seeds)
            print(repeat_findings(folder, seeds, arguments.rounds))
    print(f"wrote tables and plots to {folder}")
