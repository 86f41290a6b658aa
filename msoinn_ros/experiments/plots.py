"""Plot the experiments. A line is the mean of its rows, and its band their range."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from msoinn_ros.experiments.scenes import SIGNS
from msoinn_ros.experiments.summary import grouped
from msoinn_ros.experiments.trials import OUTCOMES, Row

_COLOURS = {"paper": "#d9730d", "default": "#1f6fb5"}
_OUTCOME_COLOURS = {"right": "#2e8b57", "wrong": "#c8372d", "silent": "#b9bdc4"}
_CHANGES = {
    "shift": "shift, in sign widths",
    "scale": "size, times that taught",
    "turn": "turn, in degrees",
    "light": "light, times that taught",
    "noise": "pixel noise, of full scale",
}


def plot_findings(tables: Mapping[str, list[Row]], folder: Path) -> None:
    plots = {
        "topology": _topology,
        "teaching": _teaching,
        "tolerance": _tolerance,
        "shapes": _shapes,
    }
    for name, plot in plots.items():
        plot(tables[name]).savefig(folder / f"{name}.png")


def plot_sweep(rows: list[Row], parameters: Sequence[str], path: Path) -> None:
    """Plot the recalls against each parameter, pooled over the others."""
    figure, (panels,) = _panels(1, len(parameters), 3.6, sharey=True)
    measures = [
        name for name in ("recalls", "right", "wrong") if all(row[name] is not None for row in rows)
    ]
    for axes, parameter in zip(panels, parameters, strict=True):
        texts = [{**row, parameter: row[parameter].replace("$", r"\$")} for row in rows]
        for measure in measures:
            colour = _OUTCOME_COLOURS.get(measure, "black")
            _line(axes, texts, parameter, measure, label=measure, color=colour, marker="o")
        axes.set(xlabel=parameter)
    panels[0].set(ylabel="recalls", ylim=(0, None))
    panels[0].legend(frameon=False)
    figure.savefig(path)


def _topology(rows: list[Row]) -> Figure:
    figure, panels = _panels(2, 2, 4.8)
    for (modality,), column in zip(grouped(rows, "modality"), panels.T, strict=True):
        networks = grouped((r for r in rows if r["modality"] == modality), "settings", "dimensions")
        shades = iter(("#edb120", _COLOURS["paper"], "#7e2f0e"))
        for (settings, dimensions), growth in sorted(networks.items()):
            colour = next(shades) if settings == "paper" else _COLOURS[settings]
            for axes, measure in zip(column, ("nodes", "clusters"), strict=True):
                label = f"{settings}, {dimensions:,} dimensions"
                _line(axes, growth, "inputs", measure, label=label, color=colour)
                axes.set(xlabel=f"{modality} inputs", ylabel=measure)
        column[1].axhline(len(SIGNS), color="grey", linewidth=0.6, linestyle=":")
        column[0].set_ylim(0, column[0].get_ylim()[1] * 1.4)
        column[0].legend(frameon=False, loc="upper left")
    return figure


def _teaching(rows: list[Row]) -> Figure:
    figure, (panels,) = _panels(1, 3, 3.4)
    for (settings,), own in grouped(rows, "settings").items():
        _shares(panels[0], own, "seconds", settings)
        for axes, measure in zip(panels[1:], ("camera_clusters", "arm_clusters"), strict=True):
            _line(axes, own, "seconds", measure, color=_COLOURS[settings], marker=".")
            axes.set(ylabel=measure.replace("_", " "))
    ticks = [1, 2, 4, 8, 16, 32]
    for axes in panels:
        axes.set(xscale="log", xlabel="seconds of teaching for each sign")
        axes.set(xticks=ticks, xticklabels=ticks)
        axes.minorticks_off()
    return _with_share_legend(figure, panels[0])


def _tolerance(rows: list[Row]) -> Figure:
    figure, (panels,) = _panels(1, len(_CHANGES), 2.2, sharey=True)
    by_change = dict(zip(_CHANGES, panels, strict=True))
    for (change, settings), own in grouped(rows, "change", "settings").items():
        _shares(by_change[change], own, "amount", settings)
        by_change[change].set(xlabel=_CHANGES[change])
    return _with_share_legend(figure, panels[0])


def _shapes(rows: list[Row]) -> Figure:
    figure, (panels,) = _panels(1, 2, 5.0, sharey=True)
    for axes, ((case,), own) in zip(panels, grouped(rows, "case").items(), strict=True):
        bars = grouped(own, "pair", "settings")
        labels, left = [f"{pair}: {name}" for pair, name in sorted(bars)], np.zeros(len(bars))
        for outcome in OUTCOMES:
            shares = [np.mean([row[outcome] for row in bars[key]]) for key in sorted(bars)]
            axes.barh(labels, shares, left=left, color=_OUTCOME_COLOURS[outcome], label=outcome)
            left = left + shares
        axes.set(title=case, xlabel="share of showings")
    panels[0].invert_yaxis()
    panels[1].legend(frameon=False, loc="center left", bbox_to_anchor=(1, 0.5))
    return figure


def _panels(rows: int, columns: int, width: float, **options: Any) -> tuple[Figure, Any]:
    figure = Figure(figsize=(columns * width, rows * 3.1), constrained_layout=True)
    panels = figure.subplots(rows, columns, squeeze=False, **options)
    for axes in panels.flat:
        axes.spines[["top", "right"]].set_visible(False)
    return figure, panels


def _line(axes: Any, rows: list[Row], x: str, y: str, **style: Any) -> None:
    points = {at: [row[y] for row in pooled] for (at,), pooled in grouped(rows, x).items()}
    mean, low, high = ([pool(v) for v in points.values()] for pool in (np.mean, np.min, np.max))
    axes.plot(list(points), mean, **style)
    axes.fill_between(list(points), low, high, color=style["color"], alpha=0.15, linewidth=0)


def _shares(axes: Any, rows: list[Row], x: str, settings: str) -> None:
    for outcome, dashes in (("right", "-"), ("wrong", ":")):
        style = {"color": _COLOURS[settings], "linestyle": dashes, "marker": "."}
        _line(axes, rows, x, outcome, label=f"{settings}: {outcome}", **style)


def _with_share_legend(figure: Figure, axes: Any) -> Figure:
    axes.set(ylabel="share of signs", ylim=(-0.03, 1.03))
    figure.suptitle(" ")  # keeps a line free for the legend
    figure.legend(*axes.get_legend_handles_labels(), loc="upper center", ncol=4, frameon=False)
    return figure
