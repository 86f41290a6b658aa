"""Pool the rows of several seeds, and put the result into Markdown tables."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from msoinn_ros.experiments.trials import OUTCOMES, Row


def grouped(rows: Iterable[Row], *keys: str) -> dict[tuple[Any, ...], list[Row]]:
    """Return the rows by their values of `keys`, in order of first appearance."""
    groups = defaultdict(list)
    for row in rows:
        groups[tuple(row[key] for key in keys)].append(row)
    return dict(groups)


def settling_point(inputs: Sequence[int], counts: Sequence[int]) -> int | None:
    """Return from which input on a count stays within a fifth of its mean in the last quarter.

    Returns None if it still strays, or only just arrives, in the last third of the run.
    """
    final = np.mean(counts[len(counts) * 3 // 4 :])
    strays = np.flatnonzero(np.abs(np.array(counts) - final) > final / 5)
    first = strays[-1] + 1 if len(strays) else 0
    return inputs[first] if first < len(counts) * 2 / 3 else None


def summarise_growth(topology: Iterable[Row]) -> list[Row]:
    """Return for each network its final size, and when its clusters settled."""
    keys = ("settings", "modality", "dimensions", "seed")
    return [
        {
            **rows[-1],
            "settled_after": settling_point(
                *([r[k] for r in rows] for k in ("inputs", "clusters"))
            ),
        }
        for _, rows in sorted(grouped(topology, *keys).items())
    ]


def summarise(tables: Mapping[str, list[Row]]) -> str:
    """Return a table for each finding. Cells hold the mean, and the range over the seeds."""
    networks, growth = (
        ("settings", "modality", "dimensions"),
        ("nodes", "clusters", "settled_after"),
    )
    sections = {
        "Topology": markdown(_pooled(tables["settling"], networks, growth)),
        "Teaching time": _side_by_side(tables["teaching"], "seconds"),
        "Tolerance": _side_by_side(tables["tolerance"], "change", "amount"),
        "Fine shape": _side_by_side(tables["shapes"], "case", "pair"),
    }
    return "".join(f"\n### {heading}\n\n{table}" for heading, table in sections.items())


def markdown(rows: Sequence[Row]) -> str:
    cells = [["" if value is None else str(value) for value in row.values()] for row in rows]
    lines = [list(rows[0]), ["---"] * len(rows[0]), *cells]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def _side_by_side(rows: list[Row], *keys: str) -> str:
    lines: dict[tuple[Any, ...], Row] = defaultdict(dict)
    for (settings,), own in grouped(rows, "settings").items():
        for row in _pooled(own, keys, ("right", "wrong")):
            lines[tuple(row[key] for key in keys)] |= {
                name if name in keys else f"{settings}: {name}": cell for name, cell in row.items()
            }
    return markdown(list(lines.values()))


def _pooled(rows: list[Row], keys: Sequence[str], measures: Sequence[str]) -> list[Row]:
    return [
        dict(zip(keys, labels, strict=True))
        | {name: _spread([row[name] for row in seeds], name in OUTCOMES) for name in measures}
        for labels, seeds in sorted(grouped(rows, *keys).items())
    ]


def _spread(values: list[float | None], is_share: bool) -> str:
    known = [value for value in values if value is not None]
    if not known:
        return "never"
    style = ".0%" if is_share else ",.0f"
    mean, low, high = (format(pool(known), style) for pool in (np.mean, np.min, np.max))
    words = mean if low == high else f"{mean} ({low} to {high})"
    unsettled = len(values) - len(known)
    return f"{words}; never in {unsettled} of {len(values)}" if unsettled else words
