"""The associator node: recalls, events and the services."""

import math
import socket
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from diagnostic_msgs.msg import DiagnosticArray
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.task import Future
from sensor_msgs.msg import CompressedImage, JointState
from std_msgs.msg import Float64MultiArray, String
from std_srvs.srv import SetBool, Trigger
from trajectory_msgs.msg import JointTrajectory

from msoinn_ros.association.matches import Match
from msoinn_ros.config.configuration import ASSOCIATOR, COMMANDER, Configuration, learner_node
from msoinn_ros.errors import MsoinnError
from msoinn_ros.events import Event, Mode, Reason, Status
from msoinn_ros.layout import POSE, Mismatch
from msoinn_ros.memory.edits import Edit, Verb
from msoinn_ros.memory.store import MemoryStore, default_folder
from msoinn_ros.motion.plan import Order
from msoinn_ros.nodes import packing, wire
from msoinn_ros.nodes.memory_keeper import MemoryKeeper
from msoinn_ros.nodes.stage import ERROR, OK, SILENCE, WARN, Health, StageNode
from msoinn_ros.pipeline.associator import Associator
from msoinn_ros.pipeline.recaller import Recall
from msoinn_ros.pipeline.replication import NO_REVISION
from msoinn_ros.wording import announcement

_PATIENCE = 3.0  # s for `msoinn memory` to finish with the folder, and for a last routine


