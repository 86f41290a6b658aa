"""The associator node's changes: ask the learners, save, tell the learners, and announce."""

import math
import time
from collections import deque
from collections.abc import Callable, Sequence
from functools import partial

from rclpy.node import Node

from msoinn_ros.errors import MsoinnError
from msoinn_ros.events import Event, Kind, Reason
from msoinn_ros.memory import mailbox
from msoinn_ros.memory.edits import Edit
from msoinn_ros.memory.history import Draft
from msoinn_ros.memory.mailbox import Reply
from msoinn_ros.memory.store import MAIN, MemoryStore
from msoinn_ros.nodes import wire
from msoinn_ros.nodes.memory_writer import MemoryWriter
from msoinn_ros.pipeline.associator import Associator
from msoinn_ros.pipeline.replication import NO_REVISION, Proposal, Request

_ANSWER_TIMEOUT = 2.0  # s, after which a lesson is asked for again
_FIRST_RESEND, _LATEST_RESEND = 0.4, 8.0  # s that a learner may lag before it gets all its nodes

Answer = Callable[[Reply], None]


class MemoryKeeper:
    """Runs one change at a time. People's edits go first, in the order in which they came."""

    def __init__(
        self,
        node: Node,
        associator: Associator,
        store: MemoryStore,
        announce: Callable[[Sequence[Event]], None],
    ) -> None:
        self._node, self._associator, self._announce = node, associator, announce
        self.folder, self._writer = store.folder, MemoryWriter(node, store, associator.memory)
        self.trouble = ""  # why the last save failed
        self._requests = wire.REQUESTS.publisher(node)
        self._updates = {m: wire.updates(m).publisher(node) for m in associator.revisions.valid}
        self._busy, self._was_busy = wire.BUSY.publisher(node), False
        self._busy.publish(False)
        self._edits: deque[tuple[Callable[[], Edit] | None, Answer]] = deque()
        self._proposals: deque[Proposal] = deque()
        self._asked = math.inf
        self._resends: dict[str, tuple[float, float]] = {}  # for a lagging node: when, and wait
        if not (self.folder / MAIN).exists():  # it is new, or in an earlier format
            self.request(None, lambda _: None)

    def request(self, make_edit: Callable[[], Edit] | None, answer: Answer) -> None:
        """Queue an edit, or with None a save of the whole memory."""
        self._edits.append((make_edit, answer))
        self.work()

    def hear(self, node: str, modality: str, revision: int) -> None:
        """Send the whole network if `node` has just started, or has missed an update of it."""
        now = time.monotonic()
        if revision == self._associator.revisions.valid[modality][-1]:
            self._resends.pop(node, None)
            return
        first = now if revision == NO_REVISION else now + _FIRST_RESEND
        due, wait = self._resends.setdefault(node, (first, _FIRST_RESEND))
        if now >= due:
            self._updates[modality].publish(self._associator.revisions.whole(modality))
            self._resends[node] = (time.monotonic() + wait, min(2 * wait, _LATEST_RESEND))

    def collect(self, proposal: Proposal) -> None:
        self._proposals.append(proposal)
        self.work()

    def tick(self) -> None:
        if time.monotonic() - self._asked > _ANSWER_TIMEOUT and not self._proposals:
            self._asked = math.inf
            self._associator.jobs.abandon()
        for letter, edit in mailbox.take_requests(self.folder):
            self._edits.append((partial(_same, edit), partial(mailbox.answer, letter)))
        self.work()

    def work(self) -> None:
        """Start the next change, unless one is under way."""
        self._start_next()
        if self._associator.jobs.is_busy != self._was_busy:
            self._was_busy = not self._was_busy
            self._busy.publish(self._was_busy)

    def close(self) -> None:
        self._writer.close()

    def _start_next(self) -> None:
        while self._proposals and not self._writer.busy:
            if change := self._associator.jobs.collect(self._proposals.popleft()):
                self._save(change)
            elif not self._associator.jobs.is_busy:
                return  # a learner could not answer; the next input asks again
        while self._edits and not self._writer.busy:
            self._start_edit(*self._edits.popleft())
        job = None if self._writer.busy else self._associator.next_job()
        if isinstance(job, Request):
            self._asked = time.monotonic()
            self._requests.publish(job)
        elif job:
            self._save(job)

    def _start_edit(self, make_edit: Callable[[], Edit] | None, answer: Answer) -> None:
        associator, now = self._associator, self._node.get_clock().now().nanoseconds
        try:
            if make_edit:
                self._save(associator.edit(make_edit(), now), answer)
            else:
                self._save(Draft({}, is_background=True), answer, whole=True)
        except MsoinnError as refusal:
            answer(Reply(refusal=str(refusal)))

    def _save(self, change: Draft, answer: Answer | None = None, whole: bool = False) -> None:
        self._writer.save(change.change, partial(self._on_saved, change, answer), whole)

    def _on_saved(self, change: Draft, answer: Answer | None, trouble: str) -> None:
        self.trouble = trouble
        if trouble:
            self._associator.jobs.end(is_saved=False)
            if change.events:
                self._announce([Event(Kind.REFUSED, Reason.NOT_SAVED, detail=trouble)])
        else:
            for update in self._associator.commit(change):
                self._updates[update.modality].publish(update)
            if change.events:
                self._announce(change.events)
        if answer:
            answer(Reply(() if trouble else change.events, trouble))
        self.work()


def _same(edit: Edit) -> Edit:
    return edit
