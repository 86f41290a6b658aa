"""Everything that has been taught, as one value that never changes."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from msoinn_ros.association.links import Associations, Links, Node, co_occurrences
from msoinn_ros.association.pairing import Lesson
from msoinn_ros.pipeline.knowledge import Answer, Knowledge


@dataclass(frozen=True)
class Memory:
    """All networks, the links between their nodes, and a picture of each taught camera node."""

    knowledge: Mapping[str, Knowledge] = field(default_factory=dict)
    links: Links = field(default_factory=dict)
    pictures: Mapping[Node, bytes] = field(default_factory=dict)
    next_ids: Mapping[str, int] = field(default_factory=dict)
    previous: "Memory | None" = None  # what `undo` goes back to

    @cached_property
    def associations(self) -> Associations:
        return Associations(self.links, {name: k.clusters for name, k in self.knowledge.items()})

    @cached_property
    def revisions(self) -> dict[str, int]:
        return {name: knowledge.revision for name, knowledge in self.knowledge.items()}

    def cluster(self, node: Node) -> int | None:
        """Return a node's cluster, or None if the node is gone."""
        knowledge = self.knowledge.get(node[0])
        return knowledge.clusters.get(node[1]) if knowledge else None

    def picture(self, modality: str, cluster: int) -> bytes:
        """Return a JPEG of a cluster, or b"" if its modality is not a camera."""
        node, _ = self.knowledge[modality].exemplar(cluster)
        return self.pictures.get((modality, node), b"")

    def with_present_clusters(self, lesson: Lesson) -> Lesson:
        """Rename the clusters that a lesson of other modalities has merged in the meantime."""
        parts = {}
        for modality, part in lesson.parts.items():
            present = (self.cluster((modality, cluster)) for cluster in part.clusters)
            parts[modality] = replace(part, clusters=tuple(c for c in present if c is not None))
        return replace(lesson, parts=parts)

    def checkpoint(self) -> "Memory":
        """Return this memory with itself as the state that `undo` goes back to."""
        return replace(self, previous=replace(self, previous=None))

    def undone(self) -> "Memory | None":
        return self.previous and replace(self.previous, next_ids=self.next_ids)

    def after(self, lesson: Lesson, answers: Sequence[Answer]) -> "Memory":
        """Return the memory with a lesson in it."""
        knowledge = {a.modality: a.knowledge for a in answers if a.knowledge}
        links = Counter(self._links_kept_by(lesson))
        links.update(
            co_occurrences({a.modality: (a.stamps, a.winners) for a in answers if a.knowledge})
        )
        pictures = {(a.modality, node): jpeg for a in answers for node, jpeg in a.pictures}
        learnt = replace(
            self,
            knowledge={**self.knowledge, **knowledge},
            links=links,
            pictures={**self.pictures, **pictures},
            next_ids={**self.next_ids, **{m: k.network.next_id for m, k in knowledge.items()}},
        )._without_lost_nodes()
        return learnt._without_orphans_of(self) if lesson.replaces else learnt

    def without(self, modality: str, cluster: int) -> "Memory":
        """Return the memory without a cluster, and without the partners that only it had."""
        knowledge = {**self.knowledge, modality: self.knowledge[modality].without({cluster})}
        return replace(self, knowledge=knowledge)._without_lost_nodes()._without_orphans_of(self)

    def _links_kept_by(self, lesson: Lesson) -> Links:
        if not lesson.replaces:
            return self.links
        (cue, part), (target, _) = lesson.parts.items()
        return {
            pair: count
            for pair, count in self.links.items()
            if {pair[0][0], pair[1][0]} != {cue, target}
            or self.cluster((cue, dict(pair)[cue])) not in part.clusters
        }

    def _without_lost_nodes(self) -> "Memory":
        nodes = {(name, node) for name, k in self.knowledge.items() for node in k.clusters}
        return replace(
            self,
            links={pair: count for pair, count in self.links.items() if nodes.issuperset(pair)},
            pictures={node: jpeg for node, jpeg in self.pictures.items() if node in nodes},
        )

    def _without_orphans_of(self, before: "Memory") -> "Memory":
        """Drop the clusters that had a partner `before` and have none now."""
        knowledge = {}
        for name, known in self.knowledge.items():
            orphans = before.associations.linked(name) - self.associations.linked(name)
            knowledge[name] = known.without(orphans & set(known.clusters.values()))
        return replace(self, knowledge=knowledge)._without_lost_nodes()
