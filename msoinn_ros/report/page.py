"""One self-contained HTML page that shows what a memory holds."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, permutations
from pathlib import Path
from xml.etree.ElementTree import Element, tostring

from msoinn_ros.association.links import State
from msoinn_ros.config.configuration import Configuration, learner_node
from msoinn_ros.config.learners import LearnerSettings
from msoinn_ros.layout import POSE
from msoinn_ros.memory.contents import Entry
from msoinn_ros.memory.linking import partners
from msoinn_ros.memory.memory import Memory
from msoinn_ros.report.files import check_output
from msoinn_ros.report.findings import Association, close_pairs, list_associations
from msoinn_ros.report.graphs import draw_graph
from msoinn_ros.report.markup import embed, tag
from msoinn_ros.wording import counted

_TEMPLATE = Path(__file__).parent / "assets" / "page.html"
_MOST_VALUES = 24  # shown for one cluster
_RISKS = {
    "contested": "Views between the two recall nothing. Replace one with a more distinct cue.",
    "confusable": "A poor view of either may recall nothing.",
}
_UNLINKED = {
    State.SEEN: "Shown, and linked to nothing. `msoinn memory adopt ID INTO` makes one part of a "
    "taught sign, and `msoinn memory ignore ID` says that it means nothing.",
    State.IGNORED: "What is nearer to one of these than to a taught sign recalls nothing.",
}


def write_report(memory: Memory, path: Path, configuration: Configuration | None = None) -> None:
    """Write the page. Cues count as close by the radii of `configuration`, or else the memory's."""
    check_output(path, ".html")
    body = tag("main", *_Page(memory, configuration).sections())
    before, after = _TEMPLATE.read_text(encoding="utf-8").split("<main></main>")
    path.write_text(before + tostring(body, "unicode", "html") + after, encoding="utf-8")


