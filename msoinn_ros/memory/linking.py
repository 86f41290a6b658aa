"""Link entries: by a lesson, by counting showings, or input by input as in the paper."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from msoinn_ros.association.counts import LEAST_SHOWINGS, NOBODY, NodeKey, co_occurrences, is_link
from msoinn_ros.association.lessons import Lesson
from msoinn_ros.association.links import State
from msoinn_ros.events import Event, Kind, Reason
from msoinn_ros.layout import POSE
from msoinn_ros.memory.contents import Entry, Link, Step
from msoinn_ros.memory.entries import contests, event_of, look_alike, set_link, update
from msoinn_ros.memory.growth import Growth, clean_up, take_in
from msoinn_ros.memory.memory import Memory, count_key


class Count(NamedTuple):
    """Occasions of a cue's cluster with a target's. Either is None if it had nothing to pair."""

    cue: str
    shown: int | None
    target: str
    held: int | None
    times: int = 1
    pose: tuple[float, ...] = ()  # that was held


def learn_lesson(
    memory: Memory, lesson: Lesson, growths: Sequence[Growth]
) -> tuple[list[Event], dict[str, int]]:
    """Return the events, and the cluster in which each modality's part has ended."""
    (cue, shown), (target, _) = lesson.parts.items()
    known = [memory.entries[c] for c in shown.clusters if lesson.continues and c in memory.entries]
    was_contested = any(contests(memory, entry, target) for entry in known)
    clusters = {
        g.modality: take_in(memory, g, lesson.parts[g.modality].supersedes)[0] for g in growths
    }
    for modality in clusters.keys() - {POSE}:
        update(memory, clusters[modality], state=State.TAUGHT)
    old = memory.entries[clusters[cue]].links.get(target)
    inputs = min(len(growth.stamps) for growth in growths)
    inputs += old.support if old and old.taught and not lesson.replaces else 0
    step = Step(memory.nodes[target].members(clusters[target])[0].id, growths[1].pose)
    # The announced pose stands, though the arm may be starting to leave.
    steps = old.steps if old and lesson.continues else (step,)
    entry = set_link(memory, clusters[cue], target, Link(steps, support=inputs))
    clean_up(memory, target, ())
    events = [] if was_contested else contests(memory, entry, target)
    if not lesson.continues:
        other = memory.entries[clusters[target]] if target != POSE else None
        if target == POSE and not shown.clusters:
            other = look_alike(memory, entry, target, agrees=True)
        reason = Reason.RETAUGHT if lesson.replaces else Reason.LESSON
        events.insert(0, _link_event(memory, Kind.LEARNT, reason, entry, target, other))
    return events, clusters


def count_occasions(memory: Memory, counts: Sequence[Count]) -> list[Event]:
    """Add to the counts, and make, change or withdraw each observed link that they bear on."""
    doubtful: dict[tuple[int, str], None] = {}
    poses = {(count.shown, count.held): count.pose for count in counts}
    for cue, shown, target, held, times, _ in counts:
        ends = _oldest(memory, cue, shown), _oldest(memory, target, held)
        if any(node != NOBODY for _, node in ends):
            _add(memory, *ends, times)
        linked = [] if held is None else memory.linked_to(target, held)
        for entry in (shown, *sorted(memory.seen[cue]), *(entry.id for entry in linked)):
            if entry in memory.entries and memory.entries[entry].modality == cue:
                doubtful[entry, target] = None
    return [event for pair in doubtful for event in _review(memory, *pair, poses)]


def learn_every_input(memory: Memory, growths: Sequence[Growth]) -> list[Event]:
    """Count the nodes that won together, and link each cluster to its most frequent partner."""
    for growth in growths:
        take_in(memory, growth)
    wins = {growth.modality: (growth.stamps, growth.winners) for growth in growths}
    for (cue, target), times in co_occurrences(wins).items():
        if None not in (memory.cluster(*cue), memory.cluster(*target)):
            _add(memory, cue, target, times)
    link_most_frequent(memory, taught=False)
    return []


