"""The associator node: recalls, lessons, the services and the saved memory."""

import math
import time
from collections import deque
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from rclpy.callback_groups import ReentrantCallbackGroup
from sensor_msgs.msg import CompressedImage, JointState
from std_msgs.msg import Float64MultiArray, String
from std_srvs.srv import SetBool, Trigger

from msoinn_ros.association.matches import Match
from msoinn_ros.config.configuration import ASSOCIATOR, Configuration
from msoinn_ros.errors import MsoinnError
from msoinn_ros.layout import POSE
from msoinn_ros.nodes import wire
from msoinn_ros.nodes.memory_writer import MemoryWriter, Outcome
from msoinn_ros.nodes.stage import ERROR, OK, SILENCE, WARN, Health, StageNode
from msoinn_ros.pipeline.associator import Associator, Change
from msoinn_ros.pipeline.knowledge import Answer
from msoinn_ros.pipeline.memory import Memory
from msoinn_ros.pipeline.storage import MemoryStore, default_folder

_ANSWER_TIMEOUT = 2.0  # s, after which a lesson is asked for again


class AssociatorNode(StageNode):
    def __init__(self, configuration: Configuration, namespace: str) -> None:
        super().__init__(ASSOCIATOR, configuration, namespace)
        self._settings = settings = self.configuration.associator
        self._folder = Path(settings.memory or default_folder(self.get_namespace())).expanduser()
        store = MemoryStore(self._folder)
        self._associator = Associator(settings, store.load())
        self._writer = MemoryWriter(self, store, self._on_saved)
        self._save_trouble = ""
        self._asked = math.inf
        self._answers: deque[Answer] = deque()
        self._heard = dict.fromkeys(settings.modalities, -math.inf)

        self._mode, self._requests = wire.MODE.publisher(self), wire.REQUESTS.publisher(self)
        self._orders = wire.ORDERS.publisher(self)
        self._announcements = self.create_publisher(String, wire.ANNOUNCEMENTS, wire.STREAM)
        self._knowledge = {m: wire.knowledge(m).publisher(self) for m in settings.modalities}
        self._judgements = {m: wire.judgements(m).publisher(self) for m in settings.pose_cues}
        self._recalled = {m: self._advertise_recalls(m) for m in settings.modalities}
        self._share_memory(before=None)
        for modality in settings.modalities:
            self.follow_stream(wire.matches(modality), self._on_match)
        self.follow(wire.ANSWERS, self._on_answer)

        self.create_service(SetBool, "msoinn/teach", self._on_teach)
        waiting = ReentrantCallbackGroup()  # these await a save while other callbacks go on
        changes = {"save": self._unchanged, "forget": self._forget, "undo": self._associator.undo}
        for name, make in changes.items():
            serve = partial(self._serve_change, make)
            self.create_service(Trigger, f"msoinn/{name}", serve, callback_group=waiting)
        self.get_logger().info(f"ready in recall mode, with the memory in {self._folder}")

    def health(self) -> Health:
        if self._save_trouble:
            return ERROR, self._save_trouble
        mode = "teach" if self._associator.teaching else "recall"
        cues = self._settings.pose_cues
        needed = (*cues, POSE) if self._associator.teaching else cues
        if silent := [name for name in needed if self._is_silent(name)]:
            return WARN, f"{mode}: no input from {' or '.join(silent)}"
        return OK, f"{mode}: {self._associator.describe(cues[0])}"

    def tick(self) -> None:
        self._collect()
        if time.monotonic() - self._asked > _ANSWER_TIMEOUT and not self._answers:
            self._asked = math.inf
            self._associator.abandon()
        self._publish_mode()
        super().tick()

    def close(self) -> None:
        self._writer.close()

    def _advertise_recalls(self, target: str) -> Any:
        if target == POSE:
            return self.create_publisher(JointState, wire.RECALLED_JOINTS, wire.STREAM)
        if target in self._settings.cameras:
            topic = f"msoinn/{target}/recalled/compressed"
            return self.create_publisher(CompressedImage, topic, wire.STREAM)
        return self.create_publisher(Float64MultiArray, f"msoinn/{target}/recalled", wire.STREAM)

    def _on_match(self, match: Match) -> None:
        cue = match.modality
        self._heard[cue] = time.monotonic()
        for recall in self._associator.observe(match):
            if recall.target == POSE and recall.shown_at is not None:
                shift = self._associator.shift(cue)
                pose = dict(zip(recall.names, recall.values.tolist(), strict=True))
                self._orders.publish(
                    wire.Order(recall.stamp + shift, recall.shown_at + shift, pose)
                )
            publisher = self._recalled[recall.target]
            publisher.publish(wire.recalled(recall, publisher.msg_type))
        if cue in self._judgements and self._judgements[cue].heard:
            state, verdict = self._associator.describe(cue), self._associator.verdict(cue)
            self._judgements[cue].publish(wire.Judgement(match.stamp, state, verdict.confidence))
        self._collect()
        self._ask()

    def _on_answer(self, answer: Answer) -> None:
        self._answers.append(answer)
        self._collect()

    def _collect(self) -> None:
        """Take in the learners' answers. During a save, they wait."""
        while self._answers and not self._writer.busy:
            if change := self._associator.collect(self._answers.popleft()):
                self._asked = math.inf
                self._writer.save(change)

    def _ask(self) -> None:
        if not self._writer.busy and (request := self._associator.next_request()):
            self._asked = time.monotonic()
            self._requests.publish(request)

    def _on_saved(self, change: Change, outcome: Outcome) -> None:
        self._save_trouble = outcome.trouble
        if not outcome.saved:
            self._associator.reject()
            self._announce(f"nothing changed: {outcome.trouble}")
            return
        before = self._associator.memory
        self._associator.commit(change)
        self._share_memory(before)
        for words in filter(None, (change.announcement, outcome.trouble)):
            self._announce(words)

    def _on_teach(self, request: SetBool.Request, response: SetBool.Response) -> SetBool.Response:
        self._associator.set_teaching(request.data)
        self._publish_mode()
        self._ask()
        response.success, response.message = True, "teach mode" if request.data else "recall mode"
        return response

    async def _serve_change(
        self, make: Callable[[], Change], _: Trigger.Request, response: Trigger.Response
    ) -> Trigger.Response:
        await self._writer.idle()
        try:
            change = make()
        except MsoinnError as refusal:
            response.message = str(refusal)
            return response
        response.success, trouble = await self._writer.save(change)
        done = change.announcement or f"saved in {self._folder}" if response.success else ""
        response.message = "; ".join(filter(None, (done, trouble)))
        return response

    def _unchanged(self) -> Change:
        return Change(self._associator.memory)

    def _forget(self) -> Change:
        if all(map(self._is_silent, self._settings.pose_cues)):
            raise MsoinnError("no sign is in view: no frames are arriving")
        return self._associator.forget()

    def _is_silent(self, modality: str) -> bool:
        return time.monotonic() - self._heard[modality] > SILENCE

    def _share_memory(self, before: Memory | None) -> None:
        for modality, publisher in self._knowledge.items():
            known = self._associator.memory.knowledge.get(modality)
            if before is None or known is not before.knowledge.get(modality):
                publisher.publish(known)

    def _publish_mode(self) -> None:
        associator = self._associator
        self._mode.publish(
            wire.Mode(associator.teaching, associator.objection, associator.sign_in_view)
        )

    def _announce(self, words: str) -> None:
        self.get_logger().info(words)
        self._announcements.publish(String(data=words))
