"""Check where output is to go, and write tables that spreadsheets open safely."""

import csv
from collections.abc import Iterable, Sequence
from decimal import Decimal
from pathlib import Path

from msoinn_ros.errors import MsoinnError

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def check_output(path: Path, suffix: str) -> None:
    """Fail now, before any long work, if `path` cannot be written or is another kind of file."""
    if path.is_file() and path.suffix.lower() != suffix:
        raise MsoinnError(f"{path} exists and is not a {suffix} file; choose another name")
    is_new = not (path.exists() or path.is_symlink())
    try:
        path.open("a").close()
    except OSError as error:
        raise MsoinnError(f"cannot write {path}: {error.strerror}") from error
    if is_new:
        path.unlink()


def write_table(path: Path, heading: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Write a CSV file. Text that a spreadsheet would run as a formula gets an apostrophe."""
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(map(_cell, row) for row in (heading, *rows))


def exact_seconds(stamp: int) -> Decimal:
    return Decimal(stamp).scaleb(-9)


def rounded(values: Iterable[float]) -> list[float]:
    """Return values to six decimals, without a negative zero."""
    return [round(float(value), 6) + 0.0 for value in values]


def _cell(value: object) -> object:
    is_formula = isinstance(value, str) and value.lstrip(" ").startswith(_FORMULA_STARTS)
    return f"'{value}" if is_formula else value