class AssociatorNode(StageNode):
    def __init__(self, configuration: Configuration, namespace: str) -> None:
        super().__init__(ASSOCIATOR, configuration, namespace)
        self._settings = settings = configuration.associator
        folder = Path(settings.memory or default_folder(self.get_namespace())).expanduser()
        store = MemoryStore(folder, _PATIENCE)
        self._associator = Associator(configuration, store.load(), time.time_ns())
        self._associator.set_mode(Mode(settings.mode))
        self._heard = dict.fromkeys(settings.modalities, -math.inf)
        self._revisions = dict.fromkeys(settings.modalities, NO_REVISION)  # of the latest matches
        self._whereabouts = {
            "host": socket.gethostname(),
            "memory": str(folder.absolute()),
            "nodes": " ".join(configuration.nodes),
        }

        self._mode, self._orders = wire.MODE.publisher(self), wire.ORDERS.publisher(self)
        self._events = self.create_publisher(DiagnosticArray, wire.EVENTS, wire.EVENT_QUEUE)
        self._announcements = self.create_publisher(String, wire.ANNOUNCEMENTS, wire.STREAM)
        self._judgements = {m: wire.judgements(m).publisher(self) for m in settings.pose_cues}
        self._recalled = {m: self._advertise_recalls(m) for m in settings.modalities}
        self._routines = self.create_publisher(
            JointTrajectory, wire.RECALLED_TRAJECTORY, wire.STREAM
        )
        self._closing_since = math.inf
        self._keeper = MemoryKeeper(self, self._associator, store, self._announce)
        for modality in settings.modalities:
            self.follow_stream(wire.matches(modality), self._on_match)
        self.follow(wire.PROPOSALS, self._keeper.collect)
        self.follow(wire.MAP_REVISION, partial(self._keeper.hear, COMMANDER, POSE))

        for mode in (Mode.TEACH, Mode.OBSERVE, Mode.RECORD):
            self.create_service(SetBool, f"msoinn/{mode}", partial(self._on_switch, mode))
        waiting = ReentrantCallbackGroup()  # these await a save while other callbacks go on
        edits = {"save": None, "forget": self._forget, "undo": partial(Edit, Verb.UNDO)}
        for name, make_edit in edits.items():
            serve = partial(self._serve_edit, make_edit)
            self.create_service(Trigger, f"msoinn/{name}", serve, callback_group=waiting)
        self.get_logger().info(f"ready in {settings.mode} mode, with the memory in {folder}")

    def health(self) -> Health:
        if self._keeper.trouble:
            return ERROR, self._keeper.trouble
        status = self._status()
        level = WARN if status.reason is Reason.NO_INPUT else OK
        return level, f"{self._associator.mode}: {self._associator.words(status)}"

    def codes(self) -> dict[str, str]:
        mode, valid = self._associator.mode, self._associator.revisions.valid
        lagging = [m for m in valid if self._is_silent(m) or self._revisions[m] not in valid[m]]
        codes = {"mode": mode, "reason": self._status().reason, "lagging": " ".join(lagging)}
        return codes | self._whereabouts

    def tick(self) -> None:
        self._keeper.tick()
        self._publish_mode()
        super().tick()

    def wind_down(self) -> bool:
        """Save a routine that is being recorded, if the learners are still there to help."""
        if self._associator.mode is Mode.RECORD:
            self._associator.set_mode(Mode.RECALL)
        self._closing_since = min(self._closing_since, time.monotonic())
        return (
            not self._associator.recorder.is_busy
            or time.monotonic() - self._closing_since > _PATIENCE
        )

    def close(self) -> None:
        self._keeper.close()

    def _status(self) -> Status:
        cues = self._settings.pose_cues
        needed = cues if self._associator.mode is Mode.RECALL else (*cues, POSE)
        if silent := [name for name in needed if self._is_silent(name)]:
            return Status(Reason.NO_INPUT, " or ".join(silent))
        return self._associator.status(cues[0])

    def _advertise_recalls(self, target: str) -> Any:
        if target == POSE:
            return self.create_publisher(JointState, wire.RECALLED_JOINTS, wire.STREAM)
        if target in self._settings.cameras:
            topic = f"msoinn/{target}/recalled/compressed"
            return self.create_publisher(CompressedImage, topic, wire.STREAM)
        return self.create_publisher(Float64MultiArray, f"msoinn/{target}/recalled", wire.STREAM)

    def _on_match(self, match: Match) -> None:
        cue, associator = match.modality, self._associator
        self._heard[cue], self._revisions[cue] = time.monotonic(), match.revision
        self._keeper.hear(learner_node(cue), cue, match.revision)
        try:
            recalls, events = associator.observe(match)
        except Mismatch as mismatch:
            self.complain(mismatch)
            return
        self._publish_events(events)
        for recall in recalls:
            self._publish_recall(recall)
        if cue in self._judgements and self._judgements[cue].heard:
            self._judgements[cue].publish(self._judgement(match))
        self._keeper.work()

    def _judgement(self, match: Match) -> wire.Judgement:
        associator = self._associator
        status, verdict = associator.status(match.modality), associator.verdict(match.modality)
        if self._is_silent(POSE) and associator.mode is not Mode.RECALL:
            status = Status(Reason.NO_INPUT, POSE)
        entry = None if verdict.cue is None else associator.memory.entries.get(verdict.cue)
        return wire.Judgement(
            match.stamp,
            status.reason,
            associator.words(status, with_pose=False),
            verdict.confidence,
            entry.name if entry else "",
            entry.id if entry else None,
            status.modality,
            status.progress,
        )

    def _publish_recall(self, recall: Recall) -> None:
        if recall.target == POSE and recall.entry is not None:
            memory, shift = self._associator.memory, self._associator.shift(recall.cue)
            entry = memory.entries[recall.entry]
            shown_at = None if recall.shown_at is None else recall.shown_at + shift
            steps, stamp = memory.steps(entry), recall.stamp + shift
            self._orders.publish(
                Order(stamp, shown_at, steps, entry.id, entry.name, recall.cue, entry.interrupts)
            )
            self._routines.publish(packing.recalled_trajectory(recall, [s.dwell for s in steps]))
        publisher = self._recalled[recall.target]
        publisher.publish(packing.recalled(recall, publisher.msg_type))

    def _on_switch(
        self, mode: Mode, request: SetBool.Request, response: SetBool.Response
    ) -> SetBool.Response:
        try:
            self._associator.set_mode(mode if request.data else Mode.RECALL)
        except MsoinnError as refusal:
            response.message = str(refusal)
            return response
        self._publish_mode()
        self.report()
        self._keeper.work()
        response.success, response.message = True, f"{self._associator.mode} mode"
        return response

    async def _serve_edit(
        self, make_edit: Callable[[], Edit] | None, _: Trigger.Request, response: Trigger.Response
    ) -> Trigger.Response:
        done = Future()
        self._keeper.request(make_edit, done.set_result)
        reply = await done
        saved = announcement(reply.events) or f"saved in {self._keeper.folder}"
        response.success, response.message = not reply.refusal, reply.refusal or saved
        return response

    def _forget(self) -> Edit:
        if all(map(self._is_silent, self._settings.pose_cues)):
            raise MsoinnError("no sign is in view: no frames are arriving")
        return self._associator.edit_to_forget()

    def _is_silent(self, modality: str) -> bool:
        return time.monotonic() - self._heard[modality] > SILENCE

    def _publish_mode(self) -> None:
        associator = self._associator
        self._mode.publish(
            wire.Permission(associator.mode, associator.objection, associator.sign_in_view)
        )

    def _publish_events(self, events: Sequence[Event]) -> None:
        if events:
            self._events.publish(packing.event_array(events, self.now()))

    def _announce(self, events: Sequence[Event]) -> None:
        self._publish_events(events)
        self.get_logger().info(words := announcement(events))
        self._announcements.publish(String(data=words))
