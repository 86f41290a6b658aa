"""The arm_commander node."""

import time
from dataclasses import replace

from diagnostic_msgs.msg import DiagnosticArray
from sensor_msgs.msg import JointState
from std_srvs.srv import SetBool
from trajectory_msgs.msg import JointTrajectory

from msoinn_ros.arm.settings import CommanderSettings
from msoinn_ros.config.configuration import COMMANDER, Configuration
from msoinn_ros.events import Event, Kind, Reason, Refusal
from msoinn_ros.layout import POSE
from msoinn_ros.motion.commander import Commander, Order
from msoinn_ros.motion.legs import Command
from msoinn_ros.nodes import wire
from msoinn_ros.nodes.stage import ERROR, OK, WARN, Health, StageNode
from msoinn_ros.pipeline.samples import Sample
from msoinn_ros.stamps import stamp_of
from msoinn_ros.wording import objection_words


class CommanderNode(StageNode):
    TICK = 0.05

    def __init__(self, configuration: Configuration, namespace: str) -> None:
        super().__init__(COMMANDER, configuration, namespace)
        settings = self.configuration.of(COMMANDER, CommanderSettings)
        self._commander = Commander(settings, self._send, self._tell, self.now, time.monotonic)
        self._events = self.create_publisher(DiagnosticArray, wire.EVENTS, wire.EVENT_QUEUE)
        self._logged = self._commander.status
        self._controllers = [
            self.create_publisher(JointTrajectory, topic, wire.COMMANDS)
            for topic in filter(None, (settings.topic, settings.fallback_topic))
        ]
        self._controller = self._controllers[0]
        self.follow_description(settings.description_topic, self._commander.describe)
        self.follow_stream(wire.MODE, self._on_mode, busy=False)
        self.follow_stream(replace(wire.samples(POSE), qos=wire.LATEST), self._on_sample)
        self.follow(wire.ORDERS, self._commander.recall)
        self.create_subscription(JointState, wire.RECALLED_JOINTS, self._on_recall, wire.LATEST)
        self.create_service(SetBool, "msoinn/enable_motion", self._on_enable)

    def health(self) -> Health:
        status = self._commander.status
        if self._commander.is_alarmed:
            return ERROR, self._commander.status
        return OK if self._commander.enabled else WARN, status

    def codes(self) -> dict[str, str]:
        return {"motion": self._commander.motion}

    def tick(self) -> None:
        self._commander.watch()
        self._log_status()
        super().tick()

    def wind_down(self) -> bool:
        self._commander.disable(Refusal(Reason.SHUTDOWN, "shutting down"))
        self._log_status()
        return self._commander.is_idle or self._commander.is_alarmed

    def _log_status(self) -> None:
        status = self._commander.status
        if status != self._logged and self._commander.is_alarmed:
            self.get_logger().error(status)
        elif status != self._logged:
            self.get_logger().info(status)
        self._logged = status

    def _send(self, command: Command) -> None:
        self._controller.publish(wire.joint_trajectory(command))

    def _tell(self, event: Event) -> None:
        self._events.publish(wire.event_array([event], self.now()))

    def _on_mode(self, permission: wire.Permission) -> None:
        reason = permission.objection
        objection = Refusal(reason, objection_words(reason, permission.mode)) if reason else None
        self._commander.hear_mode(objection, permission.sign_in_view)

    def _on_sample(self, sample: Sample) -> None:
        if sample.vector is not None:
            pose = dict(zip(sample.layout.names, sample.vector.tolist(), strict=True))
            self._commander.hear_joints(sample.stamp, pose, sample.doubt)

    def _on_recall(self, message: JointState) -> None:
        """Follow another program's pose. The associator's bear a modality, and come as orders."""
        if message.header.frame_id not in self.configuration.associator.modalities:
            stamp = stamp_of(message, received=0)
            pose = dict(zip(message.name, message.position, strict=False))
            self._commander.recall(Order(stamp, stamp, pose))

    def _on_enable(self, request: SetBool.Request, response: SetBool.Response) -> SetBool.Response:
        try:
            if request.data:
                self._find_controller()
                self._commander.enable()
            else:
                self._commander.disable(Refusal(Reason.ASKED, "it was turned off"))
            response.success = True
        except Refusal as refusal:
            self._commander.disable(refusal)
            self._tell(Event(Kind.REFUSED, refusal.reason, self.now(), detail=str(refusal)))
        response.message = self._commander.status
        self.report()
        return response

    def _find_controller(self) -> None:
        listening = [topic for topic in self._controllers if topic.get_subscription_count()]
        if not listening:
            topics = " or ".join(topic.topic_name for topic in self._controllers)
            raise Refusal(Reason.NO_CONTROLLER, f"no controller listens on {topics}")
        if self._commander.is_idle:
            self._controller = listening[0]
