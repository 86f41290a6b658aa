"""Record a run: the pipeline's inputs as a bag, and the overview camera as an animation."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from rclpy.node import Node
from sensor_msgs.msg import Image, JointState

from msoinn_ros.arm.settings import JointSettings
from msoinn_ros.config.inputs import CameraSettings
from msoinn_ros.nodes.spinning import spinning
from msoinn_ros.simulation.ros.scene_control import SceneControl
from msoinn_ros.stamps import stamp_of
from msoinn_ros.vision.frames import decode_frame

_DEPTH = 100  # messages that may wait while the disk is busy


@contextmanager
def recording(scene: SceneControl, path: Path | None) -> Iterator[None]:
    """Write the camera and the arm's joint states to a bag, if there is a path."""
    if path is None:
        yield
        return
    from msoinn_ros.simulation.recording import open_bag  # ROS does not bring rosbags along

    node = Node("msoinn_recorder", namespace=scene.get_namespace())
    inputs = {CameraSettings.topic: Image, JointSettings.topic: JointState}
    kinds = {node.resolve_topic_name(topic): kind for topic, kind in inputs.items()}
    heard = set()
    with open_bag(path, {t: f"sensor_msgs/msg/{k.__name__}" for t, k in kinds.items()}) as write:

        def on_message(topic: str, data: bytes) -> None:
            write(topic, scene.arm.now, data)
            heard.add(topic)

        for topic, kind in kinds.items():
            node.create_subscription(kind, topic, partial(on_message, topic), _DEPTH, raw=True)
        with spinning(node):
            scene.wait(lambda: heard == kinds.keys(), "the topics to record")
            yield


@contextmanager
def filming(
    scene: SceneControl, path: Path | None, speed_up: float, caption: Callable[[], str]
) -> Iterator[None]:
    """Write the overview camera's frames to a GIF, if there is a path."""
    if path is None:
        yield
        return
    from msoinn_ros.simulation.animation import Animation  # nor Pillow

    node, animation = Node("msoinn_film", namespace=scene.get_namespace()), Animation(speed_up)

    def on_frame(frame: Image) -> None:
        animation.add(stamp_of(frame, received=0), decode_frame(frame)[..., ::-1], caption())

    node.create_subscription(Image, "overview/image_raw", on_frame, _DEPTH)
    with spinning(node):
        scene.wait(lambda: animation.frames, "the overview camera")
        yield
    animation.save(path)