class _Page:
    def __init__(self, memory: Memory, configuration: Configuration | None) -> None:
        self._memory, self._settings = memory, configuration.nodes if configuration else {}
        self._modalities = sorted(
            (name for name in memory.networks if memory.nodes[name]),
            key=lambda name: (name == POSE, not memory.networks[name].layout.is_camera, name),
        )
        pairs = sorted(permutations(self._modalities, 2), key=lambda pair: pair[1] != POSE)
        self._tables = {pair: rows for pair in pairs if (rows := list_associations(memory, *pair))}
        self._extents = {  # the largest value of each modality, which fills a bar
            name: max(abs(node.pattern).max() for node in memory.nodes[name].values()) or 1.0
            for name in self._modalities
        }

    def sections(self) -> Iterator[Element]:
        yield tag("h1", "What the robot has learnt")
        if self._tables:
            yield tag("h2", "Contested or confusable")
            cards = [card for pair in self._tables for card in self._risks(*pair)]
            fine = tag("p", "Nothing: each cue has one answer, and is far from every other cue.")
            yield tag("div", *cards, class_="cards") if cards else fine
        else:
            yield tag("p", "Nothing has been taught yet.")
        for (cue, target), rows in self._tables.items():
            yield tag("h2", f"{cue} → {target}: {counted(len(rows), 'association')}")
            yield self._table(target, rows)
        for state, meaning in _UNLINKED.items():
            if entries := [e for _, e in sorted(self._memory.entries.items()) if e.state is state]:
                yield tag("h2", f"{state.title()}: {counted(len(entries), 'entry', 'entries')}")
                words = enumerate(meaning.split("`"))
                yield tag("p", *(tag("code", part) if odd % 2 else part for odd, part in words))
                yield tag("div", *map(self._show, entries), class_="gallery")
        if self._modalities:
            yield tag("h2", "Graphs")
            yield tag("p", "Each dot is a node, coloured by cluster. Point at one for its name.")
            graphs = (draw_graph(self._memory, name) for name in self._modalities)
            yield tag("div", *graphs, class_="cards")

    def _risks(self, cue: str, target: str) -> Iterator[Element]:
        rows, network = self._tables[cue, target], self._memory.networks[cue]
        for row in (row for row in rows if target == POSE and row.answer.share < 1):
            poses = counted(len(partners(self._memory, row.cue, POSE)) or 2, "pose")
            yield self._card("contested", [row.cue], f"It was seen with {poses}.")
        if network.algorithm == "lifelong":  # the paper's has no radii
            settings = self._settings.get(learner_node(cue))
            radii = settings.radii if isinstance(settings, LearnerSettings) else network.radii
            for verdict, distance, *pair in close_pairs(rows, radii):
                words = f"They are {distance:.2f} apart, with different answers. {_RISKS[verdict]}"
                yield self._card(verdict, [self._memory.entries[one] for one in pair], words)

    def _card(self, verdict: str, entries: list[Entry], words: str) -> Element:
        shown = tag("div", *map(self._show, entries))
        return tag(
            "article", shown, tag("p", tag("b", verdict.title()), f". {words}"), class_=verdict
        )

    def _table(self, target: str, rows: list[Association]) -> Element:
        headings = ("Cue", "Recalls", "Evidence", "Nearest with another answer")
        table, entries = (
            tag("table", tag("tr", *(tag("th", h) for h in headings))),
            self._memory.entries,
        )
        for row in rows:
            rival = "none"
            if row.rival is not None:
                rival = f"{entries[row.rival].name}, {row.distance:.2f} away"
            answers = [tag("dl", *self._values(POSE, pose)) for pose in row.answer.poses[:1]]
            answers += [self._routine(row.cue)] if len(row.answer.poses) > 1 else []
            if not answers and row.answer.cluster is not None:
                answers = [self._show(entries[row.answer.cluster])]
            cells = ([self._show(row.cue)], answers, [self._evidence(row.cue, target)], [rival])
            table.append(tag("tr", *(tag("td", *cell) for cell in cells)))  # type: ignore[misc]
        return tag("div", table, class_="scrolls")

    def _routine(self, entry: Entry) -> Element:
        """Return a routine's steps as a table, in which those of the gripper stand out."""
        steps, layout = self._memory.steps(entry), self._memory.networks[POSE].layout
        table = tag("table", tag("tr", *(tag("th", h) for h in ("Step", *layout.names, "Dwell"))))
        for number, (before, step) in enumerate(pairwise((steps[0], *steps)), 1):
            values = (f"{round(value, 3) + 0.0:.3f}" for value in step.joints.values())
            cells = (str(number), *values, f"{step.dwell:g} s" if step.dwell else "")
            grips = any(before.joints[name] != step.joints[name] for name in layout.grippers)
            table.append(tag("tr", *(tag("td", cell) for cell in cells), class_="grips" * grips))
        return tag("details", tag("summary", f"The first of {len(steps)} steps"), table)

    def _evidence(self, entry: Entry, target: str) -> str:
        link = entry.links[target]
        if link.taught:
            return f"taught, from {counted(link.support, 'input')}" if link.support else "edited"
        is_paper = self._memory.networks[target].algorithm == "paper"
        total = counted(
            partners(self._memory, entry, target).total(), "input" if is_paper else "showing"
        )
        return f"observed in {link.support:,} of {total}"

    def _show(self, entry: Entry) -> Element:
        """Return an entry's name with its picture, or with its values."""
        note = tag("small", f"id {entry.id}, {counted(entry.showings, 'showing')}")
        figure = tag("figure", tag("figcaption", entry.name, note))
        if jpeg := self._memory.picture(entry.modality, entry.id):
            figure.append(tag("img", src=embed(jpeg), alt=entry.name))
        else:
            pattern = self._memory.nodes[entry.modality].exemplar(entry.id).pattern
            figure.append(tag("dl", *self._values(entry.modality, pattern.tolist())))
        return figure

    def _values(self, modality: str, values: Sequence[float]) -> Iterator[Element]:
        layout = self._memory.networks[modality].layout
        for name, value in zip(layout.names[:_MOST_VALUES], values, strict=False):
            unit = "" if modality != POSE else " m" if name in layout.prismatic else " rad"
            reach = 50 * value / max(self._extents[modality], abs(value))
            bar = tag("i", style=f"margin-left:{50 + min(reach, 0):.0f}%;width:{abs(reach):.0f}%")
            yield tag("dt", name)
            yield tag("dd", f"{round(value, 3) + 0.0:.3f}{unit}")
            yield tag("dd", bar, class_="bar")
        if len(layout.names) > _MOST_VALUES:
            yield tag("dt", f"and {len(layout.names) - _MOST_VALUES:,} more")
