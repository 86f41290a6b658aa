"""Draw one modality's network in two dimensions."""

from xml.etree.ElementTree import Element

import numpy as np

from msoinn_ros.layout import POSE
from msoinn_ros.memory.contents import MAP
from msoinn_ros.memory.memory import Memory
from msoinn_ros.report.findings import flatten
from msoinn_ros.report.markup import embed, tag
from msoinn_ros.wording import counted

_SIZE, _BORDER, _PICTURE = np.array([480, 360]), 48, 28  # pixels
_LABEL = (44, 20)  # the room that a label needs; one that has none is left out
_GOLDEN_ANGLE = 137.5  # successive hues that are this far apart stay distinct


def draw_graph(memory: Memory, modality: str) -> Element:
    """Return a figure of the nodes and edges, coloured by cluster."""
    table = memory.nodes[modality]
    nodes = [table[number] for number in sorted(table)]
    flat, kept = flatten(np.array([node.pattern for node in nodes]))
    low, high = flat.min(axis=0), flat.max(axis=0)
    zoom = ((_SIZE - 2 * _BORDER) / np.maximum(high - low, 1e-9)).min()
    places = ((flat - (low + high) / 2) * zoom + _SIZE / 2).round(1)
    points = {node.id: place for node, place in zip(nodes, places.tolist(), strict=True)}
    clusters = sorted(table.clusters.keys() - {MAP})
    hues = {cluster: rank * _GOLDEN_ANGLE % 360 for rank, cluster in enumerate(clusters)}
    titles = {cluster: cluster_title(memory, modality, cluster) for cluster in table.clusters}

    edges = [(older, node.id) for node in nodes for older, *_ in node.edges if older in table]
    lines = "".join("M{} {}L{} {}".format(*points[a], *points[b]) for a, b in edges)
    drawing = tag("svg", tag("path", d=lines), viewBox="0 0 {} {}".format(*_SIZE), role="img")
    drawing.set("aria-label", f"The graph of {modality}")
    labelled: list[tuple[float, float]] = []
    for cluster in (cluster for cluster in clusters if _is_linked(memory, modality, cluster)):
        (x, y), jpeg = points[table.exemplar(cluster).id], memory.picture(modality, cluster)
        height = _LABEL[1] + (_PICTURE if jpeg else 0)
        if any(abs(x - u) < _LABEL[0] and abs(y - v) < height for u, v in labelled):
            continue
        labelled.append((x, y))
        drawing.append(tag("text", titles[cluster], x=x, y=round(y + 15)))
        if jpeg:
            corner = {"x": round(x - _PICTURE / 2), "y": round(y - _PICTURE - 7)}
            drawing.append(tag("image", href=embed(jpeg), width=_PICTURE, **corner))
    for node in nodes:
        (x, y), is_held = points[node.id], node.cluster != MAP
        colour = f"hsl({hues[node.cluster]:.0f} 65% 48%)" if is_held else "#8888"
        note = tag(
            "title", f"{titles[node.cluster]}: node {node.id}, {counted(node.signals, 'input')}"
        )
        drawing.append(tag("circle", note, cx=x, cy=y, r=4 if is_held else 2, fill=colour))

    caption = (
        f": {counted(len(nodes), 'node')} in {counted(len(hues), 'cluster')}. "
        f"Two of {counted(len(nodes[0].pattern), 'dimension')} show {kept:.0%} of the variance."
    )
    return tag("figure", drawing, tag("figcaption", tag("b", modality), caption))


def _is_linked(memory: Memory, modality: str, cluster: int) -> bool:
    is_cue = modality != POSE and memory.entries[cluster].links
    return bool(is_cue or memory.linked_to(modality, cluster))


def cluster_title(memory: Memory, modality: str, cluster: int) -> str:
    """A pose is called after the entries that lead to it."""
    if modality != POSE:
        return memory.entries[cluster].name
    names = [entry.name for entry in memory.linked_to(POSE, cluster)]
    return ", ".join(names[:2]) or ("on the way" if cluster == MAP else "a pose that was held")