def link_most_frequent(memory: Memory, taught: bool) -> None:
    """Link each entry to what it has been counted with most often, unless it has been taught."""
    for entry in list(memory.entries.values()):
        for target in sorted(memory.networks.keys() - {entry.modality}):
            old, totals = entry.links.get(target), partners(memory, entry, target)
            if entry.state is State.IGNORED or (old and old.taught):
                new = old
            elif best := _most_frequent(totals):
                node = memory.nodes[target].exemplar(best[0])
                step = Step(node.id, tuple(node.pattern.tolist()) if target == POSE else ())
                new = Link((step,), taught, best[1], best[1] / totals.total())
            else:
                new = None
            if new != old or (new and memory.cluster(target, new.steps[0].node) is None):
                set_link(memory, entry.id, target, new)


def partners(memory: Memory, entry: Entry, target: str) -> Counter[int | None]:
    """Return how often an entry was counted with each cluster of `target`, and with None."""
    totals: Counter[int | None] = Counter()
    for node in memory.nodes[entry.modality].clusters.get(entry.id, ()):
        for (modality, other), times in memory.counts.of_cue((entry.modality, node)).items():
            if modality == target:
                totals[memory.cluster(target, other)] += times
    return totals


def _review(
    memory: Memory,
    number: int,
    target: str,
    poses: Mapping[tuple[int | None, int | None], tuple[float, ...]],
) -> Iterable[Event]:
    entry = memory.entries[number]
    old, totals = entry.links.get(target), partners(memory, entry, target)
    if entry.state is State.IGNORED or (old and old.taught):
        return []
    if not old and totals.total() < LEAST_SHOWINGS:
        return []
    held, together = _most_frequent(totals) or (NOBODY, 0)
    nodes = memory.nodes[target].clusters.get(held, ())
    with_target = memory.counts.total(entry.modality, target, nodes)
    occasions = memory.counts.total(entry.modality, target)
    is_linked = is_link(together, totals.total(), with_target, occasions)
    was = memory.cluster(target, old.steps[0].node) if old else None
    if not is_linked or memory.state(target, held) is State.IGNORED:
        if not old:
            return []
        other = None if target == POSE or was is None else memory.entries[was]
        event = _link_event(memory, Kind.CHANGED, Reason.WITHDRAWN, entry, target, other)
        set_link(memory, number, target, None)
        return [event]
    if old and was == held:
        if old.support != together:
            set_link(memory, number, target, replace(old, support=together))
        return []
    node = memory.nodes[target].members(held)[0]
    pose = poses.get((number, held)) or tuple(node.pattern.tolist())
    link = Link((Step(node.id, pose if target == POSE else ()),), False, together)
    entry, other = set_link(memory, number, target, link), memory.entries.get(held)
    other = None if target == POSE else other
    learnt = _link_event(memory, Kind.LEARNT, Reason.OBSERVED, entry, target, other)
    return [learnt, *contests(memory, entry, target)]


def _most_frequent(totals: Counter[int | None]) -> tuple[int, int] | None:
    """Return a cluster and its count; the oldest, in a tie."""
    found = [(cluster, times) for cluster, times in totals.items() if cluster is not None]
    return min(found, key=lambda pair: (-pair[1], pair[0]), default=None)


def _oldest(memory: Memory, modality: str, cluster: int | None) -> NodeKey:
    nodes = () if cluster is None else memory.nodes[modality].clusters.get(cluster, ())
    return modality, min(nodes, default=NOBODY)


def _add(memory: Memory, cue: NodeKey, target: NodeKey, times: int) -> None:
    key = count_key(cue, target)
    memory.put(key, memory.rows.get(key, 0) + times)


def _link_event(
    memory: Memory, kind: Kind, reason: Reason, entry: Entry, target: str, other: Entry | None
) -> Event:
    """Return an event with a pose if the link is to the arm, and otherwise with the partner."""
    event = event_of(memory, kind, reason, entry, other)
    return event if target == POSE else replace(event, pose={}, steps=0)
