"""Run trials side by side, and write their tables and plots."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, TypeVar

from joblib import Parallel, delayed, parallel_config
from tqdm import tqdm

from msoinn_ros.errors import MsoinnError
from msoinn_ros.experiments.plots import plot_findings
from msoinn_ros.experiments.summary import summarise, summarise_growth
from msoinn_ros.experiments.trials import SETTINGS, Row, run_trial
from msoinn_ros.report.files import write_table

T = TypeVar("T")

_DASK_TIMEOUT = 10  # s


@contextmanager
def workers(jobs: int, scheduler: str = "") -> Iterator[None]:
    """Let `run_all` use `jobs` local processes, or the Dask cluster at `scheduler`."""
    with ExitStack() as stack:
        if scheduler:
            from distributed import Client

            try:
                stack.enter_context(Client(scheduler, timeout=_DASK_TIMEOUT))
            except (OSError, ValueError) as error:
                raise MsoinnError(
                    f"cannot reach a Dask scheduler at {scheduler}: {error}"
                ) from error
        stack.enter_context(parallel_config("dask" if scheduler else "loky", n_jobs=jobs))
        yield


def run_all(function: Callable[..., T], calls: Sequence[tuple[Any, ...]]) -> list[T]:
    """Return the result of each call, in their order, wherever they ran."""
    started = tqdm(calls, "trials started", leave=False, disable=None)
    return Parallel(pre_dispatch="n_jobs")(delayed(function)(*call) for call in started)


def write_rows(path: Path, rows: Sequence[Row], first: Sequence[str] = ()) -> None:
    """Write every column that any row has, starting with `first`."""
    columns = list(dict.fromkeys([*first, *(column for row in rows for column in row)]))
    write_table(path, columns, [[row.get(column) for column in columns] for row in rows])


def repeat_findings(folder: Path, seeds: range, rounds: int) -> str:
    """Write the tables and plots of the paper's findings, and return their summary."""
    tables: dict[str, list[Row]] = defaultdict(list)
    for trial in run_all(run_trial, [(name, seed, rounds) for name in SETTINGS for seed in seeds]):
        for name, rows in trial.items():
            tables[name] += rows
    tables["settling"] = summarise_growth(tables["topology"])
    for name, rows in tables.items():
        write_rows(folder / f"{name}.csv", rows)
    plot_findings(tables, folder)
    summary = summarise(tables)
    (folder / "summary.md").write_text(summary, encoding="utf-8")
    return summary
