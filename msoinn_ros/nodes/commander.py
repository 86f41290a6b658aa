"""The arm_commander node."""

import time
from dataclasses import replace

from rclpy.duration import Duration
from sensor_msgs.msg import JointState
from std_srvs.srv import SetBool
from trajectory_msgs.msg import JointTrajectory

from msoinn_ros.arm.commander import Commander
from msoinn_ros.arm.settings import CommanderSettings
from msoinn_ros.arm.trajectory import Command
from msoinn_ros.errors import MsoinnError
from msoinn_ros.nodes import wire
from msoinn_ros.nodes.stage import OK, WARN, Health, StageNode
from msoinn_ros.pipeline.configuration import COMMANDER, Configuration
from msoinn_ros.pipeline.samples import POSE, Sample
from msoinn_ros.stamps import stamp_of


class CommanderNode(StageNode):
    TICK = 0.05

    def __init__(self, configuration: Configuration, namespace: str) -> None:
        super().__init__(COMMANDER, configuration, namespace)
        settings = self.configuration.of(COMMANDER, CommanderSettings)
        self._commander = Commander(settings, self._send, self.now, time.monotonic)
        self._logged = self._commander.status
        self._commands = self.create_publisher(JointTrajectory, settings.topic, wire.STREAM)
        self.follow_description(settings.description_topic, self._commander.describe)
        wire.MODE.subscribe(self, lambda mode: self._commander.hear_mode(mode.objection))
        poses = replace(wire.samples(POSE), qos=wire.LATEST)
        self.inputs = [poses.subscribe(self, self._on_sample)]
        self.create_subscription(JointState, wire.RECALLED_JOINTS, self._on_recall, wire.LATEST)
        self.create_service(SetBool, "msoinn/enable_motion", self._on_enable)

    def health(self) -> Health:
        return OK if self._commander.enabled else WARN, self._commander.status

    def tick(self) -> None:
        self._commander.watch()
        if self._commander.status != self._logged:
            self._logged = self._commander.status
            self.get_logger().info(self._logged)
        super().tick()

    def close(self) -> None:
        self._commander.disable("shutting down")
        self._commands.wait_for_all_acked(Duration(seconds=1))

    def _send(self, command: Command) -> None:
        self._commands.publish(wire.joint_trajectory(command))

    def _on_sample(self, sample: Sample) -> None:
        if sample.vector is not None:
            pose = dict(zip(sample.layout.names, sample.vector.tolist(), strict=True))
            self._commander.hear_joints(sample.stamp, pose)

    def _on_recall(self, message: JointState) -> None:
        pose = dict(zip(message.name, message.position, strict=False))
        self._commander.recall(stamp_of(message, received=0), pose)

    def _on_enable(self, request: SetBool.Request, response: SetBool.Response) -> SetBool.Response:
        try:
            if not request.data:
                self._commander.disable("it was turned off")
            elif self._commands.get_subscription_count() == 0:
                raise MsoinnError(f"no controller listens on {self._commands.topic_name}")
            else:
                self._commander.enable()
            response.success = True
        except MsoinnError as refusal:
            self._commander.disable(str(refusal))
        response.message = self._commander.status
        self.report()
        return response
