"""One self-contained HTML page that shows what a memory holds."""

from collections.abc import Iterator
from itertools import combinations
from pathlib import Path
from xml.etree.ElementTree import Element, tostring

import numpy as np

from msoinn_ros.config.associator import AssociatorSettings
from msoinn_ros.config.configuration import Configuration, learner_node, load_configuration
from msoinn_ros.config.learners import LearnerSettings
from msoinn_ros.layout import POSE
from msoinn_ros.pipeline.announcements import title
from msoinn_ros.pipeline.memory import Memory
from msoinn_ros.report.files import check_output
from msoinn_ros.report.findings import Association, close_pairs, list_associations
from msoinn_ros.report.graphs import draw_graph
from msoinn_ros.report.markup import counted, embed, tag

_TEMPLATE = Path(__file__).parent / "assets" / "page.html"
_MOST_VALUES = 24  # shown for one cluster
_RISKS = {
    "contested": "Views between the two recall nothing. Replace one with a more distinct cue.",
    "confusable": "A poor view of either may recall nothing.",
}


def write_report(memory: Memory, path: Path, configuration: Configuration | None = None) -> None:
    """Write the page. `configuration` gives the radii within which two cues count as close."""
    check_output(path, ".html")
    body = tag("main", *_Page(memory, configuration or load_configuration()).sections())
    before, after = _TEMPLATE.read_text(encoding="utf-8").split("<main></main>")
    path.write_text(before + tostring(body, "unicode", "html") + after, encoding="utf-8")


class _Page:
    def __init__(self, memory: Memory, configuration: Configuration) -> None:
        self._memory, self._configuration = memory, configuration
        others = sorted(memory.knowledge.keys() - {POSE})
        cameras = tuple(name for name in others if not memory.knowledge[name].layout.names)
        vectors = tuple(name for name in others if name not in cameras)
        self._naming = (
            AssociatorSettings(cameras=cameras, vectors=vectors) if others else AssociatorSettings()
        )
        self._modalities = [
            name
            for name in self._naming.modalities
            if name in memory.knowledge and len(memory.knowledge[name].network)
        ]
        pairs = sorted(combinations(self._modalities, 2), key=lambda pair: pair[1] != POSE)
        self._tables = {pair: rows for pair in pairs if (rows := list_associations(memory, *pair))}
        self._extents = {  # the largest value of each modality, which fills a bar
            name: float(np.abs(memory.knowledge[name].network.patterns).max()) or 1.0
            for name in self._modalities
        }

    def sections(self) -> Iterator[Element]:
        yield tag("h1", "What the robot has learnt")
        if not self._tables:
            yield tag("p", "Nothing has been taught yet.")
            return
        yield tag("h2", "Contested or confusable")
        cards = [card for pair in self._tables for card in self._risks(*pair)]
        fine = tag("p", "Nothing: each cue has one answer, and is far from every other cue.")
        yield tag("div", *cards, class_="cards") if cards else fine
        for (cue, target), rows in self._tables.items():
            yield tag("h2", f"{cue} → {target}: {counted(len(rows), 'association')}")
            yield self._table(cue, target, rows)
        yield tag("h2", "Graphs")
        yield tag("p", "Each dot is a node, coloured by cluster. Point at one for its name.")
        graphs = (draw_graph(self._memory, name, self._title) for name in self._modalities)
        yield tag("div", *graphs, class_="cards")

    def _risks(self, cue: str, target: str) -> Iterator[Element]:
        rows = self._tables[cue, target]
        if target == POSE:
            for row in (row for row in rows if row.share < 1):
                poses = sorted(self._memory.associations.partners(cue, row.cue, POSE))
                words = f"It was seen with {', '.join(self._title(POSE, p) for p in poses)}."
                yield self._card("contested", cue, [row.cue], words)
        if self._memory.knowledge[cue].algorithm == "lifelong":  # the paper's has no radii
            settings = self._configuration.nodes.get(learner_node(cue), LearnerSettings())
            assert isinstance(settings, LearnerSettings)
            for verdict, distance, *pair in close_pairs(rows, settings):
                words = f"They are {distance:.2f} apart, with different answers. {_RISKS[verdict]}"
                yield self._card(verdict, cue, pair, words)

    def _card(self, verdict: str, cue: str, clusters: list[int], words: str) -> Element:
        shown = tag("div", *(self._show(cue, cluster) for cluster in clusters))
        return tag(
            "article", shown, tag("p", tag("b", verdict.title()), f". {words}"), class_=verdict
        )

    def _table(self, cue: str, target: str, rows: list[Association]) -> Element:
        headings = ("Cue", "Recalls", "Strength", "Nearest with another answer")
        table = tag("table", tag("tr", *(tag("th", heading) for heading in headings)))
        most = max(row.count for row in rows)
        for row in rows:
            meter = tag("meter", value=row.count, max=most)
            strength = f"{counted(row.count, 'input')} together, {row.share:.0%} of the cue's"
            rival = "none"
            if row.rival is not None:
                rival = f"{self._title(cue, row.rival)}, {row.distance:.2f} away"
            cells = (
                tag("td", self._show(cue, row.cue)),
                tag("td", self._show(target, row.answer)),
                tag("td", meter, strength),
                tag("td", rival),
            )
            table.append(tag("tr", *cells))
        return tag("div", table, class_="scrolls")

    def _show(self, modality: str, cluster: int) -> Element:
        """Return a cluster's name with its picture, or with its values."""
        name = self._title(modality, cluster)
        figure = tag("figure", tag("figcaption", name))
        if jpeg := self._memory.picture(modality, cluster):
            figure.append(tag("img", src=embed(jpeg), alt=name))
        else:
            figure.append(tag("dl", *self._values(modality, cluster)))
        return figure

    def _values(self, modality: str, cluster: int) -> Iterator[Element]:
        knowledge = self._memory.knowledge[modality]
        layout, (_, values) = knowledge.layout, knowledge.exemplar(cluster)
        for name, value in zip(layout.names[:_MOST_VALUES], values.tolist(), strict=False):
            unit = "" if modality != POSE else " m" if name in layout.prismatic else " rad"
            reach = 50 * value / self._extents[modality]
            bar = tag("i", style=f"margin-left:{50 + min(reach, 0):.0f}%;width:{abs(reach):.0f}%")
            yield tag("dt", name)
            yield tag("dd", f"{round(value, 3) + 0.0:.3f}{unit}")
            yield tag("dd", bar, class_="bar")
        if len(layout.names) > _MOST_VALUES:
            yield tag("dt", f"and {len(layout.names) - _MOST_VALUES:,} more")

    def _title(self, modality: str, cluster: int) -> str:
        return title(modality, cluster, self._naming)
