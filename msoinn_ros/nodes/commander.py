"""The arm_commander node."""

import time
from contextlib import suppress
from dataclasses import replace
from functools import partial

from diagnostic_msgs.msg import DiagnosticArray
from sensor_msgs.msg import JointState
from std_msgs.msg import Empty
from std_srvs.srv import SetBool

from msoinn_ros.arm.description import Joint
from msoinn_ros.arm.settings import CommanderSettings
from msoinn_ros.config.configuration import COMMANDER, Configuration
from msoinn_ros.events import Event, Kind, Reason, Refusal
from msoinn_ros.layout import POSE
from msoinn_ros.memory.contents import Waypoint
from msoinn_ros.motion.commander import Commander
from msoinn_ros.motion.performer import Outputs
from msoinn_ros.motion.plan import Order
from msoinn_ros.nodes import packing, wire
from msoinn_ros.nodes.outlets import arm_outlet, gripper_outlet
from msoinn_ros.nodes.stage import ERROR, OK, WARN, Health, StageNode
from msoinn_ros.pipeline.replication import NO_REVISION, NetworkUpdate
from msoinn_ros.pipeline.samples import Sample
from msoinn_ros.stamps import stamp_of
from msoinn_ros.wording import objection_words

_UNCHECKED = "; moves are unchecked for collisions"


class CommanderNode(StageNode):
    TICK = 0.05

    def __init__(self, configuration: Configuration, namespace: str) -> None:
        super().__init__(COMMANDER, configuration, namespace)
        settings = self.configuration.of(COMMANDER, CommanderSettings)
        self._arm = arm_outlet(self, settings, self._on_fault)
        self._gripper = gripper_outlet(self, settings, self._on_fault)
        grip = self._gripper.send if self._gripper else lambda _: None
        outputs = Outputs(self._arm.send, self._arm.halt, grip)
        self._commander = Commander(settings, outputs, self._tell, self.now, time.monotonic)
        self._events = self.create_publisher(DiagnosticArray, wire.EVENTS, wire.EVENT_QUEUE)
        self._logged, self._is_described_anew = self._commander.status, False
        self._map_revision, self._map_held = NO_REVISION, wire.MAP_REVISION.publisher(self)
        self.follow_description(settings.description_topic, self._on_description)
        self.follow(wire.updates(POSE), self._on_map)
        self.follow_stream(wire.MODE, self._on_mode, busy=False)
        self.follow_stream(replace(wire.samples(POSE), qos=wire.LATEST), self._on_sample)
        self.follow(wire.ORDERS, self._commander.recall)
        self.create_subscription(JointState, wire.RECALLED_JOINTS, self._on_recall, wire.LATEST)
        self.create_subscription(
            Empty, wire.ATTENDANCE, lambda _: self._commander.attend(), wire.LATEST
        )
        for name, attended in (("enable_motion", False), ("enable_attended_motion", True)):
            self.create_service(SetBool, f"msoinn/{name}", partial(self._on_enable, attended))

    def health(self) -> Health:
        status = self._commander.status
        if self._commander.is_alarmed:
            return ERROR, self._commander.status
        return OK if self._commander.enabled else WARN, status

    def codes(self) -> dict[str, str]:
        return {"motion": self._commander.motion}

    def tick(self) -> None:
        self._commander.watch()
        if self._is_described_anew and self._commander.is_idle:
            self._is_described_anew = False
            with suppress(Refusal):  # it is given when motion is asked for
                self._commander.load()
        self._log_status()
        super().tick()

    def wind_down(self) -> bool:
        self._commander.disable(Refusal(Reason.SHUTDOWN, "shutting down"))
        self._log_status()
        return self._commander.is_idle or self._commander.is_alarmed

    def retune(self, settings: CommanderSettings) -> None:
        self._commander.change_speeds(settings)

    def _log_status(self) -> None:
        status = self._commander.status
        if status != self._logged and self._commander.is_alarmed:
            self.get_logger().error(status)
        elif status != self._logged:
            self.get_logger().info(status)
        self._logged = status

    def _on_fault(self, fault: Refusal) -> None:
        if self._commander.enabled:
            self._commander.disable(fault)

    def _on_description(self, joints: dict[str, Joint], urdf: str) -> None:
        self._commander.describe(joints, urdf)
        self._is_described_anew = True

    def _on_map(self, update: NetworkUpdate) -> None:
        if update.base in (None, self._map_revision):
            layout = update.network.layout if update.network else None
            self._commander.map.update(layout, update.nodes, update.removed, update.base is None)
            self._map_revision = update.revision

    def _tell(self, event: Event) -> None:
        self._events.publish(packing.event_array([event], self.now()))

    def _on_mode(self, permission: wire.Permission) -> None:
        reason = permission.objection
        objection = Refusal(reason, objection_words(reason, permission.mode)) if reason else None
        self._commander.hear_mode(objection, permission.sign_in_view)
        self._map_held.publish(self._map_revision)

    def _on_sample(self, sample: Sample) -> None:
        if sample.vector is not None:
            pose = dict(zip(sample.layout.names, sample.vector.tolist(), strict=True))
            self._commander.hear_joints(sample.stamp, pose, sample.doubt)

    def _on_recall(self, message: JointState) -> None:
        """Follow another program's pose. The associator's bear a modality, and come as orders."""
        if message.header.frame_id not in self.configuration.associator.modalities:
            stamp = stamp_of(message, received=0)
            pose = dict(zip(message.name, message.position, strict=False))
            self._commander.recall(Order(stamp, stamp, (Waypoint(pose),)))

    def _on_enable(
        self, attended: bool, request: SetBool.Request, response: SetBool.Response
    ) -> SetBool.Response:
        try:
            if request.data:
                self._arm.connect(may_switch=self._commander.is_idle)
                if self._gripper:
                    self._gripper.connect()
                self._commander.enable(attended)
            else:
                self._commander.disable(Refusal(Reason.ASKED, "it was turned off"))
            response.success = True
        except Refusal as refusal:
            self._commander.disable(refusal)
            self._tell(Event(Kind.REFUSED, refusal.reason, self.now(), detail=str(refusal)))
        is_unchecked = self._commander.enabled and not self._commander.is_checked
        response.message = self._commander.status + _UNCHECKED * is_unchecked
        self.report()
        return response
