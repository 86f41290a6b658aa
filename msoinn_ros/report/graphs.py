"""Draw one modality's network in two dimensions."""

from collections.abc import Callable
from xml.etree.ElementTree import Element

import numpy as np

from msoinn_ros.pipeline.memory import Memory
from msoinn_ros.report.findings import flatten
from msoinn_ros.report.markup import counted, embed, tag

_SIZE, _BORDER, _PICTURE = np.array([480, 360]), 48, 28  # pixels
_LABEL = (44, 20)  # the room that a label needs; one that has none is left out
_GOLDEN_ANGLE = 137.5  # successive hues that are this far apart stay distinct


def draw_graph(memory: Memory, modality: str, title: Callable[[str, int], str]) -> Element:
    """Return a figure of the nodes and edges, coloured by cluster."""
    network = memory.knowledge[modality].network
    flat, kept = flatten(network.patterns)
    low, high = flat.min(axis=0), flat.max(axis=0)
    zoom = ((_SIZE - 2 * _BORDER) / np.maximum(high - low, 1e-9)).min()
    places = ((flat - (low + high) / 2) * zoom + _SIZE / 2).round(1)
    points = dict(zip(network.node_ids.tolist(), places.tolist(), strict=True))
    clusters = memory.knowledge[modality].clusters
    hues = {c: rank * _GOLDEN_ANGLE % 360 for rank, c in enumerate(sorted({*clusters.values()}))}
    linked = memory.associations.linked(modality)

    lines = "".join("M{} {}L{} {}".format(*points[a], *points[b]) for a, b in network.edges)
    drawing = tag("svg", tag("path", d=lines), viewBox="0 0 {} {}".format(*_SIZE), role="img")
    drawing.set("aria-label", f"The graph of {modality}")
    labelled: list[tuple[float, float]] = []
    for cluster in sorted(linked):
        (x, y), jpeg = points[cluster], memory.picture(modality, cluster)
        height = _LABEL[1] + (_PICTURE if jpeg else 0)
        if any(abs(x - u) < _LABEL[0] and abs(y - v) < height for u, v in labelled):
            continue
        labelled.append((x, y))
        drawing.append(tag("text", title(modality, cluster), x=x, y=round(y + 15)))
        if jpeg:
            corner = {"x": round(x - _PICTURE / 2), "y": round(y - _PICTURE - 7)}
            drawing.append(tag("image", href=embed(jpeg), width=_PICTURE, **corner))
    for (node, cluster), signals in zip(clusters.items(), network.signals.tolist(), strict=True):
        (x, y), colour = points[node], f"hsl({hues[cluster]:.0f} 65% 48%)"
        note = f"{title(modality, cluster)}: node {node}, {counted(signals, 'input')}"
        drawing.append(tag("circle", tag("title", note), cx=x, cy=y, r=4, fill=colour))

    caption = (
        f": {counted(len(network), 'node')} in {counted(len(hues), 'cluster')}. "
        f"Two of {counted(network.patterns.shape[1], 'dimension')} show {kept:.0%} of the variance."
    )
    return tag("figure", drawing, tag("figcaption", tag("b", modality), caption))
